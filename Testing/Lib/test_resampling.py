"""Grey values keep their place in the patient on any other grid."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ScarSegLib import Grid
from ScarSegLib.numerics.resampling import resampled, rescaled

SOURCE = Grid.from_spacing((30, 80, 90), (2.5, 1.0, 1.0))


def slope_on(grid):
    return (grid.points_mm(np.ones(grid.shape, bool)) @ (1, -2, 3)).reshape(grid.shape)


@pytest.mark.parametrize("degrees", [0, 35, 180])
@pytest.mark.parametrize("step_mm", [0.6, 3.0])
def test_a_slope_stays_the_same_slope(degrees, step_mm):
    target = Grid.from_spacing((8, 9, 10), [step_mm] * 3)
    target.affine[:3, :3] = Rotation.from_euler("x", degrees, degrees=True).as_matrix() @ target.affine[:3, :3]
    target.affine[:3, 3] = SOURCE.centre_mm - target.centre_mm
    assert resampled(slope_on(SOURCE), SOURCE, target) == pytest.approx(slope_on(target), abs=0.6)


def test_a_coarser_grid_gets_the_mean_of_the_voxels_that_it_covers():
    values = np.random.default_rng(0).random(SOURCE.shape)
    coarse = resampled(values, SOURCE, rescaled(SOURCE, np.array([1.0, 2.0, 3.0])))
    assert coarse == pytest.approx(values.reshape(30, 40, 2, 30, 3).mean(axis=(2, 4)), abs=1e-5)
