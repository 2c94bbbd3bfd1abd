"""GrowCut decides the voxels of which `gmm` is unsure (the Fallot thesis, 2.2.3), here in true 3D."""

from dataclasses import replace

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..numerics.growcut import grow_cut
from .class_mixtures import TRAINER
from .gmm import GmmParameters, classify
from .levels import LEVELS
from .method import Answer, Method


def find_scar(prepared: PreparedCase, parameters: GmmParameters) -> Answer:
    sure, levels, posterior = classify(prepared, parameters)
    unsure = prepared.region & (1 - posterior <= parameters.confidence)[levels]
    seeds = np.select([sure.scar, unsure], [1, 0], -1)
    undecided_ml = int(np.count_nonzero(seeds == 0)) * prepared.case.scan_grid.voxel_ml
    return replace(sure, scar=grow_cut(LEVELS[levels], seeds), details={**sure.details, "undecided_ml": undecided_ml})


METHOD = Method(
    name="gmm-growcut",
    title="Gaussian mixtures + GrowCut",
    description="Gives each voxel of which the mixtures are unsure to the most similar neighbouring tissue.",
    parameters=GmmParameters,
    find_scar=find_scar,
    trainer=TRAINER,
)
