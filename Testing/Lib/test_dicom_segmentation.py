import sys

import numpy as np
import pydicom
import pytest
import SimpleITK as sitk

from dicom_writer import IDENTIFIERS, multi_frame, save, slices
from helpers import moved, noise_image, phantom, restored, rigid
from ScarSegLib import CHAMBERS, Extras, Grid, InputError, Source, Volume, make_case, read_image, save_result, segment
from ScarSegLib.formats.dicom.segmentation import Described, write_dicom_segmentation
from ScarSegLib.formats.images import write_image
from ScarSegLib.scar import segments

pytestmark = [pytest.mark.extras, pytest.mark.filterwarnings("ignore:.*is_(little_endian|implicit_VR)")]

SCAN = moved(noise_image(Grid.from_spacing((5, 20, 24), (8, 1.5, 1.25))), rigid(1))
SCAR = Volume((SCAN.voxels > 110) & (np.arange(5) != 3)[:, None, None], SCAN.grid)
DESCRIBED = Described(segments.SCAR, CHAMBERS["lv"].code, "auto")
SOURCES = {
    "classic": lambda: slices(SCAN),
    "a series for each slice": lambda: [slices(SCAN, series=index + 1)[index] for index in range(5)],
    "multi-frame": lambda: [multi_frame(SCAN, [2, 0, 4, 1, 3])],
    "a multi-frame file for each slice": lambda: [multi_frame(SCAN, [index]) for index in range(5)],
}


def written(folder, datasets, scar=SCAR, series=None, described=DESCRIBED):
    write_dicom_segmentation(scar, save(datasets, folder / "in"), series, described, folder / "scar.dcm")
    return pydicom.dcmread(folder / "scar.dcm")


def read_by_itk(path):
    image = sitk.ReadImage(str(path))
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([np.reshape(image.GetDirection(), (3, 3)) * image.GetSpacing(), image.GetOrigin()])
    voxels = sitk.GetArrayFromImage(image) != 0
    return Volume(voxels, Grid.from_ijk(voxels.shape, matrix))


@pytest.mark.parametrize("kind", SOURCES)
def test_itk_reads_it_onto_the_same_voxels_and_each_frame_names_its_source(tmp_path, kind):
    sources = {dataset.SOPInstanceUID: dataset for dataset in SOURCES[kind]()}
    dataset = written(tmp_path, list(sources.values()))
    read = read_by_itk(tmp_path / "scar.dcm")
    assert np.array_equal(read.sampled_on(SCAN.grid), SCAR.voxels)
    assert read.grid.spacing_mm == pytest.approx(SCAN.grid.spacing_mm, abs=1e-4)

    for group in dataset.PerFrameFunctionalGroupsSequence:
        reference = group.DerivationImageSequence[0].SourceImageSequence[0]
        plane = sources[reference.ReferencedSOPInstanceUID]
        assert reference.ReferencedSOPClassUID == plane.SOPClassUID
        if "multi-frame" in kind:
            plane = plane.PerFrameFunctionalGroupsSequence[reference.ReferencedFrameNumber - 1].PlanePositionSequence[0]
        assert group.PlanePositionSequence[0].ImagePositionPatient == plane.ImagePositionPatient
    listed = {
        image.ReferencedSOPInstanceUID: series.SeriesInstanceUID
        for series in dataset.ReferencedSeriesSequence
        for image in series.ReferencedInstanceSequence
    }
    assert listed == {uid: source.SeriesInstanceUID for uid, source in sources.items()}


def test_it_joins_the_study_and_is_coded_as_scar_of_the_chamber(tmp_path):
    dataset = written(tmp_path, slices(SCAN, SpecificCharacterSet="ISO_IR 100", PatientName="Röntgen^W"))
    assert (dataset.StudyInstanceUID, dataset.FrameOfReferenceUID) == ("2.25.1", "2.25.2")
    assert (dataset.PatientName, dataset.PatientID) == ("Röntgen^W", IDENTIFIERS["PatientID"])
    assert dataset.SeriesInstanceUID != "2.25.1.1"
    (segment,) = dataset.SegmentSequence
    assert segment.SegmentedPropertyTypeCodeSequence[0].CodeValue == "12402003"
    assert segment.AnatomicRegionSequence[0].CodeValue == "87878005"
    assert segment.SegmentAlgorithmType == "SEMIAUTOMATIC"


def test_a_cropped_and_reordered_scar_goes_to_the_chosen_series(tmp_path):
    datasets = slices(SCAN, series=4) + slices(moved(SCAN, rigid(2)), series=5)
    scar = restored(SCAR.trimmed(), (2, 0, 1), flips=[0])
    dataset = written(tmp_path, datasets, scar, 4, DESCRIBED._replace(method=None))
    assert np.array_equal(read_by_itk(tmp_path / "scar.dcm").sampled_on(SCAN.grid), SCAR.voxels)
    assert dataset.SegmentSequence[0].SegmentAlgorithmType == "MANUAL"
    with pytest.raises(InputError, match="does not lie on this scan"):
        written(tmp_path, datasets, scar, 5)


def test_no_scar_gives_empty_frames_unless_the_scan_was_not_assessable(tmp_path):
    pixels = written(tmp_path, slices(SCAN), Volume.empty()).pixel_array
    assert pixels.shape == SCAN.grid.shape and not pixels.any()

    heart = phantom("lv")
    unjudged = segment(make_case(Volume(-heart.image.voxels, heart.image.grid), "lv", **heart.masks))
    save_result(unjudged, tmp_path / "out", Extras(exports=("dicom",)), Source(image=tmp_path / "in"))
    assert (unjudged.status, (tmp_path / "out" / "scar.dcm").exists()) == ("not assessable", False)


def test_one_anonymised_slice_of_an_odd_size_will_do(tmp_path):
    box = np.s_[0:1, 0:19, 0:23]
    (source,) = slices(SCAN.cropped(box), SpacingBetweenSlices=8)
    del source.PatientName, source.PatientID, source.FrameOfReferenceUID
    assert np.array_equal(written(tmp_path, [source], SCAR.cropped(box)).pixel_array, SCAR.voxels[box][0])


def test_it_can_lie_among_the_scans_files_but_replaces_none(tmp_path):
    save(slices(SCAN), tmp_path)
    for _ in range(2):
        write_dicom_segmentation(SCAR, tmp_path, None, DESCRIBED, tmp_path / "scar.dcm")
    with pytest.raises(InputError, match="not overwritten"):
        write_dicom_segmentation(SCAR, tmp_path, None, DESCRIBED, tmp_path / "IM0")
    assert np.array_equal(read_image(tmp_path).voxels, SCAN.voxels.round())


def test_refusals_say_what_is_needed(tmp_path, monkeypatch):
    write_image(SCAN, tmp_path / "lge.nrrd")
    with pytest.raises(InputError, match="needs the scan's DICOM files"):
        write_dicom_segmentation(SCAR, tmp_path / "lge.nrrd", None, DESCRIBED, tmp_path / "scar.dcm")
    monkeypatch.setitem(sys.modules, "highdicom", None)
    with pytest.raises(InputError, match="pip install highdicom"):
        written(tmp_path, slices(SCAN))
    assert not (tmp_path / "scar.dcm").exists()
