"""`scarseg list`"""

import argparse
from pathlib import Path

from ..case.anatomy import ROLES
from ..cohort.listing import pair_files
from ..errors import InputError
from ..formats.safe_writing import write_file
from ..formats.tables import table_bytes
from . import common
from .dispatch import DONE, SOME_FAILED

_COLUMNS = ("image", *ROLES, "landmarks", "truth")
_PATTERN_HELP = """A PATTERN is a path inside each patient's folder, in which * stands for any text:
'*lge*.nii.gz', 'masks/*.nrrd:2,3,4', or '.' for a folder of DICOM files."""


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _PATTERN_HELP
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="one subfolder for each case")
    for column in _COLUMNS:
        parser.add_argument(f"--{column}", metavar="PATTERN", required=column == "image")
    common.add_chamber(parser, required=False)
    parser.add_argument("--number", action="store_true", help="number the cases, so that results name no folder")
    parser.add_argument("--out", metavar="CASES.csv", type=Path, required=True, help="the list to write")


def run(options: argparse.Namespace) -> int:
    patterns = {column: pattern for column in _COLUMNS if (pattern := getattr(options, column))}
    rows, unpaired = pair_files(options.folder, patterns, options.out.parent, options.number)
    for name, cause in unpaired.items():
        print(f"Not paired: {name}: {cause}.")
    if not rows:
        raise InputError(f"{options.folder}: none of its folders has a file for every pattern.")
    content = table_bytes([{**row, **({"chamber": options.chamber} if options.chamber else {})} for row in rows])
    if options.out.exists() and options.out.read_bytes() != content:
        raise InputError(f"{options.out}: it exists and differs, so it is not overwritten. Remove it, or name another.")
    write_file(options.out, content)
    print(f"Wrote {options.out}, with {len(rows)} of {len(rows) + len(unpaired)} folders.")
    return SOME_FAILED if unpaired else DONE
