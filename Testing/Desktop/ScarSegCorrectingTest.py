"""Correcting a scar, and drawing anatomy, in the panel's own editor."""

import qt
import slicer

import ScarSegLib
from ScarSegLib.measures.lesions import lesion_points_mm
from ScarSegPanelCase import PanelCase, settle
from ScarSegSlicer import nodes


class ScarSegCorrectingTest(PanelCase):
    def setUp(self):
        super().setUp()
        self.load_phantom()
        self.click("apply")
        self.automatic_ml = self.scar_ml()

    def record(self):
        return self.outputs()[0].measure()

    def test_strokes_stay_in_the_wall_until_that_is_lifted_and_can_be_undone(self):
        self.choose_effect("Paint")
        self.stroke((0.02, 0.5), (0.98, 0.5))
        self.assertGreater(self.scar_ml(), self.automatic_ml + 0.2)
        self.assertEqual(self.record()["scar_outside_wall_ml"], 0)
        self.click("anywhere")
        self.stroke()
        self.assertGreater(float(self.control("Scar outside wall").text.split()[0]), 0.5)
        self.click("anywhere")
        for _ in range(2):
            self.editor().undo()
            settle()
        self.assertEqual(self.scar_ml(), self.automatic_ml)
        self.assertFalse(self.control("outOfDate").visible)

    def test_the_standard_editor_and_the_scars_node_are_left_as_they_were(self):
        slicer.util.selectModule("SegmentEditor")
        standard = slicer.util.getModuleWidget("SegmentEditor").editor.mrmlSegmentEditorNode()
        before = standard.GetMaskMode(), standard.GetOverwriteMode(), standard.GetSegmentationNode()
        slicer.util.selectModule("ScarSeg")
        self.choose_effect("Paint")
        self.stroke()
        slicer.util.selectModule("SegmentEditor")
        self.assertEqual((standard.GetMaskMode(), standard.GetOverwriteMode(), standard.GetSegmentationNode()), before)
        self.assertEqual(list(nodes.segment_names(self.outputs()[0].scar_node)), ["Scar"])

    def test_a_click_removes_a_lesion_and_reset_brings_it_back(self):
        self.press("C")
        self.click_at(lesion_points_mm(self.outputs()[0].scar())[0])
        self.assertLess(self.scar_ml(), 0.2 * self.automatic_ml)
        self.press("C")
        self.click("reset")
        self.assertEqual(self.scar_ml(), self.automatic_ml)
        self.editor().undo()
        settle()
        self.assertLess(self.scar_ml(), 0.2 * self.automatic_ml)

    def test_a_message_does_not_push_its_button_from_under_the_mouse(self):
        def height():
            return self.control("nextLesion").mapTo(self.panel, qt.QPoint()).y()

        before = height()
        self.click("nextLesion")
        self.assertEqual((self.control("status").visible, height()), (True, before))

    def test_escape_puts_any_tool_down(self):
        for name in "clickLesion", "place":
            self.click(name)
            self.press("Esc")
            self.assertFalse(self.control(name).checked)
        self.press("1")
        self.press("Esc")
        self.assertIsNone(self.editor().activeEffect())

    def test_the_keys_undo_and_redo_and_log_nothing_when_there_is_no_more(self):
        self.press("1")
        self.stroke((0.02, 0.5), (0.98, 0.5))
        for key, expected_ml in ("Z", self.automatic_ml), ("Y", self.scar_ml()):
            self.press(key)
            self.press(key)
            self.assertEqual(self.scar_ml(), expected_ml)

    def test_a_brush_that_enters_a_view_before_the_mouse_moves_logs_no_error(self):
        view = slicer.app.layoutManager().sliceWidget("Red").sliceView()
        self.choose_effect("Erase")  # this is its first use, as long as no test before this one erases
        view.interactor().InvokeEvent("EnterEvent")
        view.forceRender()
        settle()

    def test_keys_hide_the_overlay_and_step_through_the_lesions(self):
        display = self.outputs()[0].scar_node.GetDisplayNode()
        self.press("H")
        self.assertFalse(display.GetVisibility2D())
        self.press("H")
        self.assertTrue(display.GetVisibility2D())
        self.press("J")
        self.assertRegex(self.control("status").text, r"Lesion \d+ of \d+")

    def test_painting_an_exclusion_makes_the_scar_out_of_date_until_apply(self):
        wall_ml = self.record()["wall_ml"]
        self.pick(self.control("target"), "What to leave out")
        self.stroke((0.02, 0.5), (0.98, 0.5))
        self.assertTrue(self.control("outOfDate").visible)
        self.click("apply")
        self.assertFalse(self.control("outOfDate").visible)
        self.assertLess(self.record()["wall_ml"], wall_ml)
        self.assertEqual(self.control("target").currentText, "Scar")

    def test_a_scan_without_anatomy_is_led_to_draw_it(self):
        self.outputs()[0].remove()
        nodes.remove(self.control("anatomy").currentNode())
        settle()
        self.click("draw")
        self.assertIn("Grow from seeds", self.control("advice").text)
        self.stroke((0.45, 0.5), (0.55, 0.5))
        self.assertTrue(nodes.read_segment(self.control("anatomy").currentNode(), "Blood pool").voxels.any())
        self.assertTrue(self.control("apply").enabled)

    def test_a_preview_is_neither_measured_nor_left_behind(self):
        self.pick(self.control("target"), "Blood pool")
        self.assertNotIn("Surroundings", self.control("advice").text)
        self.choose_effect("Grow from seeds")
        self.editor().activeEffect().self().onPreview()
        self.click("apply")
        self.assertIn("only a preview", self.control("status").text)
        self.assertTrue(slicer.util.getNodes("* preview"))
        self.pick(self.control("target"), "Scar")
        self.assertFalse(slicer.util.getNodes("* preview"))

    def test_it_says_when_the_views_show_another_patient(self):
        self.assertFalse(self.control("showScan").visible)
        other = nodes.add_volume(slicer.mrmlScene, ScarSegLib.make_phantom("lv", 2).image, "Other")
        slicer.util.setSliceViewerLayers(background=other)
        settle()
        self.assertTrue(self.control("showScan").visible)
        self.click("showScan")
        self.assertFalse(self.control("showScan").visible)

    def test_a_second_opinion_can_become_the_starting_point(self):
        self.control("opinionSection").collapsed = False
        count, table, row = (
            slicer.mrmlScene.GetNumberOfNodes(),
            self.control("opinions"),
            list(ScarSegLib.METHODS).index("fwhm"),
        )
        self.click("ask")
        self.assertIn("Only some find scar", nodes.segment_names(slicer.util.getNode("*second opinion")))
        shown_ml = float(table.item(row, 2).text())
        table.selectRow(row)
        self.click("take")
        self.assertEqual((self.record()["method"], self.scar_ml()), ("fwhm", shown_ml))
        self.assertLessEqual(slicer.mrmlScene.GetNumberOfNodes(), count)
        self.control("opinionSection").collapsed = True

    def test_the_maps_follow_the_scar_and_a_landmark_names_the_segments(self):
        self.click("place")
        wall = self.outputs()[0].wall()
        self.click_at(wall.grid.points_mm(wall.voxels)[wall.voxels.sum() // 2])
        self.control("findingsSection").collapsed = False
        self.wait_for(lambda: slicer.util.getNodes("*segments"))
        self.assertEqual(slicer.util.getNode("*segments").GetNumberOfRows(), 17)
        area = self.control("Scar area").text
        self.control("sensitivity").value = 10
        settle()
        self.assertFalse(slicer.util.getNodes("* surface"))
        self.wait_for(lambda: slicer.util.getNodes("* surface"))
        self.assertNotEqual(self.control("Scar area").text, area)
        self.pick(self.control("colourBy"), "Surface: enhancement")
        legend = slicer.mrmlScene.GetFirstNodeByClass("vtkMRMLColorLegendDisplayNode")
        self.assertTrue(legend.GetVisibility() and not legend.GetUseColorNamesForLabels())
        self.control("findingsSection").collapsed = True

    def test_every_control_has_a_tooltip_and_the_panel_fits_a_side_bar(self):
        kinds = qt.QPushButton, qt.QComboBox, qt.QCheckBox, qt.QSlider, qt.QTableWidget, qt.QListWidget
        slicers = [
            child
            for name in ("editor", "EffectsGroupBox", "UndoRedoGroupBox", "scan", "anatomy", "workFolder")
            for child in self.control(name).findChildren(qt.QWidget)
        ]
        ours = [child for kind in kinds for child in self.panel.findChildren(kind) if child not in slicers]
        self.assertEqual([child.objectName for child in ours if child.objectName and not child.toolTip], [])
        self.assertLess(width := self.panel.minimumSizeHint.width(), 420)
        for effect in "Paint", "Erase", "Scissors", "Threshold", "Islands":
            self.choose_effect(effect)
            self.assertEqual(self.panel.minimumSizeHint.width(), width)
