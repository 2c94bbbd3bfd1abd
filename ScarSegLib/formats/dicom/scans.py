"""Which planes make up each scan of a study."""

import itertools
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...errors import InputError
from .contrast import FEWEST_PHASES
from .frames import Frame, Plane
from .scan import Scan

_PARALLEL = 2e-3  # between direction cosines
_SAME_SLICE = 0.25  # of its thickness


def find_scans(frames: Iterable[Frame]) -> list[Scan]:
    """Each has a key: its series' number, with .1, .2 and so on where scans share one."""
    distinct = {_identity(frame): frame for frame in frames}  # drops copies
    in_series = [
        scan
        for series in grouped(distinct.values(), _series)
        for stack in _parallel(series, lambda frame: frame.plane)
        for scan in _variants(_with_phases_counted(Scan(stack)))
    ]
    scans = [
        scan
        for alike in grouped(sorted(in_series, key=_order), _protocol)
        for parts in _parallel(alike, lambda scan: scan.first.plane)
        for scan in _joined(parts)
    ]
    return [
        replace(scan, key=f"{scan.numbers[0]}.{turn}" if len(own) > 1 else f"{scan.numbers[0]}")
        for own in grouped(sorted(scans, key=_order), lambda scan: scan.numbers[0])
        for turn, scan in enumerate(own, 1)
    ]


def grouped[T](items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _identity(frame: Frame) -> Hashable:
    """More than its UID, which an anonymiser may have made the same for all."""
    place = frame.index, frame.instance_number, frame.plane.position.tobytes()
    return frame.instance, _series(frame), frame.variants, place


def _series(frame: Frame) -> Hashable:
    series = frame.series or frame.typed_description, frame.series_number
    return frame.patient, frame.study, series, frame.contrast.image_type, frame.contrast.component


def _protocol(scan: Scan) -> Hashable:
    """What the series of one stack have in common."""
    words = tuple(re.findall(r"[^\W\d]+|\d(?= ?ch)", scan.contrast.words))  # without a slice's number
    contrast = replace(scan.contrast, words="", phases=scan.contrast.phases >= FEWEST_PHASES)
    return scan.first.patient, scan.first.study, words, contrast, scan.turn


def _order(scan: Scan) -> tuple:
    return scan.numbers[0], scan.contrast.image_type, scan.first.series, scan.contrast.component


def _parallel[T](items: Iterable[T], plane_of: Callable[[T], Plane]) -> list[list[T]]:
    stacks: list[list[T]] = []
    for item in items:
        if (stack := next((stack for stack in stacks if _fits(plane_of(item), plane_of(stack[0]))), None)) is None:
            stacks.append(stack := [])
        stack.append(item)
    return stacks


def _fits(plane: Plane, other: Plane) -> bool:
    differences = [*(plane.orientation - other.orientation).ravel(), *np.subtract(plane.pixel_mm, other.pixel_mm)]
    return plane.shape == other.shape and np.abs(differences).max() < _PARALLEL


def _with_phases_counted(stack: Scan) -> Scan:
    """Not every header states how many there are."""
    fullest = max(stack.places, key=len)
    times = {tuple(value for title, value in frame.variants if title == "trigger time") for frame in fullest}
    contrast = replace(stack.contrast, phases=max(stack.contrast.phases, len(times)))
    return Scan([replace(frame, contrast=contrast) for frame in stack.frames])


def _variants(stack: Scan) -> list[Scan]:
    """Several scans if every position was imaged equally often, with something that tells those images apart."""
    places = stack.places
    if stack.contrast.is_cine or len(set(map(len, places))) > 1 or len(places[0]) == 1:
        return [stack]
    for index, (title, _) in enumerate(stack.first.variants):
        volumes = _volumes(places, lambda frame: frame.variants[index][1] or 0)  # noqa: B023 (used at once)
        values = [[frame.variants[index][1] or 0 for frame in volume] for volume in volumes]
        # A trigger time that merely varies with the pulse would mix the volumes.
        if all(max(earlier) < min(later) for earlier, later in itertools.pairwise(values)):
            return [Scan(volumes[turn], f"{title} {own[0]:g}", turn) for turn, own in enumerate(values)]
    if all(len(set(map(_rank, place))) == len(place) for place in places):
        return [Scan(volume, f"volume {turn + 1}", turn) for turn, volume in enumerate(_volumes(places, _rank))]
    return [stack]


def _volumes(places: Sequence[Sequence[Frame]], order: Callable) -> list[tuple[Frame, ...]]:
    return list(zip(*(sorted(place, key=order) for place in places), strict=True))


def _rank(frame: Frame) -> tuple[float, int]:
    return frame.instance_number, frame.index


def _joined(series: list[Scan]) -> list[Scan]:
    """A stack may be stored as one series for each slice or breath-hold, and may have been repeated."""
    stacks: list[list[Scan]] = []
    for part in series:
        if (stack := next((stack for stack in stacks if _extends(part, stack)), None)) is None:
            stacks.append(stack := [])
        stack.append(part)
    scans = []
    for stack in stacks:
        whole = _union(stack)
        if any(len(part.places) > 1 for part in [*stack, *stacks[0]]):
            scans += [whole] if _is_regular(whole) else stack
        elif len(stack) < len(stacks[0]):
            variant = f"with slices repeated from series {whole.numbers[0]} on"
            scans.append(replace(_union([*stacks[0], *stack]), variant=variant))
        else:
            scans.append(whole)
    return scans


def _extends(part: Scan, stack: Sequence[Scan]) -> bool:
    """Two parts may share the slice at which they meet."""
    shared = [(np.count_nonzero(_is_at(part.positions_mm, one)), len(one.places)) for one in stack]
    return all(count <= (min(size, len(part.places)) > 2) for count, size in shared)


def _union(parts: Sequence[Scan]) -> Scan:
    """Where two have a slice, the later one's counts."""
    frames = list(parts[0].frames)
    for part in parts[1:]:
        is_replaced = _is_at(np.array([frame.plane.position for frame in frames]), part)
        frames = [*itertools.compress(frames, ~is_replaced), *part.frames]
    return replace(parts[0], frames=frames)


def _is_at(positions_mm: np.ndarray, scan: Scan) -> np.ndarray:
    apart_mm = np.abs((positions_mm[:, None] - scan.positions_mm) @ scan.first.plane.normal)
    return apart_mm.min(axis=1) <= _SAME_SLICE * max(scan.first.plane.thickness_mm, 1)


def _is_regular(scan: Scan) -> bool:
    """Two stacks that were planned half a slice apart are not one of thinner slices."""
    try:
        scan.stacked(Path())
    except InputError:
        return False
    return scan.step_mm > 0.9 * scan.first.plane.thickness_mm
