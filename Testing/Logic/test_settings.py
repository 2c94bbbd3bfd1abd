import pytest

from helpers import phantom

pytest.importorskip("slicer", reason="slicer-core is not installed; it has wheels for Python 3.10 to 3.13.")

from ScarSegSlicer import nodes
from ScarSegSlicer.logic import ScarLogic
from ScarSegSlicer.sample import add_phantom
from ScarSegSlicer.settings import Settings


def test_each_missing_choice_is_named_in_turn(scene):
    scan, anatomy = add_phantom(scene, phantom("lv"))
    settings = Settings()
    for choice, value, word in [
        ("scan", scan, "scan"),
        ("chamber", "lv", "chamber"),
        ("anatomy", anatomy, "segmentation"),
        ("roles", {"Left ventricle wall": "wall"}, "which segment"),
    ]:
        assert word in settings.missing()
        setattr(settings, choice, value)
    assert settings.missing() is None
    anatomy.GetSegmentation().RemoveSegment("Left ventricle wall")
    assert "which segment" in settings.missing()


def test_a_scene_with_one_case_needs_no_choice_even_after_a_result(scene):
    scan, anatomy = add_phantom(scene, phantom("la"))
    for _ in range(2):
        settings = Settings()
        settings.fill_gaps(scene)
        assert (settings.scan, settings.anatomy, settings.chamber) == (scan, anatomy, "la")
        assert ScarLogic().segment(**settings.arguments()).provenance["wall"]["source"] == "given"


def test_another_scan_does_not_keep_the_last_ones_anatomy(scene):
    settings = Settings()
    settings.choose_scan(add_phantom(scene, phantom("lv"))[0])
    settings.choose_scan(nodes.add_volume(scene, phantom("lv", 1).image, "Next patient"))
    settings.fill_gaps(scene)
    assert settings.anatomy is None


def test_roles_given_by_hand_survive_a_change_of_chamber(scene):
    scan, anatomy = add_phantom(scene, phantom("lv"))
    for number, segment_id in enumerate(nodes.segment_names(anatomy)):
        anatomy.GetSegmentation().GetSegment(segment_id).SetName(f"Segment_{number}")
    settings = Settings(scan, anatomy, roles={"Left ventricle blood pool": "cavity"})
    settings.choose_chamber("rv")
    assert settings.arguments()["cavity"] == ["Left ventricle blood pool"]
    assert settings.arguments()["wall_mm"] == 4


def test_settings_survive_saving_and_loading(scene, reloaded):
    settings = Settings(method="kmeans")
    settings.choose_scan(add_phantom(scene, phantom("lv"))[0])
    settings.choose_parameter("kmeans", "clusters", 6)
    settings.choose_wall_mm(9.5)
    settings.save(scene.AddNewNodeByClass("vtkMRMLScriptedModuleNode", "ScarSeg"))

    loaded = Settings.load(reloaded(scene).GetFirstNodeByName("ScarSeg"))
    assert (loaded.scan.GetName(), loaded.anatomy.GetName()) == (settings.scan.GetName(), settings.anatomy.GetName())
    loaded.scan, loaded.anatomy = settings.scan, settings.anatomy
    assert loaded == settings


def test_the_next_scan_does_not_inherit_a_deleted_scans_anatomy(scene):
    scan, _anatomy = add_phantom(scene, phantom("lv"))
    settings, node = Settings(), scene.AddNewNodeByClass("vtkMRMLScriptedModuleNode")
    settings.fill_gaps(scene)
    settings.save(node)
    nodes.remove(scan)
    following = nodes.add_volume(scene, phantom("lv", 1).image, "Next patient")
    settings = Settings.load(node)
    settings.fill_gaps(scene)
    assert (settings.scan, settings.anatomy) == (following, None)
