"""Which of a study's scans is the LGE scan of a chamber, and the list to choose from where that is not plain."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...image.grid import STACK_MM
from .contrast import FEWEST_PHASES, Component
from .scan import Scan
from .scans import grouped

_LONG_AXIS = np.array([0.66, -0.6, -0.45])  # of a usual left ventricle, in LPS
_SHORT_AXIS_COSINE, _PARALLEL = 0.75, 0.99
_FEWEST_SLICES = 4
_SHORT_AXIS_WORDS, _LONG_AXIS_WORDS = r"sax?|short", r"[234] ?(ch?|chamber)|[hv]la|lax|lvot|long"
_MOST_LINES = 40
_DOUBTFUL = "its one LGE scan may not be of this chamber, or of this patient"


def choose(scans: Sequence[Scan], series: str, chamber: str | None, path: Path) -> tuple[Scan, str | None]:
    """With a note, unless there was nothing to choose."""
    if not scans:
        raise InputError(f"{path}: it holds no DICOM image with a position and a pixel size.")
    matching = [scan for scan in scans if scan.key == series] or [
        scan for scan in scans if not series or scan.answers_to(series)
    ]
    if len(matching) == 1:
        return matching[0], None
    if not matching:
        raise _refusal(f"it has no series '{series}'", scans, path)
    candidates = _candidates(matching)
    if not candidates:
        raise _refusal(f"it holds {len(matching)} scans, and no header says which is LGE", matching, path)
    best = {scan for key in ([chamber] if chamber else ["la", "lv"]) for scan in _best(candidates, key)}
    is_one_study = len({scan.first.study for scan in candidates}) == len({one.first.patient for one in matching}) == 1
    if len(best) != 1 or not is_one_study or any(_continues(other, *best) for other in candidates):
        problem = f"it holds {len(candidates)} scans that may be LGE" if len(candidates) > 1 else _DOUBTFUL
        raise _refusal(problem, candidates, path)
    (scan,) = best
    return scan, f"Of {len(matching)} scans, series {scan.key} was taken: {_description(scan)}."


def _candidates(scans: Sequence[Scan]) -> list[Scan]:
    """An inversion-time scout or a perfusion run has many images at each position."""
    runs = [run for run in _runs(scans) if len(run) < FEWEST_PHASES and len(run[0].places[0]) < FEWEST_PHASES]
    possible = [scan for run in runs for scan in run if scan.contrast.may_be_lge]
    return [scan for scan in possible if scan.contrast.is_named_lge or scan.contrast.has_inversion] or possible


def _best(candidates: Sequence[Scan], chamber: str) -> list[Scan]:
    ranks = {scan: _rank(scan, chamber) for scan in candidates if _shows(scan, chamber)}
    return [scan for scan in ranks if ranks[scan] == max(ranks.values())]


def _shows(scan: Scan, chamber: str) -> bool:
    if chamber == "la":
        return len(scan.places) >= _FEWEST_SLICES and scan.step_mm < STACK_MM
    return len(scan.places) >= _FEWEST_SLICES and (scan.step_mm < STACK_MM or not _is_long_axis(scan))


def _rank(scan: Scan, chamber: str) -> tuple[bool, ...]:
    """A left ventricle is read in a short-axis stack, and thin walls in a 3D scan."""
    contrast, is_stack = scan.contrast, scan.step_mm >= STACK_MM
    suits = (_is_short_axis(scan), is_stack) if chamber == "lv" else (not is_stack,)
    return *suits, contrast.is_named_lge, contrast.component == Component.REAL, contrast.is_named_psir


def _continues(other: Scan, scan: Scan) -> bool:
    """Whether it may be the rest of that stack, although the two could not be joined."""
    normal = scan.first.plane.normal
    own_mm, others_mm = scan.positions_mm @ normal, other.positions_mm @ normal
    is_beyond = others_mm.min() < own_mm.min() - scan.step_mm / 2 or others_mm.max() > own_mm.max() + scan.step_mm / 2
    is_alike = other.contrast.component == scan.contrast.component and min(scan.step_mm, other.step_mm) >= STACK_MM
    return bool(is_beyond and is_alike and abs(other.first.plane.normal @ normal) > _PARALLEL)


def _is_long_axis(scan: Scan) -> bool:
    return scan.contrast.mentions(_LONG_AXIS_WORDS) and not scan.contrast.mentions(_SHORT_AXIS_WORDS)


def _is_short_axis(scan: Scan) -> bool:
    is_across = abs(scan.first.plane.normal @ _LONG_AXIS) > _SHORT_AXIS_COSINE
    return scan.contrast.mentions(_SHORT_AXIS_WORDS) or (bool(is_across) and not _is_long_axis(scan))


def _runs(scans: Sequence[Scan]) -> list[list[Scan]]:
    """The variants of each stack."""
    return grouped(
        scans, lambda scan: (scan.first.series, *scan.numbers, scan.contrast, scan.positions_mm.round(1).tobytes())
    )


def _refusal(problem: str, scans: Sequence[Scan], path: Path) -> InputError:
    studies = list(dict.fromkeys((scan.first.patient, scan.first.study) for scan in scans))
    lines = []
    for run in _runs(scans):
        study = f", study {studies.index((run[0].first.patient, run[0].first.study)) + 1}" if len(studies) > 1 else ""
        if len(run) < FEWEST_PHASES:
            lines += [f"{scan.key}: {_description(scan)}{study}." for scan in run]
        else:
            lines.append(f"{run[0].key} to {run[-1].key}: {_description(run[0])}{study}, and {len(run) - 1} more.")
    more = [f"And {len(lines) - _MOST_LINES} more."] if len(lines) > _MOST_LINES else []
    remedy = "Choose one with --series, or the case list's column 'series':"
    return InputError("\n  ".join([f"{path}: {problem}. {remedy}", *lines[:_MOST_LINES], *more]))


def _description(scan: Scan) -> str:
    (rows, columns), numbers = scan.first.plane.shape, scan.numbers
    parts = [
        f"'{scan.first.description}'" if scan.first.description else "",
        "cine" if scan.contrast.is_cine else scan.contrast.component,
        scan.variant,
        "short axis" if _is_short_axis(scan) else "",
        f"{columns} x {rows} x {len(scan.places)}",
        f"{scan.step_mm:.3g} mm apart" if len(scan.places) > 1 else "",
        f"series {numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else "",
    ]
    return ", ".join(filter(None, parts))
