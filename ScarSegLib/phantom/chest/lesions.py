"""Scar in the ventricles, on their own axes."""

import numpy as np

from ...anatomy.finder.parts import SEPTUM, Part
from .layout import Layout
from .tissue_map import TissueMap
from .tissues import Tissue

# How common each is among the hearts that the networks learn from.
PATTERNS = {
    "infarct": 0.38,
    "no-reflow": 0.24,
    "mid-wall": 0.04,
    "epicardial": 0.05,
    "patchy": 0.04,
    "insertion": 0.04,
    "none": 0.21,
}
_INFARCTS = ("infarct", "no-reflow")


def lesion_reach(heart: TissueMap, layout: Layout, blotches: np.ndarray) -> np.ndarray:
    """0 in the middle of a coronary territory and 1 at its edge. One that reaches the apex may go all round it."""
    angle, level = heart.rng.uniform(-np.pi, np.pi), heart.uniform(0.15, 0.95)
    towards = heart.height((0, 0, 0), (np.cos(angle), np.sin(angle), 0))
    around = np.arccos((towards / (np.hypot(heart.x, heart.y) + 0.01)).clip(-1, 1))
    along = heart.z / layout.length
    width = heart.uniform(0.35, 1.6) * (1 + heart.uniform(0, 1.5) * along**2)
    return np.hypot(around / width, (along - level) / heart.uniform(0.3, 0.95)) + heart.uniform(0.02, 0.12) * blotches


def draw_lesion(
    heart: TissueMap, pattern: str, wall: np.ndarray, depth: np.ndarray, reach: np.ndarray, blotches: np.ndarray
) -> None:
    """`depth` is 0 at the endocardium and 1 at the epicardium."""
    swells = heart.texture(16)
    heart.paint(wall & (swells + 0.5 * blotches > heart.uniform(0.5, 3.5)), Tissue.GREY_MUSCLE)
    if pattern == "none":
        return
    inside = _inside(heart, pattern, depth, reach, blotches, swells)
    heart.paint(wall & (inside > -heart.uniform(0, 0.3)), Tissue.GREY_MUSCLE)
    heart.paint(wall & (inside > 0), Tissue.BORDER_ZONE)
    dense = inside + heart.uniform(0, 0.25) * (swells + blotches) > heart.uniform(-0.2, 0.3)
    heart.paint(wall & (inside > 0) & dense, Tissue.SCAR)
    pool = heart.parts == Part.LV_POOL.value
    if pattern == "no-reflow":
        core = reach + 0.1 * swells < heart.uniform(0.25, 0.85)
        core &= (depth < heart.uniform(0.35, 0.85) + 0.08 * blotches) & (depth > heart.uniform(-0.2, 0.25))
        heart.paint(wall & core & (inside > 0.1), Tissue.NO_REFLOW)
    if pattern in _INFARCTS and heart.chance(0.35):
        heart.paint(pool & (heart.tissues == Tissue.MUSCLE.value) & (reach < 0.8), Tissue.SCAR)
    if pattern in _INFARCTS and heart.chance(0.12):
        heart.paint(pool & (depth > -heart.uniform(0.5, 2.2) * (1 - 2 * reach**2)), Tissue.THROMBUS)


def _inside(
    heart: TissueMap, pattern: str, depth: np.ndarray, reach: np.ndarray, blotches: np.ndarray, swells: np.ndarray
) -> np.ndarray:
    """Positive in the lesion, and more so in its middle."""
    ragged = depth + heart.uniform(0, 0.1) * blotches + heart.uniform(0, 0.15) * swells
    if pattern in _INFARCTS:
        transmurality = heart.uniform(0.8, 1.5) if pattern == "no-reflow" else heart.uniform(0.35, 1.4)
        return np.minimum(transmurality * (1 - reach.clip(0) ** heart.uniform(2, 8)) - ragged, 3 * (1 - reach))
    if pattern == "patchy":
        return np.minimum(1 - reach, 0.3 * (blotches + swells))
    if pattern == "insertion":
        angle = heart.rng.choice([-1, -1, 1]) * heart.uniform(0.9, 1.3)
        beside = np.abs(np.arctan2(heart.y, heart.x) - angle) / heart.uniform(0.15, 0.4)
        return np.minimum(0.5 - 0.5 * np.hypot(beside, (heart.z - 35) / 30), ragged - heart.uniform(0.15, 0.5))
    layer = heart.uniform(0.14, 0.3) - np.abs(ragged - 0.5) if pattern == "mid-wall" else ragged - 0.5
    return np.minimum(1 - reach, layer)


def draw_repair(heart: TissueMap, layout: Layout, left_ventricle: np.ndarray, blotches: np.ndarray) -> None:
    """The patches in the outflow tract and in the septum, after repair of Fallot's tetralogy."""
    outflow = layout.on_axes(layout.pulmonary_valve) + np.array([10, -5, 20])
    incision = heart.ball(outflow, heart.uniform(15, 26)) < 1.5 * blotches
    heart.paint(incision & (heart.tissues == Tissue.RV_WALL.value), Tissue.SURGICAL_SCAR)
    patch = heart.ball((layout.radius + layout.wall, 2, 16), heart.uniform(8, 14)) < blotches
    heart.paint(patch & np.isin(heart.parts, SEPTUM) & (left_ventricle > -7), Tissue.SURGICAL_SCAR)
