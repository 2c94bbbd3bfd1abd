"""Slicer's Segment Editor, embedded with settings of its own, so that the standard module's stay as they are."""

from collections.abc import Callable
from typing import Any

import qt
import slicer

from ..nodes import Node
from .controls import connect, named, never_widening, row_of

_SCAR_EFFECTS = ["Paint", "Erase", "Draw", "Scissors", "Threshold", "Islands"]
_ANATOMY_EFFECTS = [*_SCAR_EFFECTS, "Level tracing", "Grow from seeds", "Fill between slices", "Smoothing"]
_BRUSHES = ("Paint", "Erase")
_PREVIEWING = ("Grow from seeds", "Fill between slices")
_HIDDEN_PARTS = (
    "segmentationNodeSelector",
    "sourceVolumeNodeSelector",
    "specifyGeometryButton",
    "show3DButton",
    "addRemoveSegmentButtons",
    "switchToSegmentationsButton",
    "unorderedEffects",
)
_UNDO_STEPS = 20
_SEGMENTS_HEIGHT = 120


class Editor:
    """`changed` is called when its settings change, as when an effect is chosen, and `escaped` on the key Esc."""

    def __init__(self, changed: Callable[..., object], escaped: Callable[[], object], tooltip: str) -> None:
        self._changed, self._escaped, self._observation = changed, escaped, None
        self._editor_node: Node = None
        self.target: tuple[Node, Node] = (None, None)
        self.widget = editor = named(slicer.qMRMLSegmentEditorWidget(), "editor", tooltip)
        editor.maximumNumberOfUndoStates, editor.autoShowSourceVolumeNode = _UNDO_STEPS, False
        self._segments = slicer.util.findChild(editor, "SegmentsTableResizableFrame")
        self._segments.setFixedHeight(_SEGMENTS_HEIGHT)
        # The side bar would follow each effect's options, and the views would shift under the brush.
        never_widening(editor)
        # In a row above the options, not beside them, so that the panel stays narrow.
        self.buttons = row_of(
            *(slicer.util.findChild(editor, name) for name in ("EffectsGroupBox", "UndoRedoGroupBox"))
        )

    @property
    def effect(self) -> Any:
        return self.widget.activeEffect()

    @property
    def preview(self) -> str | None:
        """The name of the effect that shows something which is not in the segments yet."""
        if self.target == (None, None):
            return None
        if self.effect and self.effect.name == "Threshold":
            return self.effect.name
        return next((name for name in _PREVIEWING if self.widget.effectByName(name).self().getPreviewNode()), None)

    def attach(self, node: Node, scan: Node, segment_id: str, is_anatomy: bool) -> None:
        editor = self.widget
        if self._editor_node is None:
            self._editor_node = slicer.mrmlScene.CreateNodeByClass("vtkMRMLSegmentEditorNode")
            self._editor_node.UnRegister(None)
            self._editor_node.SetSaveWithScene(False)
            slicer.mrmlScene.AddNode(self._editor_node)
            self._observation = self._editor_node.AddObserver("ModifiedEvent", self._changed)
            editor.setMRMLSegmentEditorNode(self._editor_node)
            editor.setMRMLScene(slicer.mrmlScene)
            editor.effectColumnCount = len(_SCAR_EFFECTS) + 1
            for part in _HIDDEN_PARTS:
                setattr(editor, f"{part}Visible", False)
            self._install_keys()
            self._drop_margins()
        if self.target != (node, scan):
            self.target = node, scan
            editor.setSegmentationNode(node)
            editor.setSourceVolumeNode(scan)
            self._reset_threshold(scan)
            editor.setEffectNameOrder(_ANATOMY_EFFECTS if is_anatomy else _SCAR_EFFECTS)
            self._segments.visible = is_anatomy
            self._editor_node.SetOverwriteMode(self._editor_node.OverwriteNone)
            self._editor_node.SetSourceVolumeIntensityMask(False)
        # The key I and Threshold's "Use for masking" limit the brush, which must not go unseen.
        editor.maskingSectionVisible = self._editor_node.GetSourceVolumeIntensityMask()
        if editor.currentSegmentID() != segment_id and not (is_anatomy and editor.currentSegmentID()):
            editor.setCurrentSegmentID(segment_id)

    def shape_brush(self) -> None:
        """Slicer shapes it when the mouse moves. Until then, a click paints nothing and logs an error."""
        if self.effect and self.effect.name in _BRUSHES:
            layout = slicer.app.layoutManager()
            views = [layout.sliceWidget(name).sliceView() for name in layout.sliceViewNames()]
            pointed = [view for view in views if view.underMouse()]
            (pointed or views)[0].interactor().InvokeEvent("MouseMoveEvent" if pointed else "LeaveEvent")

    def release(self) -> None:
        """Before the nodes that it edits are removed. The brush keeps its size."""
        if self._editor_node is not None and self.target != (None, None):
            self.widget.setActiveEffect(None)
            if name := self.preview:  # it would stay in the views, over the next patient
                self.widget.effectByName(name).self().reset()
            self.widget.setSourceVolumeNode(None)  # or its hidden selector jumps to another scan, and logs an error
            self.widget.setSegmentationNode(None)
            self.widget.undoEnabled = True  # clears the undo steps, which from Slicer 5.10 on would outlast this
        self.target = None, None

    def detach(self) -> None:
        if self._editor_node is not None:
            self.release()
            self.widget.uninstallKeyboardShortcuts()
            self.widget.removeViewObservations()
            self._editor_node.RemoveObserver(self._observation)
            self.widget.setMRMLScene(None)
            self.widget.setMRMLSegmentEditorNode(None)
            if self._editor_node.GetScene():
                slicer.mrmlScene.RemoveNode(self._editor_node)
            self._editor_node = None

    def _reset_threshold(self, scan: Node) -> None:
        """To Slicer's own start. The last scan's would guide a blinded reader."""
        low, high = scan.GetImageData().GetScalarRange() if scan.GetImageData() else (0, 0)
        threshold = self.widget.effectByName("Threshold")
        threshold.setParameter("MinimumThreshold", low + (high - low) / 4)
        threshold.setParameter("MaximumThreshold", high)

    def _install_keys(self) -> None:
        window = slicer.util.mainWindow()
        others = window.findChildren(qt.QShortcut)
        self.widget.installKeyboardShortcuts()
        keys = {key.key.toString(): key for key in window.findChildren(qt.QShortcut) if key not in others}
        connect(keys["Esc"], "activated()", lambda: self._escaped())
        # Through the buttons, since Slicer logs a warning when there is nothing to undo.
        for key, name, slot in ("Z", "UndoButton", "undo()"), ("Y", "RedoButton", "redo()"):
            if keys[key].disconnect("activated()", self.widget, slot):
                keys[key].connect("activated()", slicer.util.findChild(self.buttons, name), "click()")

    def _drop_margins(self) -> None:
        """So that the options fit the panel's width."""
        options = slicer.util.findChild(self.widget, "EffectsOptionsFrame")
        for part in self.widget, *options.findChildren(qt.QFrame):
            if part is self.widget or (part.className() == "QFrame" and part.layout()):
                part.layout().setContentsMargins(0, 0, 0, 0)
