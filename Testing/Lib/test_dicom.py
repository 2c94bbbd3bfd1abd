import shutil

import numpy as np
import pydicom
import pytest
import SimpleITK as sitk

from dicom_writer import IDENTIFIERS, multi_frame, save, slices
from helpers import moved, phantom, rigid
from ScarSegLib import InputError, Volume, read_image
from ScarSegLib.cli import main
from ScarSegLib.formats.images import write_image

SCAN = moved(phantom("lv").image, rigid(1))
OTHER = Volume(SCAN.voxels.astype(int) - 300, SCAN.grid)


def assert_is(volume, expected=SCAN):
    assert np.array_equal(volume.voxels, expected.voxels)
    assert volume.grid.affine == pytest.approx(expected.grid.affine, abs=1e-4)


def test_slices_in_any_order_with_gaps_and_a_rescale_slope_give_the_scan(tmp_path):
    save(slices(SCAN, slope=0.5, intercept=-100), tmp_path / "série 1" / "deeper")
    (tmp_path / "série 1" / "notes.txt").write_text("Not an image.")
    assert_is(read_image(tmp_path / "série 1"))
    assert_is(read_image(tmp_path / "série 1" / "deeper" / "IM3"))


def test_the_geometry_is_that_of_itk(tmp_path):
    series = sitk.ImageSeriesReader.GetGDCMSeriesFileNames(str(save(slices(SCAN), tmp_path / "dicom")))
    sitk.WriteImage(sitk.ReadImage(series), str(tmp_path / "itk.nrrd"))
    assert_is(read_image(tmp_path / "dicom"), read_image(tmp_path / "itk.nrrd"))


@pytest.mark.parametrize("compressed", [False, True])
def test_a_multi_frame_file_gives_the_scan(tmp_path, compressed):
    dataset = multi_frame(SCAN, np.random.default_rng(0).permutation(len(SCAN.voxels)))
    if compressed:
        dataset.compress(pydicom.uid.RLELossless)
    assert_is(read_image(save([dataset], tmp_path)))


@pytest.mark.parametrize("codec", ["JPEG", "JPEG2000"])
def test_losslessly_compressed_slices_give_the_scan(tmp_path, codec):
    datasets = slices(SCAN)
    for dataset, pixels in zip(datasets, SCAN.voxels, strict=True):
        image = sitk.GetImageFromArray(pixels.astype(np.int16))
        sitk.WriteImage(image, str(tmp_path / "packed.dcm"), useCompression=True, compressor=codec)
        packed = pydicom.dcmread(tmp_path / "packed.dcm")
        dataset["PixelData"] = packed["PixelData"]
        dataset.file_meta.TransferSyntaxUID = packed.file_meta.TransferSyntaxUID
        assert packed.file_meta.TransferSyntaxUID.is_compressed
    assert_is(read_image(save(datasets, tmp_path / "dicom")))


def test_a_stack_with_one_series_for_each_slice_is_assembled(tmp_path):
    datasets = [slices(SCAN, 20 + index, SeriesDescription=f"LGE {index}")[index] for index in range(len(SCAN.voxels))]
    assert_is(read_image(save(datasets, tmp_path)))


def test_a_copy_of_a_file_and_a_localiser_are_ignored(tmp_path):
    save(slices(SCAN) + slices(OTHER, 2, ImageType=["ORIGINAL", "PRIMARY", "LOCALIZER"]), tmp_path / "dicom")
    shutil.copytree(tmp_path / "dicom", tmp_path / "copy")
    assert_is(read_image(tmp_path))


def test_a_directory_file_of_any_name_is_skipped(tmp_path):
    (directory,) = slices(SCAN)[:1]
    directory.clear()
    directory.FileSetID, directory.file_meta.MediaStorageSOPClassUID = "SET", pydicom.uid.MediaStorageDirectoryStorage
    assert_is(read_image(save([directory, *slices(SCAN)], tmp_path)))


def test_files_without_their_uids_are_told_apart_by_their_series_number(tmp_path):
    datasets = slices(SCAN) + slices(OTHER, 2)
    for dataset in datasets:
        del dataset.SOPInstanceUID, dataset.SOPClassUID, dataset.SeriesInstanceUID, dataset.StudyInstanceUID
    shutil.copytree(save(datasets, tmp_path / "dicom"), tmp_path / "copy")
    assert_is(read_image(tmp_path, 2), OTHER)


@pytest.mark.parametrize("parts", [("0123", "4567"), ("1357", "0246"), ("01234", "4567"), ("0123456", "7")])
def test_a_stack_in_several_series_is_joined(tmp_path, parts):
    datasets = [slices(SCAN, number)[int(index)] for number, part in enumerate(parts, 5) for index in part]
    assert_is(read_image(save(datasets, tmp_path)))


@pytest.mark.parametrize("is_implicit", [False, True])
def test_philips_series_are_joined_on_one_scale(tmp_path, is_implicit):
    datasets = []
    for number, part, slope, scale in (1, slice(4), 1, 0.25), (2, slice(4, 8), 3, 0.5):
        for dataset in slices(Volume(SCAN.voxels * 4.0 * slope * scale, SCAN.grid), number, slope)[part]:
            dataset.Manufacturer = "Philips Healthcare"
            dataset.add_new(0x2005100E, *(("UN", np.float32(scale).tobytes()) if is_implicit else ("FL", scale)))
            datasets.append(dataset)
    assert read_image(save(datasets, tmp_path)).voxels == pytest.approx(SCAN.voxels)


def test_a_mosaic_is_never_read_as_one_slice(tmp_path):
    with pytest.raises(InputError, match="it is a Siemens mosaic"):
        read_image(save(slices(SCAN, ImageType=["ORIGINAL", "PRIMARY", "M", "ND", "MOSAIC"])[:1], tmp_path))


def test_a_single_slice_takes_its_thickness_from_the_header(tmp_path):
    assert read_image(save(slices(SCAN)[:1], tmp_path)).grid.spacing_mm.tolist() == [6, 1.5, 1.5]


def test_a_missing_slice_is_named(tmp_path):
    datasets = slices(SCAN)
    with pytest.raises(InputError, match=r"slices 3 and 4 of 7 are 20 mm apart.*missing.*\n.*IM\d and IM\d"):
        read_image(save(datasets[:3] + datasets[4:], tmp_path))


def test_a_repeated_slice_is_named(tmp_path):
    with pytest.raises(InputError, match=r"slices 3 and 4 of 9 are at the same position.*\n.*IM\d and IM\d"):
        read_image(save([*slices(SCAN), slices(OTHER)[2]], tmp_path))


@pytest.mark.parametrize("kept_bytes", [0, 100, 140, 400, 600, 700, 5000])
@pytest.mark.parametrize("index", [0, 3])
def test_a_slice_that_was_cut_short_is_never_left_out_silently(tmp_path, kept_bytes, index):
    datasets = slices(SCAN)
    name = save([datasets.pop(index)], tmp_path / "one") / "IM0"
    (save(datasets, tmp_path / "dicom") / "IM77").write_bytes(name.read_bytes()[:kept_bytes])
    with pytest.raises(InputError, match=r"IM77: .*cut short"):
        read_image(tmp_path / "dicom")


def test_an_oversized_scan_is_refused_before_its_pixels_are_read(tmp_path):
    with pytest.raises(InputError, match="the limit is"):
        read_image(save(slices(SCAN, Rows=30000, Columns=30000), tmp_path))


def test_no_identifier_reaches_an_output_or_the_terminal(tmp_path, capfd):
    described = {"SeriesDescription": f"LGE ROENTGEN {IDENTIFIERS['PatientID']}"}
    save(slices(SCAN, **described) + slices(OTHER, 2, **described), tmp_path / "dicom")
    write_image(moved(phantom("lv").masks["wall"], rigid(1)), tmp_path / "wall.nrrd")
    (tmp_path / "cases.csv").write_text("case,image,wall,series\nchosen,dicom,wall.nrrd,1\nopen,dicom,wall.nrrd,\n")
    out = tmp_path / "out"
    assert main(["batch", str(tmp_path / "cases.csv"), "--chamber", "lv", "--overlay", "--out", str(out)]) == 1
    assert (out / "chosen" / "scar.nii.gz").exists()
    written = "".join(capfd.readouterr()).encode() + b"".join(file.read_bytes() for file in out.rglob("*.*"))
    assert b"it holds 2 scans" in written
    for word in "roentgen", "wilhelmina", IDENTIFIERS["PatientID"], IDENTIFIERS["PatientBirthDate"]:
        assert word.encode() not in written.lower()
