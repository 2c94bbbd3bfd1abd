"""Which way round the left ventricle lies: where the right ventricle joins it in front."""

from dataclasses import dataclass

import numpy as np
import scipy

from ..anatomy.hollow import hollow_within
from ..anatomy.slices import in_plane
from ..case.landmarks import RV_INSERTION, points_by_key
from ..errors import NotAssessable
from .heart import Heart
from .long_axis import LongAxis

FROM_LANDMARK, FROM_AXES = "landmark", "patient axes"

_USUAL_APEX = np.array([0.66, -0.6, -0.45])  # left, anterior and inferior
_MOST_UNUSUAL_DEGREES = 40  # which leaves out the axes of a header with no orientation
_SUPERIOR = np.array([0.0, 0.0, 1.0])
_INSERTION_DEGREES = 30  # from the middle of the anterior wall
_MOST_DISAGREEMENT_DEGREES = 60
_FARTHEST_POINT_MM = 15.0  # from the wall
_BESIDE_MM = 8.0
_LIKE_BLOOD = 0.35  # of its contrast with muscle
_CLEAR_EVIDENCE = 0.3
_SEPTUM_CORE_DEGREES = (30, 100)  # from the insertion
NO_APEX = "the shape does not show which end is the apex"


@dataclass(frozen=True)
class Orientation:
    source: str
    insertion_degrees: float  # as `LongAxis.degrees_of` counts them
    notes: tuple[str, ...] = ()
    sense: int = 1  # -1 in a mirrored scan

    def degrees_of(self, axis: LongAxis, points_mm: np.ndarray) -> np.ndarray:
        """From the anterior insertion, through the septum first."""
        return (self.sense * (axis.degrees_of(axis.offsets_mm(points_mm)) - self.insertion_degrees)).round(4) % 360


def find_orientation(heart: Heart, axis: LongAxis) -> Orientation:
    """Raises NotAssessable, with the cause as a clause, if there is none."""
    if not axis.tapers:
        raise NotAssessable(NO_APEX)
    by_axes, point_mm = _by_patient_axes(axis), points_by_key(heart.landmarks).get(RV_INSERTION)
    if point_mm is None:
        if by_axes is None:
            raise NotAssessable(
                "the scan does not show how the patient lay. Place a point at the anterior RV insertion"
            )
        note = "The segments are turned by the patient's axes. A point at the anterior RV insertion is more exact."
        return Orientation(FROM_AXES, by_axes, (note,))

    offset_mm = axis.offsets_mm(point_mm)
    gap_mm = np.linalg.norm(heart.grid.points_mm(heart.wall) - point_mm, axis=1).min()
    if gap_mm > _FARTHEST_POINT_MM or np.linalg.norm(offset_mm) < max(axis.radii_mm[axis.levels_of(point_mm)], 5):
        raise NotAssessable("the point for the anterior RV insertion is not at the outside of the wall. Move it there")
    degrees = float(axis.degrees_of(offset_mm))
    if by_axes is not None:
        apart = abs(signed_degrees(degrees - by_axes))
        note = (
            f"The RV insertion is {apart:.0f} degrees from where the patient's axes put it. Check that the point is at "
            "the anterior insertion, not the inferior."
        )
        return Orientation(FROM_LANDMARK, degrees, (note,) if apart > _MOST_DISAGREEMENT_DEGREES else ())
    # One point cannot tell a heart from its mirror image, and a stack that lost its orientation may be in either order.
    if _septum_evidence(heart, axis, degrees) < -_CLEAR_EVIDENCE:
        note = (
            "The right ventricle's blood lies on the wrong side of the RV insertion, so the scan is taken to be "
            "mirrored. If the point is at the inferior insertion instead, anterior and inferior are swapped."
        )
        return Orientation(FROM_LANDMARK, degrees, (note,), sense=-1)
    note = (
        "The scan does not show how the patient lay, so it is taken not to be mirrored. Check that, seen from the "
        "apex, the septum lies anticlockwise from the anterior RV insertion."
    )
    return Orientation(FROM_LANDMARK, degrees, (note,))


def _septum_evidence(heart: Heart, axis: LongAxis, insertion_degrees: float) -> float:
    """From -1 to 1: how much more of what lies outside the wall looks like blood anticlockwise than clockwise."""
    spacing_mm = heart.grid.spacing_mm
    hollow = hollow_within(heart.wall, heart.cavity, spacing_mm)
    blood, muscle = np.percentile(heart.image[hollow], 60), np.percentile(heart.image[heart.wall], 25)
    window = 2 * np.rint(_BESIDE_MM / spacing_mm * in_plane(spacing_mm)).astype(int) + 1
    near, touching = (scipy.ndimage.maximum_filter(heart.wall, size) for size in (window, window.clip(max=3)))
    beside = near & ~touching & ~hollow
    points_mm = heart.grid.points_mm(beside)
    degrees = signed_degrees(axis.degrees_of(axis.offsets_mm(points_mm)) - insertion_degrees)
    like_blood = np.abs(heart.image[beside] - blood) < _LIKE_BLOOD * (blood - muscle)
    start, end = _SEPTUM_CORE_DEGREES
    sides = [like_blood[(start < turned) & (turned < end)] for turned in (degrees, -degrees)]
    return float(sides[0].mean() - sides[1].mean()) if sides[0].size and sides[1].size else 0.0


def _by_patient_axes(axis: LongAxis) -> float | None:
    """A header is believed only if the apex points where a heart's does. The anterior wall then faces the head."""
    if axis.direction @ _USUAL_APEX < np.cos(np.radians(_MOST_UNUSUAL_DEGREES)):
        return None
    return float(axis.degrees_of(_SUPERIOR)) + _INSERTION_DEGREES


def signed_degrees(degrees: np.ndarray | float) -> np.ndarray:
    return (np.asarray(degrees) + 180) % 360 - 180
