"""Where the left ventricle lies in the opinion of the network, which is not shown the user's masks."""

from typing import NamedTuple

import numpy as np

from ...case.chambers import LEFT_VENTRICLE
from ...image.grid import Grid
from ...image.volume import Volume
from .networks import network_for, shipped_weights
from .parts import POOLS, WALLS
from .sight import field_of_view, look
from .upright import upright


class Opinion(NamedTuple):
    """The share of each voxel."""

    pool: np.ndarray
    wall: np.ndarray


def opinion_of(surroundings: Volume, grid: Grid) -> Opinion:
    image, network = upright(surroundings), network_for(grid, LEFT_VENTRICLE)
    sight = look(image, field_of_view(image.grid, network), network, shipped_weights(network))
    part = image.grid.cropped(image.grid.box_around([grid]))
    return Opinion(*(Volume(sight.share_on(part, one["lv"]), part).sampled_on(grid) for one in (POOLS, WALLS)))
