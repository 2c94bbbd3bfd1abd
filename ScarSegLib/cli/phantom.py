"""`scarseg phantom`"""

import argparse

from ..phantom import SCAR_PATTERNS, UNASSESSABLE_PATTERNS, make_chest_phantom, make_phantom
from ..phantom.files import save_phantom
from .common import add_chamber, add_out


def add_to(parser: argparse.ArgumentParser) -> None:
    add_chamber(parser)
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="which heart (default: %(default)s)")
    patterns = "; ".join(
        f"{chamber}: {', '.join([*names, *UNASSESSABLE_PATTERNS[chamber]])}" for chamber, names in SCAR_PATTERNS.items()
    )
    parser.add_argument("--scar", metavar="PATTERN", help=f"{patterns} (default: the first)")
    parser.add_argument("--chest", action="store_true", help="in a whole chest, from which the heart can be found")
    add_out(parser)


def run(options: argparse.Namespace) -> None:
    phantom = (make_chest_phantom if options.chest else make_phantom)(options.chamber, options.seed, options.scar)
    save_phantom(phantom, options.out)
    print(f"Wrote {options.out}. Scar pattern: {phantom.scar}, {phantom.record()['scar_ml']:.2f} mL.")
