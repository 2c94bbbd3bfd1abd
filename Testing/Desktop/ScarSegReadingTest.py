"""A reader's day with a list: on real cases where there are any, else on phantoms."""

import csv
import ctypes
import gc
import os
import shutil
import tempfile
import unittest
from pathlib import Path

import qt
import slicer

import ScarSegLib
from ScarSegPanelCase import REAL_DATA, PanelCase, settle

CHANGES = int(os.environ.get("SCARSEG_CASE_CHANGES", 8))


def case_list(folder):
    if (REAL_DATA / "emidec").is_dir():
        header, *lines = (REAL_DATA / "emidec" / "cases.csv").read_text().splitlines()
        lines = lines[-4:]
        for name in (line.partition(",")[0] for line in lines):
            shutil.copytree(REAL_DATA / "emidec" / name, folder / name)
    else:
        header, lines = "case,chamber,image,wall", [f"{at},lv,{at}/lge.nii.gz,{at}/wall.nii.gz" for at in range(4)]
        for seed in range(4):
            ScarSegLib.save_phantom(ScarSegLib.make_phantom("lv", seed), folder / str(seed))
    (folder / "cases.csv").write_text("\n".join([header, *lines]))
    return folder / "cases.csv"


class ScarSegReadingTest(PanelCase):
    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.cases, self.work = case_list(Path(folder.name)), Path(folder.name, "cases-scarseg")
        self.open_list()

    def tearDown(self):
        self.click("closeList")
        super().tearDown()

    def open_list(self, reader="Ada", mode="The automatic scar"):
        self.control("reader").text, self.control("source").text = reader, str(self.cases)
        self.pick(self.control("mode"), mode)
        self.click("openList")

    def column(self, column):
        table = self.control("cases")
        return [table.item(row, column).text() for row in range(table.rowCount)]

    def go_to(self, row):
        self.control("cases").cellClicked(row, 0)
        settle()

    def correct(self):
        automatic_ml = self.scar_ml()
        self.choose_effect("Paint")
        self.stroke((0.02, 0.5), (0.98, 0.5))
        self.stroke((0.5, 0.02), (0.5, 0.98))
        self.assertGreater(self.scar_ml(), automatic_ml)
        return self.scar_ml()

    def test_accept_correct_flag_close_and_find_it_all_again(self):
        self.press("A")
        corrected_ml = self.correct()
        self.press("N")
        self.control("comment").text = "<b>Motion</b>"
        self.press("X")
        self.click("closeList")
        self.assertEqual(slicer.util.getNodesByClass("vtkMRMLSegmentationNode"), [])
        slicer.mrmlScene.Clear()
        settle()

        self.open_list()
        self.assertEqual(self.column(1), ["accepted", "corrected", "flagged", "automatic"])
        self.assertEqual(self.control("cases").currentRow(), 3)
        self.press("P")
        self.assertEqual(self.control("comment").text, "<b>Motion</b>")
        self.press("P")
        self.assertEqual(self.scar_ml(), corrected_ml)
        self.click("report")
        self.assertIn("corrected by Ada", next(self.work.rglob("report.html")).read_text(encoding="utf-8"))
        self.click("export")
        rows = list(csv.DictReader((self.work / "reviews.csv").read_text().splitlines()))
        self.assertAlmostEqual(float(rows[1]["scar_ml"]), corrected_ml, delta=0.006)

    def test_closing_the_scene_or_leaving_the_module_saves(self):
        corrected_ml = self.correct()
        slicer.mrmlScene.Clear()
        settle()
        self.go_to(0)
        self.assertEqual(self.scar_ml(), corrected_ml)
        self.go_to(1)
        self.correct()
        slicer.util.selectModule("Data")
        self.assertEqual(ScarSegLib.ReadingList(self.cases, "Ada").statuses()[:2], ["corrected"] * 2)
        slicer.util.selectModule("ScarSeg")

    def test_deleting_any_of_its_nodes_saves_the_case_and_puts_it_away(self):
        for row, name in enumerate(("*anatomy", "*LV scar", "*measured wall", None)):
            self.go_to(row)
            corrected_ml, scan = self.correct(), self.control("scan").currentNode()
            slicer.util.selectModule("Data")
            slicer.mrmlScene.RemoveNode(slicer.util.getNode(name) if name else scan)
            slicer.util.selectModule("ScarSeg")
            self.wait_for(lambda: not slicer.util.getNodesByClass("vtkMRMLSegmentationNode"))
            self.go_to(row)
            self.assertEqual(self.scar_ml(), corrected_ml)

    def test_a_loaded_scene_is_not_taken_for_the_open_case(self):
        slicer.util.saveScene(scene := str(self.work / "first.mrb"))
        self.press("N")
        corrected_ml = self.correct()
        slicer.util.loadScene(scene)
        settle()
        self.assertFalse(self.control("cases").visible)
        self.open_list()
        self.assertEqual((self.control("cases").currentRow(), self.scar_ml()), (1, corrected_ml))

    def test_a_report_does_not_name_a_patients_folder(self):
        self.click("closeList")
        ScarSegLib.save_phantom(ScarSegLib.make_phantom("lv", 1), self.work / "patients" / "Jane Doe")
        self.cases = self.work / "patients"
        self.open_list()
        self.click("report")
        self.assertNotIn("Jane Doe", next(self.work.rglob("report.html")).read_text(encoding="utf-8"))

    def test_the_table_follows_a_correction(self):
        self.correct()
        self.wait_for(lambda: self.column(1)[0] == "corrected")
        self.assertEqual(self.column(2)[0].split()[0], self.control("Scar burden").text.split()[0])

    def test_a_key_pressed_while_a_case_loads_does_not_accept_it(self):
        qt.QTimer.singleShot(0, lambda: self.control("accept").click())
        self.press("A")
        self.assertEqual(self.column(1)[:2], ["accepted", "automatic"])

    def test_a_letter_typed_into_a_menu_does_not_accept_the_case(self):
        self.control("target").showPopup()
        self.press("A")
        self.control("target").hidePopup()
        self.assertEqual(self.column(1)[0], "automatic")

    def test_after_opening_a_list_or_a_case_keys_do_not_go_into_the_comment(self):
        self.click("closeList")
        self.control("openList").setFocus()
        self.open_list()
        self.assertFalse(slicer.util.mainWindow().focusWidget().inherits("QLineEdit"))
        self.control("comment").setFocus()
        self.go_to(1)
        self.assertFalse(slicer.util.mainWindow().focusWidget().inherits("QLineEdit"))

    def test_the_lesion_tool_is_not_carried_to_the_next_case(self):
        self.press("C")
        self.press("N")
        self.assertFalse(self.control("clickLesion").checked)

    def test_a_message_from_the_foot_of_the_panel_is_in_view(self):
        self.control("cohortSection").collapsed = self.control("methodSection").collapsed = False
        self.click("export")
        self.wait_for(lambda: not self.control("status").visibleRegion().isEmpty())
        self.assertGreater(self.control("status").y, self.control("cohortSection").y)
        self.control("cohortSection").collapsed = self.control("methodSection").collapsed = True

    def test_a_case_that_failed_by_its_method_is_tried_again_on_a_click(self):
        self.pick(self.control("method"), ScarSegLib.METHODS["learned"].title)
        self.press("N")
        self.assertEqual((self.column(1)[1], "click the case again" in self.control("status").text), ("failed", True))
        self.pick(self.control("method"), "Automatic")
        self.go_to(1)
        self.assertEqual(self.column(1)[1], "automatic")

    def test_a_long_list_opens_with_its_current_case_in_view_and_ends_with_a_count(self):
        self.click("closeList")
        header, line = self.cases.read_text().splitlines()[:2]
        self.cases.write_text("\n".join([header, *(f"copy{at},{line.partition(',')[2]}" for at in range(12))]))
        self.open_list()
        self.go_to(11)
        self.press("A")
        self.assertIn("Accepted: 1 of 12", self.control("status").text)
        self.click("closeList")
        self.control("cases").scrollToTop()
        self.open_list()
        self.assertGreater(self.control("cases").rowAt(0), 7)

    def test_if_saving_fails_the_panel_stays_and_says_why(self):
        corrected_ml = self.correct()
        self.work.rename(away := self.work.with_name("away"))
        self.work.write_text("in the way")
        self.press("N")
        self.assertIn("not saved", self.control("status").text)
        self.assertEqual((self.control("cases").currentRow(), self.scar_ml()), (0, corrected_ml))
        self.work.unlink()
        away.rename(self.work)
        self.press("N")
        self.assertEqual(self.column(1)[0], "corrected")

    def test_the_hardest_come_first_and_accepted_cases_train_and_score(self):
        self.click("segmentAll")
        self.control("cases").horizontalHeader().sectionClicked(3)
        self.assertEqual(self.column(3), sorted(self.column(3), reverse=True))
        self.go_to(0)
        for _ in range(4):
            self.press("A")
        self.assertEqual(self.column(1), ["accepted"] * 4)
        self.pick(self.control("method"), ScarSegLib.METHODS["gmm"].title)
        self.click("train")
        self.click("apply")
        self.assertIn("trained on 4 cases", self.control("Method").text)
        self.click("evaluate")
        self.assertIn("started from the output of auto", self.control("status").text)
        self.assertTrue((self.work / "evaluation" / "evaluation.html").is_file())

    def test_a_blinded_reader_sees_no_name_and_nothing_automatic(self):
        self.click("closeList")
        self.open_list("Bo", "My own threshold (blinded)")
        self.assertEqual((self.column(0)[0], self.scar_ml()), ("Reading 1", 0))
        hidden = "opinionSection", "sensitivity", "clickLesion", "cohortSection", "findingsSection", "notes"
        self.assertEqual([name for name in hidden if self.control(name).visible], [])
        self.press("A")
        self.assertIn("only a preview", self.control("status").text)
        self.editor().activeEffect().self().onApply()
        settle()
        self.assertEqual(self.control("status").text, "")
        record = self.outputs()[0].measure()
        self.assertTrue(record["scar_ml"] > 0 == record["scar_outside_wall_ml"], record)

    def test_a_blinded_readers_threshold_starts_afresh_on_each_case(self):
        self.click("closeList")
        self.cases = self.work / "patients"
        for seed in 1, 2:  # their brightest voxels differ
            ScarSegLib.save_phantom(ScarSegLib.make_phantom("lv", seed), self.cases / str(seed))
        self.open_list("Bo", "My own threshold (blinded)")
        for row in 1, 0:
            slider = self.editor().activeEffect().self().thresholdSlider
            slider.minimumValue = 0.6 * slider.maximum
            self.go_to(row)
            self.assertAlmostEqual(slider.minimumValue, 0.75 * slider.minimum + 0.25 * slider.maximum, delta=1)

    @unittest.skipUnless(Path("/proc/self/statm").exists(), "It reads the process's size as Linux gives it.")
    def test_changing_cases_leaves_nodes_observers_and_memory_flat(self):
        def state_after(changes):
            for change in range(changes):
                self.go_to(change % 4)
                self.choose_effect("Paint")
            gc.collect()
            if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
                trim(0)  # freed memory that glibc holds on to varies by tens of MB
            observers = str(slicer.mrmlScene).count("vtkObserver (")
            size_mb = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
            return slicer.mrmlScene.GetNumberOfNodes(), observers, size_mb

        before, after = state_after(8), state_after(CHANGES)
        print(f"Nodes, scene observers and MB: {before}, and after {CHANGES} changes {after}")
        self.assertEqual(before[:2], after[:2])
        self.assertGreater(before[1], 0)
        # Slicer itself keeps about 0.1 MB for a scan and four segmentations that come and go.
        self.assertLess(after[2] - before[2], 10 + 0.15 * CHANGES)
