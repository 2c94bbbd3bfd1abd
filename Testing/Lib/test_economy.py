"""The short cuts that save time and memory give what the long way gives."""

import gzip
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import ScarSegLib
from helpers import ROOT, phantom
from ScarSegLib import Grid, InputError, Volume, load_case, read_image
from ScarSegLib.formats.images import read_header, write_image
from ScarSegLib.formats.seg_nrrd import write_segment
from ScarSegLib.scar.segments import SCAR


def test_every_public_name_is_found_and_no_other():
    assert all(getattr(ScarSegLib, name) is not None for name in ScarSegLib.__all__)
    assert not hasattr(ScarSegLib, "segmnet")


def test_the_list_of_commands_needs_no_numpy():
    code = "import sys; from ScarSegLib.cli import main; main(['--help']); sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.parametrize("starts", [(0, 0, 0), (1, -2, 3), (-9, 0, 0), (0, 6, 0), (-1, -1, -1)])
def test_a_box_of_the_same_grid_gets_the_overlap_and_zeros(starts):
    volume = Volume(np.arange(1, 211).reshape(5, 6, 7), Grid.from_spacing((5, 6, 7), (2, 1, 0.5)))
    box = tuple(slice(start, start + size) for start, size in zip(starts, (7, 4, 9), strict=True))
    expected = np.pad(volume.voxels, 12)[tuple(slice(side.start + 12, side.stop + 12) for side in box)]
    assert np.array_equal(volume.sampled_on(volume.grid.cropped(box)), expected)


@pytest.mark.parametrize("share", [0, 1])
def test_a_part_of_a_grid_is_written_as_the_whole_would_be(tmp_path, share):
    wall = phantom("lv").masks["wall"]
    whole = Volume(wall.voxels.astype(np.uint8) * share, wall.grid)
    part = whole.cropped(wall.grid.box_around([wall.trimmed().grid], 3))
    write_segment(whole, SCAR, {}, tmp_path / "whole.nrrd")
    write_segment(Volume(part.voxels, part.grid, cut_from=wall.grid), SCAR, {}, tmp_path / "part.nrrd")
    assert read_header(tmp_path / "part.nrrd") == read_header(tmp_path / "whole.nrrd")
    assert np.array_equal(read_image(tmp_path / "part.nrrd").voxels, whole.voxels)


def test_a_case_holds_only_the_heart_of_a_wide_scan_but_checks_all_of_it(tmp_path):
    heart, scan = phantom("lv"), tmp_path / "lge.nii.gz"
    wide = heart.image.grid.cropped((slice(-200, 200), slice(-100, 300), slice(-100, 300)))
    write_image(Volume(heart.image.sampled_on(wide), wide), scan)
    write_image(heart.masks["wall"], tmp_path / "wall.nrrd")
    tracemalloc.start()
    case = load_case(scan, "lv", wall=tmp_path / "wall.nrrd")
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < np.prod(wide.shape) / 4
    assert np.array_equal(case.image, heart.image.sampled_on(case.grid))
    scan.write_bytes(scan.read_bytes()[:-3])
    with pytest.raises(InputError, match="cut short or damaged"):
        load_case(scan, "lv", wall=tmp_path / "wall.nrrd")


def test_a_nifti_file_may_be_packed_as_several_streams(tmp_path):
    image, packed = phantom("lv").image, tmp_path / "parts.nii.gz"
    write_image(image, tmp_path / "plain.nii")
    plain = (tmp_path / "plain.nii").read_bytes()
    streams = [gzip.compress(part) for part in (plain[:100], b"", plain[100:5000], plain[5000:])]
    packed.write_bytes(bytes(3).join(streams) + bytes(2**20))
    assert np.array_equal(read_image(packed).voxels, image.voxels)
    for damaged in b"".join(streams[:-1]), b"".join(streams) + b"rubbish", b"".join(streams)[:-8] + bytes(8), b"":
        packed.write_bytes(damaged)
        with pytest.raises(InputError, match="cut short or damaged"):
            read_image(packed)
