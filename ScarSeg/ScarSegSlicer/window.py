"""The grey levels in which a heart is shown."""

import numpy as np

from ScarSegLib import Volume


def heart_window(image: Volume, wall: Volume) -> tuple[float, float]:
    """From dark muscle to the heart's brightest. Slicer's own window spans air and fat."""
    box = image.grid.box_around([wall.grid])
    in_wall = image.voxels[box][wall.sampled_on(image.grid.cropped(box))]
    low, high = np.nanpercentile(in_wall, [1, 99.5])
    high = max(high, np.nanpercentile(image.voxels[box].ravel()[::7], 97))
    return float(low), float(high + 0.1 * (high - low))
