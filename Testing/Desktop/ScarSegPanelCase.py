"""What the tests in desktop Slicer share."""

import re
import sys
import time
import unittest
from pathlib import Path

import numpy as np
import qt
import slicer

import ScarSegLib
from ScarSegSlicer.panel import views

sys.path.append(str(Path(__file__).parents[1]))
from phantom_nodes import add_phantom
from ScarSegSlicer.scar_nodes import ScarNodes

REAL_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def settle():
    for _ in range(5):
        time.sleep(0.005)
        slicer.app.processEvents()


class PanelCase(unittest.TestCase):
    def setUp(self):
        slicer.util.selectModule("ScarSeg")
        slicer.mrmlScene.Clear()
        self.panel = slicer.util.getModuleWidget("ScarSeg").panel.widget
        settle()
        self.first_log_entry = slicer.app.errorLogModel().logEntryCount()

    def tearDown(self):
        log = slicer.app.errorLogModel()
        entries = map(log.logEntryDescription, range(self.first_log_entry, log.logEntryCount()))
        self.assertEqual(
            [
                entry
                for entry in entries
                if re.search(r"Traceback|(ERROR|Warning): In|\bqMRML\w+::|QObject::|vtk\w+ \(0x", entry)
            ],
            [],
        )

    def control(self, name):
        return slicer.util.findChild(self.panel, name)

    def click(self, name):
        self.assertTrue(self.control(name).enabled, self.control("status").text)
        self.control(name).click()
        settle()

    def load_phantom(self):
        """With its true anatomy."""
        scan, _ = add_phantom(slicer.mrmlScene, ScarSegLib.make_phantom(self.control("chamber").currentData or "lv", 1))
        settle()
        self.control("scan").setCurrentNode(scan)
        views.show_scan(scan)
        settle()

    def pick(self, box, title):
        self.assertGreaterEqual(box.findText(title), 0)
        box.currentIndex = box.findText(title)
        settle()

    def role(self, row):
        return self.control("segments").cellWidget(row, 1)

    def scar_ml(self):
        return float(self.control("Scar volume").text.split()[0])

    def outputs(self):
        return ScarNodes.all_in(slicer.mrmlScene)

    def editor(self):
        return self.control("editor")

    def stroke(self, start=(0.25, 0.5), end=(0.75, 0.5)):
        """With the mouse, between two shares of the red view's width and height."""
        red = slicer.app.layoutManager().sliceWidget("Red")
        width, height, _ = red.mrmlSliceNode().GetDimensions()
        start, end = ((int(x * width), int(y * height)) for x, y in (start, end))
        # Otherwise Slicer's Paint logs an error if a test changed tools with the pointer still in the view.
        red.sliceView().interactor().InvokeEvent("LeaveEvent")
        slicer.util.clickAndDrag(red, start=start, end=end, steps=12)
        settle()

    def click_at(self, point_lps_mm):
        views.go_to(point_lps_mm)
        red = slicer.app.layoutManager().sliceWidget("Red").mrmlSliceNode()
        xy = np.linalg.solve(slicer.util.arrayFromVTKMatrix(red.GetXYToRAS()), [*(point_lps_mm * [-1, -1, 1]), 1])
        self.stroke(*[xy[:2] / red.GetDimensions()[:2]] * 2)

    def wait_for(self, condition):
        for _ in range(400):
            if condition():
                return
            settle()
        self.fail("It never happened.")

    def choose_effect(self, name):
        self.editor().setActiveEffectByName(name)
        settle()

    def press(self, key):
        shortcuts = slicer.util.mainWindow().findChildren(qt.QShortcut)
        (shortcut,) = [each for each in shortcuts if each.key.toString() == key and each.parent().visible]
        shortcut.activated()
        settle()
