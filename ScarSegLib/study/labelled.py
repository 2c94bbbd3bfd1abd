"""A listed case with its true scar."""

from collections.abc import Sequence

from ..anatomy.finder.model import AnatomyModel
from ..anatomy.prepare import PreparedCase, prepare
from ..case.mask_files import read_masks
from ..cohort.case_list import ListedCase
from ..errors import InputError
from .truth import Rating, Truth


def check_labelled(cases: Sequence[ListedCase]) -> None:
    if not any(key.startswith("truth") for key in cases[0].cells):
        raise InputError("The case list needs a column 'truth' or, for several raters, 'truth_1', 'truth_2' and so on.")


def load_labelled(listed: ListedCase, anatomy_model: AnatomyModel | None = None) -> tuple[PreparedCase, Truth]:
    prepared = prepare(listed.load(anatomy_model=anatomy_model))
    scan = prepared.case.crop
    ratings = {
        _rating(key): read_masks(listed.mask(key), role="truth", scan=scan)
        for key, cell in listed.cells.items()
        if cell and key.startswith("truth_")
    }
    return prepared, Truth.of(prepared, read_masks(listed.mask("truth"), role="truth", scan=scan), ratings)


def _rating(column: str) -> Rating:
    """truth_A is a rater's first rating, as is truth_A_1; truth_A_2 is the same rater's second."""
    name = column.removeprefix("truth_")
    rater, _, repeat = name.rpartition("_")
    return Rating(rater, "" if int(repeat) == 1 else repeat) if rater and repeat.isdecimal() else Rating(name)
