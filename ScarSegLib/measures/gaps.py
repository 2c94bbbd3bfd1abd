"""Gaps in the ablation scar around the pulmonary veins.

The relative gap measure is that of Nuñez-Garcia et al., Med Image Anal 2019;51:1-12: the share of a loop round a vein
that is not scar, for the loop with the least healthy tissue.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..case.chambers import LEFT_ATRIUM
from ..case.landmarks import OPENINGS, VEINS, points_by_key
from ..image.grid import stack_axis
from ..numerics.loops import best_loop
from ..numerics.mesh import Mesh
from .heart import Heart
from .measure import Lines, Measure, Measurement, Table
from .quantity import quantities_of, quantity
from .surface import SurfaceMap

# Key: title, the veins that it needs, and those that it also takes in if they are marked.
PAIRS = {
    "left": ("Left pair", ("LSPV", "LIPV"), ()),
    "right": ("Right pair", ("RSPV", "RIPV"), ("RMPV",)),
}
PATH_COLOUR = (0.0, 0.0, 0.0)
GAP_COLOUR = (1.0, 1.0, 1.0)  # drawn wider than the path, with a border of the path's colour
REACH_MM = 30.0  # from a vein's cut edge: far enough for a wide antral ring
_SHORTEST_GAP_VOXELS, _SHORTEST_GAP_MM = 1.5, 2.0
_NARROWEST_OPENING_MM = 4.0
_TWIN_MM = 3.0
_FARTHEST_MM = 30.0
_BESIDE_HOLE_MM = 8.0  # a landmark that is this much nearer to the wall than to a hole is not at that hole


@dataclass(frozen=True)
class GapFigures:
    gap_count: int | None = quantity("Gaps", "", 0)
    gap_mm: float | None = quantity("Total gap length", "mm", 1)
    path_mm: float | None = quantity("Path length", "mm", 1)
    relative_gap: float | None = quantity("Relative gap measure", "", 2)


@dataclass(frozen=True, eq=False)
class Gap:
    length_mm: float
    points_mm: np.ndarray


@dataclass(frozen=True, eq=False)
class Encirclement:
    """`points_mm` (LPS) end where they start. `gaps` has the longest first. With a `note` there are none of either."""

    key: str
    title: str
    points_mm: np.ndarray = field(default_factory=lambda: np.zeros((0, 3)))
    gaps: tuple[Gap, ...] = ()
    note: str | None = None

    @property
    def figures(self) -> GapFigures:
        if self.note:
            return GapFigures(None, None, None, None)
        gap_mm, path_mm = float(sum(gap.length_mm for gap in self.gaps)), _length_mm(self.points_mm)
        return GapFigures(len(self.gaps), gap_mm, path_mm, min(gap_mm / path_mm, 1.0))

    def record(self) -> dict[str, Any]:
        lengths_mm = None if self.note else [gap.length_mm for gap in self.gaps]
        return {"title": self.title, **vars(self.figures), "gap_lengths_mm": lengths_mm, "note": self.note}


@dataclass(frozen=True, eq=False)
class VeinGaps(Measurement):
    """The marked veins, then the pairs. `note` says why there are none, or else what they can miss."""

    paths: tuple[Encirclement, ...] = ()
    note: str | None = None

    def record(self) -> dict[str, Any]:
        return {"paths": {path.key: path.record() for path in self.paths}, "note": self.note}

    @property
    def notes(self) -> tuple[str, ...]:  # type: ignore[override]
        return (self.note,) if self.note else ()

    def tables(self) -> dict[str, Table]:
        quantities = quantities_of(GapFigures)
        rows = [
            [
                path.title,
                *(quantity.number(getattr(path.figures, key)) for key, quantity in quantities.items()),
                path.note or ", ".join(f"{gap.length_mm:.1f}" for gap in path.gaps),
            ]
            for path in self.paths
        ]
        return {"Gaps": Table(["Around", *(one.heading for one in quantities.values()), "Each gap (mm)"], rows)}

    def lines(self) -> dict[str, Lines]:
        paths = [path for path in self.paths if not path.note]
        return {
            "paths": Lines([path.points_mm for path in paths], 0.4, PATH_COLOUR),
            "gaps": Lines([gap.points_mm for path in paths for gap in path.gaps], 1.0, GAP_COLOUR),
        }


def measure_gaps(heart: Heart, surface: SurfaceMap) -> VeinGaps:
    points_mm = {key: point for key, point in points_by_key(heart.landmarks).items() if key in OPENINGS}
    if heart.chamber != LEFT_ATRIUM:
        return VeinGaps(note="Gaps are measured in the left atrium only.")
    if not points_mm.keys() & VEINS:
        return VeinGaps(note="Place a landmark in each vein to measure the gaps around it.")
    if stack_axis(heart.grid.spacing_mm) is not None:
        return VeinGaps(note="The slices are as thick as a gap is long, so gaps are not measured. They need a 3D scan.")
    gaps = gaps_on_mesh(surface.mesh, surface.scar, {**points_mm, **heart.mouths_mm})
    shortest_mm = max(_SHORTEST_GAP_VOXELS * heart.grid.spacing_mm.max(), _SHORTEST_GAP_MM)
    return replace(gaps, note=f"On this scan, a gap shorter than about {shortest_mm:.0f} mm can be missed.")


def gaps_on_mesh(mesh: Mesh, scar: np.ndarray, openings_mm: Mapping[str, np.ndarray]) -> VeinGaps:
    """`scar` marks points. `openings_mm` has a point in or beyond each hole, by its key in `OPENINGS`."""
    rims = [rim for rim in mesh.rims() if 2 * _spread_mm(mesh.points_mm[rim]) >= _NARROWEST_OPENING_MM]
    holes = {key: hole for key, point in openings_mm.items() if (hole := _hole_at(mesh, rims, point)) is not None}

    def encircled(key: str, title: str, veins: Sequence[str]) -> Encirclement:
        if missing := [vein for vein in veins if vein not in holes]:
            return Encirclement(key, title, note=f"The surface has no opening at the landmark {missing[0]}.")
        own = dict.fromkeys(holes[vein] for vein in veins)
        if shared := [other for other in holes if other not in veins and holes[other] in own]:
            return Encirclement(key, title, note=f"No measured wall lies between it and {shared[0]}.")
        others = [rims[hole] for hole in dict.fromkeys(holes.values()) if hole not in own]
        own.update({twin: None for vein in veins for twin in _twins(mesh, rims, holes, vein, openings_mm[vein])})
        loop = best_loop(mesh, scar, [rims[hole] for hole in own], others, REACH_MM)
        if loop is None:
            return Encirclement(
                key, title, note="No path round it was found: the wall is open there, or fused with a neighbour."
            )
        return Encirclement(key, title, mesh.points_mm[np.r_[loop, loop[0]]], _gaps(mesh.points_mm[loop], scar[loop]))

    paths = [encircled(key, title, [key]) for key, title in VEINS.items() if key in openings_mm]
    for key, (title, needed, optional) in PAIRS.items():
        if all(vein in openings_mm for vein in needed):
            paths.append(encircled(key, title, [vein for vein in needed + optional if vein in openings_mm]))
    return VeinGaps(tuple(paths))


def _hole_at(mesh: Mesh, rims: Sequence[np.ndarray], point_mm: np.ndarray) -> int | None:
    """A landmark may lie far up its vein, so being off a hole's axis counts for more than being along it."""
    farthest_mm = np.linalg.norm(mesh.points_mm - point_mm, axis=1).min(initial=_FARTHEST_MM) + _BESIDE_HOLE_MM
    costs_mm = {}
    for index, rim in enumerate(rims):
        rim_mm = mesh.points_mm[rim]
        offset_mm = point_mm - rim_mm.mean(axis=0)
        axis = np.linalg.eigh(np.cov(rim_mm.T))[1][:, 0]
        off_axis_mm = np.linalg.norm(np.cross(offset_mm, axis))
        if np.linalg.norm(rim_mm - point_mm, axis=1).min() <= farthest_mm:
            costs_mm[index] = np.linalg.norm(offset_mm) + off_axis_mm
    return min(costs_mm, key=costs_mm.__getitem__, default=None)


def _twins(
    mesh: Mesh, rims: Sequence[np.ndarray], holes: Mapping[str, int], key: str, point_mm: np.ndarray
) -> list[int]:
    """Unclaimed holes that are about as near as the vein's own. A vein that was cut at its fork has two."""
    away_mm = [np.linalg.norm(mesh.points_mm[rim] - point_mm, axis=1).min() for rim in rims]
    return [
        hole for hole, mm in enumerate(away_mm) if mm < away_mm[holes[key]] + _TWIN_MM and hole not in holes.values()
    ]


def _gaps(points_mm: np.ndarray, scar: np.ndarray) -> tuple[Gap, ...]:
    """From scar point to scar point, since the path seeks out those at the scar's very edge."""
    start = int(scar.argmax())
    order = np.arange(start, start + len(scar) + 1) % len(scar)
    points_mm, scar = points_mm[order], scar[order]
    if not scar.any():
        return (Gap(_length_mm(points_mm), points_mm),)
    stretches = [points_mm[before : last + 2] for before, last in np.flatnonzero(np.diff(scar)).reshape(-1, 2)]
    return tuple(sorted((Gap(_length_mm(part), part) for part in stretches), key=lambda gap: -gap.length_mm))


def _length_mm(points_mm: np.ndarray) -> float:
    return float(np.linalg.norm(np.diff(points_mm, axis=0), axis=1).sum())


def _spread_mm(points_mm: np.ndarray) -> float:
    """The radius, if the points lie on a circle."""
    return float(np.sqrt(points_mm.var(axis=0).sum()))


def _vein_columns(record: Mapping[str, Any]) -> dict[str, Any]:
    keys = "gap_count", "gap_mm", "relative_gap"
    return {f"{vein}_{key}": path[key] for vein, path in record["paths"].items() for key in keys}


MEASURE = Measure("gaps", lambda exam: measure_gaps(exam.heart, exam.surface), {}, ["la"], _vein_columns)
