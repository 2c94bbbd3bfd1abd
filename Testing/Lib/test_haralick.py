import numpy as np
import pytest

from ScarSegLib.numerics.haralick import GREY_LEVELS, TEXTURES, texture_maps


def scene(seed, window):
    """Grey levels, a ragged mask, some of its voxels with their textures, and their windows (-1 outside the mask)."""
    rng = np.random.default_rng(seed)
    grey = (rng.integers(0, 4, (2, 25, 31)) + np.arange(31) // 7).astype(np.int8)
    mask = rng.random(grey.shape) < 0.9
    maps = texture_maps(grey, mask, window, TEXTURES)
    padded = np.pad(np.where(mask, grey, -1), [(0, 0), *[(window // 2, window // 2)] * 2], constant_values=-1)
    for z, y, x in [*rng.permutation(np.argwhere(mask))[:25], *np.argwhere(mask)[[0, -1]]]:
        yield dict(zip(TEXTURES, maps[:, z, y, x], strict=True)), padded[z, y : y + window, x : x + window]


@pytest.mark.parametrize("window", [3, 11, 21])
@pytest.mark.extras
def test_thirteen_textures_are_those_of_mahotas(window):
    from mahotas.features import texture

    for ours, patch in scene(window, window):
        matrices = [np.zeros((GREY_LEVELS + 1,) * 2, np.int32) for _ in range(4)]
        for direction, matrix in enumerate(matrices):
            texture.cooccurence((patch + 1).astype(np.uint8), direction, matrix)
        pooled = np.ascontiguousarray(sum(matrices)[1:, 1:])
        theirs = texture.haralick_features([pooled], use_x_minus_y_variance=True)[0]
        assert list(ours.values())[:13] == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("window", [3, 7])
def test_the_other_two_follow_their_definitions(window):
    """mahotas has no maximum probability, and defines the maximal correlation in a way of its own."""
    for ours, patch in scene(window, window):
        p = np.zeros((GREY_LEVELS, GREY_LEVELS))
        for first in np.argwhere(patch >= 0):
            for second in np.argwhere(patch >= 0):
                p[patch[tuple(first)], patch[tuple(second)]] += np.abs(first - second).max() == 1
        p = p[p.any(axis=1)][:, p.any(axis=0)] / p.sum()
        q = np.einsum("ik,jk,i,k->ij", p, p, 1 / p.sum(axis=1), 1 / p.sum(axis=0))
        assert ours["maximum_probability"] == pytest.approx(p.max())
        assert ours["maximal_correlation"] ** 2 == pytest.approx(sorted([0, *np.linalg.eigvals(q).real])[-2], abs=1e-5)


def test_a_flat_window_and_a_lone_voxel_have_no_texture():
    mask = np.zeros((1, 9, 9), bool)
    mask[0, :3, :3] = mask[0, 8, 8] = True
    maps = texture_maps(np.full(mask.shape, 5, np.int8), mask, 3, TEXTURES)
    expected = {"uniformity": 1, "correlation": 1, "inverse_difference_moment": 1, "maximum_probability": 1}
    for name, texture in zip(TEXTURES, maps, strict=True):
        assert texture[mask] == pytest.approx({**expected, "sum_average": 10}.get(name, 0), abs=1e-6), name
