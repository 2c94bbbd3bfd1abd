"""A series' description without the patient, whose name or number staff sometimes type into it."""

import re
import unicodedata

from .headers import Header

_IDENTIFIERS = ("PatientName", "PatientID", "OtherPatientIDs", "PatientBirthDate", "AccessionNumber")
_DATE = r"(?<!\d)(\d\d?([./-])\d\d?\2(\d\d){1,2}|\d{4}([./-])\d\d?\4\d\d?|(19|20)\d{6}|\d{4}(19|20)\d\d)(?!\d)"
_WORDS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+"  # also in CamelCase
_SHORTEST_INSIDE_WORDS = 5  # a shorter name can be part of any word by chance


def shown_description(header: Header) -> str:
    text = "".join(filter(str.isprintable, str(header.find("SeriesDescription") or "")))
    identifiers = " ".join(str(header.find(keyword) or "") for keyword in _IDENTIFIERS)
    names = {spelling for word in re.findall(r"[^\W_]{2,}", identifiers) for spelling in _spellings(word)}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        is_distinctive = len(name) >= _SHORTEST_INSIDE_WORDS or not name.isascii()
        pattern = re.escape(name) if is_distinctive else rf"(?<![^\W_]){re.escape(name)}(?![^\W_])"
        text = re.sub(pattern, "*", text, flags=re.I)
    return re.sub(_DATE, "*", re.sub(_WORDS, lambda word: "*" if word[0].lower() in names else word[0], text))


def _spellings(word: str) -> set[str]:
    """Müller is also typed as Muller and Mueller."""
    parts = unicodedata.normalize("NFD", word.lower())
    typed = (re.sub(r"[\u0300-\u036f]", "", one).replace("ß", "ss") for one in (parts, parts.replace("\u0308", "e")))
    return {word.lower(), *(unicodedata.normalize("NFC", one) for one in typed)}
