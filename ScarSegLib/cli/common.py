"""Options that several subcommands share."""

import argparse
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..case.chambers import CHAMBERS
from ..cohort.analysis import Analysis
from ..cohort.extras import EXPORTS, Extras
from ..cohort.workers import Workers, usable_cores
from ..errors import InputError
from ..measures.zones import USUAL_CUTS
from ..methods.model_file import load_models
from ..methods.parameters import Parameter, as_text
from ..methods.registry import DEFAULT_METHOD, METHODS
from .printing import ProgressBar

MASK_HELP = """MASK is FILE (every non-zero voxel), FILE:2,3,4 (label values) or
FILE:Segment name. Write 'MASK|MASK' for a union."""

_MOST_JOBS_UNASKED = 8  # each holds a whole scan in memory


def add_chamber(parser: argparse.ArgumentParser, required: bool = True) -> None:
    titles = ", ".join(chamber.title.lower() for chamber in CHAMBERS.values())
    help = titles if required else f"for cases that name none: {titles}"
    parser.add_argument("--chamber", required=required, type=str.lower, choices=CHAMBERS, help=help)


def add_out(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    help = "the folder to write into" + (f" (default: {default})" if default else "")
    parser.add_argument("--out", metavar="DIR", type=Path, required=default is None, default=default, help=help)


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help="a parameter of the method")


def add_models(parser: argparse.ArgumentParser) -> None:
    help = "a model from 'scarseg train'; give one for the method, one for the anatomy, or both"
    parser.add_argument("--model", metavar="FILE", action="append", default=[], help=help)


def add_analysis(parser: argparse.ArgumentParser) -> None:
    defaults = ", ".join(f"{key} {chamber.wall_mm:g}" for key, chamber in CHAMBERS.items())
    parser.add_argument("--wall-mm", metavar="MM", type=float, help=f"a derived wall's thickness (default: {defaults})")
    parser.add_argument("--align", action="store_true", help="move masks drawn on another sequence onto the scan")
    parser.add_argument("--method", metavar="NAME", default=DEFAULT_METHOD, help="see below (default: %(default)s)")
    add_settings(parser)
    add_models(parser)
    parser.add_argument("--no-find", action="store_true", help="find nothing in the scan: use only what is given")
    parser.add_argument("--overlay", action="store_true", help="also write a picture, overlay.png")
    parser.add_argument(
        "--report",
        action="store_true",
        help="also measure lesions, zones, surface, segments and gaps, and write report.html",
    )
    parser.add_argument(
        "--export",
        action="append",
        default=[],
        choices=EXPORTS,
        help="also write a mesh for CARTO, or a DICOM segmentation",
    )
    for name, cut in zip(("core", "border"), USUAL_CUTS, strict=True):
        help = f"where the {name} zone starts, as a share of the scar's maximum (default: %(default)s)"
        parser.add_argument(f"--{name}-cut", metavar="SHARE", type=float, default=cut, help=help)


def analysis(options: argparse.Namespace) -> Analysis:
    exports, cuts = tuple(sorted(set(options.export))), (options.core_cut, options.border_cut)
    anatomy = {"wall_mm": options.wall_mm, "align": options.align, "find": not options.no_find}
    model, anatomy_model = load_models(options.model)
    extras = Extras(options.overlay, options.report, exports, cuts)
    return Analysis(options.method, settings(options), model, anatomy, extras, anatomy_model)


def add_case_list(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", metavar="CASES.csv", type=Path, help="the case list")
    add_chamber(parser, required=False)
    jobs = min(usable_cores(), _MOST_JOBS_UNASKED)
    parser.add_argument("--jobs", metavar="N", type=int, default=jobs, help="cases at once (default: %(default)s)")


def workers(options: argparse.Namespace) -> Workers:
    if options.jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {options.jobs}.")
    return Workers(options.jobs, ProgressBar())


def settings(options: argparse.Namespace) -> dict[str, str]:
    given = {}
    for setting in options.set:
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not '{setting}'.")
        given[key.strip().lower()] = value
    return given


def methods_help() -> str:
    return help_for((name, method.description, method.parameters.described()) for name, method in METHODS.items())


def help_for(methods: Iterable[tuple[str, str, Mapping[str, Parameter]]]) -> str:
    """Each method's name, description and parameters. One that an earlier method has too is not explained again."""
    lines = ["methods and their parameters:"]
    explained: list[Parameter] = []
    for name, description, parameters in methods:
        lines += textwrap.wrap(f"{name}: {description}", 78, initial_indent="  ", subsequent_indent="    ")
        texts = (
            [f"{', '.join(same)}: as above"]
            if (same := [key for key in parameters if parameters[key] in explained])
            else []
        )
        for key, setting in parameters.items():
            if key not in same:
                others = "".join(f"{chamber}: {as_text(value)}; " for chamber, value in setting.by_chamber.items())
                texts.append(f"{key}={as_text(setting.default)} ({others}{setting.allowed}): {setting.help}")
        explained += parameters.values()
        for text in texts:
            lines += textwrap.wrap(text, 78, initial_indent=" " * 6, subsequent_indent=" " * 8)
    return "\n".join(lines)
