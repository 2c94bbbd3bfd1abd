import json

import numpy as np
import pytest
import SimpleITK as sitk

from helpers import moved, phantom, restored, rigid
from ScarSegLib import InputError, Volume, load_case, read_image, save_phantom, save_result, segment
from ScarSegLib.case.mask_files import read_masks
from ScarSegLib.formats.images import write_image


@pytest.fixture
def labels(tmp_path):
    """1 cavity, 2 healthy wall, 3 scar."""
    heart = phantom("lv")
    voxels = heart.masks["cavity"].voxels + 2 * heart.masks["wall"].voxels.astype(np.uint8) + heart.truth.voxels
    write_image(Volume(voxels, heart.image.grid), tmp_path / "my labels é.nrrd")
    return tmp_path / "my labels é.nrrd"


def on_scan(notation):
    return np.logical_or.reduce([mask.sampled_on(phantom("lv").image.grid) for mask in read_masks(notation)])


def result_of(files, method="auto"):
    return segment(load_case(files / "lge.nii.gz", "lv", cavity=files / "cavity.nii.gz", find=False), method)


@pytest.mark.parametrize("notation", ["{0}:2,3", "{0}: 3, 2 ", "{0}:2|{0}:3", "{0}:2,3,4"])
def test_labels_and_unions_choose_the_wall(labels, notation):
    assert np.array_equal(on_scan(notation.format(labels)), phantom("lv").masks["wall"].voxels)


def test_a_label_that_is_absent_from_a_list_is_not_remarked_on(files, labels):
    for wall in f"{labels}:2,3,4", f"{labels}:2|{labels}:3|{labels}:4":
        assert load_case(files / "lge.nii.gz", "lv", wall=wall).warnings == ()


@pytest.mark.parametrize(
    ("notation", "message"),
    [
        ("{0}:7", r"é\.nrrd: it has no label 7\. Its labels are: 1, 2, 3\."),
        ("{0}:Wall", r"é\.nrrd: it has no segment named 'Wall'\. Its labels are"),
        ("{0}:0", "background"),
        ("{0}x:2", r"é\.nrrdx: no such file"),
        (r"C:\scans\wall.nii", r"C:\\scans\\wall\.nii: no such file"),
        ("{0.parent}", "it is a folder"),
    ],
)
def test_a_bad_mask_is_refused_with_its_name(labels, notation, message):
    with pytest.raises(InputError, match=message):
        read_masks(notation.format(labels))


@pytest.mark.parametrize("name", ["scan.nii.gz", "scan.nii", "scan.nrrd", "scan.mha", "scan.mhd"])
@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("kept", [0, 0.5, 0.95])
def test_a_truncated_file_is_refused(tmp_path, name, compressed, kept):
    sitk.WriteImage(sitk.GetImageFromArray(phantom("lv").image.voxels), str(tmp_path / name), compressed)
    assert np.array_equal(read_image(tmp_path / name).voxels, phantom("lv").image.voxels)
    voxel_file = max(tmp_path.iterdir(), key=lambda path: path.stat().st_size)
    whole = voxel_file.read_bytes()
    voxel_file.write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(InputError, match=f"{name}: it "):
        read_image(tmp_path / name)


def test_a_format_that_cannot_be_checked_is_refused(tmp_path):
    sitk.WriteImage(sitk.GetImageFromArray(phantom("lv").image.voxels), str(tmp_path / "scan.vtk"))
    with pytest.raises(InputError, match="not a NIfTI, NRRD, MetaImage or DICOM file"):
        read_image(tmp_path / "scan.vtk")


@pytest.mark.parametrize("suffix", [".nii.gz", ".nrrd", ".mha"])
def test_outputs_lie_on_an_oblique_left_handed_scans_own_grid(tmp_path, suffix):
    heart = phantom("lv")
    write_image(moved(restored(heart.image, flips=(0,)), rigid(3)), tmp_path / f"lge{suffix}")
    write_image(moved(restored(heart.masks["wall"], (2, 1, 0)).trimmed(), rigid(3)), tmp_path / f"wall{suffix}")
    result = segment(load_case(tmp_path / f"lge{suffix}", "lv", wall=tmp_path / f"wall{suffix}"))
    save_result(result, tmp_path / "out")
    scan = sitk.ReadImage(str(tmp_path / f"lge{suffix}"))
    wall = heart.masks["wall"].voxels[::-1]
    for name, voxels in (
        ("scar.nii.gz", result.scar.voxels),
        ("scar.seg.nrrd", result.scar.voxels),
        ("wall.seg.nrrd", wall),
    ):
        written = sitk.ReadImage(str(tmp_path / "out" / name))
        assert np.array_equal(sitk.GetArrayFromImage(written), voxels)
        assert written.GetOrigin() == pytest.approx(scan.GetOrigin(), abs=1e-3)
        assert written.GetDirection() == pytest.approx(scan.GetDirection(), abs=1e-5)
    assert read_masks(f"{tmp_path}/out/scar.seg.nrrd:scar")[0].voxels.sum() == result.cropped_scar.sum() > 0


def test_nothing_of_the_scans_name_or_header_reaches_the_outputs(files, tmp_path):
    scan = tmp_path / "Doe_Jane.nrrd"
    write_image(phantom("lv").image, scan, {"PatientName": "Doe_Jane"})
    save_result(segment(load_case(scan, "lv", cavity=files / "cavity.nii.gz", find=False)), tmp_path / "out")
    assert [path for path in (tmp_path / "out").iterdir() if b"Doe_Jane" in path.read_bytes()] == []


def test_running_again_replaces_scarsegs_own_files(files, tmp_path):
    save_result(result_of(files), tmp_path / "out")
    save_result(result_of(files, "kmeans"), tmp_path / "out")
    assert json.loads((tmp_path / "out" / "result.json").read_text())["method"] == "kmeans"


@pytest.mark.parametrize("name", ["scar.nii.gz", "scar.seg.nrrd", "wall.seg.nrrd", "result.json"])
def test_a_file_that_the_user_changed_is_never_overwritten(files, tmp_path, name):
    out = tmp_path / "out"
    save_result(result_of(files), out)
    (out / name).write_bytes(b"corrected")
    before = {path: path.read_bytes() for path in out.iterdir()}
    with pytest.raises(InputError, match=f"{name}: it was edited"):
        save_result(result_of(files, "kmeans"), out)
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_a_phantom_never_overwrites_a_real_scan(tmp_path):
    (tmp_path / "lge.nii.gz").write_bytes(b"a patient's scan")
    with pytest.raises(InputError, match="not overwritten"):
        save_phantom(phantom("lv"), tmp_path)
