"""Starts desktop Slicer, under Xvfb where there is one, for the tests that need the application."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from helpers import ROOT, read_table
from ScarSegLib import load_case, read_image, segment

SLICER = os.environ.get("SLICER") or shutil.which("Slicer")
SCRIPT = ROOT / "Resources" / "Scripts" / "run_scarseg.py"

pytestmark = pytest.mark.skipif(not SLICER, reason="Desktop Slicer was not found: put it on PATH or name it in SLICER.")


def slicer(*arguments):
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24"] if shutil.which("xvfb-run") else []
    command = [*screen, SLICER, "--no-splash", "--ignore-slicerrc", "--disable-settings", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=400)


def script(*arguments):
    return slicer("--no-main-window", "--python-script", SCRIPT, "--", *arguments)


@pytest.mark.parametrize("name", ["ScarSeg", *(path.stem for path in sorted(Path(__file__).parent.glob("*Test.py")))])
def test_unit_tests_inside_slicer(name):
    code = f"import slicer.testing; slicer.testing.runUnitTest({str(ROOT / 'Testing' / 'Desktop')!r}, {name!r})"
    run = slicer("--testing", "--additional-module-path", ROOT / "ScarSeg", "--python-code", code)
    assert run.returncode == 0, run.stdout
    assert re.search(r"Ran [1-9]\d* tests? ", run.stdout), run.stdout
    # PythonQt only prints what a slot raises. Later, Slicer's own DICOM module raises as it shuts down.
    assert "Traceback" not in run.stdout.rpartition("\nRan ")[0], run.stdout


def test_slicer_starts_without_the_phantoms_and_the_panel():
    code = "import sys; print('Loaded:', *sorted(name for name in sys.modules if name.startswith('ScarSeg')))"
    run = slicer("--testing", "--no-main-window", "--additional-module-path", ROOT / "ScarSeg", "--python-code", code)
    assert "ScarSegSlicer.logic" in run.stdout, run.stdout
    assert not re.search(r"ScarSegLib\.(phantom|cohort|report)|panel\.(panel|views)", run.stdout), run.stdout


def test_the_script_gives_the_apis_voxels_and_exits_with_0(files, tmp_path):
    lge, cavity = files / "lge.nii.gz", files / "cavity.nii.gz"
    run = script("segment", lge, "--chamber", "lv", "--cavity", cavity, "--out", tmp_path / "out")
    assert run.returncode == 0, run.stdout
    expected = segment(load_case(lge, "lv", cavity=cavity))
    assert np.array_equal(read_image(tmp_path / "out" / "scar.nii.gz").voxels, expected.scar.voxels)


def test_the_script_runs_a_batch_in_parallel_and_exits_with_1_if_a_case_fails(cohort, tmp_path):
    cases = shutil.copytree(cohort, tmp_path / "in") / "cases.csv"
    (tmp_path / "in/1/lge.nii.gz").unlink()
    run = script("batch", cases, "--jobs", "2", "--out", tmp_path / "out")
    assert run.returncode == 1, run.stdout
    assert [row["status"] for row in read_table(tmp_path / "out/results.csv")] == ["ok", "failed", "ok", "ok", "ok"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["segment", "none.nii", "--chamber", "lv", "--out", "unused"], "none.nii: no such file"), ([], "usage")],
)
def test_the_script_exits_with_2_on_refused_input(arguments, message):
    run = script(*arguments)
    assert (run.returncode, message in run.stdout, "Traceback" in run.stdout) == (2, True, False), run.stdout


def test_the_documented_example_runs_on_a_saved_scene(tmp_path):
    scene, example = tmp_path / "case.mrb", tmp_path / "measure_scene.py"
    (code,) = re.findall(r"```python\n(# measure_scene.py.*?)```", (ROOT / "docs" / "python.md").read_text(), re.S)
    example.write_text(code)
    module = ["--no-main-window", "--additional-module-path", ROOT / "ScarSeg"]
    save = (
        "from ScarSegSlicer.panel.sample_data import load_sample; load_sample('lv');"
        f"slicer.util.saveScene({str(scene)!r})"
    )
    assert slicer(*module, "--testing", "--python-code", save).returncode == 0

    run = slicer(*module, "--python-script", example, "--", scene, tmp_path / "scar.mrb")
    assert run.returncode == 0, run.stdout
    assert json.loads(re.search(r"\{.*scar_ml.*\}", run.stdout)[0])["scar_ml"] > 5
    assert (tmp_path / "scar.mrb").stat().st_size > scene.stat().st_size
