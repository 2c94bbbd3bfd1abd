from helpers import phantom
from phantom_nodes import add_phantom
from ScarSegSlicer import nodes
from ScarSegSlicer.choices import Choices
from ScarSegSlicer.logic import ScarLogic


def test_each_missing_choice_is_named_in_turn(scene):
    scan, anatomy = add_phantom(scene, phantom("lv"))
    choices = Choices()
    choices.find = False
    for choice, value, word in [
        ("scan", scan, "scan"),
        ("chamber", "lv", "chamber"),
        ("anatomy", anatomy, "segmentation"),
        ("roles", {"Left ventricle wall": "wall"}, "which segment"),
    ]:
        assert word in choices.missing()
        setattr(choices, choice, value)
    assert choices.missing() is None
    anatomy.GetSegmentation().RemoveSegment("Left ventricle wall")
    assert "which segment" in choices.missing()


def test_a_scene_with_one_case_needs_no_choice_even_after_a_result(scene):
    scan, anatomy = add_phantom(scene, phantom("la"))
    for _ in range(2):
        choices = Choices()
        choices.fill_gaps(scene)
        assert (choices.scan, choices.anatomy, choices.chamber) == (scan, anatomy, "la")
        assert ScarLogic().segment(**choices.arguments()).provenance["wall"]["source"] == "given"


def test_another_scan_does_not_keep_the_last_ones_anatomy(scene):
    choices = Choices()
    choices.choose_scan(add_phantom(scene, phantom("lv"))[0])
    choices.choose_scan(nodes.add_volume(scene, phantom("lv", 1).image, "Next patient"))
    choices.fill_gaps(scene)
    assert choices.anatomy is None


def test_roles_given_by_hand_survive_a_change_of_chamber(scene):
    scan, anatomy = add_phantom(scene, phantom("lv"))
    for number, segment_id in enumerate(nodes.segment_names(anatomy)):
        anatomy.GetSegmentation().GetSegment(segment_id).SetName(f"Segment_{number}")
    choices = Choices(scan, anatomy, roles={"Left ventricle blood pool": "cavity"})
    choices.choose_chamber("rv")
    assert choices.arguments()["cavity"] == ["Left ventricle blood pool"]
    assert choices.arguments()["wall_mm"] is None


def test_settings_survive_saving_and_loading(scene, reloaded):
    choices = Choices(method="kmeans")
    choices.choose_scan(add_phantom(scene, phantom("lv"))[0])
    choices.choose_parameter("kmeans", "clusters", 6)
    choices.choose_wall_mm(9.5)
    choices.save(scene.AddNewNodeByClass("vtkMRMLScriptedModuleNode", "ScarSeg"))

    loaded = Choices.load(reloaded(scene).GetFirstNodeByName("ScarSeg"))
    assert (loaded.scan.GetName(), loaded.anatomy.GetName()) == (choices.scan.GetName(), choices.anatomy.GetName())
    loaded.scan, loaded.anatomy = choices.scan, choices.anatomy
    assert loaded == choices


def test_the_next_scan_does_not_inherit_a_deleted_scans_anatomy(scene):
    scan, _anatomy = add_phantom(scene, phantom("lv"))
    choices, node = Choices(), scene.AddNewNodeByClass("vtkMRMLScriptedModuleNode")
    choices.fill_gaps(scene)
    choices.save(node)
    nodes.remove(scan)
    following = nodes.add_volume(scene, phantom("lv", 1).image, "Next patient")
    choices = Choices.load(node)
    choices.fill_gaps(scene)
    assert (choices.scan, choices.anatomy) == (following, None)


def test_a_version_1_scene_with_a_wall_of_8_mm_still_follows_the_image(scene):
    node = scene.AddNewNodeByClass("vtkMRMLScriptedModuleNode")
    node.SetParameter("Settings", '{"format_version": 1, "wall_mm": {"lv": 8.0, "la": 3.0}}')
    assert Choices.load(node).wall_mm == {"la": 3}
