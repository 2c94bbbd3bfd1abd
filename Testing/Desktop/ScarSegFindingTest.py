"""From the scan alone, in the panel."""

import numpy as np
import slicer

import ScarSegLib
from ScarSegLib.phantom import SAMPLE_SEED
from ScarSegPanelCase import PanelCase, settle
from ScarSegSlicer import nodes
from ScarSegSlicer.panel import views


class ScarSegFindingTest(PanelCase):
    def test_a_sample_takes_two_clicks_and_gives_the_apis_voxels(self):
        for key in "la", "lv":
            chamber = ScarSegLib.CHAMBERS[key]
            self.pick(self.control("chamber"), chamber.title)
            self.click("sample")
            self.assertIsNone(self.control("anatomy").currentNode())
            self.click("apply")
            scan = ScarSegLib.make_chest_phantom(key, SAMPLE_SEED).image
            expected = ScarSegLib.segment(ScarSegLib.make_case(scan, key))
            self.assertTrue(np.array_equal(self.outputs()[-1].scar().sampled_on(scan.grid), expected.scar.voxels))
            self.assertIn("blood pool", self.control("Found in the scan").text)
            self.assertFalse(self.control("outOfDate").visible)

    def test_a_wall_that_was_found_can_be_edited(self):
        self.click("sample")
        self.click("apply")
        before = self.control("Wall volume").text
        self.pick(self.control("target"), "Wall")
        self.choose_effect("Erase")
        self.stroke()
        self.assertTrue(self.control("outOfDate").visible)
        self.click("apply")
        self.assertEqual(self.control("Wall").text, "found, then edited, not clipped")
        self.assertNotEqual(self.control("Wall volume").text, before)

    def test_a_scan_without_a_heart_gets_no_number_even_after_the_click_that_it_asks_for(self):
        grid = ScarSegLib.Grid.from_spacing((8, 120, 120), (10, 1.5, 1.5))
        noise = ScarSegLib.Volume(np.random.default_rng(0).normal(100, 10, grid.shape), grid)
        views.show_scan(nodes.add_volume(slicer.mrmlScene, noise, "noise"))
        settle()
        self.pick(self.control("chamber"), "Left ventricle")
        self.click("apply")
        self.assertTrue(self.control("place").checked)
        self.assertEqual(self.control("landmark").currentText, "Inside the chamber")
        first = self.control("status").text
        self.click_at(grid.mm_at(np.array([4, 60, 60])))
        self.wait_for(lambda: self.control("status").text != first)
        self.assertEqual((self.outputs(), self.control("anatomy").currentNode()), ([], None))
