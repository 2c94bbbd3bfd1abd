"""Files as other programs write them give the clean file's result, or a refusal that says why."""

import gzip
import struct

import numpy as np
import pytest
import SimpleITK as sitk

from helpers import moved, phantom, restored, rigid
from ScarSegLib import Grid, InputError, Volume, load_case, make_case, read_image, segment
from ScarSegLib.formats.images import write_image

HEART = phantom("lv")
SCAN, CAVITY, WALL = (moved(volume, rigid(1)) for volume in (HEART.image, HEART.masks["cavity"], HEART.masks["wall"]))
LABELS = Volume(np.uint8(CAVITY.voxels + 2 * WALL.voxels + HEART.truth.voxels), SCAN.grid)
# Offsets in a NIfTI-1 header
DIM, SCL_SLOPE, QFORM_CODE, SROW = 40, 112, 252, 280


def like(volume, voxels):
    return Volume(voxels, volume.grid)


@pytest.fixture
def write(tmp_path):
    def write(volume, name="file.nii", header=None):
        write_image(volume, tmp_path / name, header)
        return tmp_path / name

    return write


@pytest.fixture
def measure(write):
    def measure(image=SCAN, method="auto", series=None, **masks):
        files = {
            role: write(given, f"{role}.nrrd") if isinstance(given, Volume) else given
            for role, given in {"image": image, "cavity": CAVITY, "wall": WALL, **masks}.items()
        }
        return segment(load_case(chamber="lv", series=series, **files), method)

    return measure


def assert_as_clean(result, method="auto"):
    clean = segment(make_case(SCAN, "lv", cavity=CAVITY, wall=WALL), method)
    assert clean.cropped_scar.any()
    assert np.array_equal(result.scar.sampled_on(SCAN.grid), clean.scar.voxels)
    assert result.burden.scar_ml == pytest.approx(clean.burden.scar_ml, rel=2e-3)
    assert result.burden.scar_percent == pytest.approx(clean.burden.scar_percent)


def patched(path, offset, layout, *values):
    content = bytearray(path.read_bytes())
    struct.pack_into(layout, content, offset, *values)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("name", ["a.nii", "A.NII.GZ", "a.nrrd", "a.nhdr", "a.mha", "a.mhd", "Ärzte 心臓/скан 1.nrrd"])
def test_every_format_and_any_path_gives_the_same_result(measure, write, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    assert_as_clean(measure(write(SCAN, name.lower() if name.isupper() else name).rename(tmp_path / name)))


@pytest.mark.parametrize("seed", range(6))
def test_axis_order_flips_and_padding_of_each_file_change_nothing(measure, write, seed):
    rng = np.random.default_rng(seed)
    image, cavity, wall = (
        write(restored(volume, rng.permutation(3), np.flatnonzero(rng.random(3) < 0.5), rng.integers(4)), name)
        for volume, name in [(SCAN, "scan.nii.gz"), (CAVITY, "cavity.mha"), (WALL, "wall.nii")]
    )
    method = ["auto", "gmm-fwhm", "nsd"][seed % 3]  # the last two work slice by slice
    assert_as_clean(measure(image, method, cavity=cavity, wall=wall), method)


def test_rounded_direction_cosines_change_nothing(measure, write):
    path = patched(write(SCAN), QFORM_CODE, "<h", 0)
    rows = np.frombuffer(path.read_bytes(), "<f4", 12, SROW).reshape(3, 4).copy()
    rows[:, :3] = (rows[:, :3] / SCAN.grid.spacing_mm[::-1]).round(3) * SCAN.grid.spacing_mm[::-1]
    assert_as_clean(measure(patched(path, SROW, "<12f", *rows.ravel())))


def test_a_trailing_axis_and_a_rescale_slope_change_nothing(measure, write):
    path = patched(write(like(SCAN, SCAN.voxels * 2 + 10)), SCL_SLOPE, "<2f", 0.5, -5)
    assert np.array_equal(read_image(patched(path, DIM, "<h", 5)).voxels, SCAN.voxels)
    assert_as_clean(measure(path))


@pytest.mark.parametrize("name", ["series.nii.gz", "series.nrrd"])
def test_one_volume_of_several_must_be_chosen(measure, write, tmp_path, name):
    volumes = [sitk.ReadImage(str(write(volume))) for volume in (like(SCAN, SCAN.voxels[::-1]), SCAN)]
    sitk.WriteImage(sitk.JoinSeries(volumes), str(tmp_path / name))
    for series in None, 3:
        with pytest.raises(InputError, match=r"it holds 2 volumes. Choose one with --series, from 1 to 2"):
            measure(tmp_path / name, series=series)
    assert_as_clean(measure(tmp_path / name, series=2))


@pytest.mark.parametrize("suffix", [".nii.gz", ".nrrd"])
def test_a_single_slice_is_measured_with_its_thickness(measure, write, suffix):
    index = int(HEART.truth.voxels.sum(axis=(1, 2)).argmax())
    box = (slice(index, index + 1), *(slice(0, size) for size in SCAN.grid.shape[1:]))
    image, cavity, wall = (write(each.cropped(box), f"{at}{suffix}") for at, each in enumerate([SCAN, CAVITY, WALL]))
    burden = measure(image, cavity=cavity, wall=wall).burden
    assert burden.scar_ml == pytest.approx(HEART.truth.voxels[index].sum() * SCAN.grid.voxel_ml, rel=0.2)


def test_a_flat_picture_has_no_volume(tmp_path):
    sitk.WriteImage(sitk.GetImageFromArray(SCAN.voxels[3]), str(tmp_path / "flat.nrrd"))
    with pytest.raises(InputError, match=r"flat.nrrd: it is a 2D image"):
        read_image(tmp_path / "flat.nrrd")


def test_a_packed_file_is_not_taken_for_its_unpacked_namesake(write):
    write(LABELS, "scan.nii")
    assert np.array_equal(read_image(write(SCAN, "scan.nii.gz")).voxels, SCAN.voxels)


@pytest.mark.parametrize("name", ["scan.nii.gz", "scan.nrrd", "scan.mha"])
@pytest.mark.parametrize("where", [0.3, 0.9])
def test_damage_in_the_middle_of_a_packed_file_is_noticed(write, name, where):
    path = write(SCAN, name)
    with pytest.raises(InputError, match=f"{name}: it "):
        read_image(patched(path, int(where * path.stat().st_size), "<q", 12345))


def test_an_oversized_header_is_refused(write, tmp_path):
    nifti = patched(write(SCAN), DIM + 2, "<3h", 30000, 30000, 30000)
    (tmp_path / "huge.nii.gz").write_bytes(gzip.compress(nifti.read_bytes()[:400]))
    fields = "type: double\ndimension: 3\nsizes: 9000 9000 9000\nendian: little\nencoding: raw"
    (tmp_path / "huge.nrrd").write_text(f"NRRD0004\n{fields}\n\n")
    for path in nifti, tmp_path / "huge.nii.gz", tmp_path / "huge.nrrd":
        with pytest.raises(InputError, match="the limit is 2,147,483,648"):
            read_image(path)


def finer(mask):
    halving = np.diag([0.5, 0.5, 0.5, 1])
    halving[:3, 3] = -0.25
    voxels = mask.voxels.repeat(2, 0).repeat(2, 1).repeat(2, 2)
    return Volume(voxels, Grid(voxels.shape, mask.grid.affine @ halving))


@pytest.mark.parametrize(
    "store",
    [
        Volume.trimmed,
        finer,
        lambda mask: like(mask, np.uint8(255) * mask.voxels),
        lambda mask: like(mask, np.where(mask.voxels, 0.93, 0.02)),
        lambda mask: like(mask, np.where(mask.voxels, 1, np.nan)),
        lambda mask: Volume(mask.voxels, Grid.from_spacing(mask.grid.shape, (1, 1, 1))),
    ],
    ids=["cropped", "finer", "0 and 255", "shares", "NaN for 0", "no geometry"],
)
def test_masks_however_stored_give_the_same_result(measure, store):
    assert_as_clean(measure(cavity=store(CAVITY), wall=store(WALL)))


def test_a_coarser_mask_covers_the_same_wall(measure):
    result = measure(finer(SCAN), "nsd")
    assert result.burden.wall_ml == pytest.approx(WALL.voxels.sum() * WALL.grid.voxel_ml)


def test_a_mask_split_over_files_gives_the_same_result(measure, write):
    odd = np.arange(len(WALL.voxels))[:, None, None] % 2 == 1
    halves = [write(like(WALL, WALL.voxels & chosen), f"{at}.nrrd") for at, chosen in enumerate([odd, ~odd])]
    assert_as_clean(measure(wall="{}|{}".format(*halves)))


def test_overlapping_segments_are_read_from_their_own_layers(measure, write, tmp_path):
    heart = like(WALL, WALL.voxels | CAVITY.voxels)
    image = sitk.Compose([sitk.ReadImage(str(write(volume))) for volume in (heart, LABELS, WALL)])
    for index, (name, layer) in enumerate([("Heart", 0), ("Blood pool", 1), ("Myocardium", 2)]):
        for key, value in {"ID": index, "Name": name, "Layer": layer, "LabelValue": 1}.items():
            image.SetMetaData(f"Segment{index}_{key}", str(value))
    sitk.WriteImage(image, path := str(tmp_path / "all.seg.nrrd"))
    assert_as_clean(measure(cavity=f"{path}:blood pool", wall=f"{path}:Myocardium"))
    with pytest.raises(InputError, match=r"both a wall and its blood pool.*Heart, Blood pool, Myocardium"):
        measure(wall=path, cavity=None)


@pytest.mark.parametrize("method", ["auto", "kmeans", "nsd", "otsu", "gmm"])
@pytest.mark.parametrize(
    "store", [lambda raw: np.int16(raw) - 2048, lambda raw: (raw - raw.mean()) / raw.std()], ids=["signed", "z-scored"]
)
def test_signed_and_z_scored_intensities_give_the_same_result(measure, method, store):
    assert_as_clean(measure(like(SCAN, store(SCAN.voxels)), method), method)


@pytest.mark.parametrize("method", ["auto", "kmeans", "fwhm"])
def test_eight_bits_or_a_few_nan_voxels_hardly_change_the_burden(measure, write, method):
    clean = measure(method=method).burden.scar_percent
    eight_bits = np.rint(SCAN.voxels * (255 / SCAN.voxels.max())).astype(np.uint8)
    assert measure(like(SCAN, eight_bits), method).burden.scar_percent == pytest.approx(clean, abs=0.5)
    holed = np.where(np.random.default_rng(0).random(SCAN.grid.shape) < 0.005, np.nan, SCAN.voxels)
    result = measure(write(like(SCAN, holed)), method)
    assert result.burden.scar_percent == pytest.approx(clean, abs=0.5)
    assert any("NaN" in warning for warning in result.warnings)


def scaled(factor):
    return {
        role: moved(volume, np.diag([factor, factor, factor, 1]))
        for role, volume in {"image": SCAN, "cavity": CAVITY, "wall": WALL}.items()
    }


EVERY_OTHER = like(WALL, WALL.voxels & (np.arange(len(WALL.voxels)) % 2 == 0)[:, None, None])
MIRRORED = Volume(WALL.voxels[::-1, ::-1], Grid.from_spacing(WALL.grid.shape, (1, 1, 1)))


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("wall.nrrd: it holds both a wall and its blood pool.*1, 2, 3", {"wall": LABELS, "cavity": None}),
        ("cavity.nrrd: it holds both a wall and its blood pool", {"wall": None, "cavity": LABELS}),
        ("wall.nrrd: .*swapped", {"wall": CAVITY, "cavity": WALL}),
        ("cavity.nrrd: .*hollow", {"wall": None, "cavity": WALL}),
        ("wall.nrrd: the mask skips slices", {"wall": EVERY_OTHER}),
        ("fits no heart chamber", scaled(10)),
        ("fits no heart chamber", scaled(0.1)),
        ("wall.nrrd: .*mirrored", {"wall": MIRRORED}),
        ("wall.nrrd: .*an image and not a mask", {"wall": SCAN}),
        ("wall.nrrd: .*not whole labels", {"wall": like(LABELS, LABELS.voxels * 0.7)}),
    ],
)
def test_wrong_anatomy_is_refused_with_the_file_and_the_cause(measure, message, files):
    with pytest.raises(InputError, match=message):
        measure(**files)


def test_a_wall_that_is_partly_outside_the_scan_is_reported_or_refused(measure):
    def without_slices(count):
        return SCAN.cropped(tuple(map(slice, (count, 0, 0), SCAN.grid.shape)))

    assert any("wall mask lies outside the scan" in warning for warning in measure(without_slices(1)).warnings)
    with pytest.raises(InputError, match="of the mask lies outside the image"):
        measure(without_slices(4))


def test_a_wall_that_leaves_out_the_infarcts_label_is_not_trusted(measure, write):
    path = write(LABELS, "labels.nrrd")
    assert "if label 3 is scar" in measure(wall=f"{path}:2", method="otsu").warnings[0]
    assert measure(wall=f"{path}:2,3").warnings == ()
