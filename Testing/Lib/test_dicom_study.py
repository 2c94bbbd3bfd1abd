"""A whole study: the LGE scan is taken, or the candidates are listed, and what is not LGE gets no number."""

import json

import numpy as np
import pytest

from dicom_writer import item, multi_frame, save, slices
from helpers import phantom
from ScarSegLib import Grid, InputError, Volume, load_case, read_image, segment
from ScarSegLib.cli import main

SHORT_AXIS = [[0.66, 0.0, 0.75], [-0.6, 0.6, 0.53], [-0.45, -0.8, 0.4]]  # columns: slices, rows, columns


def scan(level, count=6, step_mm=10, axes=SHORT_AXIS, shift=0):
    """Its one grey level tells which was taken."""
    affine = np.eye(4)
    affine[:3, :3] = np.linalg.qr(axes)[0] * [step_mm, 1.5, 1.5]
    affine[:3, 3] = affine[:3, 0] * shift
    return Volume(np.full((count, 4, 4), level), Grid((count, 4, 4), affine))


def series(number, name, kind="M", volume=None, **fields):
    usual = {"SeriesDescription": name, "ImageType": ["ORIGINAL", "PRIMARY", kind], "InversionTime": 280}
    return slices(volume or scan(number), number, **usual | fields)


def cine(number):
    """A series for each slice."""
    usual = {"SeriesDescription": "sax retro", "ScanningSequence": "GR"}
    return [slices(scan(0), number + at, TriggerTime=40 * phase, **usual)[at] for at in range(6) for phase in range(6)]


def ge(number, name, code):
    datasets = series(number, name, "OTHER", scan(10 * number + code), Manufacturer="GE MEDICAL SYSTEMS")
    for dataset in datasets:
        dataset.private_block(0x43, "GEMS_PARM_01", create=True).add_new(0x2F, "SS", code)
    return datasets


def taken(path, series=None, chamber="lv"):
    (level,) = np.unique(read_image(path, series, chamber).voxels)
    return level


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    sideways = np.roll(SHORT_AXIS, 1, axis=1)
    datasets = [
        *cine(2),
        *(one for time in range(100, 400, 50) for one in series(10, "trufi_ir", InversionTime=time)),
        *series(11, "t2_tirm_db_sax", ScanningSequence=["SE", "IR"]),
        *series(12, "EGE_SAX_PSIR", "R"),
        *series(20, "tfl_psir_SAX_MAG"),
        *series(21, "tfl_psir_SAX_PSIR", "R"),
        *series(22, "tfl_psir_4ch_PSIR", "R", scan(22, axes=sideways)),
        *series(23, "tfl_psir_2ch_PSIR", "R", scan(23, 1, axes=np.roll(sideways, 1, axis=1))),
        *series(30, "3DLGE_nav", volume=scan(30, 8, 1.25, np.eye(3))),
    ]
    return save(datasets, tmp_path_factory.mktemp("study"))


@pytest.mark.parametrize(
    ("chamber", "choice", "number"),
    [("lv", None, 21), ("la", None, 30), ("rv", None, 30), ("lv", "magnitude", 20), ("lv", 22, 22)],
)
def test_the_chambers_lge_scan_is_taken(study, chamber, choice, number):
    assert taken(study, choice, chamber) == number


def test_the_choice_is_said_and_without_a_chamber_not_made(study):
    assert "series 21 was taken: 'tfl_psir_SAX_PSIR', phase-sensitive" in read_image(study, chamber="lv").notes[0]
    with pytest.raises(InputError, match="it holds 5 scans that may be LGE"):
        read_image(study)


def test_a_list_has_a_short_line_for_each_stack(study):
    with pytest.raises(InputError, match="no series '99'") as refusal:
        read_image(study, 99)
    _, *lines = str(refusal.value).splitlines()
    assert [line.split()[0] for line in lines] == ["2:", "10.1", "11:", "12:", "20:", "21:", "22:", "23:", "30:"]
    assert max(map(len, lines)) < 120


@pytest.mark.parametrize(
    ("datasets", "level"),
    [
        (lambda: [one for code in range(4) for one in ge(5, "2D MDE", code)], 52),
        (lambda: ge(5, "2D MDE", 0) + ge(5, "2D MDE", 1), 50),
        (lambda: ge(5, "MAG:PSMDE", 0) + ge(6, "PSMDE", 0), 60),
        (lambda: series(1, "LGE") + series(2, "LGE", "P") + series(3, "LGE", "I"), 1),
        (lambda: series(1, "psir_MAG") + series(2, "psir_PSIR", "P"), 2),
        (lambda: [one for at, kind in enumerate(["M", "CR", "P"]) for one in philips(at, kind)], 1),
        (lambda: series(1, "") + cine(2), 1),
        (lambda: series(1, "LGE") + series(2, "LGE")[2:3], 1),
    ],
)
def test_each_vendors_phase_sensitive_image_comes_before_its_magnitude(tmp_path, datasets, level):
    assert taken(save(datasets(), tmp_path)) == level


def philips(level, kind):
    return series(301, "PSIR_TFE", kind, scan(level), Manufacturer="Philips Medical Systems")


def numbered(datasets, first, trigger_times):
    for number, (dataset, time) in enumerate(zip(datasets, trigger_times, strict=True), first):
        dataset.InstanceNumber, dataset.TriggerTime = number, time
    return datasets


@pytest.mark.parametrize(
    ("datasets", "choice"),
    [
        (lambda: series(1, "LGE") + series(2, "LGE"), "2"),
        (lambda: series(1, "LGE") + series(2, "LGE", volume=scan(2, shift=0.5), SliceThickness=8), "2"),
        (lambda: series(1, "LGE") + series(1, "LGE", volume=scan(2), InversionTime=300), "1.2"),
        (lambda: series(1, "LGE") + series(2, "LGE", "R", PatientID="another"), "phase-sensitive"),
        (lambda: series(1, "LGE") + series(2, "LGE", "R", StudyInstanceUID="2.25.9"), "2"),
        (lambda: series(1, "LGE") + series(2, "LGE", volume=scan(2, 2, shift=7)), "2"),
        (
            lambda: [
                series(number + at, "LGE", volume=scan(number // 10))[at] for number in (10, 20) for at in range(6)
            ],
            "20",
        ),
        (
            lambda: (
                numbered(series(1, "LGE"), 1, [600, 610] * 3) + numbered(series(1, "LGE", volume=scan(2)), 7, [605] * 6)
            ),
            "1.2",
        ),
    ],
    ids=["repeated", "shifted", "inversion time", "patient", "study", "unjoined", "series for each slice", "instance"],
)
def test_two_sensible_scans_are_listed_and_either_can_be_chosen(tmp_path, datasets, choice):
    with pytest.raises(InputError, match=r"it holds 2 scans.*:\n  \S+: 'LGE'.*\n  \S+: 'LGE'.*$"):
        taken(save(datasets(), tmp_path))
    assert taken(tmp_path, choice) == 2


def test_a_slice_that_was_taken_again_gives_a_second_choice(tmp_path):
    save([series(10 + at, "LGE", volume=scan(1))[at] for at in range(6)] + series(20, "LGE")[2:3], tmp_path)
    with pytest.raises(InputError, match=r"10\.2: .*repeated from series 20"):
        taken(tmp_path)
    assert read_image(tmp_path, "10.2").voxels.max() == 20 > taken(tmp_path, "10.1")


def test_a_multi_frame_file_with_both_components_gives_the_real_one(tmp_path):
    dataset = multi_frame(Volume(np.repeat([[[[1]]], [[[2]]]], 6, 1).reshape(12, 1, 1), scan(0, 12).grid), [*range(12)])
    frames = dataset.PerFrameFunctionalGroupsSequence
    for index, frame in enumerate(frames):
        frame.PlanePositionSequence = frames[index % 6].PlanePositionSequence
        frame.MRImageFrameTypeSequence = [item(ComplexImageComponent="REAL" if index > 5 else "MAGNITUDE")]
    assert taken(save([dataset], tmp_path)) == 2


@pytest.mark.parametrize(
    ("patient", "typed", "shown"),
    [
        ("Si^Ma", "LGE PSIR MAG", "LGE PSIR MAG"),
        ("Si^Ma", "LGE_si MaSi", "LGE_* **"),
        ("Müller^Jo", "LGEmueller JO 27.03.1945", "LGE* * *"),
        ("王^伟明", "LGE伟明4711081542", "LGE**"),
    ],
    ids=range(4),
)
def test_a_description_loses_the_patient_and_nothing_else(tmp_path, patient, typed, shown):
    fields = {"PatientName": patient, "SpecificCharacterSet": "ISO_IR 192"}
    save(series(1, typed, **fields) + series(2, "T1 map", **fields), tmp_path)
    assert f"'{shown}'" in read_image(tmp_path).notes[0]
    assert taken(tmp_path, typed) == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"SeriesDescription": "", "CardiacNumberOfImages": 20, "InversionTime": 0}, "cine"),
        ({"SeriesDescription": "CINE_segmented_SAX"}, "cine"),
        ({"ImageType": ["ORIGINAL", "PRIMARY", "P"], "Manufacturer": "Philips"}, "phase map"),
        ({"CardiacNumberOfImages": 2}, None),
        ({"SeriesDescription": "like cine", "CardiacNumberOfImages": 20, "InversionTime": 300}, None),
    ],
)
def test_what_the_header_shows_not_to_be_lge_is_not_assessable_by_any_method(files, tmp_path, fields, cause):
    folder = save(slices(phantom("lv").image, **fields), tmp_path / "dicom")
    result = segment(load_case(folder, "lv", wall=files / "wall.nii.gz"), "otsu")
    assert (result.burden is None and cause in result.message) if cause else result.burden


def test_real_cines_are_not_assessable(real_data, tmp_path):
    for folder in sorted((real_data / "cine").iterdir()):
        masks = ["--cavity", f"{folder}/labels.nii.gz:1", "--wall", f"{folder}/labels.nii.gz:2"]
        assert main(["segment", str(folder / "dicom"), "--chamber", "lv", *masks, "--out", str(tmp_path)]) == 0
        record = json.loads((tmp_path / "result.json").read_bytes())
        assert (record["status"], record["scar_ml"], "cine" in record["message"]) == ("not assessable", None, True)
