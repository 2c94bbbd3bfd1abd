"""Rigid alignment of a blood pool drawn on another sequence, such as bSSFP or MRA, to the LGE scan."""

import itertools
from dataclasses import dataclass

import numpy as np
import scipy

from ..case import checks
from ..errors import InputError
from ..image.grid import stack_axis
from ..image.volume import Volume
from .coarse import CoarseGrid, nearest_values
from .outline import DENOISING_MM, FEWEST_POINTS, Outline, blood_likeness, climb, edge_fit

_REACH_MM = 12.0
_SEARCH_STEP_MM = 3.0
_STEPS_MM = (1.5, 0.75, 0.3)
_MARGIN_MM = 8.0
_PROBED_POINTS = 1200
_LEVER_MM = 30.0  # a turn is measured by how far it moves a point this far from the centre
_TURN_PRICE = 0.01  # the share of the fit that a turn must gain per mm squared, since a round chamber fits at any angle
_LEAST_MOVE_MM, _LEAST_MOVE_PIXELS = 2.0, 2  # a reader's outline and the scan's edge differ by this much
_LEAST_GAIN = 0.12
_LEAST_FIT = 0.2


@dataclass(frozen=True, eq=False)
class Alignment:
    """`matrix` moves a point of the masks to its place in the scan, in LPS mm: a grid's affine becomes matrix @ affine.

    `shift_mm` is how far the blood pool's centre moves. A fit is 1 where there is only blood inside the outline and
    none outside, and 0 where the two sides are alike.
    """

    matrix: np.ndarray
    shift_mm: float
    rotation_degrees: float
    fit_before: float
    fit_after: float


def align_to_scan(image: Volume, chamber_blood: Volume) -> Alignment:
    """The move that lays the mask's outline on the edge of the blood; none at all if it is already there.

    In a stack of thick slices the mask moves only within the slices. Raises `InputError` if no place is convincing.
    """
    checks.check_scan(image)
    # Trimmed first, so that it is taken where its grid says, even if it has the scan's dimensions.
    fitting = _Fitting(image, checks.checked_mask(chamber_blood.trimmed(), image, []))
    pose = fitting.best_pose()
    before, after = fitting.fit_unmoved(), fitting.fit(pose)
    shift_mm, turn_mm = (float(np.linalg.norm(part)) for part in (pose[:3], pose[3:6]))
    if after < _LEAST_FIT or shift_mm > _REACH_MM + _SEARCH_STEP_MM:
        raise InputError(
            f"{chamber_blood.name}: the mask fits no blood pool within {_REACH_MM:g} mm of where it lies. Check that "
            "it is of this patient and that the scan's blood is bright, or move it closer by hand."
        )
    least_mm = max(_LEAST_MOVE_MM, _LEAST_MOVE_PIXELS * image.grid.spacing_mm.min())
    if np.hypot(shift_mm, turn_mm) < least_mm or after < before * (1 + _LEAST_GAIN):
        return Alignment(np.eye(4), 0.0, 0.0, before, before)
    return Alignment(fitting.in_patient(pose), shift_mm, float(np.degrees(turn_mm / _LEVER_MM)), before, after)


class _Fitting:
    """A pose is seven lengths in mm: a shift and a turn along the scan's axes, and how far the outline swells.

    The swelling is never applied. It keeps a mask that is drawn too small or too large from clinging to one side.
    """

    def __init__(self, image: Volume, blood: Volume) -> None:
        checks.check_coverage({"cavity": [blood]}, image)
        crop = image.cropped(image.grid.box_around([blood.grid], _REACH_MM + _MARGIN_MM))
        checks.check_intensities(crop)
        mask, spacing_mm = blood.sampled_on(crop.grid), crop.grid.spacing_mm
        self._outline = Outline(mask, spacing_mm)
        if len(self._outline.normals) < FEWEST_POINTS:
            raise InputError(f"{blood.name}: the blood pool is too small or too thin to be aligned.")
        self._to_patient = crop.grid.affine / np.r_[spacing_mm, 1]
        self._grid = CoarseGrid(mask.shape, spacing_mm, DENOISING_MM)
        self._cells = self._grid.to_cells(_without_extremes(crop.voxels))
        self._centre_mm = np.argwhere(mask).mean(axis=0) * spacing_mm
        self._probes_mm = self._outline.probes_mm(_PROBED_POINTS)
        inside, outside = self._probes_mm[:, 0]
        self._normals = (outside - inside) / np.linalg.norm(outside - inside, axis=1, keepdims=True)
        axis = stack_axis(spacing_mm)
        self._free = np.ones(7, bool) if axis is None else np.r_[np.arange(3) != axis, np.arange(3) == axis, True]

    def best_pose(self) -> np.ndarray:
        start = np.r_[self._best_coarse_shift(), np.zeros(4)]
        price = _TURN_PRICE * abs(self.fit(start))
        directions = np.eye(7)[self._free]

        def score(free: np.ndarray) -> float:
            pose = free @ directions
            return self.fit(pose) - price * float(np.sum(pose[3:] ** 2))

        return climb(score, start[self._free], _STEPS_MM) @ directions

    def fit(self, pose: np.ndarray) -> float:
        matrix = self._along_axes(pose)
        points_mm = (self._probes_mm + pose[6] * self._normals) @ matrix[:3, :3].T + matrix[:3, 3]
        return self._fit_of(self._grid.at(self._cells, points_mm))

    def fit_unmoved(self) -> float:
        swelling = np.eye(7)[6]
        return self.fit(climb(lambda by_mm: self.fit(by_mm * swelling), np.zeros(1), _STEPS_MM) * swelling)

    def in_patient(self, pose: np.ndarray) -> np.ndarray:
        return self._to_patient @ self._along_axes(pose) @ np.linalg.inv(self._to_patient)

    def _best_coarse_shift(self) -> np.ndarray:
        steps_mm = np.arange(-_REACH_MM, _REACH_MM + 1, _SEARCH_STEP_MM)
        choices_mm: list[list[float]] = [steps_mm.tolist() if free else [0] for free in self._free[:3]]
        shifts_mm = np.array(list(itertools.product(*choices_mm)))
        shifts_mm = shifts_mm[np.linalg.norm(shifts_mm, axis=1) <= _REACH_MM + _SEARCH_STEP_MM / 2]
        probes_mm = self._outline.probes_mm(_PROBED_POINTS // 2) - self._grid.first_mm
        at_probes = (nearest_values(self._cells, self._grid.step_mm, probes_mm + shift) for shift in shifts_mm)
        return shifts_mm[np.argmax([self._fit_of(values) for values in at_probes])]

    def _along_axes(self, pose: np.ndarray) -> np.ndarray:
        matrix = np.eye(4)
        matrix[:3, :3] = scipy.spatial.transform.Rotation.from_rotvec(pose[3:6] / _LEVER_MM).as_matrix()
        matrix[:3, 3] = self._centre_mm + pose[:3] - matrix[:3, :3] @ self._centre_mm
        return matrix

    def _fit_of(self, at_probes: np.ndarray) -> float:
        """Blood's level is read anew at each pose, from the deepest probes, since the mask may start far from it."""
        blood = np.median(at_probes[0, -1])
        span = blood - np.percentile(at_probes[1], 2)
        return edge_fit(blood_likeness(at_probes - blood, span), self._grid.step_mm) if span > 0 else 0.0


def _without_extremes(voxels: np.ndarray) -> np.ndarray:
    lowest, highest = np.percentile(voxels[np.isfinite(voxels)], [0.1, 99.9])
    return np.nan_to_num(voxels.clip(lowest, highest) - lowest)
