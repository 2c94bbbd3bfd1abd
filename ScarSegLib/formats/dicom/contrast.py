"""What a header tells of the kind of image: its complex component, and whether it is LGE."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from .headers import Header

FEWEST_PHASES = 5  # of a cine or a scout. PSIR takes two heartbeats, which some scanners count as phases.

_GE_COMPONENT, _PHILIPS_PHASES, _PHILIPS_PREPULSE_MS = 0x0043102F, 0x20011017, 0x2001101B
_LGE = r"lge|psir|(ps)?mde|de|dhe|late|delayed|enhancement|viab[a-z]*|tardi[a-z]*|scar"
_NEVER_LGE = r"[a-z]*scout|look ?locker|(sh)?molli|sasha|[a-z]*map(ping)?|early|ege|mip|perf[a-z]*"
_OTHER_SEQUENCES = r"t2|stir|tirm|tse|haste|mra|angio[a-z]*|flow|survey|locali[sz]er|cine|native"
_NO_ACQUISITION = {"MPR", "REFORMATTED", "PROJECTION IMAGE", "MIP", "T1 MAP", "T2 MAP"}


class Component(StrEnum):
    MAGNITUDE = "magnitude"
    PHASE = "phase map"
    REAL = "phase-sensitive"
    IMAGINARY = "imaginary"


_MARKS = {
    Component.REAL: {"R", "REAL", "CR", "PSIR"},
    Component.IMAGINARY: {"I", "IMAGINARY"},
    Component.PHASE: {"P", "PHASE", "PHASE MAP", "VELOCITY MAP"},
}


@dataclass(frozen=True)
class Contrast:
    """`words` are the series' description in lower case, with spaces between them. They are never shown."""

    component: Component
    image_type: tuple[str, ...]
    words: str
    sequence: tuple[str, ...]
    has_inversion: bool
    phases: int  # of the heartbeat
    is_mr: bool
    vendor: str | None

    @classmethod
    def of(cls, header: Header) -> Self:
        words = _words(header.find("SeriesDescription") or header.find("ProtocolName") or "")
        image_type = header.words("FrameType", "MRImageFrameTypeSequence") or header.words("ImageType")
        sequence, vendor = header.words("ScanningSequence"), header.vendor
        is_philips = vendor == "philips"
        inversion = [
            "IR" in sequence,
            header.number("InversionTime"),
            header.find("InversionRecovery", "MRModifierSequence") == "YES",
            is_philips and header.private_number(_PHILIPS_PREPULSE_MS, "<f"),
        ]
        phases = header.number("CardiacNumberOfImages") or (is_philips and header.private_number(_PHILIPS_PHASES, "<i"))
        component = _component(header, image_type, words, vendor)
        is_mr = header.find("Modality") in ("MR", None)
        return cls(component, image_type, words, sequence, any(inversion), int(phases or 1), is_mr, vendor)

    def mentions(self, pattern: str) -> bool:
        return _mentions(self.words, pattern)

    @property
    def is_named_lge(self) -> bool:
        return self.mentions(_LGE)

    @property
    def is_named_psir(self) -> bool:
        return _is_named_psir(self.words)

    @property
    def is_cine(self) -> bool:
        is_named = (self.mentions("cine") or "CINE" in self.image_type) and not self.is_named_lge
        return not self.has_inversion and (self.phases >= FEWEST_PHASES or is_named)

    @property
    def why_not_lge(self) -> str | None:
        """Only what is certain."""
        if self.is_cine:
            return "Its DICOM header shows a cine, which has no inversion pulse, and not an LGE scan."
        if self.component == Component.IMAGINARY or (self.component == Component.PHASE and self.vendor):
            return f"Its DICOM header says '{self.component}'. Choose the magnitude or the phase-sensitive image."
        return None

    @property
    def may_be_lge(self) -> bool:
        """It says so, has an inversion pulse and no other purpose, or says nothing at all."""
        if self.is_cine or self.phases >= FEWEST_PHASES or self.component in (Component.PHASE, Component.IMAGINARY):
            return False
        if not self.is_mr or self.mentions(_NEVER_LGE) or _NO_ACQUISITION & set(self.image_type):
            return False
        is_other = self.mentions(_OTHER_SEQUENCES) or "SE" in self.sequence
        return self.is_named_lge or (self.has_inversion and not is_other) or not (self.words or self.sequence)


def _component(header: Header, image_type: tuple[str, ...], words: str, vendor: str | None) -> Component:
    if vendor == "ge" and (code := header.private_number(_GE_COMPONENT, "<h")) in (1, 2, 3):
        return list(Component)[int(code)]
    marks = {*image_type[2:], header.find("ComplexImageComponent", "MRImageFrameTypeSequence")}
    component = next((component for component in _MARKS if marks & _MARKS[component]), Component.MAGNITUDE)
    # GE and Philips mark only a phase map as phase. Elsewhere the name tells it from a phase-sensitive image.
    return Component.REAL if component == Component.PHASE and not vendor and _is_named_psir(words) else component


def _is_named_psir(words: str) -> bool:
    return _mentions(words, "psir|psmde|ps|phase sensitive") and not _mentions(words, "mag|magnitude|pha")


def _words(description: object) -> str:
    """3DLGE_fatSat becomes 3d lge fat sat."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[23][dD])|(?=[23][dD])", " ", str(description))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _mentions(words: str, pattern: str) -> bool:
    return re.search(rf"(?<![a-z])({pattern})(?![a-z])", words) is not None
