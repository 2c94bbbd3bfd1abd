"""Where a mask or a landmark came from."""

from enum import StrEnum


class Origin(StrEnum):
    GIVEN = "given"  # by the user
    FOUND = "found"  # in the scan
    EDITED = "edited"  # found, and then changed by the user
