"""Scar in the ventricles, on their own axes."""

import numpy as np

from ...anatomy.finder.parts import SEPTUM, Part
from .layout import Layout
from .tissue_map import TissueMap
from .tissues import Tissue

# How common each is among the hearts that the networks learn from.
PATTERNS = {"infarct": 0.42, "no-reflow": 0.22, "mid-wall": 0.05, "epicardial": 0.05, "patchy": 0.06, "none": 0.2}


def lesion_reach(heart: TissueMap, layout: Layout, blotches: np.ndarray) -> np.ndarray:
    """0 in the middle of a coronary territory and 1 at its edge. One that reaches the apex may go all round it."""
    angle, level = heart.rng.uniform(-np.pi, np.pi), heart.uniform(0.1, 0.9)
    towards = heart.height((0, 0, 0), (np.cos(angle), np.sin(angle), 0))
    around = np.arccos((towards / (np.hypot(heart.x, heart.y) + 0.01)).clip(-1, 1))
    along = heart.z / layout.length
    width = heart.uniform(0.5, 1.5) * (1 + heart.uniform(0, 1.5) * along**2)
    return np.hypot(around / width, (along - level) / heart.uniform(0.35, 0.8)) + 0.07 * blotches


def draw_lesion(
    heart: TissueMap, pattern: str, wall: np.ndarray, depth: np.ndarray, reach: np.ndarray, blotches: np.ndarray
) -> None:
    """`depth` is 0 at the endocardium and 1 at the epicardium."""
    if pattern == "none":
        return
    if pattern in ("infarct", "no-reflow"):
        transmurality = heart.uniform(0.9, 1.5) if pattern == "no-reflow" else heart.uniform(0.3, 1.4)
        inside = transmurality * (1 - reach**4) - depth + 0.06 * blotches
    elif pattern == "patchy":
        inside = np.minimum(1 - reach, 0.4 * blotches)
    else:
        inside = np.minimum(1 - reach, 0.22 - np.abs(depth - 0.5) if pattern == "mid-wall" else depth - 0.5)
    heart.paint(wall & (inside > 0), Tissue.BORDER_ZONE)
    heart.paint(wall & (inside > heart.uniform(-0.15, 0.25)) & (inside > 0), Tissue.SCAR)
    if pattern == "no-reflow":
        core = (reach < heart.uniform(0.3, 0.75)) & (depth < heart.uniform(0.4, 0.8) + 0.1 * blotches)
        heart.paint(wall & core & (depth > heart.uniform(-0.15, 0.2)), Tissue.NO_REFLOW)
    if pattern == "infarct" and heart.chance(0.1):
        clot = depth > -heart.uniform(0.5, 1.5) * (1 - 3 * reach**2)
        heart.paint((heart.parts == Part.LV_POOL.value) & clot, Tissue.THROMBUS)


def draw_repair(heart: TissueMap, layout: Layout, left_ventricle: np.ndarray, blotches: np.ndarray) -> None:
    """The patches in the outflow tract and in the septum, after repair of Fallot's tetralogy."""
    outflow = layout.on_axes(layout.pulmonary_valve) + np.array([10, -5, 20])
    incision = heart.ball(outflow, heart.uniform(15, 26)) < 1.5 * blotches
    heart.paint(incision & (heart.tissues == Tissue.RV_WALL.value), Tissue.SURGICAL_SCAR)
    patch = heart.ball((layout.radius + layout.wall, 2, 16), heart.uniform(8, 14)) < blotches
    heart.paint(patch & np.isin(heart.parts, SEPTUM) & (left_ventricle > -7), Tissue.SURGICAL_SCAR)
