"""The note, in a scar mask's file, of the methods from whose output it started."""

import re
from collections.abc import Iterable

MAKERS_TAG = "ScarSeg.Origin"  # of a segment

_NOTE = re.compile(rf"(?:{MAKERS_TAG}|ScarSeg):([\w+-]+)")
_LONGEST_FIRST_NOTE = 23  # NIfTI's limit


def makers_fields(methods: Iterable[str]) -> dict[str, str]:
    """For an image's header. Names that do not fit whole into the first field go on in NIfTI's description."""
    first, rest = sorted(methods), list[str]()
    while len(_note(first)) > _LONGEST_FIRST_NOTE:
        rest.insert(0, first.pop())
    return {field: _note(names) for field, names in (("aux_file", first), ("ITK_FileNotes", rest)) if names}


def makers_in(texts: Iterable[str]) -> frozenset[str]:
    """From header fields or segments' tags."""
    return frozenset(method for note in _NOTE.findall(" ".join(texts)) for method in note.split("+"))


def _note(methods: Iterable[str]) -> str:
    return f"ScarSeg:{'+'.join(methods)}"
