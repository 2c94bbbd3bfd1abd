"""Masks as other tools save them give the voxels of the plain mask."""

import struct

import numpy as np
import pytest
import SimpleITK as sitk

from dicom_writer import save, segmentation, slices, structure_set
from helpers import dice, moved, noise_image, phantom, rigid
from ScarSegLib import Analysis, Grid, InputError, Volume, load_case, read_case_list, read_image, run_batch
from ScarSegLib.case.mask_files import read_masks
from ScarSegLib.cli import main
from ScarSegLib.formats.images import write_image

HEART = phantom("lv")
SCAN, CAVITY, WALL, SCAR = (
    moved(volume, rigid(1)) for volume in (HEART.image, HEART.masks["cavity"], HEART.masks["wall"], HEART.truth)
)
MASKS = {"LV blood": CAVITY.voxels, "LV wall": WALL.voxels}
QFORM_CODE, QFORM_ORIGIN = 252, 268  # in a NIfTI-1 header


def on_scan(notation, scan=SCAN):
    return np.logical_or.reduce([mask.sampled_on(SCAN.grid) for mask in read_masks(notation, scan=scan)])


def wall_of(image, **masks):
    case = load_case(image, "lv", find=False, **masks)
    assert case.warnings == ()
    return case.on_scan_grid(case.wall).voxels == 1


def written(path, volume):
    write_image(volume, path)
    return path


def with_stale_qform(path, volume, shift_mm=4.5):
    content = bytearray(written(path, volume).read_bytes())
    struct.pack_into("<2h", content, QFORM_CODE, 1, 2)
    origin_mm = np.frombuffer(content, "<f4", 3, QFORM_ORIGIN)
    origin_mm += volume.grid.affine[:3, 2] * [-1, -1, 1] * shift_mm / volume.grid.spacing_mm[2]
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("stale", [["wall"], ["scan"], ["scan", "wall"]], ids=" and ".join)
def test_of_a_headers_two_positions_the_one_counts_that_scan_and_mask_share(tmp_path, stale):
    scan, wall = (
        (with_stale_qform if name in stale else written)(tmp_path / f"{name}.nii", volume)
        for name, volume in {"scan": SCAN, "wall": WALL}.items()
    )
    assert np.array_equal(wall_of(scan, wall=wall), WALL.voxels)


def test_a_cropped_mask_goes_by_the_position_on_the_scans_voxels_or_is_refused(tmp_path):
    assert np.array_equal(wall_of(SCAN, wall=with_stale_qform(tmp_path / "a.nii", WALL.trimmed(), 4)), WALL.voxels)
    with pytest.raises(InputError, match=r"a\.nii: .*the qform and the sform"):
        wall_of(SCAN, wall=with_stale_qform(tmp_path / "a.nii", WALL.trimmed(), 4.5))


@pytest.mark.parametrize("name", ["a.hdr", "a.img"])
def test_a_hdr_and_its_img_are_one_image(tmp_path, name):
    sitk.WriteImage(sitk.ReadImage(str(written(tmp_path / "a.nrrd", WALL))), str(tmp_path / "a.hdr"))
    assert np.array_equal(on_scan(tmp_path / name), WALL.voxels)
    (tmp_path / "a.img").write_bytes((tmp_path / "a.img").read_bytes()[:-1])
    with pytest.raises(InputError, match="cut short"):
        read_image(tmp_path / name)


def test_an_analyze_mask_has_no_position_and_is_laid_on_the_scan(tmp_path):
    sitk.WriteImage(sitk.ReadImage(str(written(tmp_path / "a.nrrd", WALL))), str(tmp_path / "a.hdr"))
    (tmp_path / "a.hdr").write_bytes((tmp_path / "a.hdr").read_bytes()[:QFORM_CODE].ljust(348, b"\0"))
    case = load_case(SCAN, "lv", wall=tmp_path / "a.hdr")
    assert np.array_equal(case.on_scan_grid(case.wall).voxels, WALL.voxels)
    assert "no position of its own" in case.warnings[0]


def test_a_filled_epicardium_gives_the_wall_around_its_blood_pool(tmp_path):
    outer = written(tmp_path / "epi.nrrd", Volume(CAVITY.voxels | WALL.voxels, SCAN.grid))
    assert np.array_equal(wall_of(SCAN, cavity=written(tmp_path / "endo.nrrd", CAVITY), wall=outer), WALL.voxels)


@pytest.mark.parametrize("is_stack", [True, False])
def test_other_chambers_in_a_label_file_raise_no_alarm(tmp_path, is_stack):
    z, y, x = np.indices((10, 48, 48) if is_stack else (48, 48, 48)) * np.reshape(
        [9.6 if is_stack else 2, 2, 2], (3, 1, 1, 1)
    )
    radius = np.hypot(y - 48, x - 56)
    labels = np.select([(z < 70) & (radius < 20), (z < 70) & (radius < 30), (z < 85) & (radius < 27)], [1, 2, 4])
    labels[(labels == 0) & (z < 70) & (np.hypot(y - 48, x - 30) < 22)] = 5
    grid = Grid.from_spacing(labels.shape, (9.6 if is_stack else 2, 2, 2))
    for is_scarred in False, True:
        labels[(labels == 2) & (x > 62) & (abs(z - 30) < 20) & is_scarred] = 3
        read_masks(f"{written(tmp_path / 'labels.nrrd', Volume(labels.astype(np.uint8), grid))}:2", notes := [], "wall")
        assert ["label 3" in note for note in notes] == [True] * is_scarred


@pytest.mark.parametrize("kind", ["BINARY", "FRACTIONAL", "LABELMAP"])
def test_a_dicom_segment_is_chosen_by_name_or_number(tmp_path, kind):
    path = save([segmentation(MASKS, SCAN.grid, kind)], tmp_path) / "IM0"
    assert np.array_equal(wall_of(SCAN, cavity=f"{path}:1", wall=f"{path}:lv WALL"), WALL.voxels)
    with pytest.raises(InputError, match=r"no segment named 'Scar'\. Its segments are: LV blood, LV wall"):
        on_scan(f"{path}:Scar")
    with pytest.raises(InputError, match="both a wall and its blood pool"):
        wall_of(SCAN, wall=path)


def test_slices_that_a_dicom_segmentation_leaves_out_stay_empty(tmp_path):
    sparse = WALL.voxels & np.isin(np.arange(len(WALL.voxels)), [1, 3, 6])[:, None, None]
    assert np.array_equal(on_scan(save([segmentation({"a": sparse}, SCAN.grid)], tmp_path) / "IM0"), sparse)


@pytest.mark.extras
def test_scarsegs_own_dicom_segmentation_comes_back_with_its_origin(tmp_path):
    save(slices(SCAN) + slices(SCAN, 2, SeriesDescription="cine"), tmp_path / "study")
    masks = ["--wall", str(written(tmp_path / "wall.nrrd", WALL)), "--method", "otsu", "--export", "dicom"]
    assert main(["segment", str(tmp_path / "study"), "--chamber", "lv", *masks, "--out", str(tmp_path)]) == 0
    (back,) = read_masks(tmp_path / "scar.dcm")
    assert np.array_equal(back.sampled_on(SCAN.grid), read_image(tmp_path / "scar.nii.gz").voxels)
    assert back.made_by == {"otsu"}


def test_contours_give_the_pixels_whose_centres_they_enclose(tmp_path):
    def circle(index, radius):
        turns = np.linspace(0, 2 * np.pi, 500, endpoint=False)
        return SCAN.grid.mm_at(
            np.column_stack([0 * turns + index, 40.2 + radius * np.sin(turns), 30 + radius * np.cos(turns)])
        )

    rings = {"Wall": [circle(index, radius) for index in (2, 3) for radius in (10.3, 15.7)], "Askew": [circle(1.5, 9)]}
    path = save([structure_set(rings)], tmp_path) / "IM0"
    index, row, column = np.indices(SCAN.grid.shape)
    expected = np.isin(index, (2, 3)) & (abs(np.hypot(row - 40.2, column - 30) - 13) < 2.7)
    assert np.array_equal(on_scan(f"{path}:wall"), expected)
    with pytest.raises(InputError, match="do not lie in this scan's slices"):
        on_scan(f"{path}:Askew")


def write_surface(path, mask, signs=(1, 1, 1), header="", is_open=False):
    import vtk
    from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

    voxels = np.pad(mask.voxels, 1)[: len(mask.voxels) // 2 if is_open else None].astype(np.float32)
    image = vtk.vtkImageData(dimensions=voxels.shape[::-1], origin=(-1, -1, -1))
    image.GetPointData().SetScalars(numpy_to_vtk(voxels.ravel(), deep=True))
    contour = vtk.vtkFlyingEdges3D()
    contour.SetValue(0, 0.5)
    mesh = contour(image)
    points = vtk_to_numpy(mesh.GetPoints().GetData())
    points[:] = mask.grid.mm_at(points[:, ::-1]) * signs
    writer = {".stl": vtk.vtkSTLWriter, ".vtk": vtk.vtkPolyDataWriter, ".vtp": vtk.vtkXMLPolyDataWriter}[path.suffix]()
    if header:
        writer.SetHeader(header)
    writer.SetFileName(str(path))
    writer.SetInputData(mesh)
    writer.Write()
    return path


@pytest.mark.extras
@pytest.mark.parametrize(
    ("name", "signs", "header"),
    [
        ("a.stl", (1, 1, 1), ""),
        ("é.vtp", (1, 1, 1), ""),
        ("a.vtk", (-1, -1, 1), "SPACE=RAS"),
        ("a.stl", (-1, -1, 1), ""),
    ],
)
def test_a_closed_surface_gives_the_blood_pool(tmp_path, name, signs, header):
    assert dice(on_scan(write_surface(tmp_path / name, CAVITY, signs, header)), CAVITY.voxels) > 0.995


@pytest.mark.extras
def test_a_surface_that_is_open_or_damaged_is_refused(tmp_path):
    with pytest.raises(InputError, match="the surface has holes"):
        on_scan(write_surface(tmp_path / "a.stl", CAVITY, is_open=True))
    (tmp_path / "a.vtp").write_text("<VTKFile")
    with pytest.raises(InputError, match="cannot be read as a surface"):
        on_scan(tmp_path / "a.vtp")


@pytest.mark.extras
@pytest.mark.parametrize("signs", [(1, 1, 1), (-1, -1, 1)])
def test_a_surface_that_lies_in_the_scan_either_way_goes_to_the_blood_or_is_refused(tmp_path, signs):
    near_axis = np.eye(4)
    near_axis[:3, 3] = [8, 5, 0] - HEART.masks["cavity"].trimmed().grid.centre_mm
    scan, cavity = moved(HEART.image, near_axis), moved(HEART.masks["cavity"], near_axis)
    (mask,) = read_masks(path := write_surface(tmp_path / "a.stl", cavity, signs), scan=scan)
    assert dice(mask.sampled_on(scan.grid), cavity.voxels) > 0.995
    with pytest.raises(InputError, match="LPS or RAS"):
        read_masks(path, scan=noise_image(scan.grid))


def test_a_case_is_redone_when_its_dicom_mask_changes(tmp_path):
    write_image(SCAN, tmp_path / "lge.nrrd")
    (tmp_path / "cases.csv").write_text("case,chamber,image,wall\na,lv,lge.nrrd,masks/IM0\n")
    reused = []
    for wall in WALL.voxels, WALL.voxels & ~SCAR.voxels:
        save([segmentation({"Wall": wall}, SCAN.grid)], tmp_path / "masks")
        reused += [
            run_batch(read_case_list(tmp_path / "cases.csv"), tmp_path, Analysis("otsu")).reused for _ in range(2)
        ]
    assert reused == [0, 1, 0, 1]
