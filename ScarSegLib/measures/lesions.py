"""The scar's connected parts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from ..image.volume import Volume
from .heart import Heart
from .measure import Measure, Measurement, Table
from .quantity import quantities_of, quantity, values_of

_NEAR_MM = 5.0


@dataclass(frozen=True)
class Lesion:
    position_mm: tuple[float, ...]  # LPS; its voxel nearest to its centre
    sites_ml: dict[str, float]  # largest first; empty if no point names it
    volume_ml: float = quantity("Volume", "mL", 2)

    @property
    def site(self) -> str | None:
        return " + ".join(self.sites_ml) or None

    def record(self) -> dict[str, Any]:
        return {**values_of(self), "position_mm": list(self.position_mm), "site": self.site, "sites_ml": self.sites_ml}


@dataclass(frozen=True)
class LesionTable(Measurement):
    """`sites_ml` and `unlabelled_ml` add up to the scar's volume."""

    lesions: tuple[Lesion, ...]
    sites_ml: dict[str, float]
    notes: tuple[str, ...]
    lesion_count: int = quantity("Lesions", "", 0)
    largest_lesion_ml: float = quantity("Largest lesion", "mL", 2)
    unlabelled_ml: float = quantity("Scar at no named site", "mL", 2, shown_with="sites_ml")

    def record(self) -> dict[str, Any]:
        rows = [lesion.record() for lesion in self.lesions]
        return {**values_of(self), "lesions": rows, "sites_ml": self.sites_ml, "notes": list(self.notes)}

    def tables(self) -> dict[str, Table]:
        rows = [
            [str(number), f"{one.volume_ml:.2f}", ", ".join(f"{mm:.0f}" for mm in one.position_mm), one.site or ""]
            for number, one in enumerate(self.lesions, 1)
        ]
        return {
            "Lesions": Table(["Lesion", "Volume (mL)", "Position (LPS, mm)", "Site"], rows),
            "Sites": Table(["Site", "Volume (mL)"], [[site, f"{ml:.2f}"] for site, ml in self.sites_ml.items()]),
        }


def lesion_table(heart: Heart) -> LesionTable:
    """Largest first. A landmark with no fixed meaning names the site of the lesion at which it lies."""
    points_mm, owners = heart.grid.points_mm(heart.scar), label_lesions(heart.scar)[heart.scar] - 1
    names, sites, notes = _sites(heart, points_mm, owners)
    counts = np.zeros((owners.max(initial=-1) + 1, len(names) + 1))
    np.add.at(counts, (owners, sites), 1)
    voxel_ml = heart.grid.voxel_ml

    def by_site(row: np.ndarray) -> dict[str, float]:
        ranked = sorted(zip(names, row[:-1].tolist(), strict=True), key=lambda site: -site[1])
        return {name: count * voxel_ml for name, count in ranked if count}

    lesions = [
        Lesion(tuple(position), by_site(row), float(row.sum()) * voxel_ml)
        for position, row in zip(_middles_mm(points_mm, owners).tolist(), counts, strict=True)
    ]
    lesions.sort(key=lambda lesion: (-lesion.volume_ml, lesion.position_mm))
    return LesionTable(
        tuple(lesions),
        by_site(counts.sum(axis=0)),
        tuple(notes),
        lesion_count=len(lesions),
        largest_lesion_ml=lesions[0].volume_ml if lesions else 0.0,
        unlabelled_ml=float(counts[:, -1].sum()) * voxel_ml,
    )


def label_lesions(scar: np.ndarray) -> np.ndarray:
    """Numbered from 1 by falling size. Voxels that touch at a corner are one lesion, as a thin wall is a staircase."""
    labels, count = scipy.ndimage.label(scar, np.ones((3, 3, 3)))
    order = np.argsort(-np.bincount(labels[scar], minlength=count + 1)[1:], kind="stable")
    return np.r_[0, order.argsort() + 1].astype(np.int32)[labels]


def lesion_points_mm(scar: Volume) -> list[np.ndarray]:
    """For each lesion, largest first, the voxel whose three planes show the most of it."""
    points = []
    for indices in scipy.ndimage.value_indices(label_lesions(scar.voxels), ignore_value=0).values():
        areas = [np.bincount(index)[index] / size for index, size in zip(indices, scar.grid.spacing_mm, strict=True)]
        best = np.sum(areas, axis=0).argmax()
        points.append(scar.grid.mm_at(np.array([index[best] for index in indices])))
    return points


def _middles_mm(points_mm: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """The centre of a curved lesion lies outside it, so its nearest voxel stands in. Position decides a tie."""
    centres_mm = np.column_stack([np.bincount(owners, row) / np.bincount(owners) for row in points_mm.T])
    distances_mm = np.linalg.norm(points_mm - centres_mm[owners], axis=1)
    order = np.lexsort((*points_mm.round(3).T, distances_mm.round(4), owners))
    return points_mm[order[np.unique(owners[order], return_index=True)[1]]].round(3)


def _sites(heart: Heart, points_mm: np.ndarray, owners: np.ndarray) -> tuple[list[str], np.ndarray, list[str]]:
    """The sites' names, each scar voxel's index into them (-1 for none), and notes."""
    names: dict[str, str] = {}
    sites, nearest_mm, notes = np.full(len(owners), -1), np.full(len(owners), np.inf), []
    indices = np.argwhere(heart.scar)
    for landmark in heart.landmarks:
        if landmark.key or not (name := " ".join(landmark.label.split())):
            continue
        # To the voxel's face, not its centre, which in a thick slice can be 5 mm from a point inside it.
        steps = (np.abs(indices - heart.grid.indices_at(landmark.point_mm)) - 0.5).clip(0)
        gaps_mm = np.linalg.norm(steps * heart.grid.spacing_mm, axis=1).round(4)
        if not gaps_mm.min(initial=np.inf) <= _NEAR_MM:
            notes.append(f"The point '{name}' is not within {_NEAR_MM:g} mm of any scar, so it names no lesion.")
            continue
        names.setdefault(name.casefold(), name)
        distances_mm = np.linalg.norm(points_mm - landmark.point_mm, axis=1).round(4)
        won = np.isin(owners, owners[gaps_mm == gaps_mm.min()]) & (distances_mm < nearest_mm)
        sites[won], nearest_mm[won] = list(names).index(name.casefold()), distances_mm[won]
    return list(names.values()), sites, notes


def _site_columns(record: Mapping[str, Any]) -> dict[str, Any]:
    return {f"site_{site.casefold()}_ml": ml for site, ml in record["sites_ml"].items()}


MEASURE = Measure(
    "lesions", lambda exam: lesion_table(exam.heart), quantities_of(LesionTable), more_columns=_site_columns
)
