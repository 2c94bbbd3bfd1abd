import dataclasses
import json

import numpy as np
import pytest
import slicer
import vtk
from vtkmodules.util.numpy_support import vtk_to_numpy

from helpers import dice, model_for, moved, phantom, restored, rigid
from phantom_nodes import add_phantom
from ScarSegLib import (
    METHODS,
    InputError,
    find_consensus,
    load_case,
    make_case,
    read_image,
    save_model,
    save_result,
    segment,
)
from ScarSegLib.case.mask_files import read_masks
from ScarSegLib.cli import main
from ScarSegLib.formats.images import write_image
from ScarSegLib.image.grid import LPS_TO_RAS
from ScarSegLib.scar.segments import SCAR
from ScarSegSlicer import nodes, selftest
from ScarSegSlicer.logic import ScarLogic

logic = ScarLogic()
LV = {"chamber": "lv", "cavity": "Left ventricle blood pool", "wall": "left ventricle WALL"}


def load(scene, path, class_name="vtkMRMLSegmentationNode"):
    node = scene.AddNewNodeByClass(class_name, path.name)
    node.AddDefaultStorageNode(str(path))
    if node.IsA("vtkMRMLVolumeNode"):
        node.GetStorageNode().SetSingleFile(1)
    assert node.GetStorageNode().ReadData(node)
    return node


def exported(node, segment_id, scan):
    """The segment on the scan's grid, by Slicer's own resampling."""
    ids, image = vtk.vtkStringArray(), slicer.vtkOrientedImageData()
    ids.InsertNextValue(segment_id)
    slicer.vtkSlicerSegmentationsModuleLogic.GenerateMergedLabelmapInReferenceGeometry(
        node, scan, ids, slicer.vtkSegmentation.EXTENT_REFERENCE_GEOMETRY, image
    )

    return vtk_to_numpy(image.GetPointData().GetScalars()).reshape(image.GetDimensions()[::-1]) != 0


def transform(scene, lps_matrix, parent=None):
    node = scene.AddNewNodeByClass("vtkMRMLLinearTransformNode")
    node.SetMatrixTransformToParent(slicer.util.vtkMatrixFromArray(LPS_TO_RAS @ lps_matrix @ LPS_TO_RAS))
    node.SetAndObserveTransformNodeID(parent)
    return node.GetID()


def stored(heart, image=lambda volume: volume, mask=lambda volume: volume):
    masks = {role: mask(volume) for role, volume in heart.masks.items()}
    return dataclasses.replace(heart, image=image(heart.image), masks=masks)


def expected_scar():
    return segment(make_case(phantom("lv").image, "lv", **phantom("lv").masks)).scar.voxels == 1


@pytest.fixture
def case(scene):
    return add_phantom(scene, phantom("lv"))


@pytest.mark.parametrize(
    ("chamber", "method"), [*(("lv", method) for method in METHODS), ("la", "auto"), ("rv", "auto"), ("rv", "kmeans")]
)
def test_api_command_line_and_logic_give_the_same_voxels(scene, tmp_path, chamber, method):
    """On an oblique, left-handed scan, whose slices Slicer reverses as it loads them."""
    heart, lge, cavity = phantom(chamber), tmp_path / "lge.nii.gz", tmp_path / "cavity.nii.gz"
    for volume, path in (heart.image, lge), (heart.masks["cavity"], cavity):
        write_image(moved(restored(volume, flips=(0,)), rigid(5)), path)

    model = model_for(method, chamber)
    api = segment(load_case(lge, chamber, cavity=cavity, find=False), method, model)
    words = [
        "segment",
        lge,
        "--chamber",
        chamber,
        "--cavity",
        cavity,
        "--no-find",
        "--method",
        method,
        "--out",
        tmp_path / "out",
    ]
    if model:
        save_model(model, tmp_path / "model.json")
        words += ["--model", tmp_path / "model.json"]
    assert main(list(map(str, words))) == 0
    scan, anatomy = load(scene, lge, "vtkMRMLScalarVolumeNode"), load(scene, cavity)
    output = logic.segment(
        scan, anatomy, chamber, cavity=list(nodes.segment_names(anatomy)), method=method, model=model, find=False
    )

    assert api.cropped_scar.any()
    assert np.array_equal(read_image(tmp_path / "out" / "scar.nii.gz").voxels, api.scar.voxels)
    assert np.array_equal(exported(output.scar_node, output.scar_id, scan)[::-1], api.scar.voxels)
    assert np.array_equal(output.wall().sampled_on(api.wall.grid), api.wall.voxels)
    assert output.measure()["scar_percent"] == pytest.approx(api.burden.scar_percent)
    assert np.array_equal(
        exported(load(scene, tmp_path / "out" / "scar.seg.nrrd"), "Scar", scan)[::-1], api.scar.voxels
    )


def test_the_scar_has_colour_terminology_and_provenance(case):
    output = logic.segment(*case, **LV, method="kmeans", parameters={"clusters": 5})
    scar = output.scar_node.GetSegmentation().GetSegment(output.scar_id)
    assert scar.GetColor() == (1.0, 0.8, 0.0)
    entry = nodes.segment_tag(scar, "TerminologyEntry").split("~")
    assert (len(entry), entry[2], entry[5]) == (7, "SCT^12402003^Scar tissue", "SCT^87878005^Left ventricle")
    assert json.loads(nodes.segment_tag(scar, "ScarSeg.Provenance")) == output.provenance
    assert output.provenance["parameters"]["clusters"] == 5


def test_the_command_lines_segmentations_open_in_slicer_even_when_empty(scene, tmp_path):
    heart = phantom("lv", 0, "none")
    result = segment(make_case(heart.image, "lv", **heart.masks))
    save_result(result, tmp_path / "out")
    scar, wall = (load(scene, tmp_path / "out" / f"{name}.seg.nrrd") for name in ("scar", "wall"))
    assert nodes.read_segment(scar, "Scar").voxels.size == 0
    assert nodes.read_segment(wall, "Measured wall").voxels.sum() == heart.masks["wall"].voxels.sum()
    assert (
        json.loads(nodes.segment_tag(scar.GetSegmentation().GetSegment("Scar"), "ScarSeg.Provenance"))
        == result.record()
    )


def test_inputs_are_left_as_they_were(case):
    scan, anatomy = case

    def state():
        segments = [nodes.read_segment(anatomy, name).voxels.tobytes() for name in nodes.segment_names(anatomy)]
        return nodes.read_volume(scan).voxels.tobytes(), segments, anatomy.GetMTime(), scan.GetMTime()

    before = state()
    logic.segment(*case, **LV)
    assert state() == before


def test_a_scan_and_its_anatomy_under_different_transforms_meet_where_they_are_shown(scene):
    scan, _ = add_phantom(scene, phantom("lv"))
    shown = rigid(1) @ rigid(2)
    scan.SetAndObserveTransformNodeID(transform(scene, rigid(2), parent=transform(scene, rigid(1))))
    elsewhere = lambda volume: moved(volume, np.linalg.inv(rigid(3)) @ shown)  # noqa: E731
    _, anatomy = add_phantom(scene, stored(phantom("lv"), elsewhere, elsewhere))
    anatomy.SetAndObserveTransformNodeID(transform(scene, rigid(3)))

    output = logic.segment(scan, anatomy, **LV)
    assert output.scar_node.GetTransformNodeID() == scan.GetTransformNodeID()
    assert np.array_equal(output.scar().sampled_on(moved(phantom("lv").image, shown).grid), expected_scar())


def test_a_warping_transform_is_refused(scene, case):
    warp, spline, points = (
        scene.AddNewNodeByClass("vtkMRMLTransformNode"),
        vtk.vtkThinPlateSplineTransform(),
        vtk.vtkPoints(),
    )
    for point in np.eye(4, 3) * 50:
        points.InsertNextPoint(point)
    spline.SetSourceLandmarks(points)
    spline.SetTargetLandmarks(points)
    warp.SetAndObserveTransformToParent(spline)
    case[1].SetAndObserveTransformNodeID(warp.GetID())
    with pytest.raises(InputError, match=r"anatomy: it is under a warping transform"):
        logic.segment(*case, **LV)
    assert logic.outputs(case[0]) == []


def test_overlapping_segments_are_read_whole_from_a_scene_and_from_a_file(case, tmp_path):
    scan, anatomy = case
    heart = phantom("lv")
    nodes.add_mask(anatomy, scan, dataclasses.replace(SCAR, name="Old: scar"), heart.truth)
    anatomy.GetSegmentation().CollapseBinaryLabelmaps(False)
    assert anatomy.GetSegmentation().GetNumberOfLayers() == 2
    output = logic.segment(*case, **LV)
    assert np.array_equal(exported(output.scar_node, output.scar_id, scan), expected_scar())

    path = tmp_path / "anatomy.seg.nrrd"
    anatomy.AddDefaultStorageNode(str(path))
    assert anatomy.GetStorageNode().WriteData(anatomy)
    for name, mask in ("Left ventricle wall", heart.masks["wall"]), ("Old: scar", heart.truth):
        assert np.array_equal(read_masks(f"{path}:{name}")[0].sampled_on(mask.grid), mask.voxels)
    with pytest.raises(InputError, match="Its segments are: Left ventricle blood pool, Left ventricle wall, Old: scar"):
        read_masks(f"{path}:1")


def test_anatomy_that_is_only_a_surface_is_used_without_converting_it(scene):
    heart = phantom("la")
    scan, anatomy = add_phantom(scene, heart)
    anatomy.CreateClosedSurfaceRepresentation()
    anatomy.GetSegmentation().SetSourceRepresentationName("Closed surface")
    anatomy.GetSegmentation().RemoveRepresentation("Binary labelmap")
    output = logic.segment(scan, anatomy, "la", cavity="Left atrium blood pool", exclude="Valves and vessels")
    assert dice(output.scar().sampled_on(heart.truth.grid), heart.truth.voxels) > 0.7
    assert not anatomy.GetSegmentation().ContainsRepresentation("Binary labelmap")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"wall": "Myocardium"}, "no segment is named 'Myocardium'"),
        ({"wall": "Empty"}, "anatomy: Empty: the mask is empty"),
    ],
)
def test_an_unknown_or_empty_segment_is_refused(case, change, message):
    case[1].GetSegmentation().AddEmptySegment("", "Empty")
    with pytest.raises(InputError, match=message):
        logic.segment(*case, **{**LV, **change})


def test_an_untouched_result_is_replaced_only_on_request(scene, case):
    first = logic.segment(*case, **LV)
    count = scene.GetNumberOfNodes()
    assert logic.segment(*case, **LV, method="kmeans", replace=first) == first
    assert (scene.GetNumberOfNodes(), first.measure()["method"]) == (
        count - 2,
        "kmeans",
    )  # auto's map and its display go
    second = logic.segment(*case, **LV)
    assert logic.outputs(case[0]) == [first, second]


def test_a_painted_correction_changes_the_numbers_and_is_never_overwritten(case, paint):
    scan, _ = case
    output = logic.segment(*case, **LV)
    automatic, wall = output.measure(), phantom("lv").masks["wall"].voxels
    stroke = np.zeros_like(wall)
    stroke[4, 50:54] = True
    editor = paint(output.scar_node, output.scar_id, scan, stroke)

    corrected, scar = output.measure(), expected_scar() | stroke
    assert (automatic["edited"], corrected["edited"]) == ([], ["scar"])
    assert corrected["scar_ml"] == pytest.approx(scar.sum() * 0.0225)
    assert corrected["scar_percent"] == pytest.approx(100 * (scar & wall).sum() / wall.sum())
    assert corrected["wall_ml"] == automatic["wall_ml"]
    again = logic.segment(*case, **LV, replace=output)
    assert logic.outputs(scan) == [output, again]
    assert np.array_equal(exported(output.scar_node, output.scar_id, scan), scar)
    editor.Undo()
    assert output.measure() == automatic


def test_scar_can_be_painted_into_an_empty_result(scene, paint):
    scan, anatomy = add_phantom(scene, phantom("lv", 0, "none"))
    output = logic.segment(scan, anatomy, **LV)
    assert output.measure()["warnings"][0].startswith("No scar found")
    paint(output.scar_node, output.scar_id, scan, phantom("lv").truth.voxels)
    assert output.measure()["scar_ml"] == pytest.approx(phantom("lv").record()["scar_ml"])
    assert output.measure()["warnings"] == []


@pytest.mark.parametrize("work", ["erase", "wall", "rename", "add", "accept", "reuse"])
def test_other_work_on_a_result_is_kept_too(case, paint, work):
    scan, anatomy = case
    output, arguments = logic.segment(*case, **LV), LV
    segmentation = output.scar_node.GetSegmentation()
    if work == "erase":
        paint(output.scar_node, "Scar", scan, expected_scar(), erase=True)
        assert output.measure()["scar_ml"] == 0
    elif work == "wall":
        paint(output.wall_node, "Measured wall", scan, expected_scar(), erase=True)
        assert output.measure()["scar_percent"] == 0
    elif work == "rename":
        segmentation.GetSegment("Scar").SetName("Checked")
    elif work == "add":
        segmentation.AddEmptySegment()
    elif work == "accept":
        slicer.vtkSlicerSegmentationsModuleLogic.SetSegmentStatus(segmentation.GetSegment("Scar"), 2)
    else:
        anatomy, arguments = output.wall_node, {"chamber": "lv", "wall": "Measured wall"}
    assert logic.segment(scan, anatomy, **arguments, replace=output) != output


@pytest.mark.parametrize("corrected", [False, True])
def test_a_saved_scene_keeps_the_result_and_knows_whether_it_was_corrected(scene, reloaded, paint, corrected):
    left_handed = lambda volume: moved(restored(volume, flips=(0,)), rigid(4))  # noqa: E731
    scan, anatomy = add_phantom(scene, stored(phantom("lv"), left_handed, left_handed))
    output = logic.segment(scan, anatomy, **LV)
    if corrected:
        paint(output.scar_node, output.scar_id, scan, phantom("lv").truth.voxels[::-1])

    (opened,) = logic.outputs(reloaded(scene).GetFirstNodeByName(scan.GetName()))
    assert opened.measure() == output.measure()
    assert opened.is_untouched() != corrected
    assert np.array_equal(opened.scar().sampled_on(output.scar().grid), output.scar().voxels)


def test_a_deleted_wall_gives_a_message_and_no_number(scene, case):
    output = logic.segment(*case, **LV)
    scene.RemoveNode(output.wall_node)
    with pytest.raises(InputError, match="'Measured wall' was deleted"):
        output.measure()


def test_the_self_test_passes_and_fails_when_the_method_is_broken(new_scene, monkeypatch):
    selftest.run(logic, new_scene())
    monkeypatch.setitem(METHODS, "auto", dataclasses.replace(METHODS["kmeans"], name="auto"))
    with pytest.raises(AssertionError):
        selftest.run(logic, new_scene())


def test_the_reference_is_a_segment_and_a_remote_segment_takes_its_place(case):
    output = logic.segment(*case, **LV, method="nsd")
    found = nodes.read_segment(output.wall_node, "Reference tissue").voxels.sum()
    assert logic.segment(*case, **LV, remote=LV["wall"], method="nsd", replace=output) == output
    assert (
        20 < found < nodes.read_segment(output.wall_node, "Reference tissue").voxels.sum() == output.wall().voxels.sum()
    )
    assert logic.segment(*case, **LV, replace=output) == output
    assert list(nodes.segment_names(output.wall_node)) == ["Measured wall"]


def test_comparison_and_consensus_are_the_librarys(case):
    outputs = [logic.segment(*case, **LV, method=method) for method in ("otsu", "fwhm", "nsd")]
    segments, masks = [(output.scar_node, "Scar") for output in outputs], [output.scar() for output in outputs]
    heart, grid = logic.make_case(*case, **LV), phantom("lv").image.grid
    expected = find_consensus(masks, phantom("lv").masks["wall"])
    assert np.array_equal(
        exported(logic.add_consensus(case[0], heart, segments), "Consensus", case[0]), expected.scar.voxels
    )
    assert [row["sensitivity"] for row in logic.compare(heart, segments)] == [
        one.sensitivity for one in expected.raters
    ]
    (row,) = logic.compare(heart, segments[:1], truth=segments[1])
    assert row["dice"] == pytest.approx(dice(masks[0].sampled_on(grid), masks[1].sampled_on(grid)))
