"""What the user chose in the panel, the rules between the choices, and how they are kept in the scene."""

import dataclasses
import json
from typing import Any, Self

from ScarSegLib import CHAMBERS, METHODS, Analysis, Case
from ScarSegLib.anatomy.completion import for_chamber
from ScarSegLib.anatomy.finder.model import ANATOMY
from ScarSegLib.case import naming
from ScarSegLib.case.anatomy import ROLES, Anatomy
from ScarSegLib.case.identity import fingerprint
from ScarSegLib.measures.zones import USUAL_CUTS
from ScarSegLib.methods.model_file import load_models
from ScarSegLib.methods.registry import DEFAULT_METHOD
from ScarSegLib.report.summary import NATIVE_FIBROSIS

from . import nodes, points
from .anatomy_nodes import add_anatomy, read_anatomy
from .candidates import anatomy_for, scans_in
from .logic import ScarLogic, SegmentOf
from .nodes import Node
from .scar_nodes import ScarNodes
from .translation import _

FORMAT_VERSION = 2

_PARAMETER = "Settings"
_REFERENCES = {"scan": "Scan", "anatomy": "Anatomy", "landmarks": "Landmarks", "scar_node": "Scar"}


@dataclasses.dataclass
class Choices:
    scan: Node = None
    anatomy: Node = None
    landmarks: Node = None
    scar_node: Node = None  # the result that is shown
    chamber: str | None = None
    roles: dict[str, str] = dataclasses.field(default_factory=dict)  # by segment ID
    used_with: dict[str, str] = dataclasses.field(default_factory=dict)  # a scan's node ID, by its anatomy's
    wall_mm: dict[str, float] = dataclasses.field(default_factory=dict)  # by chamber, where one was chosen
    align: bool = False
    find: bool = True
    core_cut: float = USUAL_CUTS[0]
    border_cut: float = USUAL_CUTS[1]
    method: str = DEFAULT_METHOD
    parameters: dict[str, dict[str, Any]] = dataclasses.field(default_factory=dict)  # by method
    models: dict[str, str] = dataclasses.field(default_factory=dict)  # file paths, by trainer
    compared: list[list[str]] = dataclasses.field(default_factory=list)  # node and segment IDs
    compared_with: list[str] | None = None  # one of those, or their consensus

    @classmethod
    def load(cls, node: Node) -> Self:
        stored = json.loads(node.GetParameter(_PARAMETER) or "{}")
        if stored.get("format_version") == 1 and stored["wall_mm"].get("lv") == 8:
            del stored["wall_mm"]["lv"]  # it meant that the wall follows the image
        stored.update({name: node.GetNodeReference(role) for name, role in _REFERENCES.items()})
        return cls(**{field.name: stored[field.name] for field in dataclasses.fields(cls) if field.name in stored})

    def save(self, node: Node) -> None:
        values = {"format_version": FORMAT_VERSION, **vars(self)}
        was_modifying = node.StartModify()
        for name, role in _REFERENCES.items():
            chosen = values.pop(name)
            node.SetNodeReferenceID(role, chosen.GetID() if chosen else None)
        node.SetParameter(_PARAMETER, json.dumps(values))
        node.EndModify(was_modifying)

    def choose_scan(self, scan: Node) -> None:
        """The anatomy follows, so that one patient's scan is never measured with the last one's masks unasked."""
        self.scan, self.landmarks = scan, next(iter(points.point_lists_of(scan) if scan else []), None)
        self.chamber = (scan and scan.GetAttribute(nodes.CHAMBER_ATTRIBUTE)) or self.chamber
        self.choose_anatomy(self._plain_anatomy())

    def choose_anatomy(self, anatomy: Node) -> None:
        names = nodes.segment_meanings(anatomy)
        self.anatomy = anatomy
        if anatomy and self.scan:
            self.used_with[anatomy.GetID()] = self.scan.GetID()
        self.chamber = naming.suggest_chamber(names) or self.chamber
        self.roles = naming.suggest_roles(names, self.chamber)

    def choose_chamber(self, chamber: str | None) -> None:
        """The roles change only if the names tell the two chambers apart."""
        names = nodes.segment_meanings(self.anatomy)
        suggested = naming.suggest_roles(names, chamber)
        if suggested != naming.suggest_roles(names, self.chamber):
            self.roles = suggested
        self.chamber = chamber

    def choose_wall_mm(self, wall_mm: float | None) -> None:
        self.wall_mm.pop(self.chamber or "", None)
        if self.chamber and wall_mm:
            self.wall_mm[self.chamber] = wall_mm

    def choose_parameter(self, method: str, key: str, value: object) -> None:
        self.parameters.setdefault(method, {})[key] = value

    def choose_native_fibrosis(self) -> None:
        self.method, parameters = NATIVE_FIBROSIS
        self.parameters[self.method] = dict(parameters)

    def fill_gaps(self, scene: Any, is_scan_fixed: bool = False) -> None:
        """Choose what is still unchosen, where the scene leaves no doubt."""
        scans = scans_in(scene)
        if self.scan is None and len(scans) == 1 and not is_scan_fixed:
            self.choose_scan(scans[0])
        if self.anatomy is None and self.scan is not None:
            self.choose_anatomy(self._plain_anatomy())
        elif self.anatomy is not None and not any(map(self.segments, ROLES)):
            # Another chamber's segments must not undo the choice of this one.
            could_be_this = self.chamber is None or self._has_unexplained_segments()
            if could_be_this:
                self.choose_anatomy(self.anatomy)

    def segments(self, role: str) -> list[str]:
        return [segment_id for segment_id in nodes.segment_names(self.anatomy) if self.roles.get(segment_id) == role]

    @property
    def cuts(self) -> tuple[float, float]:
        return self.core_cut, self.border_cut

    @property
    def chamber_wall_mm(self) -> float | None:
        return self.wall_mm.get(self.chamber, CHAMBERS[self.chamber].wall_mm) if self.chamber else None

    @property
    def chosen_wall_mm(self) -> float | None:
        """For a wall that is to be derived."""
        return None if self.segments("wall") else self.wall_mm.get(self.chamber or "")

    def outputs(self) -> list[ScarNodes]:
        return ScarLogic().outputs(self.scan, self.chamber) if nodes.is_in_scene(self.scan) else []

    def shown_output(self) -> ScarNodes | None:
        """The chosen result if it is of this scan and chamber, or else their newest."""
        outputs, chosen = self.outputs(), ScarNodes(self.scar_node)
        return chosen if chosen in outputs else next(reversed(outputs), None)

    def has_anatomy(self) -> bool:
        return bool(self.segments("cavity") or self.segments("wall"))

    def fingerprint(self) -> str:
        return fingerprint(nodes.read_volume(self.scan), self.read_anatomy()) if self.scan else ""

    def inputs_state(self) -> object:
        """Cheap, and changes whenever `fingerprint` may."""
        return (
            nodes.change_stamp(self.scan),
            nodes.change_stamp(self.anatomy),
            dict(self.roles),
            repr(points.read_points(self.landmarks)),
        )

    def missing(self) -> str | None:
        """What the user must do before Apply."""
        if self.scan is None:
            return _("Choose the LGE scan, or load a sample case.")
        if self.chamber is None:
            return _("Choose the chamber.")
        if self.anatomy is not None and not self.has_anatomy() and self._has_unexplained_segments():
            return _("Mark which segment is the blood pool or the wall. To have them found instead, choose no anatomy.")
        if not (self.find or self.has_anatomy()):
            return _("Choose the segmentation with the blood pool or wall, or let ScarSeg find them, under Method.")
        return None

    def comparable(self) -> dict[SegmentOf, str]:
        """The titles of the segments that could be this scan's scar."""
        scene = self.scan.GetScene()
        return {
            (node, segment_id): f"{node.GetName()}: {name}"
            for node in nodes.nodes_of(scene, "vtkMRMLSegmentationNode")
            if not node.GetAttribute(nodes.DERIVED_ATTRIBUTE) and not nodes.is_of_another_scan(node, self.scan)
            for segment_id, name in nodes.segment_names(node).items()
            if node is not self.anatomy or self.roles.get(segment_id) in (None, "", "wall")
        }

    def compared_segments(self) -> tuple[list[SegmentOf], SegmentOf | None]:
        """Those that are ticked, and the one among them that the others are compared with."""
        ticked = [segment for segment in self.comparable() if key_of(segment) in self.compared]
        return ticked, next((segment for segment in ticked if key_of(segment) == self.compared_with), None)

    def analysis(self, method: str) -> Analysis:
        """The method with the parameters and the model that were chosen for it."""
        trainer = METHODS[method].trainer if method in METHODS else None
        path = self.models.get(trainer.name) if trainer else None
        model, anatomy_model = load_models(list(filter(None, [path, self.models.get(ANATOMY)])))
        return Analysis(method, self.parameters.get(method, {}), model, anatomy_model=anatomy_model)

    def arguments(self, method: str | None = None) -> dict[str, Any]:
        """The keywords for `ScarLogic.segment`."""
        chosen = self.analysis(method or self.method)
        return {
            **self.case_arguments(),
            "method": chosen.method,
            "parameters": chosen.parameters,
            "model": chosen.model,
        }

    def read_anatomy(self) -> Anatomy:
        anatomy = read_anatomy(self.anatomy, self.landmarks, **{role: self.segments(role) for role in ROLES})
        return for_chamber(anatomy, CHAMBERS[self.chamber]) if self.chamber else anatomy

    def add_anatomy(self, anatomy: Anatomy) -> None:
        self.anatomy, self.landmarks, roles = add_anatomy(
            self.scan, self.chamber or "", anatomy, self.anatomy, self.landmarks
        )
        self.roles = {**self.roles, **roles}

    def case(self) -> Case:
        return ScarLogic().make_case(**self.case_arguments())

    def case_arguments(self) -> dict[str, Any]:
        """The keywords for `ScarLogic.make_case`."""
        return {
            "scan": self.scan,
            "anatomy": self.anatomy,
            "chamber": self.chamber,
            **{role: self.segments(role) for role in ROLES},
            "landmarks": self.landmarks,
            "wall_mm": self.chosen_wall_mm,
            "align": self.align,
            "find": False,  # what the panel finds is in the scene by now
        }

    def _has_unexplained_segments(self) -> bool:
        """They may be the user's own masks, which must not be passed over."""
        names = nodes.segment_meanings(self.anatomy)
        others = {
            one for chamber in CHAMBERS if chamber != self.chamber for one in naming.suggest_roles(names, chamber)
        }
        for_others = others - set(naming.suggest_roles(names, self.chamber))
        return any(not self.roles.get(segment_id) and segment_id not in for_others for segment_id in names)

    def _plain_anatomy(self) -> Node:
        """Never one that a deleted scan left behind."""
        found = self.scan and anatomy_for(self.scan)
        is_taken = found and self.used_with.get(found.GetID(), self.scan.GetID()) != self.scan.GetID()
        return None if is_taken and nodes.drawn_on(found) is not self.scan else found


def key_of(segment: SegmentOf) -> list[str]:
    return [segment[0].GetID(), segment[1]]
