"""Input that is huge or damaged gets a quick refusal, and never a traceback."""

import importlib
import struct
import tracemalloc

import numpy as np
import pytest

from fuzz import MASK, crashes
from ScarSegLib import InputError
from ScarSegLib.case.mask_files import read_masks
from ScarSegLib.cli import main
from ScarSegLib.cohort import loading
from ScarSegLib.cohort.workers import attempt
from ScarSegLib.formats.images import write_image

NRRD = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: {}\nencoding: raw\n{}\n"


def test_damaged_files_are_read_or_refused(tmp_path):
    assert list(crashes(tmp_path, range(40))) == []


def test_a_header_that_claims_more_than_its_file_holds_takes_no_memory(tmp_path):
    write_image(MASK, tmp_path / "a.nii")
    header = bytearray((tmp_path / "a.nii").read_bytes()[:352])
    struct.pack_into("<3h", header, 42, 2048, 2048, 512)
    (tmp_path / "a.nii").write_bytes(header)
    (tmp_path / "a.nrrd").write_text(NRRD.format("2048 2048 512", ""))
    tracemalloc.start()
    for name in "a.nii", "a.nrrd":
        with pytest.raises(InputError, match="cut short"):
            read_masks(tmp_path / name)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 2**25


def test_an_endless_header_is_refused(tmp_path):
    (tmp_path / "a.nrrd").write_text(NRRD.format("1 1 1", "".join(f"k{at}:=v\n" for at in range(200_000))) + "x")
    with pytest.raises(InputError, match="over 5,000 fields"):
        read_masks(tmp_path / "a.nrrd")


def test_a_scan_that_does_not_fit_in_memory_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(loading, "open_image", lambda *_: np.ones(2**60, np.uint8))
    assert main(["segment", "a.nii", "--chamber", "lv", "--out", str(tmp_path)]) == 2
    assert "not enough memory" in capsys.readouterr().err
    assert "not enough memory" in attempt(loading.load_case, "a.nii", "lv").message


def test_ctrl_c_while_a_command_loads_ends_quietly(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(importlib, "import_module", interrupt)
    assert main(["segment", "--help"]) == 130
