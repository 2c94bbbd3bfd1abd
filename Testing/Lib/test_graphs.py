"""The graph cut and GrowCut, against slow and literal versions."""

import itertools

import numpy as np
import pytest

from ScarSegLib.numerics.growcut import grow_cut
from ScarSegLib.numerics.mincut import LARGEST_FLOW, Edges, best_choice, exact_choice


def graph(rng, shape, largest_weight):
    mask = rng.random(shape) < 0.9
    edges = Edges.between_faces(mask, np.ones(3))
    return int(mask.sum()), Edges(edges.first, edges.second, rng.uniform(0, largest_weight, len(edges.first)))


def energies(choices, gains, edges):
    return (choices[:, edges.first] != choices[:, edges.second]) @ edges.weights - choices @ gains


@pytest.mark.parametrize("scale", [1, 1e12])
@pytest.mark.parametrize("shape", [(2, 2, 3), (1, 1, 13), (1, 3, 4)])
def test_the_cut_is_the_least_energy_of_all_labellings(shape, scale):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        count, edges = graph(rng, shape, scale * rng.choice([0.3, 3, 30]))
        gains = scale * np.where(rng.random(count) < 0.25, rng.uniform(0, 12, count), -rng.uniform(0, 2, count))
        every = (np.arange(2**count)[:, None] >> np.arange(count)) & 1 == 1
        found = energies(best_choice(gains, edges)[None], gains, edges)[0]
        assert found == pytest.approx(energies(every, gains, edges).min(), abs=1e-6 * scale)


def test_a_lesion_spreads_far_beyond_the_nodes_that_gain():
    chain = Edges(np.arange(199), np.arange(1, 200), np.where(np.arange(199) == 150, 1, 10_000))
    assert np.array_equal(exact_choice(np.r_[500, -np.ones(150), -50 * np.ones(49)], chain), np.arange(200) <= 150)


def test_a_flow_beyond_32_bits_is_refused_and_one_just_within_is_right():
    pair = Edges(np.array([0]), np.array([1]), np.array([LARGEST_FLOW]))
    assert exact_choice(np.array([LARGEST_FLOW, 1 - LARGEST_FLOW]), pair).all()
    assert not exact_choice(np.array([LARGEST_FLOW - 1, -LARGEST_FLOW]), pair).any()
    with pytest.raises(OverflowError):
        exact_choice(np.array([LARGEST_FLOW, 1]), pair)


def automaton(image, seeds):
    """The thesis's rule, cell by cell. Non-scar neighbours attack first, so they win ties."""
    labels, strengths = seeds.copy(), np.abs(seeds).astype(float)
    while True:
        next_labels, next_strengths = labels.copy(), strengths.copy()
        for cell in zip(*np.nonzero(seeds == 0), strict=True):
            around = itertools.product(
                *(range(max(at - 1, 0), min(at + 2, size)) for at, size in zip(cell, image.shape, strict=True))
            )
            for attacker in sorted(around, key=lambda neighbour: labels[neighbour]):
                force = (1 - abs(image[cell] - image[attacker])) * strengths[attacker]
                if force > next_strengths[cell]:
                    next_labels[cell], next_strengths[cell] = labels[attacker], force
        if np.array_equal(next_strengths, strengths):
            return labels == 1
        labels, strengths = next_labels, next_strengths


@pytest.mark.parametrize("seed", range(8))
def test_growcut_is_the_literal_automaton(seed):
    rng = np.random.default_rng(seed)
    image = rng.integers(0, 5, (4, 6, 7)) / 4 if seed % 2 else rng.random((4, 6, 7))  # few levels make ties
    seeds = rng.choice([-1, 0, 1], image.shape, p=[0.04, 0.92, 0.04])
    won = grow_cut(image, seeds)
    assert np.array_equal(won, automaton(image, seeds))
    assert (seeds == 1).sum() < won.sum() < (seeds != -1).sum()
