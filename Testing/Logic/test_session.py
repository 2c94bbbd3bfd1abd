import json
import shutil

import numpy as np
import pytest

from dicom_writer import save, slices
from helpers import phantom, read_table
from phantom_nodes import add_phantom
from ScarSegLib import Analysis, InputError, Landmark, Workers, evaluate, read_case_list, read_image, run_batch, train
from ScarSegLib.case.mask_files import read_masks
from ScarSegLib.formats.images import write_image
from ScarSegLib.reading import all_readers
from ScarSegLib.reading import review_file as reviews
from ScarSegLib.reading.reading_list import ReadingList
from ScarSegSlicer import corrections, nodes, points
from ScarSegSlicer.choices import Choices
from ScarSegSlicer.logic import ScarLogic
from ScarSegSlicer.session import ReviewSession

HEART = phantom("lv")
STROKE = HEART.masks["wall"].voxels & ~HEART.truth.voxels & (np.arange(8) == 1)[:, None, None]
STROKE_ML = STROKE.sum() * HEART.image.grid.voxel_ml


class Desk:
    """A reader at a Slicer of their own, with the list open at the first case."""

    def __init__(self, scene, paint, source, reader="Ada", **options):
        self.reading, self.choices, self._paint = ReadingList(source, reader, **options), Choices(), paint
        self.scene, self.session = scene, ReviewSession(scene, self.reading)
        self.open(0)

    def open(self, index):
        self.session.open(self.reading.items[index], self.choices)
        return self

    @property
    def output(self):
        return self.choices.shown_output()

    def paint(self, mask=STROKE):
        self._paint(self.output.scar_node, self.output.scar_id, self.output.scan, mask)

    def accept(self):
        self.session.accept(self.choices)

    def save(self):
        self.session.save(self.choices)

    def statuses(self):
        return self.reading.statuses()

    def scar(self):
        return self.output.scar().sampled_on(HEART.image.grid)


@pytest.fixture
def cases(cohort, tmp_path):
    return shutil.copytree(cohort, tmp_path / "in") / "cases.csv"


@pytest.fixture
def desk(new_scene, paint, cases):
    return lambda *reader, source=cases, **options: Desk(new_scene(), paint, source, *reader, **options)


def test_everything_is_found_again_where_the_reader_stopped(desk):
    first = desk()
    first.paint()
    corrections.set_sensitivity(first.output, 0.8)
    first.session.notes.comment = comment = '=Zoë said "no" | a\\b\nand left'
    first.choices.landmarks = points.add_point_list(first.session.scan)
    points.place(first.choices.landmarks, Landmark("Apex", np.array([1.0, 2, 3])))
    scar, record = first.scar(), first.output.measure()
    first.open(1).accept()
    first.open(2).session.flag(first.choices)
    first.open(3).session.close(first.choices)

    again = desk(" ADA ")
    assert again.statuses() == ["corrected", "accepted", "flagged", "automatic", "new"]
    assert again.session.notes.comment == comment
    assert [(one.label, *one.point_mm) for one in points.read_points(again.choices.landmarks)] == [("Apex", 1, 2, 3)]
    assert np.array_equal(again.scar(), scar)
    assert again.output.measure() == record
    assert first.reading.last_read().title == "3"
    corrections.set_sensitivity(again.output, 0.1)
    assert again.scar()[STROKE].all()
    assert again.open(1).statuses()[1] == "accepted"


def test_a_change_after_accepting_withdraws_the_acceptance(desk):
    reader = desk()
    reader.accept()
    reader.paint()
    reader.save()
    assert reader.statuses()[0] == "corrected"


def test_a_scar_that_is_out_of_date_is_neither_accepted_nor_exported(desk, paint):
    reader = desk()
    paint(reader.choices.anatomy, "Wall", reader.choices.scan, STROKE, erase=True)
    with pytest.raises(InputError, match="has changed"):
        reader.accept()
    reader.save()
    assert read_table(all_readers.export_table(reader.reading))[0]["scar_ml"] == ""


def test_a_review_is_frozen_against_a_new_batch_and_new_masks(desk, cases, tmp_path):
    run_batch(read_case_list(cases), out := tmp_path / "out", Analysis("nsd", {"n": 3}))
    reader = desk(source=out)
    scar, record = reader.scar(), reader.output.measure()
    assert np.array_equal(scar, read_image(out / "0/scar.nii.gz").voxels)
    assert (record["method"], reader.statuses()) == ("nsd", ["automatic"] * 5)
    shutil.copy(cases.parent / "1/wall.nii.gz", cases.parent / "0/wall.nii.gz")
    run_batch(read_case_list(cases), out, Analysis("otsu"))
    again = desk(source=out)
    assert np.array_equal(again.scar(), scar)
    assert again.output.measure() == record
    assert again.open(1).output.measure()["method"] == "otsu"


def test_a_derived_wall_has_the_batchs_thickness_or_else_the_panels(desk, cases, tmp_path):
    cases.write_text("case,chamber,image,cavity\n0,lv,0/lge.nii.gz,0/cavity.nii.gz\n1,lv,1/lge.nii.gz,1/cavity.nii.gz")
    reader = desk()
    reader.choices.choose_wall_mm(6)
    assert reader.open(1).output.measure()["wall"]["thickness_mm"] == 6
    run_batch(read_case_list(cases)[:1], out := tmp_path / "out", Analysis(anatomy={"wall_mm": 7}))
    assert ScarLogic().segment(**desk(source=out).choices.arguments()).measure()["wall"]["thickness_mm"] == 7


def test_each_case_has_its_own_thickness_and_a_listed_cine_is_not_assessable(desk, cases):
    save(slices(HEART.image, CardiacNumberOfImages=20), cases.parent / "cine")
    rows = ["a,lv,0/lge.nii.gz,0/cavity.nii.gz,,6", "b,lv,cine,0/cavity.nii.gz,0/wall.nii.gz,"]
    cases.write_text("\n".join(["case,chamber,image,cavity,wall,wall_mm", *rows]))
    reader = desk()
    for output in reader.output, ScarLogic().segment(**reader.choices.arguments()):
        assert output.measure()["wall"]["thickness_mm"] == 6
    for output in reader.open(1).output, ScarLogic().segment(**reader.choices.arguments()):
        assert "cine" in output.measure()["message"]
    assert reader.choices.wall_mm == {}


def test_a_correction_to_a_batchs_file_is_taken_over(desk, cases, tmp_path):
    run_batch(read_case_list(cases)[:1], out := tmp_path / "out")
    write_image(HEART.masks["wall"], out / "0/scar.seg.nrrd")
    reader = desk(source=out)
    assert (reader.statuses()[0], reader.output.measure()["scar_percent"]) == ("corrected", 100)


def test_if_saving_fails_the_case_stays_and_outlasts_the_scene(desk, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    reader = desk()
    reader.paint()
    with monkeypatch.context() as patch:
        patch.setattr(reviews, "write_segments", full_disk)
        with pytest.raises(InputError, match=r"not saved \(No space left"):
            reader.open(1)
    assert (reader.session.item.title, reader.scar()[STROKE].all()) == ("0", True)
    reader.scene.Clear()
    reader.open(1)
    assert desk().scar()[STROKE].all()


def test_work_on_an_earlier_result_or_in_a_second_slicer_is_set_aside(desk):
    def strokes_kept():
        files = one.session.item.path.parent.glob("earlier-*")
        return sum(read_masks(f"{file}:Scar")[0].sampled_on(HEART.image.grid)[STROKE].all() for file in files)

    one = desk()
    one.paint()
    one.choices.scar_node = ScarLogic().segment(**one.choices.arguments(), replace=one.output).scar_node
    one.save()
    assert (one.statuses()[0], strokes_kept()) == ("automatic", 1)
    other = desk()
    other.paint()
    other.save()
    one.accept()
    assert strokes_kept() == 2


def test_changing_cases_leaves_no_node_behind_and_keeps_the_users(desk):
    reader = desk()
    own = [*add_phantom(reader.scene, HEART), nodes.add_segmentation(reader.session.scan, "My notes")]
    count = reader.scene.GetNumberOfNodes()
    for index in 1, 2, 0:
        reader.open(index)
    assert reader.scene.GetNumberOfNodes() == count
    assert all(map(nodes.is_in_scene, own))


def test_another_patients_scar_is_never_saved_as_this_case(desk):
    reader = desk()
    reader.accept()
    reader.choices.choose_scan(add_phantom(reader.scene, phantom("lv", 1))[0])
    ScarLogic().segment(**reader.choices.arguments())
    with pytest.raises(InputError, match="another scan"):
        reader.save()
    assert desk().statuses()[0] == "accepted"


def test_a_review_is_not_laid_over_another_scan_of_the_same_name(desk, cases):
    reader = desk()
    reader.accept()
    reader.open(1)
    shutil.copy(cases.parent / "1/lge.nii.gz", cases.parent / "0/lge.nii.gz")
    with pytest.raises(InputError, match="of another scan"):
        reader.open(0)
    assert ReadingList(cases, "Ada").statuses()[0] == "accepted"


def test_corrections_outlast_putting_the_anatomy_aside(desk):
    reader = desk()
    reader.paint()
    reader.choices.choose_anatomy(None)
    assert reader.open(1).open(0).scar()[STROKE].all()
    assert reader.statuses()[0] == "corrected"


def test_one_reader_makes_no_consensus_with_themselves(desk):
    desk().accept()
    blinded = desk(blinded=1)
    blinded.open([item.case.name for item in blinded.reading.items].index("0")).paint()
    blinded.accept()
    with pytest.raises(InputError, match="two readers"):
        all_readers.write_consensuses(blinded.reading, Workers())
    rows = read_table(all_readers.export_table(blinded.reading))[:2]
    assert {row["reading"]: bool(row["automatic_scar_ml"]) for row in rows} == {"blinded-1": False, "review": True}


def test_a_case_that_cannot_be_read_fails_alone_and_keeps_its_review(desk, cases):
    reader = desk()
    reader.accept()
    reader.open(1)
    (scan := cases.parent / "0/lge.nii.gz").rename(away := scan.with_name("away"))
    with pytest.raises(InputError, match="no such file"):
        reader.open(0)
    assert reader.open(2).statuses()[:3] == ["failed", "automatic", "automatic"]
    away.rename(scan)
    assert reader.open(0).statuses()[0] == "accepted"


def test_a_folder_of_patients_needs_no_list(desk, cases):
    cases.unlink()
    (cases.parent / "1/cavity.nii.gz").unlink()
    (cases.parent / "1/wall.nii.gz").unlink()
    reader = desk(source=cases.parent, chamber="lv")
    assert reader.output.measure()["wall"]["source"] == "given"
    assert reader.open(1).output.measure()["wall"]["source"] == "found"
    reader.reading.segment_new(lambda _item: Analysis(), Workers())
    assert reader.statuses() == ["automatic"] * 5


def test_two_readers_share_a_folder_and_their_work_feeds_the_studies(desk):
    ada, bo = desk(), desk("Dr. Bo_2")
    bo.paint()
    for index in range(3):
        ada.open(index).accept()
    bo.accept()
    rows = read_table(all_readers.export_table(ada.reading))
    assert [(row["case"], row["reader"]) for row in rows[:3]] == [("0", "Ada"), ("0", "Dr. Bo_2"), ("1", "Ada")]
    assert float(rows[1]["added_ml"]) == pytest.approx(float(rows[1]["scar_ml"]) - float(rows[0]["scar_ml"]))
    assert 0.9 * STROKE_ML < float(rows[1]["added_ml"]) <= STROKE_ML + 1e-6
    assert [row["status"] for row in rows[3:]] == ["accepted", "new", "new"]

    assert all_readers.write_consensuses(ada.reading, Workers()) == 1
    assert len(json.loads((ada.reading.folder / "0/consensus.seg.nrrd.json").read_bytes())["raters"]) == 2
    accepted = all_readers.accepted_cases(ada.reading)
    assert len(train(accepted, "gmm").scans) == 3
    evaluation = evaluate(accepted, "auto")
    assert evaluation.scores[1]["dice"] == 1
    assert any("In 3 of 3 cases the truth started from the output of auto" in note for note in evaluation.notes)


def test_blinded_readings_start_empty_hide_names_and_repeat_in_random_order(desk):
    reader = desk(blinded=2)
    names = [item.case.name for item in reader.reading.items]
    assert sorted(names[:5]) == sorted(names[5:]) == list("01234")
    assert names == [item.case.name for item in desk(blinded=2).reading.items]
    assert names != [item.case.name for item in desk("Bo", blinded=2).reading.items]
    assert (reader.session.scan.GetName(), reader.scar().any()) == ("Reading 1", False)
    for index, mask in zip(
        np.flatnonzero(np.equal(names, "0")), (HEART.truth.voxels, HEART.truth.voxels | STROKE), strict=True
    ):
        assert not reader.open(index).scar().any()
        reader.paint(mask)
        reader.accept()
    evaluation = evaluate(all_readers.accepted_cases(reader.reading), "auto")
    assert evaluation.tables["observers"][0]["intra_observer_sd"] > 0
    assert evaluation.notes == []


def test_a_review_opens_in_plain_slicer(desk, scene):
    reader = desk()
    node = scene.AddNewNodeByClass("vtkMRMLSegmentationNode")
    node.AddDefaultStorageNode(str(reader.session.item.path))
    assert node.GetStorageNode().ReadData(node)
    assert np.array_equal(nodes.read_segment(node, "Scar").sampled_on(HEART.image.grid), reader.scar())
    assert np.array_equal(nodes.read_segment(node, "Wall").sampled_on(HEART.image.grid), HEART.masks["wall"].voxels)


def test_a_scan_opens_in_its_hearts_window(desk):
    display, in_wall = desk().choices.scan.GetDisplayNode(), HEART.image.voxels[HEART.masks["wall"].voxels]
    assert not display.GetAutoWindowLevel()
    assert in_wall.min() <= display.GetWindowLevelMin() < np.median(in_wall) < display.GetWindowLevelMax()


def test_the_work_folders_learned_model_is_offered_unless_one_is_chosen(desk):
    ada = desk()
    for name in "model-learned-1.json", "model-nsd-2.json":
        (ada.reading.folder / name).touch()
    ada.session.offer_model(ada.choices)
    assert ada.choices.models == {"learned": str(ada.reading.folder / "model-learned-1.json")}
    ada.choices.models["learned"] = "mine.json"
    ada.session.offer_model(ada.choices)
    assert ada.choices.models == {"learned": "mine.json"}
