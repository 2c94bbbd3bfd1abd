"""A case list from a folder of patient folders."""

import fnmatch
import re
from collections.abc import Mapping
from pathlib import Path

from ..case.mask_files import parts_of
from ..errors import InputError
from .batch_note import relative_path


def pair_files(
    folder: Path, patterns: Mapping[str, str], list_folder: Path, numbered: bool = False
) -> tuple[list[dict[str, str]], dict[str, str]]:
    """A row for each patient folder in which every pattern matches exactly once, and why the others have none.

    `patterns` are by column, in any letter case; a mask's may end in its labels. Paths are relative to `list_folder`.
    """
    rows: list[dict[str, str]] = []
    unpaired = {}
    for patient in patient_folders(folder):
        try:
            cells = {
                column: "|".join(_match(patient, part, column, list_folder) for part in parts_of(pattern))
                for column, pattern in patterns.items()
            }
        except InputError as error:
            unpaired[patient.name] = str(error)
        else:
            rows.append({"case": f"case{len(rows) + 1:03}" if numbered else patient.name, **cells})
    return rows, unpaired


def patient_folders(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder.")
    return sorted((path for path in folder.iterdir() if path.is_dir() and path.name[0] != "."), key=_natural_order)


def _match(patient: Path, part: str, column: str, list_folder: Path) -> str:
    pattern, colon, choice = part.partition(":")
    found = [patient]
    for step in Path(pattern.replace("\\", "/").lower()).parts:
        inside = (path for parent in found if parent.is_dir() for path in parent.iterdir())
        found = sorted(path for path in inside if fnmatch.fnmatchcase(path.name.lower(), step) and path.name[0] != ".")
    if len(found) != 1:
        names = ", ".join(path.name for path in found[:4])
        problem = f"{len(found) or 'no'} files match the {column} pattern '{pattern}'"
        raise InputError(f"{problem} ({names})" if found else problem)
    # "./" keeps a folder whose name starts like a formula from being escaped in the list.
    path = relative_path(found[0], list_folder)
    return (path if Path(path).is_absolute() else f"./{path}") + colon + choice


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold())
