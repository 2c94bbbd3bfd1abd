"""What a reader finds on opening a case."""

import contextlib
from dataclasses import replace

from ..anatomy.prepare import prepare
from ..case.identity import fingerprint
from ..cohort.analysis import Analysis
from ..errors import InputError
from ..image.volume import Volume
from ..methods.registry import find_method
from ..scar.pipeline import blank_scar, segment_prepared
from ..scar.scar import Scar
from .reading_list import Assignment, ReadingList
from .review import Notes, Review
from .review_file import load_review


def stored_review(reading_list: ReadingList, assignment: Assignment) -> Review:
    if assignment.path.exists():
        return load_review(assignment.path)
    return Review(Notes(reading_list.reader), assignment.case.chamber)


def ready_to_read(review: Review, assignment: Assignment, scan: Volume, analysis: Analysis) -> Review:
    """A review that has begun is frozen. Any other gets its anatomy, and the batch's result or a new one."""
    if review.anatomy.masks:
        return review
    scar = None if assignment.is_blinded else _batchs_scar(assignment, scan, analysis)
    case = scar.prepared.case if scar else assignment.case.load(scan, **analysis.case_options)
    if review.scar:  # the reader had put the anatomy aside
        return replace(review, anatomy=replace(case.anatomy, landmarks=review.anatomy.landmarks))
    if assignment.is_blinded:
        scar = blank_scar(prepare(replace(case, warnings=())))  # which labels it has tells the answer
    elif scar is None:
        prepared, method = prepare(case), find_method(analysis.method)
        scar = assignment.folder.scar_of(prepared) or segment_prepared(
            prepared, method, analysis.parameters, analysis.model
        )
    anatomy = scar.prepared.case.anatomy
    if case.right_ventricle:
        anatomy = replace(anatomy, landmarks=scar.heart.landmarks)
    return replace(review, anatomy=anatomy, scar=replace(scar, inputs=fingerprint(scan, anatomy)))


def _batchs_scar(assignment: Assignment, scan: Volume, analysis: Analysis) -> Scar | None:
    """In the anatomy that the batch found, which spares finding it again."""
    with contextlib.suppress(InputError):  # it may be of another scan
        if found := assignment.folder.found_anatomy():
            options = {**analysis.case_options, "find": False, "found": found}
            return assignment.folder.scar_of(prepare(assignment.case.load(scan, **options)))
    return None
