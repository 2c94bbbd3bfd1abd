import json
import re
import shutil
from html.parser import HTMLParser
from urllib.parse import unquote

import numpy as np
import pytest

from helpers import moved, phantom, read_table, restored
from ScarSegLib import Volume, make_case, save_phantom, segment
from ScarSegLib.case.mask_files import read_masks
from ScarSegLib.cli import main
from ScarSegLib.formats.images import write_image
from ScarSegLib.report.overlay import draw_mosaic

HOSTILE = "<script>alert(1)</script> & 'Zoë' #1"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data + " "


def run(folder, chamber, *more, masks=("cavity",)):
    options = [word for mask in masks for word in (f"--{mask}", folder / f"{mask}.nii.gz")]
    command = ["segment", folder / "lge.nii.gz", "--chamber", chamber, *options, *more, "--out", folder / "out"]
    assert main(list(map(str, command))) == 0
    return json.loads((folder / "out/result.json").read_bytes())


def test_an_atriums_report_holds_its_numbers_maps_and_gaps_and_loads_nothing(tmp_path):
    save_phantom(phantom("la"), tmp_path)
    record = run(tmp_path, "la", "--landmarks", tmp_path / "landmarks.mrk.json", "--report", "--export", "carto")
    page, findings = Page(tmp_path / "out/report.html"), record["findings"]
    assert record["wall"]["clipped"]
    assert f"{record['scar_percent']:.1f} % of wall" in page.text
    assert f"{findings['surface']['scar_area_cm2']:.1f} cm²" in page.text
    assert f"{findings['gaps']['paths']['LSPV']['gap_mm']:.1f}" in page.text
    assert len(page.addresses) == 3
    assert all(address.startswith("data:") for address in page.addresses)
    assert {"surface.vtp", "surface-carto.vtk"} < set(record["files"])
    core = read_masks(f"{tmp_path}/out/zones.seg.nrrd:Core")[0]
    assert core.voxels.sum() * core.grid.voxel_ml == pytest.approx(findings["zones"]["core_ml"])


def test_segments_are_named_only_once_a_right_ventricle_orients_them(files):
    masks = ("cavity", "wall")
    assert run(files, "lv", "--report", masks=masks)["findings"]["ventricle"]["segments"] == []
    assert "No segment is named" in Page(files / "out/report.html").text
    beside = np.eye(4)
    beside[0, 3] = -55
    heart = phantom("lv").masks["wall"].voxels | phantom("lv").masks["cavity"].voxels
    grid = phantom("lv").image.grid
    write_image(
        Volume(moved(Volume(heart, grid), beside).sampled_on(grid) & ~heart, grid), files / "right-ventricle.nii.gz"
    )
    record = run(files, "lv", "--report", masks=(*masks, "right-ventricle"))
    segments = record["findings"]["ventricle"]["segments"]
    assert sum(segment["scar_ml"] or 0 for segment in segments) == pytest.approx(record["scar_ml"], rel=0.02)
    assert Page(files / "out/report.html").tags.count("svg") == 3


def test_the_cuts_move_the_zones_and_bad_ones_are_refused(files):
    usual, strict = (run(files, "lv", "--report", *cut)["findings"]["zones"] for cut in ([], ["--core-cut", "0.9"]))
    assert strict["core_ml"] < usual["core_ml"]
    assert main(["segment", "none.nii", "--chamber", "lv", "--core-cut", "0.3", "--out", str(files)]) == 2


def test_a_scan_that_is_not_assessable_gets_a_report_without_a_number(files):
    write_image(Volume(-phantom("lv").image.voxels.astype(np.float32), phantom("lv").image.grid), files / "lge.nii.gz")
    record = run(files, "lv", "--report", masks=("cavity", "wall"))
    text = Page(files / "out/report.html").text
    assert (record["findings"], record["message"] in text, re.search(r"\d mL|% of wall", text)) == (None, True, None)


def test_native_fibrosis_is_called_by_its_name(tmp_path):
    save_phantom(phantom("la"), tmp_path)
    run(tmp_path, "la", "--method", "iir", "--set", "ratio=1.2", "--report")
    assert "Native fibrosis of the left atrium" in Page(tmp_path / "out/report.html").text


def test_a_batch_gets_columns_and_a_page_on_which_names_stay_text(cohort, tmp_path):
    cases = shutil.copytree(cohort, tmp_path / "in") / "cases.csv"
    cases.write_text(f"case,image,wall\n{HOSTILE},0/lge.nii.gz,0/wall.nii.gz\nlost,none.nii,0/wall.nii.gz", "utf-8")
    assert main(["batch", str(cases), "--chamber", "lv", "--report", "--jobs", "1", "--out", str(tmp_path)]) == 1
    row, page = read_table(tmp_path / "results.csv")[0], Page(tmp_path / "cohort.html")
    assert sum(float(row[f"{zone}_ml"]) for zone in ("core", "border", "faint")) == pytest.approx(float(row["scar_ml"]))
    assert (HOSTILE in page.text, "no such file" in page.text, page.tags.count("script")) == (True, True, 1)
    report = Page(tmp_path / unquote(page.addresses[0]))
    assert (HOSTILE in report.text, "script" in report.tags) == (True, False)


@pytest.mark.parametrize(("order", "flips"), [((2, 0, 1), (0,)), ((0, 2, 1), (1, 2))])
def test_slices_are_shown_the_same_way_up_however_they_are_stored(order, flips):
    def mosaic(store):
        masks = {role: store(mask) for role, mask in phantom("lv").masks.items()}
        return np.asarray(draw_mosaic(segment(make_case(store(phantom("lv").image), "lv", **masks), "otsu").heart))

    assert np.array_equal(mosaic(lambda volume: restored(volume, order, flips)), mosaic(lambda volume: volume))
