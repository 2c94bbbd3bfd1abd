"""`scarseg segment`"""

import argparse
import importlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from ..case.case import Case
from ..cohort.case_list import MASK_COLUMNS
from ..cohort.extras import REPORT, Source
from ..cohort.loading import load_case
from ..cohort.results import save_result
from ..formats.images import is_image_file
from ..methods.model_file import load_model
from ..methods.registry import DEFAULT_METHOD, find_method
from ..scar.pipeline import segment, settings_for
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
    settings_for(find_method(options.method), options.chamber, parameters, model)  # refuse before reading a large scan
    extras = common.extras(options)
    masks = {role: "|".join(given) for role in MASK_COLUMNS if (given := getattr(options, role))}
    anatomy: dict[str, Any] = {**masks, "landmarks": options.landmarks, **common.anatomy_options(options)}
    load = partial(load_case, options.image, options.chamber, series=options.series, **anatomy)
    # Aligning and reading DICOM import much themselves, and the latter silences warnings, which no thread may undo.
    only_unpacks = is_image_file(Path(options.image)) and not options.align
    case = _beside_imports(load) if only_unpacks and options.method == DEFAULT_METHOD else load()
    result = segment(case, options.method, model, **parameters)
    record = save_result(result, options.out, extras, Source("", Path(options.image), options.series))
    print_result(record)
    if extras.report:
        print(f"See {options.out / REPORT}")


def _beside_imports(load: Callable[[], Case]) -> Case:
    """Importing scipy takes as long as unpacking a large scan, which needs no Python and so can use another core."""
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(load)
        for module in "SimpleITK", "scipy.ndimage", "scipy.sparse":
            if not loading.done():
                importlib.import_module(module)
        return loading.result()
