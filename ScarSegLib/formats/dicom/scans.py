"""Which planes make up a scan, and in what order."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...image.grid import Grid
from .frames import Frame

_SAME_PLACE_MM = 0.05
_PARALLEL = 2e-3  # between direction cosines
_UNEVEN = 0.1  # of a step


@dataclass(frozen=True, eq=False)
class Scan:
    """`frames` are parallel planes of one size. `variant` tells it from its series' other scans."""

    frames: Sequence[Frame]
    variant: str = ""
    key: str = ""

    def __str__(self) -> str:
        first, numbers = self.frames[0], sorted({frame.series_number for frame in self.frames})
        parts = [
            f"'{first.description}'" if first.description else "",
            first.kind,
            self.variant,
            f"{first.shape[1]} x {first.shape[0]} x {len(self.frames)}",
            f"series {numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else "",
        ]
        return f"{self.key} ({', '.join(filter(None, parts))})"

    def answers_to(self, choice: str) -> bool:
        names = ((str(frame.series_number), frame.series, frame.kind, frame.description) for frame in self.frames)
        return choice.casefold() in {self.key, *(name.casefold() for own in names for name in own)}

    def stacked(self, name: Path) -> tuple[list[Frame], Grid]:
        """The slices in order along their normal. Their distance, and so any gap, comes from their positions."""
        frames = [frame for place in _places(self.frames) for frame in place]
        first, steps = frames[0], np.diff([frame.position for frame in frames], axis=0)
        gaps_mm = steps @ first.normal
        for index, gap_mm in enumerate(gaps_mm):
            pair = f"{frames[index].path.name} and {frames[index + 1].path.name}"
            where = f"{name}: slices {index + 1} and {index + 2} of {len(frames)} ({pair})"
            if gap_mm < _SAME_PLACE_MM:
                raise InputError(f"{where} are at the same position. Remove the repeated slice that you do not want.")
            least_mm = gaps_mm[gaps_mm >= _SAME_PLACE_MM].min()
            if gap_mm > (1 + _UNEVEN) * least_mm:
                cause = "A slice is missing between them" if gap_mm > 1.5 * least_mm else "The spacing is uneven"
                raise InputError(
                    f"{where} are {gap_mm:.3g} mm apart, and others {least_mm:.3g} mm. {cause}: export the scan again."
                )
        sideways = np.cumsum(steps - np.outer(gaps_mm, first.normal), axis=0)
        if np.linalg.norm(sideways, axis=1).max(initial=0) > min(first.pixel_mm) / 2:
            raise InputError(f"{name}: its slices are shifted sideways. Resample it onto a regular grid in Slicer.")
        step_mm = gaps_mm.mean() if len(frames) > 1 else first.thickness_mm
        affine = np.eye(4)
        affine[:3] = np.column_stack(
            [first.normal * step_mm, *(first.orientation[::-1].T * first.pixel_mm).T, first.position]
        )
        return frames, Grid((len(frames), *first.shape), affine).squared()


def find_scans(frames: Iterable[Frame]) -> list[Scan]:
    """Each has a key: its series' number, with .1, .2 and so on where scans share one."""
    distinct = {(frame.instance, frame.index, frame.position.tobytes()): frame for frame in frames}  # drops copies
    scans, lone = [], []
    for series in _grouped(distinct.values(), lambda frame: (frame.study, frame.series, frame.image_type)):
        for stack in _parallel(series):
            variants = _variants(stack)
            if len(_places(stack)) == len(variants) == 1:
                lone += stack
            else:
                scans += variants
    # Some scanners store each slice of a stack as a series of its own.
    for alike in _grouped(lone, lambda frame: (frame.study, frame.image_type, re.sub(r"\d", "", frame.description))):
        scans += map(Scan, _parallel(alike))
    scans.sort(key=lambda scan: (_number(scan), scan.frames[0].image_type, scan.frames[0].series))
    keyed = []
    for number in dict.fromkeys(map(_number, scans)):
        own = [scan for scan in scans if _number(scan) == number]
        keyed += [
            replace(scan, key=f"{number}.{turn}" if len(own) > 1 else f"{number}") for turn, scan in enumerate(own, 1)
        ]
    return keyed


def _variants(stack: list[Frame]) -> list[Scan]:
    """Several scans if every position was imaged equally often, with something that tells those images apart."""
    places = _places(stack)
    count = len(places[0])
    if count > 1 and all(len(place) == count for place in places):
        for index, (title, _) in enumerate(stack[0].variants):
            if all(len({frame.variants[index][1] for frame in place} - {None}) == count for place in places):
                ordered = [sorted(place, key=lambda frame: frame.variants[index][1] or 0) for place in places]
                return [
                    Scan(frames, f"{title} {frames[0].variants[index][1]:g}") for frames in zip(*ordered, strict=True)
                ]
    return [Scan(stack)]


def _places(frames: Sequence[Frame]) -> list[list[Frame]]:
    """The frames at each position, in order."""
    heights_mm = np.array([frame.position for frame in frames]) @ frames[0].normal
    order = heights_mm.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(heights_mm[order]) >= _SAME_PLACE_MM) + 1
    return [[frames[index] for index in place] for place in np.split(order, starts)]


def _parallel(frames: list[Frame]) -> list[list[Frame]]:
    stacks: list[list[Frame]] = []
    for frame in frames:
        if (stack := next((stack for stack in stacks if _fits(frame, stack[0])), None)) is None:
            stacks.append(stack := [])
        stack.append(frame)
    return stacks


def _fits(frame: Frame, other: Frame) -> bool:
    differences = np.abs(
        [*(frame.orientation - other.orientation).ravel(), *np.subtract(frame.pixel_mm, other.pixel_mm)]
    )
    return frame.shape == other.shape and differences.max() < _PARALLEL


def _grouped(frames: Iterable[Frame], key: Callable[[Frame], Hashable]) -> list[list[Frame]]:
    groups: dict[Hashable, list[Frame]] = {}
    for frame in frames:
        groups.setdefault(key(frame), []).append(frame)
    return list(groups.values())


def _number(scan: Scan) -> int:
    return min(frame.series_number for frame in scan.frames)
