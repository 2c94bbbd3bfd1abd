"""`scarseg segment`"""

import argparse
from pathlib import Path
from typing import Any

from ..cohort.case_folder import CaseFolder
from ..cohort.case_list import MASK_COLUMNS
from ..cohort.extras import Source
from ..cohort.loading import load_case
from ..methods.model_file import load_model
from ..methods.registry import find_method
from ..scar.pipeline import checked_parameters, segment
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
        "cavity": "the chamber's blood pool; give this, the wall or both",
        "wall": "the wall, used as given; without it, one is derived from the cavity",
        "exclude": "what to leave out: valves, veins, appendage, aorta",
        "remote": "unenhanced reference tissue, for nsd and fwhm",
        "right-ventricle": "which orients a left ventricle's 17 segments",
    }.items():
        parser.add_argument(f"--{role}", metavar="MASK", action="append", help=help)
    parser.add_argument("--landmarks", metavar="FILE", help="a Slicer point list: veins, valve, RV insertion, sites")
    common.add_analysis(parser)
    common.add_out(parser)


def run(options: argparse.Namespace) -> None:
    parameters, model = common.settings(options), load_model(options.model) if options.model else None
    checked_parameters(
        find_method(options.method), options.chamber, parameters, model
    )  # refuse before reading a large scan
    extras = common.extras(options)
    masks = {role: "|".join(given) for role in MASK_COLUMNS if (given := getattr(options, role))}
    anatomy: dict[str, Any] = {**masks, "landmarks": options.landmarks, **common.anatomy_options(options)}
    case = load_case(options.image, options.chamber, series=options.series, **anatomy)
    scar, folder = segment(case, options.method, model, **parameters), CaseFolder(options.out)
    print_result(folder.save(scar, scar.heart, extras, Source("", Path(options.image), options.series)))
    if extras.report:
        print(f"See {folder.report}")
