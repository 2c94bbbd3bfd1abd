import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from helpers import ROOT, dice, phantom
from ScarSegLib import METHODS, read_image
from ScarSegLib.cli import main


@pytest.fixture
def run(files, monkeypatch):
    monkeypatch.chdir(files)
    return lambda words: main(["segment", "lge.nii.gz", "--chamber", "LV", "--out", "out", *words.split()])


def test_segment_writes_masks_and_numbers(run, files, capsys):
    assert run("--cavity cavity.nii.gz --wall wall.nii.gz --method kmeans --set clusters=5") == 0
    record = json.loads((files / "out" / "result.json").read_text())
    assert (record["format_version"], record["method"]) == (2, "kmeans")
    assert record["parameters"] == {"clusters": 5, "include_blood": True, "features": "intensity", "window": 11}
    assert record["spacing_mm"] == [1.5, 1.5, 10]
    assert read_image("out/scar.nii.gz").voxels.sum() * 0.0225 == pytest.approx(record["scar_ml"])
    printed = capsys.readouterr().out
    assert f"{record['scar_percent']:.1f} % of wall" in printed and "1.5 x 1.5 x 10 mm" in printed


def test_a_repeated_mask_option_is_a_union(run):
    assert run("--cavity cavity.nii.gz --exclude truth.nii.gz --exclude cavity.nii.gz --method kmeans") == 0
    assert not read_image("out/wall.seg.nrrd").voxels[phantom("lv").truth.voxels].any()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--no-find", "finding turned off"),
        ("--wall none.nii", "none.nii: no such file"),
        ("--wall wall.nii.gz:5", "wall.nii.gz: it has no label 5"),
        ("--wall wall.nii.gz --method magic", "Unknown method 'magic'"),
        ("--wall wall.nii.gz --set clusters", "KEY=VALUE"),
        ("--wall wall.nii.gz --set method=kmeans", "Unknown parameter 'method'"),
        ("--wall wall.nii.gz --chamber liver", "invalid choice"),
        ("--wall wall.nii.gz --out lge.nii.gz", "lge.nii.gz"),
    ],
)
def test_refused_input_exits_with_2_and_writes_nothing(run, files, capsys, words, message):
    assert run(words) == 2
    assert message in capsys.readouterr().err
    assert not (files / "out").exists()


def test_help_lists_every_method_and_parameter(capsys):
    assert main(["segment", "--help"]) == 0
    text = capsys.readouterr().out
    for method in METHODS.values():
        assert all(word in text for word in (f"{method.name}:", *method.parameters.described()))


def test_the_demo_draws_the_scar_and_can_be_run_twice(tmp_path):
    assert main(["demo", "--out", str(tmp_path)]) == main(["demo", "--out", str(tmp_path)]) == 0
    assert dice(*(read_image(tmp_path / name).voxels for name in ("scar.nii.gz", "truth.nii.gz"))) > 0.65
    red, _, blue = np.moveaxis(np.asarray(Image.open(tmp_path / "overlay.png"), int), 2, 0)
    assert np.sum(red - blue > 100) > 1000


def test_phantom_writes_the_seeds_scan(tmp_path):
    assert main(["phantom", "--chamber", "lv", "--seed", "0", "--scar", "mid-wall", "--out", str(tmp_path)]) == 0
    assert np.array_equal(read_image(tmp_path / "lge.nii.gz").voxels, phantom("lv", 0, "mid-wall").image.voxels)


def test_starting_up_imports_no_heavy_package():
    code = "import sys, ScarSegLib.cli; print(*{'scipy', 'SimpleITK', 'PIL', 'vtk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == ""
