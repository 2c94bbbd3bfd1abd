"""The panel, in desktop Slicer with its main window."""

import tempfile
import unittest

import numpy as np
import qt
import slicer
import vtk

import ScarSegLib
from ScarSegLib.methods.model import Model
from ScarSegPanelCase import REAL_DATA, PanelCase, settle

CARMA = REAL_DATA / "carma"


class ScarSegPanelTest(PanelCase):
    def test_the_module_is_under_cardiac_with_its_icon(self):
        self.assertEqual(list(slicer.modules.scarseg.categories), ["Cardiac"])
        self.assertFalse(slicer.modules.scarseg.icon.isNull())

    def test_an_empty_scene_says_what_is_missing(self):
        self.assertFalse(self.control("apply").enabled)
        self.assertIn("Choose the LGE scan", self.control("status").text)
        self.assertTrue(self.control("methodSection").collapsed)
        self.assertFalse(self.control("results").visible)

    def test_each_phantom_shows_its_own_scar(self):
        for key, chamber in ScarSegLib.CHAMBERS.items():
            self.pick(self.control("chamber"), chamber.title)
            self.load_phantom()
            self.assertFalse(self.control("results").visible)
            self.click("apply")
            phantom = ScarSegLib.make_phantom(key, 1)
            expected = ScarSegLib.segment(ScarSegLib.make_case(phantom.image, key, **phantom.masks))
            self.assertAlmostEqual(self.scar_ml(), expected.burden.scar_ml, delta=0.006)
            visible = [output for output in self.outputs() if output.scar_node.GetDisplayVisibility()]
            self.assertEqual(visible, self.outputs()[-1:])

    def test_the_views_go_to_the_scar(self):
        self.load_phantom()
        self.click("apply")
        views = [slicer.app.layoutManager().sliceWidget(name).mrmlSliceNode() for name in ("Red", "Green", "Yellow")]
        planes = np.array([slicer.util.arrayFromVTKMatrix(view.GetSliceToRAS()) for view in views])
        crossing = np.linalg.solve(planes[:, :3, 2], (planes[:, :3, 2] * planes[:, :3, 3]).sum(axis=1))
        scar = self.outputs()[0].scar()
        index = np.linalg.solve(scar.grid.affine, [*(crossing * [-1, -1, 1]), 1])[:3].round().astype(int)
        self.assertTrue(scar.voxels[tuple(index)])

    def test_the_wall_fits_every_view_and_fills_one(self):
        self.pick(self.control("chamber"), "Left atrium")
        self.load_phantom()
        self.click("apply")
        wall, reaches = self.outputs()[0].wall(), []
        points = np.column_stack([wall.grid.points_mm(wall.voxels) * [-1, -1, 1], np.ones(wall.voxels.sum())])
        for view in slicer.util.getNodesByClass("vtkMRMLSliceNode"):
            xy = np.linalg.solve(slicer.util.arrayFromVTKMatrix(view.GetXYToRAS()), points.T)[:2].T
            reaches.append(abs(2 * xy / view.GetDimensions()[:2] - 1).max())
        self.assertTrue(0.75 < max(reaches) < 1, reaches)

    def test_sample_data_offers_the_phantoms(self):
        slicer.util.selectModule("SampleData")
        slicer.util.findChild(
            slicer.util.getModuleWidget("SampleData").parent, "Left ventricle phantomPushButton"
        ).click()
        slicer.util.selectModule("ScarSeg")
        self.click("apply")
        self.assertGreater(self.scar_ml(), 5)

    def test_parameters_come_from_the_registry_and_reach_the_result(self):
        self.load_phantom()
        self.control("methodSection").collapsed = False
        self.pick(self.control("method"), ScarSegLib.METHODS["kmeans"].title)
        self.assertTrue(self.control("kmeans.clusters").visible)
        self.control("kmeans.clusters").value = 6
        self.control("kmeans.include_blood").click()
        self.control("kmeans.features").item(1).setCheckState(qt.Qt.Checked)
        self.assertFalse(self.control("wall_mm").enabled)
        self.pick(self.role(1), "Not used")
        self.assertTrue(self.control("wall_mm").enabled)
        self.control("wall_mm").value = 7.5
        self.click("apply")
        self.pick(self.control("method"), "Automatic")
        self.assertFalse(self.control("kmeans.clusters").visible)
        self.control("methodSection").collapsed = True
        self.assertEqual(
            self.control("Method").text, "kmeans, clusters=6, include_blood=false, features=intensity+sobel, window=11"
        )
        self.assertEqual(self.control("Wall").text, "derived, 7.5 mm thick, not clipped")

    def test_every_method_runs_from_the_panel(self):
        self.load_phantom()
        for name, method in ScarSegLib.METHODS.items():
            if name != "learned":
                self.pick(self.control("method"), method.title)
                self.click("apply")
                self.assertEqual(self.control("Method").text.split(",")[0], name)
        self.assertEqual(len(self.outputs()), 1)

    def test_a_model_is_chosen_as_a_file_and_the_default_n_follows_the_chamber(self):
        self.load_phantom()
        self.pick(self.control("method"), ScarSegLib.METHODS["nsd"].title)
        self.assertEqual(self.control("nsd.n").value, 5)
        self.click("apply")
        self.assertEqual(self.control("Reference").text, "darkest sector of the wall")
        with tempfile.TemporaryDirectory() as folder:
            self.control("nsd.model").currentPath = f"{folder}/model.json"
            self.click("apply")
            self.assertIn("model.json: no such file", self.control("status").text)
            ScarSegLib.save_model(Model("nsd", "lv", {}, ["a", "b"], {"mean": 0.1, "sd": 0.05}), f"{folder}/model.json")
            self.click("apply")
        self.assertEqual(self.control("Method").text, "nsd, n=5, trained on 2 cases")
        self.pick(self.control("chamber"), "Left atrium")
        self.assertEqual(self.control("nsd.n").value, 3.3)

    def test_the_sensitivity_slider_moves_the_numbers(self):
        self.load_phantom()
        self.click("apply")
        volumes = []
        for position in 50, 90, 10, 50:
            self.control("sensitivity").value = position
            settle()
            volumes.append(self.scar_ml())
        self.assertTrue(volumes[2] < volumes[0] == volumes[3] < volumes[1], volumes)
        self.assertEqual(self.control("scan").nodeCount(), 1)

    def test_segments_are_compared_and_get_a_consensus(self):
        self.load_phantom()
        scan, logic = self.control("scan").currentNode(), slicer.util.getModuleLogic("ScarSeg")
        anatomy = {"cavity": "Left ventricle blood pool", "wall": "Left ventricle wall"}
        for method in "auto", "otsu", "fwhm":
            logic.segment(scan, self.control("anatomy").currentNode(), "lv", method=method, **anatomy)
        self.control("comparisonSection").collapsed = False
        settle()
        self.assertFalse(self.control("consensus").enabled)
        for row in 1, 2, 3:
            self.control("compared").item(row).setCheckState(qt.Qt.Checked)
            settle()
        table = self.control("agreement")
        self.assertEqual(table.verticalHeaderItem(table.rowCount - 1).text(), "Specificity")
        self.click("consensus")
        self.assertIn("Consensus", self.control("compared").item(4).text())
        self.control("truth").currentIndex = 2
        settle()
        dice = [float(table.item(2, column).text()) for column in range(table.columnCount)]
        self.assertTrue(len(dice) == 3 and 0.7 < dice[0] < dice[1] == 1, dice)
        self.control("comparisonSection").collapsed = True

    def test_refused_input_is_explained_and_adds_nothing(self):
        self.load_phantom()
        self.pick(self.role(0), "Wall")
        self.pick(self.role(1), "Blood pool")
        self.click("apply")
        self.assertIn("swapped", self.control("status").text)
        self.assertEqual(self.outputs(), [])

    def test_a_stroke_in_the_standard_editor_changes_only_the_scar_and_survives_another_apply(self):
        self.load_phantom()
        self.click("apply")
        self.click("apply")
        automatic_ml, wall = self.scar_ml(), self.control("Wall volume").text
        slicer.util.selectModule("SegmentEditor")
        standard = slicer.util.getModuleWidget("SegmentEditor").editor
        standard.setSegmentationNode(self.outputs()[0].scar_node)
        standard.setActiveEffectByName("Paint")
        self.stroke()
        slicer.util.selectModule("ScarSeg")
        settle()
        corrected_ml = self.scar_ml()
        self.assertGreater(corrected_ml, automatic_ml + 1)
        self.assertEqual(self.control("Wall volume").text, wall)
        self.assertEqual(self.control("Method").text, "auto, sensitivity=0.5, then edited")
        self.assertFalse(self.control("outOfDate").visible)

        self.click("apply")
        self.assertIn("work is kept", self.control("status").text)
        self.assertEqual(
            [round(output.measure()["scar_ml"], 2) for output in self.outputs()], [corrected_ml, automatic_ml]
        )
        self.pick(self.control("result"), self.outputs()[0].scar_node.GetName())
        self.assertEqual(self.scar_ml(), corrected_ml)
        self.assertEqual([output.scar_node.GetDisplayVisibility() for output in self.outputs()], [1, 0])

    def test_settings_and_numbers_survive_saving_closing_and_loading(self):
        self.load_phantom()
        self.pick(self.control("method"), ScarSegLib.METHODS["kmeans"].title)
        self.control("kmeans.clusters").value = 5
        self.pick(self.role(1), "Not used")
        self.control("find").checked = False
        self.click("apply")
        scar_ml = self.scar_ml()
        with tempfile.TemporaryDirectory() as folder:
            self.assertTrue(slicer.util.saveScene(f"{folder}/scene.mrb"))
            slicer.mrmlScene.Clear()
            settle()
            self.assertFalse(self.control("apply").enabled)
            self.assertFalse(self.control("results").visible)
            self.assertEqual(self.control("method").currentText, "Automatic")
            slicer.util.loadScene(f"{folder}/scene.mrb")
        settle()
        self.assertEqual(self.control("kmeans.clusters").value, 5)
        self.assertEqual([self.role(row).currentText for row in range(2)], ["Blood pool", "Not used"])
        self.assertEqual(self.scar_ml(), scar_ml)
        self.click("apply")
        self.assertEqual((self.scar_ml(), len(self.outputs())), (scar_ml, 1))

    def test_deleting_the_anatomy_does_not_select_another_patients(self):
        self.load_phantom()
        self.load_phantom()
        slicer.mrmlScene.RemoveNode(self.control("anatomy").currentNode())
        settle()
        self.assertIsNone(self.control("anatomy").currentNode())

    def test_a_transformed_scan_is_measured_where_it_is_shown(self):
        self.load_phantom()
        self.click("apply")
        scar_ml = self.scar_ml()
        turn, node = vtk.vtkTransform(), slicer.mrmlScene.AddNewNodeByClass("vtkMRMLLinearTransformNode")
        turn.Translate(500, 0, 0)
        turn.RotateWXYZ(40, 1, 2, 3)
        node.SetMatrixTransformToParent(turn.GetMatrix())
        self.control("scan").currentNode().SetAndObserveTransformNodeID(node.GetID())
        self.click("apply")
        self.assertIn("outside the image", self.control("status").text)
        self.control("anatomy").currentNode().SetAndObserveTransformNodeID(node.GetID())
        self.click("apply")
        self.assertEqual((self.scar_ml(), self.control("status").text), (scar_ml, ""))

    @unittest.skipUnless(CARMA.is_dir(), "The real scans are not in ../shared/data.")
    def test_a_real_atrium_gives_the_authors_kmeans_mask(self):
        slicer.util.loadVolume(str(CARMA / "autoscar-data.nrrd"))
        anatomy = slicer.util.loadSegmentation(str(CARMA / "autoscar-endo.nrrd"))
        wall = slicer.util.loadLabelVolume(str(CARMA / "autoscar-wall.nrrd"))
        slicer.modules.segmentations.logic().ImportLabelmapToSegmentationNode(wall, anatomy)
        settle()
        self.assertIn("Choose the chamber", self.control("status").text)
        self.pick(self.control("chamber"), "Left atrium")
        self.pick(self.role(0), "Blood pool")
        self.pick(self.role(1), "Wall")
        self.pick(self.control("method"), ScarSegLib.METHODS["kmeans"].title)
        self.click("apply")
        theirs = ScarSegLib.read_image(CARMA / "CMRToolkitAutomaticLeftAtrialScarTest.nrrd")
        self.assertTrue(np.array_equal(self.outputs()[0].scar().sampled_on(theirs.grid), theirs.voxels))
