"""Where a mask or a landmark came from."""

from dataclasses import dataclass
from enum import StrEnum


class Origin(StrEnum):
    GIVEN = "given"  # by the user
    FOUND = "found"  # in the scan
    EDITED = "edited"  # found, and then changed by the user


@dataclass(frozen=True)
class FinderNote:
    """`doubt` runs from 0 to 1, at which nothing is found. `model_sha256` is of a centre's own model."""

    doubt: float
    model_sha256: str | None = None
