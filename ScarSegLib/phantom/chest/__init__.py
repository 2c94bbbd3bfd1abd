"""A whole chest as a map of tissues, which can be scanned in any direction and with any contrast."""

from dataclasses import dataclass

import numpy as np

from ...anatomy.finder.parts import Part
from .layout import Layout
from .left_atrium import draw_left_atrium
from .lesions import PATTERNS
from .surroundings import draw_body, draw_sac, draw_strangers
from .tissue_map import PROTOCOL, TissueMap
from .ventricles import draw_ventricles
from .vessels import draw_aorta, draw_back, draw_pulmonary_arteries, draw_right_atrium

GRID = PROTOCOL.grid
_WITHOUT_HEART = 0.06


@dataclass(frozen=True, eq=False)
class Chest:
    """A `Tissue` and a `Part` at each voxel of `GRID`."""

    tissues: np.ndarray
    parts: np.ndarray
    axes: np.ndarray  # rows in LPS: towards the septum, the anterior wall and the apex


def draw_chest(rng: np.random.Generator, pattern: str, *, ablated: bool, fallot: bool, variety: float) -> Chest:
    """`pattern` is that of the scar in the left ventricle."""
    chest = TissueMap(rng, variety)
    layout = Layout(chest, fallot)
    for draw in draw_right_atrium, draw_pulmonary_arteries, draw_aorta:
        draw(chest, layout)
    draw_left_atrium(chest, layout, ablated)
    draw_ventricles(chest, layout, pattern)
    draw_back(chest, layout)
    draw_sac(chest)
    if chest.chance(0.25):
        draw_strangers(chest, count=6, reach_mm=120)
    heights_mm = np.broadcast_to(chest.z, chest.shape)[chest.parts == Part.FREE_WALL.value]
    draw_body(chest, float(heights_mm.min()) + chest.uniform(0, 26))
    return Chest(chest.tissues, chest.parts, layout.axes)


def random_chest(seed: int | list[int], variety: float = 1) -> Chest:
    """Any patient at all. Now and then it is no chest, but some other part of the body."""
    rng = np.random.default_rng(seed)
    if rng.random() < _WITHOUT_HEART:
        body = TissueMap(rng, variety)
        draw_strangers(body, count=int(rng.integers(3, 30)), reach_mm=rng.uniform(30, 100))
        if rng.random() < 0.5:
            draw_body(body, floor_mm=rng.uniform(-60, 200))
        return Chest(body.tissues, body.parts, np.eye(3))
    pattern = rng.choice(list(PATTERNS), p=list(PATTERNS.values()))
    return draw_chest(rng, pattern, ablated=rng.random() < 0.5, fallot=rng.random() < 0.25, variety=variety)
