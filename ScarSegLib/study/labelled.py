"""A listed case with its true scar."""

from collections.abc import Sequence

from ..anatomy.prepare import PreparedCase, prepare
from ..case.mask_files import read_masks
from ..cohort.case_list import ListedCase
from ..errors import InputError
from .truth import Reading, Truth


def check_labelled(cases: Sequence[ListedCase]) -> None:
    if not any(key.startswith("truth") for key in cases[0].cells):
        raise InputError("The case list needs a column 'truth' or, for several raters, 'truth_1', 'truth_2' and so on.")


def load_labelled(listed: ListedCase) -> tuple[PreparedCase, Truth]:
    prepared = prepare(listed.load())
    readings = {
        _reading(key): read_masks(listed.mask(key), role="truth")
        for key, cell in listed.cells.items()
        if cell and key.startswith("truth_")
    }
    return prepared, Truth.of(prepared, read_masks(listed.mask("truth"), role="truth"), readings)


def _reading(column: str) -> Reading:
    """truth_A is a rater's first reading, as is truth_A_1; truth_A_2 is the same rater's second."""
    name = column.removeprefix("truth_")
    rater, _, repeat = name.rpartition("_")
    return Reading(rater, "" if int(repeat) == 1 else repeat) if rater and repeat.isdecimal() else Reading(name)
