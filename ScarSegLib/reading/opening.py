"""What a reader finds on opening a case."""

from dataclasses import replace

from ..anatomy.prepare import prepare
from ..case.identity import fingerprint
from ..cohort.analysis import Analysis
from ..image.volume import Volume
from ..methods.registry import find_method
from ..scar.pipeline import blank_scar, segment_prepared
from .reading_list import Assignment, ReadingList
from .review import Notes, Review
from .review_file import load_review


def stored_review(reading_list: ReadingList, assignment: Assignment) -> Review:
    if assignment.path.exists():
        return load_review(assignment.path)
    return Review(Notes(reading_list.reader), assignment.case.chamber)


def ready_to_read(review: Review, assignment: Assignment, scan: Volume, analysis: Analysis) -> Review:
    """A review that has begun is frozen. Any other gets the list's anatomy, and the batch's result or a new one."""
    if review.anatomy.masks or not assignment.case.masks:
        return review
    case = assignment.case.load(scan, **analysis.anatomy)
    if review.scar:  # the reader had put the anatomy aside
        return replace(review, anatomy=replace(case.anatomy, landmarks=review.anatomy.landmarks))
    if assignment.is_blinded:
        scar = blank_scar(prepare(replace(case, warnings=())))  # which labels it has tells the answer
    else:
        prepared, method = prepare(case), find_method(analysis.method)
        scar = assignment.folder.scar_of(prepared) or segment_prepared(
            prepared, method, analysis.parameters, analysis.model
        )
    anatomy = replace(case.anatomy, landmarks=scar.heart.landmarks) if case.right_ventricle else case.anatomy
    return replace(review, anatomy=anatomy, scar=replace(scar, inputs=fingerprint(scan, anatomy)))
