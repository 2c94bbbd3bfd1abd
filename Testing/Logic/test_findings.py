import json

import numpy as np
import pytest
import slicer

from dicom_writer import save, slices
from helpers import phantom
from phantom_nodes import add_phantom
from ScarSegLib import InputError, Landmark, Source, examine, make_case, segment
from ScarSegLib.cohort.case_folder import CaseFolder
from ScarSegLib.cohort.loading import read_landmarks
from ScarSegLib.measures.lesions import lesion_points_mm
from ScarSegLib.measures.registry import as_columns
from ScarSegLib.reading.review import Notes
from ScarSegSlicer import corrections, points, reports
from ScarSegSlicer.choices import Choices
from ScarSegSlicer.logic import ScarLogic
from ScarSegSlicer.maps import Maps
from ScarSegSlicer.session import review_of


def applied(scene, heart, landmarks=(), roles=None):
    add_phantom(scene, heart)
    choices = Choices()
    choices.fill_gaps(scene)
    choices.roles = {key: role for key, role in choices.roles.items() if role in (roles or heart.masks)}
    choices.landmarks = points.add_point_list(choices.scan)
    for landmark in landmarks:
        points.place(choices.landmarks, landmark)
    return choices, ScarLogic().segment(**choices.arguments())


@pytest.mark.parametrize(("chamber", "roles"), [("la", ["cavity"]), ("lv", ["cavity", "wall"])])
def test_the_scene_gives_the_apis_findings_and_shows_them(scene, chamber, roles):
    heart = phantom(chamber)
    choices, output = applied(scene, heart, heart.landmarks, roles)
    case = make_case(
        heart.image, chamber, landmarks=heart.landmarks, **{role: heart.masks[role] for role in roles}, find=False
    )
    findings = examine(reports.in_its_case(output.read(), choices)[1])
    assert as_columns(findings.record()) == pytest.approx(as_columns(examine(segment(case).heart).record()), rel=0.01)

    count, maps = scene.GetNumberOfNodes(), Maps(output.scan, findings)
    maps.colour_by("enhancement")
    assert maps.surface.GetDisplayNode().GetColorNode().GetLookupTable().IsOpaque()
    assert slicer.util.arrayFromModelPoints(maps.surface) == pytest.approx(findings.surface.points_mm * [-1, -1, 1])
    assert maps.tables["Lesions"].GetCellText(0, 1) == f"{findings.lesions.largest_lesion_ml:.2f}"
    maps.remove()
    assert scene.GetNumberOfNodes() == count


def test_moving_a_vein_makes_the_result_out_of_date_but_naming_a_site_does_not(scene):
    heart = phantom("la")
    choices, output = applied(scene, heart, heart.landmarks, ["cavity"])
    points.place(choices.landmarks, Landmark("Roof", lesion_points_mm(output.scar())[0]))
    assert examine(reports.in_its_case(output.read(), choices)[1]).lesions.lesions[0].site == "Roof"
    points.place(choices.landmarks, Landmark(heart.landmarks[0].label, heart.landmarks[0].point_mm + 2))
    assert len(points.read_points(choices.landmarks)) == len(heart.landmarks) + 1
    with pytest.raises(InputError, match="has changed"):
        reports.in_its_case(output.read(), choices)[1]


@pytest.mark.parametrize("name", ["points.mrk.json", "points.fcsv"])
def test_the_command_line_reads_the_points_that_slicer_saves(scene, tmp_path, name):
    choices, _ = applied(scene, phantom("lv"), [Landmark('Scar, "old"', np.array([1.0, -2, 3]))])
    storage = (
        slicer.vtkMRMLMarkupsFiducialStorageNode() if name.endswith("v") else slicer.vtkMRMLMarkupsJsonStorageNode()
    )
    scene.AddNode(storage).SetFileName(str(tmp_path / name))
    assert storage.WriteData(choices.landmarks)
    (landmark,) = read_landmarks(tmp_path / name)
    assert (landmark.label, landmark.point_mm.tolist()) == ('Scar, "old"', [1, -2, 3])


@pytest.mark.filterwarnings("ignore:.*is_(little_endian|implicit_VR)")
def test_a_report_follows_the_corrections_and_says_who_made_them(scene, tmp_path):
    choices, output = applied(scene, phantom("lv"))
    corrections.set_sensitivity(output, 0.1)
    source = Source("Case 7", save(slices(phantom("lv").image, FrameOfReferenceUID="2.25.2"), tmp_path / "dicom"))
    review = review_of(choices, Notes("Ada", "<b>thin</b>"))
    reports.save_report(choices, review, CaseFolder(tmp_path / "out"), source, with_dicom=True)
    record = json.loads((tmp_path / "out/result.json").read_bytes())
    assert record["scar_ml"] == output.measure()["scar_ml"] < output.provenance["scar_ml"]
    assert sum(one["volume_ml"] for one in record["findings"]["lesions"]["lesions"]) == pytest.approx(record["scar_ml"])
    assert "scar.dcm" in record["files"]
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert f"corrected by Ada; 0.00 mL added and {review.verdict.removed_ml:.2f} mL removed; &lt;b&gt;" in page
