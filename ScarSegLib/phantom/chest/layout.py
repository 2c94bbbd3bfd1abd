"""Where a patient's chambers lie, so that they fit together whatever their sizes."""

import numpy as np

from ..canvas import Point
from .tissue_map import TissueMap, unit

_ATRIUM_RADII_MM = np.array([32.0, 18.0, 28.0])


class Layout:
    """Sizes in mm. The ventricles' axes point to the septum, to the anterior wall and to the apex."""

    def __init__(self, chest: TissueMap, fallot: bool) -> None:
        self.fallot = fallot
        size = chest.uniform(-3.5, 8.5)
        self.growth_mm = size + np.array([chest.uniform(-5, 5), chest.uniform(-5, 4), chest.uniform(-4, 4)])
        self._shear = chest.uniform(-0.3, 0.22)

        self.radius = (chest.uniform(13, 38) + chest.uniform(17, 33)) / 2  # of the left ventricle's pool
        self.wall = (chest.uniform(4.5, 14) + chest.uniform(6, 11.5)) / 2
        self.length = 45 + 1.3 * self.radius + chest.uniform(-10, 12)
        self.rv_width = chest.uniform(27, 50) if fallot else chest.uniform(15, 38)
        apex = unit(chest.about((0.7, -0.58, -0.4), 0.2))
        anterior = unit(np.cross(chest.about((-0.6, -0.8, 0.1), 0.15), apex))
        self.axes = np.array([np.cross(apex, anterior), anterior, apex])
        self.mitral_valve = self.beside_atrium(chest.about((23, -10, -17), 3))
        self._base = self.mitral_valve + 0.15 * self.radius * self.axes[0]

        outer = self.radius + self.wall
        self.aortic_valve = self.beside_atrium(chest.about((4, -33, -3), 3)) + 5 * fallot * self.axes[0]
        self.tricuspid_valve = self.in_ventricles((outer + 0.35 * self.rv_width, -0.4 * outer, 3))
        self.pulmonary_valve = self.in_ventricles(chest.about((0.5 * outer + 19, 0.6 * outer + 23, 5), 5))

    def beside_atrium(self, points: Point | list) -> np.ndarray:
        """Points round an atrium of the usual size, moved to make room for this one."""
        moved = points + np.clip(np.divide(points, _ATRIUM_RADII_MM), -1, 1) * self.growth_mm
        moved[..., 1] += self._shear * moved[..., 0].clip(-50, 50)
        return moved

    def in_ventricles(self, points: Point | list) -> np.ndarray:
        """From the ventricles' axes, whose origin is the middle of the left one's base."""
        return self._base + np.dot(points, self.axes)

    def on_axes(self, point: Point) -> np.ndarray:
        return self.axes @ (point - self._base)
