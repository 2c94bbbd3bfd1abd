"""`scarseg segment`"""

from __future__ import annotations

import argparse
import textwrap

from ..case import ROLES
from ..chambers import CHAMBERS
from ..errors import InputError
from ..io.cases import load_case
from ..io.results import save_result
from ..methods.registry import DEFAULT_METHOD, METHODS, find_method
from ..pipeline import segment
from .common import add_chamber, add_out, print_result

_MASK_HELP = """MASK is FILE (every non-zero voxel), FILE:2,3,4 (label values) or
FILE:Segment name. Repeat the option, or write 'MASK|MASK', for a union."""


def add_to(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "segment",
        help="find and measure the scar in one scan",
        description="Find and measure the scar in one scan. Give --cavity, --wall or both.",
        epilog=f"{_MASK_HELP}\n\n{_methods_help()}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("image", metavar="IMAGE", help="the LGE scan: NIfTI, NRRD or MetaImage")
    add_chamber(parser)
    for role, help in {
        "cavity": "the chamber's blood pool",
        "wall": "the wall, used as given; without it, one is derived from the cavity",
        "exclude": "what to leave out: valves, veins, appendage, aorta",
    }.items():
        parser.add_argument(f"--{role}", metavar="MASK", action="append", help=help)
    defaults = ", ".join(f"{key} {chamber.wall_mm:g}" for key, chamber in CHAMBERS.items())
    parser.add_argument("--wall-mm", metavar="MM", type=float, help=f"a derived wall's thickness (default: {defaults})")
    parser.add_argument("--method", metavar="NAME", default=DEFAULT_METHOD, help="see below (default: %(default)s)")
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help="a parameter of the method")
    parser.add_argument("--overlay", action="store_true", help="also write a picture, overlay.png")
    add_out(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    parameters = dict(map(_key_and_value, options.set))
    find_method(options.method).parameters.parse(parameters)  # refuse a typo before reading a large scan
    masks = {role: "|".join(given) for role in ROLES if (given := getattr(options, role))}
    case = load_case(options.image, options.chamber, wall_mm=options.wall_mm, **masks)
    result = segment(case, options.method, **parameters)
    save_result(result, options.out, overlay=options.overlay)
    print_result(result)


def _key_and_value(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f"--set takes KEY=VALUE, not '{setting}'.")
    return key.strip().lower(), value


def _methods_help() -> str:
    lines = ["methods:"]
    for method in METHODS.values():
        lines += textwrap.wrap(
            f"{method.name}: {method.description}", 78, initial_indent="  ", subsequent_indent="    "
        )
        for key, setting in method.parameters.described().items():
            text = f"--set {key}={str(setting.default).lower()} ({setting.allowed}): {setting.help}"
            lines += textwrap.wrap(text, 78, initial_indent=" " * 6, subsequent_indent=" " * 8)
    return "\n".join(lines)
