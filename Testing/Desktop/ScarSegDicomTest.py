"""From Slicer's DICOM browser to a DICOM segmentation, and back."""

import tempfile
from pathlib import Path

import numpy as np
import qt
import slicer
from DICOMLib import DICOMUtils

import ScarSegLib
from ScarSegLib.case.anatomy import ROLES
from ScarSegPanelCase import PanelCase, settle
from ScarSegSlicer import nodes

# isort: split
from dicom_writer import save, slices  # on the path that ScarSegPanelCase sets

# A short-axis stack lies askew in the patient.
TURN = np.array([[0.8, 0, 0.6, 20], [0.36, 0.8, -0.48, -30], [-0.48, 0.6, 0.64, 10], [0, 0, 0, 1]])


class ScarSegDicomTest(PanelCase):
    def setUp(self):
        super().setUp()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        slicer.util.selectModule("DICOM")
        self.database = self.enterContext(DICOMUtils.TemporaryDICOMDatabase(str(self.folder / "database")))

    def load_from_browser(self, folder, node_class):
        known = set(DICOMUtils.allSeriesUIDsInDatabase())
        DICOMUtils.importDicom(str(folder), self.database)
        (series,) = set(DICOMUtils.allSeriesUIDsInDatabase()) - known
        slicer.util.selectModule("DICOM")
        browser = slicer.util.getModuleWidget("DICOM").browserWidget
        browser.onSeriesSelected([series])
        browser.loadCheckedLoadables()
        slicer.util.selectModule("ScarSeg")
        settle()
        return slicer.util.getNodesByClass(node_class)[-1]

    def save_report(self, folder):
        def choose():
            dialog = slicer.app.activeModalWidget()
            dialog.setDirectory(str(folder))
            dialog.accept()

        folder.mkdir()
        self.control("findingsSection").collapsed = False
        self.control("dicom").checked = True
        qt.QTimer.singleShot(500, choose)
        self.click("report")
        self.assertIn(str(folder), self.control("status").text)
        self.control("dicom").checked = False
        self.control("findingsSection").collapsed = True

    def apply_to(self, edit=lambda dataset: None, **fields):
        heart = ScarSegLib.make_phantom("lv")
        grid = ScarSegLib.Grid(heart.image.grid.shape, TURN @ heart.image.grid.affine)
        datasets = slices(ScarSegLib.Volume(heart.image.voxels, grid), StudyDate="20200101", **fields)
        for dataset in datasets:
            edit(dataset)
        scan = self.load_from_browser(save(datasets, self.folder / "scan"), "vtkMRMLScalarVolumeNode")
        anatomy = nodes.add_segmentation(scan, "LV")
        for role, mask in heart.masks.items():
            nodes.add_mask(anatomy, scan, ROLES[role], ScarSegLib.Volume(mask.voxels, grid))
        settle()
        self.pick(self.control("chamber"), "Left ventricle")
        self.click("apply")
        return scan, grid

    def test_a_cine_is_not_assessable(self):
        self.apply_to(CardiacNumberOfImages=20)
        self.assertIn("cine", self.outputs()[0].measure()["message"])

    def test_a_scan_with_rounded_positions_is_measured_and_can_be_corrected(self):
        def round_position(dataset):
            dataset.ImagePositionPatient = np.add(dataset.ImagePositionPatient, next(errors_mm)).round(3).tolist()

        errors_mm = iter(np.random.default_rng(0).uniform(-0.003, 0.003, (8, 3)))
        scan, _ = self.apply_to(round_position)
        self.assertTrue(scan.GetParentTransformNode().IsA("vtkMRMLGridTransformNode"))
        automatic_ml = self.scar_ml()
        self.choose_effect("Paint")
        self.stroke()
        self.choose_effect("")
        self.assertGreater(self.scar_ml(), automatic_ml)

    def test_a_corrected_scar_comes_back_on_its_own_voxels_with_its_terminology(self):
        _, grid = self.apply_to()
        automatic_ml = self.scar_ml()
        self.choose_effect("Paint")
        self.stroke()
        self.choose_effect("")
        self.assertGreater(self.scar_ml(), automatic_ml)
        corrected = self.outputs()[0].scar().sampled_on(grid)

        self.save_report(self.folder / "report")
        exported = self.folder / "exported"
        exported.mkdir()
        (self.folder / "report" / "scar.dcm").rename(exported / "scar.dcm")
        back = self.load_from_browser(exported, "vtkMRMLSegmentationNode")
        (segment_id,) = nodes.segment_names(back)
        self.assertTrue(np.array_equal(nodes.read_segment(back, segment_id).sampled_on(grid), corrected))
        terminology = nodes.segment_tag(back.GetSegmentation().GetSegment(segment_id), "TerminologyEntry")
        self.assertIn("12402003", terminology)
        self.assertEqual(len(self.database.studiesForPatient(*self.database.patients())), 1)
