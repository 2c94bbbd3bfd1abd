import numpy as np
import pytest

from helpers import moved, positions_mm, restored, rigid
from ScarSegLib import Grid, Volume


@pytest.mark.parametrize("seed", range(8))
def test_sampling_finds_the_same_voxels_however_they_are_stored(seed):
    rng = np.random.default_rng(seed)
    grid = Grid.from_spacing((5, 6, 7), rng.uniform(0.5, 8, 3))
    volume = moved(Volume(rng.integers(1, 99, grid.shape), grid), rigid(seed))
    stored = restored(volume, rng.permutation(3), np.flatnonzero(rng.random(3) < 0.5), padding=2)
    assert np.array_equal(stored.trimmed().sampled_on(volume.grid), volume.voxels != 0)
    assert np.array_equal(stored.sampled_on(volume.grid), volume.voxels)


@pytest.mark.parametrize("spacing_mm", [(0.5, 0.5, 0.5), (3.0, 2.0, 2.0)])
def test_a_ball_on_a_finer_or_coarser_oblique_grid_keeps_its_volume_and_place(spacing_mm):
    own_grid, (z, y, x) = positions_mm(spacing_mm, 24)
    ball = Volume(x**2 + y**2 + z**2 < 20**2, own_grid)
    placement = rigid(1)
    placement[:3, 3] = 30 - placement[:3, :3] @ (own_grid.affine @ [*(np.array(own_grid.shape) - 1) / 2, 1])[:3]
    sampled = moved(ball, placement).sampled_on(Grid.from_spacing((61, 61, 61), (1, 1, 1)))
    assert sampled.sum() == pytest.approx(4 / 3 * np.pi * 20**3, rel=0.02)
    assert np.argwhere(sampled).mean(axis=0) == pytest.approx([30, 30, 30], abs=0.1)


def test_a_centre_exactly_between_two_voxels_falls_the_same_way_after_a_flip():
    fine = Volume(np.random.default_rng(0).random((8, 8, 8)) < 0.5, Grid.from_spacing((8, 8, 8), (1, 1, 1)))
    coarse = Grid.from_spacing((4, 4, 4), (2, 2, 2))
    coarse.affine[:3, 3] = 0.5
    assert np.array_equal(fine.sampled_on(coarse), restored(fine, flips=(0, 1, 2)).sampled_on(coarse))
