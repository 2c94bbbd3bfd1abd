"""The scan, the chamber and the anatomy."""

from collections.abc import Callable
from typing import Any

import qt
import slicer
from slicer.i18n import tr as _

from ScarSegLib import CHAMBERS

from .. import nodes
from ..candidates import derived_nodes
from ..choices import Choices
from .controls import Change, combo_box, connect, folded_section, named, select, without_wheel

_MOST_ROWS_SHOWN = 6
_ROLE_TITLES = {
    "": _("Not used"),
    "cavity": _("Blood pool"),
    "wall": _("Wall"),
    "exclude": _("Leave out"),
    "remote": _("Remote"),
    "septum": _("Septum"),
}
_ROLE_TOOLTIP = _(
    "Blood pool: the chamber's cavity.\n"
    "Wall: the muscle, scar included. Without one, a wall is derived from the blood pool.\n"
    "Leave out: valves, veins, appendage or aorta.\n"
    "Remote: unenhanced reference tissue, for the n-SD and half-maximum methods.\n"
    "Septum: joins a right ventricle's derived wall.\n"
    "Several segments can have the same role."
)


class InputsSection:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._listed: list[tuple[str, str, tuple[float, ...]]] = []
        self._scan = self._node_box("scan", "vtkMRMLScalarVolumeNode", _("The LGE scan."), Choices.choose_scan)
        self._anatomy = self._node_box(
            "anatomy",
            "vtkMRMLSegmentationNode",
            _("Your own blood pool or wall. Without any, Apply finds them in the scan."),
            Choices.choose_anatomy,
        )
        self._anatomy.noneDisplay = _("Find it in the scan")
        self._landmarks = self._node_box(
            "landmarks",
            "vtkMRMLMarkupsFiducialNode",
            _("The point list with this scan's landmarks."),
            lambda choices, node: setattr(choices, "landmarks", node),
        )
        self._landmarks_title = qt.QLabel(_("Landmarks:"))
        self._chamber = combo_box(
            "chamber",
            _("The chamber whose scar is measured."),
            [("", _("Choose...")), *((key, chamber.title) for key, chamber in CHAMBERS.items())],
            lambda key: change(lambda choices: choices.choose_chamber(key or None)),
        )
        self._segments = _segment_table()

        self.widget, form = folded_section("inputsSection", _("Scan and anatomy"))
        self.widget.collapsed = False
        form.addRow(_("Scan:"), self._scan)
        form.addRow(_("Chamber:"), self._chamber)
        form.addRow(_("Anatomy:"), self._anatomy)
        form.addRow(self._segments)
        form.addRow(self._landmarks_title, self._landmarks)

    def show(self, choices: Choices, is_scan_fixed: bool) -> None:
        hidden = tuple(node.GetID() for node in derived_nodes(slicer.mrmlScene))
        for model in self._scan.sortFilterProxyModel(), self._anatomy.sortFilterProxyModel():
            if tuple(model.hiddenNodeIDs) != hidden:
                model.hiddenNodeIDs = hidden
        self._scan.enabled = not is_scan_fixed
        self._chamber.enabled = not (is_scan_fixed and choices.scan)
        self._scan.setCurrentNode(choices.scan)
        self._anatomy.setCurrentNode(choices.anatomy)
        self._landmarks.setCurrentNode(choices.landmarks)
        self._landmarks.visible = self._landmarks_title.visible = self._landmarks.nodeCount() > 0
        select(self._chamber, choices.chamber)
        segments = [
            (segment_id, name, choices.anatomy.GetSegmentation().GetSegment(segment_id).GetColor())
            for segment_id, name in nodes.segment_names(choices.anatomy).items()
        ]
        if segments != self._listed:
            self._list(segments)
        self._segments.visible = bool(segments)
        for row, (segment_id, _name, _colour) in enumerate(segments):
            select(self._segments.cellWidget(row, 1), choices.roles.get(segment_id))

    def _list(self, segments: list[tuple[str, str, tuple[float, ...]]]) -> None:
        self._listed, table = segments, self._segments
        table.rowCount = len(segments)
        for row, (segment_id, name, colour) in enumerate(segments):
            item = qt.QTableWidgetItem(name)
            item.setData(qt.Qt.DecorationRole, qt.QColor.fromRgbF(*colour))
            item.setFlags(qt.Qt.ItemIsEnabled)
            table.setItem(row, 0, item)
            table.setCellWidget(row, 1, self._role_box(segment_id))
        table.setFixedHeight(min(len(segments), _MOST_ROWS_SHOWN) * table.rowHeight(0) + 2 * table.frameWidth)

    def _role_box(self, segment_id: str) -> Any:
        return combo_box(
            "role",
            _ROLE_TOOLTIP,
            _ROLE_TITLES.items(),
            lambda role: self._change(lambda choices: choices.roles.update({segment_id: role})),
        )

    def _node_box(self, name: str, node_class: str, tooltip: str, choose: Callable[[Choices, Any], object]) -> Any:
        box = slicer.qMRMLNodeComboBox()
        box.objectName, box.toolTip = name, tooltip
        box.nodeTypes = [node_class]
        box.showChildNodeTypes = box.addEnabled = box.removeEnabled = False
        box.noneEnabled = True
        box.setMRMLScene(slicer.mrmlScene)
        without_wheel(box.findChild(qt.QComboBox))

        def chosen(node: Any) -> None:
            self._change(lambda choices: getattr(choices, name) is node or choose(choices, node))

        connect(box, "currentNodeChanged(vtkMRMLNode*)", chosen)
        return box


def _segment_table() -> Any:
    table = named(qt.QTableWidget(0, 2), "segments", _ROLE_TOOLTIP)
    table.horizontalHeader().hide()
    table.verticalHeader().hide()
    table.horizontalHeader().setSectionResizeMode(0, qt.QHeaderView.Stretch)
    table.horizontalHeader().setSectionResizeMode(1, qt.QHeaderView.ResizeToContents)
    return table
