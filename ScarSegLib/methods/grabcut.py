"""3D GrabCut from the trained mixtures (the Fallot thesis, 2.2.4, after Rother, Kolmogorov and Blake).

Each round finds the labels of least energy, then refits each class's mixture to its voxels. Neither step can raise the
energy: a voxel costs -log(prior x weight x density) of its likeliest component, and a face between scar and other
tissue costs gamma x exp(-beta x the squared step in intensity), and less between voxels that are farther apart.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..image.arrays import filled
from ..numerics.gaussians import Mixture
from ..numerics.mincut import Edges, best_choice
from .class_mixtures import LEAST_VARIANCE, TRAINER, MixtureParameters, class_counts, histogram_of, mixtures_for
from .levels import LEVELS, level_image
from .method import Answer, Method
from .parameters import parameter


@dataclass(frozen=True)
class GrabCutParameters(MixtureParameters):
    scar_prior: float = parameter(
        0.5, "Scar prior", "0.5 favours neither class, as published; 0 takes the share in the training.", 0, 0.99
    )
    gamma: float = parameter(20.0, "Smoothness", "Gamma: the cost of a border between similar voxels.", 0, 1000)
    rounds: int = parameter(5, "Most rounds", "How often to cut and refit, unless nothing changes sooner.", 1, 50)


def find_scar(prepared: PreparedCase, parameters: GrabCutParameters) -> Answer:
    all_levels = level_image(prepared)
    start, warnings = mixtures_for(prepared, all_levels, parameters)
    levels, mixtures = all_levels[prepared.region], [start.other, start.scar]
    edges = contrast_edges(prepared, levels, parameters.gamma)
    log_priors = np.log([[1 - start.scar_prior], [start.scar_prior]])
    is_scar, energies = np.zeros(len(levels), bool), []
    for _ in range(parameters.rounds):
        costs = -log_priors - [mixture.component_logs(LEVELS[None]).max(axis=0) for mixture in mixtures]
        before, is_scar = is_scar, best_choice((costs[0] - costs[1])[levels], edges)
        counts = class_counts(levels, is_scar)
        energies.append(float(np.sum(counts * costs)) + edges.cost(is_scar))
        if np.array_equal(before, is_scar) or not counts.any(axis=1).all():
            break
        mixtures = list(map(_refitted, mixtures, counts))
    details = {"scar_prior": start.scar_prior, "energies": energies}
    why_empty = "no lesion is worth the cost of its border. A lower smoothness keeps thinner ones."
    return Answer(filled(prepared.region, is_scar), details, warnings, why_empty=why_empty)


def contrast_edges(prepared: PreparedCase, levels: np.ndarray, gamma: float) -> Edges:
    edges = Edges.between_faces(prepared.region, gamma * prepared.spacing_mm.min() / prepared.spacing_mm)
    squares = (levels[edges.first] - levels[edges.second]) ** 2
    beta = len(squares) / max(2 * int(squares.sum()), 1)
    return replace(edges, weights=edges.weights * np.exp(-beta * squares))


def _refitted(mixture: Mixture, counts: np.ndarray) -> Mixture:
    histogram = histogram_of(counts)
    likeliest = mixture.component_logs(histogram.points).argmax(axis=0)
    return Mixture.of_members(histogram, np.eye(len(mixture.weights))[:, likeliest], LEAST_VARIANCE)


METHOD = Method(
    name="grabcut",
    title="GrabCut",
    description="Balances the mixtures' verdict against a smooth border, and adapts the mixtures to the scan.",
    parameters=GrabCutParameters,
    find_scar=find_scar,
    trainer=TRAINER,
)
