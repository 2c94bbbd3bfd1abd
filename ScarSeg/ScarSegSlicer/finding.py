"""Finding the anatomy that the panel lacks, as segments and points among the user's own."""

from dataclasses import replace

from ScarSegLib import CHAMBERS
from ScarSegLib.anatomy.completion import lacks_something
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.origin import Origin
from ScarSegLib.cohort.workers import Progress
from ScarSegLib.methods.registry import DEFAULT_METHOD

from .choices import Choices
from .logic import ScarLogic


def is_needed(choices: Choices) -> bool:
    return choices.find and lacks_something(choices.read_anatomy(), CHAMBERS[choices.chamber or ""])


def add_what_is_missing(choices: Choices, progress: Progress | None = None) -> None:
    arguments = choices.case_arguments()
    arguments.update(find=True, anatomy_model=choices.analysis(DEFAULT_METHOD).anatomy_model, progress=progress)
    case = ScarLogic().make_case(**arguments)
    known = choices.read_anatomy().all_origins()
    found = prepare(case).case.anatomy.not_given()
    choices.add_anatomy(
        replace(
            found,
            masks={role: parts for role, parts in found.masks.items() if role not in known},
            landmarks=[one for one in found.landmarks if one.key not in known],
        )
    )


def forget_what_was_found(choices: Choices) -> None:
    """Unless the reader has worked on it. The next Apply then finds it afresh."""
    origins = choices.read_anatomy().origins
    if origins.get("cavity") == Origin.FOUND and Origin.EDITED not in origins.values():
        for segment_id in [one for role in origins if origins[role] == Origin.FOUND for one in choices.segments(role)]:
            choices.anatomy.GetSegmentation().RemoveSegment(segment_id)
