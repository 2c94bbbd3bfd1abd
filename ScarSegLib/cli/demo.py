"""`scarseg demo`"""

import argparse

from ..anatomy.assembly import make_case
from ..cohort.case_folder import CaseFolder
from ..cohort.extras import REPORT, Extras, Source
from ..phantom import SAMPLE_SEED, make_chest_phantom
from ..phantom.files import save_phantom
from ..scar.pipeline import segment
from .common import add_out
from .printing import print_result


def add_to(parser: argparse.ArgumentParser) -> None:
    add_out(parser, default="scarseg-demo")


def run(options: argparse.Namespace) -> None:
    phantom = make_chest_phantom("lv", SAMPLE_SEED)
    result = segment(make_case(phantom.image, phantom.chamber))
    save_phantom(phantom, options.out)
    print_result(CaseFolder(options.out).save(result, result.heart, Extras(overlay=True, report=True), Source()))
    truth = phantom.record()
    print(f"This is a phantom. Its true scar is {truth['scar_percent']:.1f} % of the wall, {truth['scar_ml']:.2f} mL.")
    print(f"See {options.out / REPORT}")
