"""A left ventricle's masks as people really draw them: a little off as a rule, and now and then quite wrong."""

import numpy as np
import torch
from torch.nn import functional

from ..anatomy.finder.networks import MATTER, blurring
from ..anatomy.finder.parts import Matter
from ..numerics.resampling import along
from .artefacts import Artefacts
from .device import on_device

_BLUR_MM = 3.5
_WRONG = 0.04  # the chance of each of three gross mistakes


def traced(matter: torch.Tensor, papillary: torch.Tensor, artefacts: Artefacts) -> tuple[torch.Tensor, torch.Tensor]:
    """The blood pool and the wall, with soft edges."""

    def sometimes(chance: float) -> torch.Tensor:
        return artefacts.each(1, 2, chance) > 0

    def error_mm() -> torch.Tensor:
        overall = artefacts.each(-0.7, 0.7) + artefacts.each(-2.2, 2.2, chance=0.25)
        by_slice = artefacts.each(0, 0.35) * artefacts.each_slice() ** 3
        return overall + by_slice + artefacts.each(0.1, 1.1) * artefacts.blotches(18)

    outer_mm, inner_mm = (_depth_mm(mask) for mask in (matter != Matter.OTHER, matter == Matter.POOL))
    heart = outer_mm + (error_mm() + artefacts.each(0, 3, chance=0.08)).clip(-6, 5) > 0
    pool = heart & (inner_mm + error_mm().clip(-7, 4) > 0)
    pool &= outer_mm > artefacts.each(0, 7, chance=0.6) - 1  # a ring is closed across the outflow tract
    pool &= ~(papillary & sometimes(0.15))
    masks = torch.stack([pool, heart & ~pool]).float()
    for mistaken in masks.roll(1, 1), masks.flip(2), masks.roll((int(torch.randint(6, 22, ())), 3), (3, 4)):
        masks = torch.where(sometimes(_WRONG), mistaken, masks)
    pool, wall = (_blurred(mask, 0.6) for mask in masks)
    return pool, wall


def cropped_to(heart: torch.Tensor, artefacts: Artefacts) -> torch.Tensor:
    """1 in a box round the masks, as a case is cropped."""
    drawn, known = (heart > 0.5).float(), (heart > 0.5).any(3, keepdim=True).any(2, keepdim=True).float()
    margin = artefacts.each(2.5, 6) / MATTER.step_mm
    for axis, others in (2, (1, 3)), (3, (1, 2)):
        line = functional.normalize(drawn.amax(others, keepdim=True), 1, axis)
        steps = torch.ones_like(line).cumsum(axis)
        middle, half = (line * steps).sum(axis, keepdim=True), (line > 0).sum(axis, keepdim=True) / 2
        known = known * ((steps - middle).abs() < half + margin)
    return known


def _depth_mm(mask: torch.Tensor) -> torch.Tensor:
    """About how far each voxel lies inside the mask, within its slice."""
    return _BLUR_MM * torch.special.ndtri(_blurred(mask.float(), _BLUR_MM).clamp(0.005, 0.995))


def _blurred(values: torch.Tensor, sd_mm: float) -> torch.Tensor:
    for axis in -1, -2:
        matrix = blurring(values.shape[axis], sd_mm / MATTER.step_mm)
        values = along(values, on_device(matrix / matrix.sum(axis=1, keepdims=True, dtype=np.float32)), axis)
    return values
