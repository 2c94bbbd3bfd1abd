"""Parallel planes of one size, as a stack."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...image.grid import Grid
from .contrast import Contrast
from .frames import Frame

SAME_PLACE_MM = 0.05
_UNEVEN = 0.1  # of a step
_ROUNDING_MM = 0.15  # of positions with one decimal


@dataclass(frozen=True, eq=False)
class Scan:
    """`variant` tells it from its series' other scans, among which it is number `turn`."""

    frames: Sequence[Frame]
    variant: str = ""
    turn: int = 0
    key: str = ""

    @property
    def first(self) -> Frame:
        return self.frames[0]

    @property
    def contrast(self) -> Contrast:
        return self.first.contrast

    @property
    def numbers(self) -> list[int]:
        return sorted({frame.series_number for frame in self.frames})

    @cached_property
    def places(self) -> list[list[Frame]]:
        """The frames at each position, in order along their normal."""
        heights_mm = np.array([frame.plane.position for frame in self.frames]) @ self.first.plane.normal
        order = heights_mm.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(heights_mm[order]) >= SAME_PLACE_MM) + 1
        return [[self.frames[index] for index in place] for place in np.split(order, starts)]

    @cached_property
    def positions_mm(self) -> np.ndarray:
        return np.array([place[0].plane.position for place in self.places])

    @property
    def step_mm(self) -> float:
        gaps_mm, plane = np.diff(self.positions_mm @ self.first.plane.normal), self.first.plane
        return float(gaps_mm.mean()) if len(gaps_mm) else plane.step_mm or plane.thickness_mm

    def answers_to(self, choice: str) -> bool:
        names = {self.contrast.component.value}
        for frame in self.frames:
            names |= {str(frame.series_number), frame.series, frame.description, frame.typed_description}
        return choice.casefold() in map(str.casefold, names)

    def stacked(self, name: Path) -> tuple[list[Frame], Grid]:
        """The slices in order, and of a cine the first phase. Their distance comes from their positions."""
        check_not_mosaic(self.contrast, name)
        frames = [frame for place in self.places for frame in (place[:1] if self.contrast.is_cine else place)]
        first, steps = frames[0].plane, np.diff([frame.plane.position for frame in frames], axis=0)
        gaps_mm = steps @ first.normal
        least_mm = gaps_mm[gaps_mm >= SAME_PLACE_MM].min(initial=np.inf)
        for index, gap_mm in enumerate(gaps_mm):
            if problem := _gap_problem(gap_mm, least_mm):
                refusal = InputError(f"{name}: slices {index + 1} and {index + 2} of {len(frames)} are {problem}.")
                raise refusal.privately(f"Their files are {frames[index].path.name} and {frames[index + 1].path.name}.")
        sideways = np.cumsum(steps - np.outer(gaps_mm, first.normal), axis=0)
        if np.linalg.norm(sideways, axis=1).max(initial=0) > min(first.pixel_mm) / 2:
            raise InputError(f"{name}: its slices are shifted sideways. Resample it onto a regular grid in Slicer.")
        step_mm = gaps_mm.mean() if len(frames) > 1 else self.step_mm
        return frames, Grid((len(frames), *first.shape), first.affine(step_mm)).squared()


def check_not_mosaic(contrast: Contrast, name: object) -> None:
    if "MOSAIC" in contrast.image_type:
        raise InputError(
            f"{name}: it is a Siemens mosaic, with all its slices side by side in one picture. Export it as single "
            "slices, or convert it with dcm2niix."
        )


def _gap_problem(gap_mm: float, least_mm: float) -> str | None:
    if gap_mm < SAME_PLACE_MM:
        return "at the same position. Remove the repeated slice that you do not want"
    if gap_mm > least_mm + max(_UNEVEN * least_mm, _ROUNDING_MM):
        cause = "A slice is missing between them" if gap_mm > 1.5 * least_mm else "The spacing is uneven"
        return f"{gap_mm:.3g} mm apart, and others {least_mm:.3g} mm. {cause}: export the scan again"
    return None
