"""What a reader finds on opening a case."""

from dataclasses import replace

from ..anatomy.prepare import prepare
from ..case.case import ROLES
from ..cohort.case_folder import Analysis
from ..cohort.results import load_marking
from ..image.volume import Volume
from ..scar.marking import Marking, blank_result, inputs_checksum
from ..scar.pipeline import segment
from .reading_list import Item, ReadingList
from .review import Notes, Review
from .review_file import load_review


def stored_review(reading: ReadingList, item: Item) -> Review:
    return load_review(item.path) if item.path.exists() else Review(Notes(reading.reader), item.case.chamber)


def started(review: Review, reading: ReadingList, item: Item, scan: Volume, analysis: Analysis) -> Review:
    """A review that has begun is frozen. Any other gets the list's anatomy, and the batch's result or a new one."""
    if review.anatomy or not item.case.masks:
        return review
    case = item.case.load(scan, **analysis.anatomy)
    anatomy = {role: Volume(mask, case.grid).trimmed() for role in ROLES if (mask := getattr(case, role)) is not None}
    if review.marking:  # the reader had put the anatomy aside
        return replace(review, anatomy=anatomy)
    if reading.blinded:
        marking = Marking.of(blank_result(prepare(replace(case, warnings=()))))  # which labels it has tells the answer
    else:
        marking = load_marking(item.case_folder, case) or Marking.of(
            segment(case, analysis.method, analysis.model, **analysis.parameters)
        )
    inputs = inputs_checksum(scan, {role: [mask] for role, mask in anatomy.items()}, case.landmarks)
    heart = blank_result(prepare(case)).heart if case.right_ventricle else case
    return replace(review, anatomy=anatomy, marking=replace(marking, inputs=inputs), landmarks=heart.landmarks)
