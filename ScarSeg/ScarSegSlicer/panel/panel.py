"""Puts the sections together and keeps them in step with the scene."""

from __future__ import annotations

from collections.abc import Callable

import qt
import slicer
import vtk

from ScarSegLib import InputError

from ..logic import ScarLogic
from ..nodes import Node
from ..settings import Settings
from . import views
from .comparison import ComparisonSection
from .controls import button, connect, text_label
from .inputs import InputsSection
from .method import MethodSection
from .results import ResultsSection
from .sample_data import load_sample

_SEGMENT_EVENTS = ("SegmentAdded", "SegmentRemoved", "SegmentModified", "SourceRepresentationModified")
_BEFORE_SELECTORS = 100.0


class Panel:
    """The settings live in the scene's parameter node. Controls change that node, and `refresh` shows it."""

    def __init__(self, logic: ScarLogic, parameter_node: Callable[[], Node]) -> None:
        self._logic, self._parameter_node = logic, parameter_node
        self._observers = slicer.util.VTKObservationMixin()
        self._scene_grew = False
        self._listening = False  # whether a control's signal means that the user changed it
        self._message = ""

        self._inputs = InputsSection(self._change)
        self._method = MethodSection(self._change)
        self._results = ResultsSection(self._change, self._correct)
        self._comparison = ComparisonSection(logic, self._change)
        self._apply_button = button("apply", "Apply", "Find and measure the scar.", self._apply)
        self._status = text_label("status")
        sample = button(
            "sample",
            "Load a sample case",
            "A simulated scan of the chosen chamber, with its anatomy.",
            self._load_sample,
        )
        self.widget = qt.QWidget()
        layout = qt.QVBoxLayout(self.widget)
        for part in (
            sample,
            self._inputs.widget,
            self._method.widget,
            self._apply_button,
            self._status,
            self._results.widget,
            self._comparison.widget,
        ):
            layout.addWidget(part)
        layout.addStretch(1)

        # Scene events come in bursts, and before a new node is filled; one refresh follows each burst.
        self._timer = qt.QTimer(self.widget)
        self._timer.setSingleShot(True)
        connect(self._timer, "timeout()", self.refresh)

    def follow_scene(self) -> None:
        self._scene_grew = True
        self.refresh()

    def leave_scene(self) -> None:
        self._listening = False
        self._timer.stop()
        self._observers.removeObservers()

    def refresh(self) -> None:
        if slicer.mrmlScene.IsBatchProcessing():
            self._timer.start(100)
            return
        settings = self._settings()
        if self._scene_grew:
            settings.fill_gaps(slicer.mrmlScene)
            settings.save(self._parameter_node())
        output = settings.shown_output()
        self._listening = self._scene_grew = False
        self._inputs.show(settings)
        self._method.show(settings)
        self._results.show(settings)
        compared = self._comparison.show(settings)
        self._listening = True
        self._apply_button.enabled = settings.missing() is None
        self._status.text = settings.missing() or self._message
        self._status.visible = bool(self._status.text)
        self._observe([settings.anatomy, *compared, *((output.scar_node, output.wall_node) if output else ())])
        self._timer.stop()

    def _settings(self) -> Settings:
        return Settings.load(self._parameter_node())

    def _change(self, edit: Callable[[Settings], object]) -> None:
        if not self._listening or slicer.mrmlScene.IsBatchProcessing():
            return
        settings = self._settings()
        shown = settings.scan, settings.shown_output()
        edit(settings)
        settings.save(self._parameter_node())
        self._message = ""
        if settings.scan and (settings.scan, settings.shown_output()) != shown:
            self._show_case(settings)
        self._timer.start(0)

    def _show_case(self, settings: Settings) -> None:
        views.show_scan(settings.scan)
        if settings.anatomy:
            settings.anatomy.SetDisplayVisibility(True)
        views.show_only(settings.shown_output())

    def _load_sample(self) -> None:
        scan = load_sample(self._settings().chamber or "lv")
        self.refresh()
        self._change(lambda settings: settings.choose_scan(scan))

    def _apply(self) -> None:
        settings = self._settings()
        newest = next(reversed(settings.outputs()), None)
        with slicer.util.tryWithErrorDisplay("ScarSeg failed.", waitCursor=True):
            try:
                output = self._logic.segment(**settings.arguments(), replace=newest)
            except InputError as error:
                self._message = f"Not applied. {error}"
            else:
                self._message = "" if newest in (None, output) else "Your work is kept: choose it under Result."
                settings.scar_node = output.scar_node
                settings.save(self._parameter_node())
                self._show_case(settings)
                views.go_to_scar(output, settings.anatomy)
        self.refresh()

    def _correct(self) -> None:
        settings = self._settings()
        self._show_case(settings)
        if output := settings.shown_output():
            views.open_in_segment_editor(output)

    def _observe(self, segmentations: list[Node]) -> None:
        observers, scene = self._observers, slicer.mrmlScene
        observers.removeObservers()
        observers.addObserver(self._parameter_node(), vtk.vtkCommand.ModifiedEvent, self._on_changed)
        observers.addObserver(scene, scene.NodeAddedEvent, self._on_node_added)
        observers.addObserver(scene, scene.NodeAboutToBeRemovedEvent, self._on_removing, priority=_BEFORE_SELECTORS)
        for event in scene.NodeRemovedEvent, scene.EndImportEvent:
            observers.addObserver(scene, event, self._on_changed)
        observers.addObserver(scene, scene.EndCloseEvent, self._on_closed)
        for node in set(filter(None, segmentations)):
            for name in _SEGMENT_EVENTS:
                observers.addObserver(node, getattr(slicer.vtkSegmentation, name), self._on_changed)

    def _on_changed(self, *_: object) -> None:
        self._timer.start(0)

    def _on_node_added(self, *_: object) -> None:
        self._scene_grew = True
        self._timer.start(0)

    def _on_removing(self, *_: object) -> None:
        # A selector whose node is removed jumps to the next one, which may be another patient's.
        self._listening = False

    def _on_closed(self, *_: object) -> None:
        self._message = ""
        self._timer.start(0)
