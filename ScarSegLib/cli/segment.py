"""`scarseg segment`"""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from ..cohort.analysis import analyse
from ..cohort.case_folder import CaseFolder
from ..cohort.case_list import MASK_COLUMNS
from ..cohort.extras import Source
from ..cohort.loading import load_case
from . import common
from .printing import print_result


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"{common.MASK_HELP} So does repeating the option.\n\n{common.methods_help()}"
    parser.add_argument(
        "image", metavar="IMAGE", help="the LGE scan: NIfTI, NRRD, MetaImage, or a DICOM folder or file"
    )
    parser.add_argument("--series", metavar="ID", help="which scan, where IMAGE holds several")
    common.add_chamber(parser)
    for role, help in {
        "cavity": "the chamber's blood pool; without this or the wall, the heart is found in the scan",
        "wall": "the wall, used as given; without it, one is found or derived",
        "exclude": "what to leave out: valves, veins, appendage, aorta",
        "remote": "unenhanced reference tissue, for nsd and fwhm",
        "septum": "a right ventricle's septum, which joins its derived wall",
        "right-ventricle": "which orients a left ventricle's 17 segments",
    }.items():
        parser.add_argument(f"--{role}", metavar="MASK", action="append", help=help)
    parser.add_argument(
        "--landmarks", metavar="FILE", help="a Slicer point list: veins, valve, RV insertion, sites, Inside"
    )
    common.add_analysis(parser)
    common.add_out(parser)


def run(options: argparse.Namespace) -> None:
    masks: dict[str, Any] = {role: "|".join(given) for role in MASK_COLUMNS if (given := getattr(options, role))}
    load = partial(
        load_case, options.image, options.chamber, series=options.series, landmarks=options.landmarks, **masks
    )
    folder, source = CaseFolder(options.out), Source("", Path(options.image), options.series)
    print_result(analyse(load, options.chamber, common.analysis(options), folder, source))
    if options.report:
        print(f"See {folder.report}")
