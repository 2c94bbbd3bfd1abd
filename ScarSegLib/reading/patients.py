"""Cases from a folder of patient folders whose files are named plainly enough to need no pattern."""

import re
from pathlib import Path

from ..case.anatomy import ROLES
from ..case.naming import role_of, suggest_roles
from ..cohort.case_list import ListedCase
from ..cohort.listing import patient_folders
from ..errors import InputError
from ..formats.images import is_image_file, read_header
from ..formats.seg_nrrd import stored_segments

_LGE = re.compile(r"lge|psir|late|delayed", re.I)


def cases_in(folder: Path, chamber: str, skipped: Path) -> list[ListedCase]:
    """A case whose masks cannot be told has none, and they are found. `skipped` is no patient's folder."""
    patients = [patient for patient in patient_folders(folder) if patient != skipped]
    if not patients:
        raise InputError(f"{folder}: it has no cases.csv and no folder for any patient.")
    return [
        ListedCase(folder / "cases.csv", {"case": patient.name, "chamber": chamber, **_files(patient, chamber)}, {})
        for patient in patients
    ]


def _files(patient: Path, chamber: str) -> dict[str, str]:
    names, unnamed = {}, []
    for file in sorted(path for path in patient.rglob("[!.]*") if is_image_file(path) and ".img" not in path.suffixes):
        if segments := _segment_names(file):
            names.update({f"{file}:{name}": name for name in segments})
        elif role_of(stem := file.name.partition(".")[0]):
            names[str(file)] = stem
        else:
            unnamed.append(file)
    scans = [file for file in unnamed if _LGE.search(file.name)] or unnamed or [patient]  # which may hold DICOM
    roles = suggest_roles(names, chamber)
    masks = {role: "|".join(notation for notation in roles if roles[notation] == role) for role in ROLES}
    return {"image": str(scans[0]) if len(scans) == 1 else "", **masks}


def _segment_names(file: Path) -> list[str]:
    try:
        return [one.name for one in stored_segments(read_header(file), file)] if file.name.endswith(".seg.nrrd") else []
    except InputError:
        return []
