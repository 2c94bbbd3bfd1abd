"""Whether the left ventricle's masks belong where they are. Blood inside a misplaced wall looks just like scar."""

from dataclasses import dataclass

import numpy as np
import scipy

from ....anatomy.finder.doubts import expected_overlap
from ....anatomy.finder.opinion import Opinion
from ....anatomy.prepare import PreparedCase
from ....anatomy.slices import blurred, in_plane, slopes_per_mm, steps_in_plane_mm
from ....image.grid import stack_axis
from ..doubts import between, scaled
from .signal import Signal

_EDGE_BLUR_MM = 1.8
_REACH_MM = 12.0
_SURELY_BLOOD = 0.6
_THROMBUS = -0.25  # darker than muscle
_SLACK_MM = 1.6  # by which two good readers' contours differ
# From unremarkable to refused.
_EDGE_AGREEMENT = (0.85, 0.62)
_GAIN_FROM_SHIFT = (0.02, 0.13)
_DISPUTED = (0.1, 0.33)  # of the wall
_EDGES_WEIGHT, _EDGES_MOST = 0.6, 1.4  # beside the network's opinion
_NETWORK_SURE = (0.7, 0.85)  # the overlap that it expects, from no say to its full say
_MISPLACED = "They may be misplaced or of another scan or patient, or the inversion time may be too short."


@dataclass(frozen=True)
class Misfit:
    score: float  # 0 for masks that fit, and 1 or more for those that have the wrong shape or place
    cause: str = _MISPLACED


def misfit_of(prepared: PreparedCase, signal: Signal) -> Misfit:
    image = signal.image - signal.drift * signal.image.clip(0, 1)
    image[signal.inside & (image < _THROMBUS)] = 1
    edges = max(
        0.0,
        scaled(_edge_agreement(image, signal), *_EDGE_AGREEMENT),
        scaled(_gain_from_shift(image, signal), *_GAIN_FROM_SHIFT),
    )
    axis, opinion = stack_axis(signal.spacing_mm), prepared.opinion
    if axis is None or opinion is None:
        return Misfit(edges)
    say = between(expected_overlap(opinion.pool), *_NETWORK_SURE)
    dispute = _Dispute(prepared, signal, opinion, axis)
    # What a move to other slices would mend counts twice, since the network's own errors would stay.
    disputed = dispute.share() + max(dispute.share() - dispute.best_move()[0], 0)
    both = max(0.0, scaled(disputed, *_DISPUTED) + _EDGES_WEIGHT * min(edges, _EDGES_MOST))
    score = say * both + (1 - say) * edges
    return Misfit(score, dispute.cause(prepared.case.box[axis].start)) if say > 0.5 and score > 1 else Misfit(score)


class _Dispute:
    """Voxels well inside or outside a contour that the network puts on its other side. Arrays have slices first."""

    def __init__(self, prepared: PreparedCase, signal: Signal, opinion: Opinion, axis: int) -> None:
        steps_mm, masks = steps_in_plane_mm(signal.spacing_mm), np.array([prepared.hollow, ~signal.outside])
        depths_mm = [sum(scipy.ndimage.distance_transform_edt(side, steps_mm) for side in (one, ~one)) for one in masks]
        clear = np.array(depths_mm) > _SLACK_MM + signal.spacing_mm.min() / 2
        clear &= ~prepared.excluded
        clear[0] &= ~prepared.hollow | (signal.image > _THROMBUS)
        clear[1] &= not prepared.wall_origin.is_derived
        seen = np.array([opinion.pool, opinion.pool + opinion.wall])
        self._masks, self._clear, self._seen = (np.moveaxis(one, axis + 1, 0) for one in (masks, clear, seen))
        self._areas = np.moveaxis(prepared.wall, axis, 0).sum(axis=(1, 2))
        self._drawn = np.flatnonzero(self._areas)

    def share(self, moved_to: np.ndarray | None = None) -> float:
        """Of the wall, as drawn or with each slice's contours moved to another slice."""
        places = self._drawn if moved_to is None else moved_to
        kept = (places >= 0) & (places < len(self._seen))
        if 2 * kept.sum() <= len(kept):
            return np.inf
        return float(self._voxels(self._drawn[kept], places[kept]).sum() / self._areas[self._drawn[kept]].sum())

    def best_move(self) -> tuple[float, str]:
        moves = [(self._drawn[::-1], "Their slices seem to be in reverse order.")]
        moves += [(self._drawn + by, "They seem to be on the wrong slices.") for by in (-3, -2, -1, 1, 2, 3)]
        return min((self.share(places), cause) for places, cause in moves)

    def cause(self, first_slice: int) -> str:
        least, cause = self.best_move()
        inner, outer = self._voxels(self._drawn, self._drawn).T
        if least > self.share() / 2:
            cause = "The outer contour seems to be misplaced." if outer.sum() > 4 * inner.sum() else _MISPLACED
        shares = (inner + outer) / self._areas[self._drawn]
        worst = self._drawn[shares >= min(_DISPUTED[1], shares.max())] + first_slice + 1
        return f"{cause} Look at slice{'s' if len(worst) > 1 else ''} {', '.join(map(str, worst))}."

    def _voxels(self, drawn: np.ndarray, places: np.ndarray) -> np.ndarray:
        """[slice, inner or outer contour]"""
        excess = 2 * (self._masks[drawn] - self._seen[places]) * self._clear[drawn]
        wide, narrow = ((side - 1).clip(0).sum(axis=(2, 3)) for side in (excess, -excess))
        # An outer contour that is only too wide, or only too narrow, may be the network's error, so it counts less.
        outer = 0.6 * (wide + narrow) + 2.5 * np.minimum(wide, narrow)
        return np.column_stack([(wide + narrow)[:, 0], outer[:, 1]])


def _edge_agreement(image: np.ndarray, signal: Signal) -> float:
    """The mean cosine between the blood pool's edge and the image's. Scar and blood are clipped alike, so have none."""
    rise = slopes_per_mm(blurred(image.clip(-0.5, 0.8), signal.spacing_mm, _EDGE_BLUR_MM), signal.spacing_mm)
    inward = slopes_per_mm(signal.near_inside, signal.spacing_mm)
    steepness = np.linalg.norm(rise, axis=0)
    most = np.sum(np.linalg.norm(inward, axis=0) * steepness**2)
    return float(np.sum(rise * inward * steepness) / most) if most else 0.0


def _gain_from_shift(image: np.ndarray, signal: Signal) -> float:
    """The share of the blood pool's mask that would turn from muscle to blood if it were moved to its best place."""
    axes = np.flatnonzero(in_plane(signal.spacing_mm)).tolist()
    reach = np.rint(_REACH_MM / signal.spacing_mm).astype(int) * in_plane(signal.spacing_mm)
    padded = np.pad((image / _SURELY_BLOOD).clip(0, 1), np.column_stack([reach, reach]), mode="edge")
    sizes = [scipy.fft.next_fast_len(padded.shape[axis], real=True) for axis in axes]
    spectrum = (
        scipy.fft.rfftn(padded, sizes, axes) * scipy.fft.rfftn(signal.inside / signal.inside.sum(), sizes, axes).conj()
    )
    summed = spectrum.sum(axis=tuple({0, 1, 2} - set(axes)), keepdims=True)
    blood_shares = scipy.fft.irfftn(summed, sizes, axes)[tuple(slice(2 * steps + 1) for steps in reach)]
    return float(blood_shares.max() - blood_shares[tuple(reach)])
