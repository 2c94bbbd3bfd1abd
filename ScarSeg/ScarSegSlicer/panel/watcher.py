"""The events in the scene that the panel must follow."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import slicer
import vtk

from ..choices import Choices
from ..nodes import Node
from . import views

Observer = Callable[..., object]

_SEGMENT_EVENTS = ("SegmentAdded", "SegmentRemoved", "SegmentModified")
_POINT_EVENTS = ("PointModifiedEvent", "PointRemovedEvent", "PointPositionDefinedEvent")
_BEFORE_SELECTORS = 100.0


@dataclass
class SceneWatcher:
    changed: Observer
    edited: Observer
    node_added: Observer
    removing: Observer
    closing: Observer
    _observers: Any = field(default_factory=slicer.util.VTKObservationMixin, init=False)

    def watch(self, parameter_node: Node, choices: Choices, segmentations: list[Node]) -> None:
        """In place of whatever was watched before."""
        self.stop()
        observe, scene, scan = self._observers.addObserver, slicer.mrmlScene, choices.scan
        observe(scene, scene.NodeAddedEvent, self.node_added)
        observe(scene, scene.NodeAboutToBeRemovedEvent, self.removing, priority=_BEFORE_SELECTORS)
        observe(scene, scene.StartCloseEvent, self.closing)
        for event in scene.NodeRemovedEvent, scene.EndImportEvent, scene.EndCloseEvent:
            observe(scene, event, self.changed)
        for node in filter(None, [parameter_node, views.main_layers()]):
            observe(node, vtk.vtkCommand.ModifiedEvent, self.changed)
        for node in set(filter(None, segmentations)):
            observe(node, slicer.vtkSegmentation.SourceRepresentationModified, self.edited)
            for name in _SEGMENT_EVENTS:
                observe(node, getattr(slicer.vtkSegmentation, name), self.changed)
        for node in set(filter(None, [scan, *segmentations])):
            observe(node, node.TransformModifiedEvent, self.changed)
        if scan:
            observe(scan, scan.ImageDataModifiedEvent, self.changed)
        for name in _POINT_EVENTS if choices.landmarks else ():
            observe(choices.landmarks, getattr(choices.landmarks, name), self.changed)

    def stop(self) -> None:
        self._observers.removeObservers()
