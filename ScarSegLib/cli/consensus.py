"""`scarseg consensus`"""

import argparse
from pathlib import Path

from ..case.mask_files import read_masks
from ..study.consensus import find_consensus
from ..study.consensus_files import save_consensus
from ..study.staple import CUT, RATER_MEASURES
from . import common
from .printing import print_notes, print_table


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.epilog = common.MASK_HELP
    parser.add_argument("masks", metavar="MASK", nargs="+", help="one for each rater")
    parser.add_argument("--wall", metavar="MASK", help="the wall in which they looked for scar")
    parser.add_argument("--cut", metavar="P", type=float, default=CUT, help="least probability (default: %(default)s)")
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="the mask to write")


def run(options: argparse.Namespace) -> None:
    wall = read_masks(options.wall, role="wall") if options.wall else None
    consensus = find_consensus([read_masks(mask, role="truth") for mask in options.masks], wall, options.cut)
    save_consensus(consensus, options.out)
    record = consensus.record()
    print_table(
        ["Mask", *(measure.title for measure in RATER_MEASURES.values())],
        [
            [mask, *(measure.number(rater[key]) for key, measure in RATER_MEASURES.items())]
            for mask, rater in zip(options.masks, record["raters"], strict=True)
        ],
    )
    print_notes(consensus.warnings)
    print(f"Wrote {options.out}, with {record['scar_ml']:.2f} mL of scar.")
