import shutil

import pytest

from helpers import read_table
from ScarSegLib.cli import main


@pytest.fixture
def patients(files, tmp_path):
    for name in "Doe 10", "Doe 2", "=Roe", "twice", "no wall":
        shutil.copytree(files, tmp_path / "patients" / name)
    shutil.copy(files / "lge.nii.gz", tmp_path / "patients/twice/lge_old.nii.gz")
    (tmp_path / "patients/no wall/wall.nii.gz").unlink()
    return tmp_path / "patients"


def build(patients, *more):
    patterns = ["--image", "*LGE*", "--wall", "wall.*:1", "--chamber", "lv"]
    return main(["list", str(patients), *patterns, "--out", str(patients / "cases.csv"), *more])


def test_folders_are_paired_and_the_rest_are_named(patients, capsys):
    assert build(patients) == 1
    said = capsys.readouterr().out
    assert "twice: 2 files match the image pattern '*LGE*' (lge.nii.gz, lge_old.nii.gz)" in said
    assert "no wall: no files match the wall pattern" in said
    assert [row["case"] for row in read_table(patients / "cases.csv")] == ["'=Roe", "Doe 2", "Doe 10"]


def test_numbered_cases_run_and_name_no_folder_even_when_one_fails(patients, tmp_path):
    build(patients, "--number")
    (patients / "Doe 2/lge.nii.gz").write_bytes(b"")
    assert main(["batch", str(patients / "cases.csv"), "--jobs", "1", "--out", str(tmp_path / "out")]) == 1
    rows = read_table(tmp_path / "out/results.csv")
    assert [(row["case"], row["status"]) for row in rows] == [
        ("case001", "ok"),
        ("case002", "failed"),
        ("case003", "ok"),
    ]
    assert b"Doe" not in (tmp_path / "out/results.csv").read_bytes()


def test_a_list_that_differs_is_not_overwritten(patients):
    (patients / "cases.csv").write_text("mine")
    assert build(patients) == 2
    assert (patients / "cases.csv").read_text() == "mine"
