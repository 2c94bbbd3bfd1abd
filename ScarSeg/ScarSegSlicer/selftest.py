"""What "Reload and Test" checks, through the same steps as the panel."""

import unittest
from typing import Any

import numpy as np

from ScarSegLib import CHAMBERS
from ScarSegLib.phantom import SAMPLE_SEED, Phantom, make_chest_phantom

from .choices import Choices
from .finding import add_what_is_missing
from .logic import ScarLogic
from .sample import add_sample
from .scar_nodes import ScarNodes


def run(logic: ScarLogic, scene: Any) -> None:
    check = unittest.TestCase()
    for chamber in CHAMBERS:
        phantom = make_chest_phantom(chamber, SAMPLE_SEED)
        output = _apply(logic, scene, phantom)
        scar, truth = output.scar().sampled_on(phantom.truth.grid), phantom.truth.voxels
        dice = 2 * np.sum(scar & truth) / (scar.sum() + truth.sum())
        check.assertGreater(dice, 0.65, f"The {chamber} phantom's scar was not found.")
        true_ml = phantom.record()["scar_ml"]
        check.assertAlmostEqual(output.measure()["scar_ml"], true_ml, delta=0.4 * true_ml, msg=chamber)
    healthy = _apply(logic, scene, make_chest_phantom("lv", SAMPLE_SEED, "none"))
    check.assertEqual(healthy.measure()["scar_ml"], 0, "Scar was found in a healthy phantom.")


def _apply(logic: ScarLogic, scene: Any, phantom: Phantom) -> ScarNodes:
    choices = Choices()
    choices.choose_scan(add_sample(scene, phantom))
    add_what_is_missing(choices)
    return logic.segment(**choices.arguments())
