"""Batches of simulated scans: each chest repainted, planned and scanned anew."""

from collections.abc import Sequence

import numpy as np
import torch

from ..anatomy.finder.networks import STACKS, VOLUMES, Network
from ..anatomy.finder.parts import Part
from ..phantom.chest import GRID
from ..phantom.chest.tissues import SCARS, Tissue, random_signals
from .artefacts import Artefacts
from .chests import StoredChest
from .device import on_device
from .learner import Batch
from .planning import SAMPLES_PER_SLICE, Plan, plan_stack, plan_volume
from .views import nearest_voxels, positions

# Views differ in shape, so that a network cannot tell where it is from the distance to their edges.
SHAPES = {
    STACKS: [(3, 160, 160), (5, 144, 144), (7, 128, 128), (8, 112, 128), (11, 112, 112)],
    VOLUMES: [(64, 64, 96), (80, 64, 80), (64, 80, 80), (80, 80, 96)],
}
_APICAL_MM2 = 1500  # a slice with less blood pool than this is near the apex


def simulated_batch(
    rng: np.random.Generator, chests: Sequence[StoredChest], network: Network, count: int, scar_weight: float = 1
) -> Batch:
    """Scar looks like blood or fat, so it is what an outline most easily gets wrong; `scar_weight` makes it count."""
    slices, rows, columns = SHAPES[network][rng.integers(len(SHAPES[network]))]
    spacing_mm, samples = _spacing_mm(network), SAMPLES_PER_SLICE if network.for_stacks else 1
    chosen = [chests[index] for index in rng.integers(len(chests), size=count)]
    sides_mm = spacing_mm * (slices - 1, rows - 1, columns - 1)
    plans = [
        plan_stack(rng, chest, slices, sides_mm[1:]) if network.for_stacks else plan_volume(rng, chest, sides_mm)
        for chest in chosen
    ]
    places = positions(np.array([plan.points_mm for plan in plans]), GRID, (slices * samples, rows, columns))
    signals = on_device(np.array([random_signals(rng, rng.random() < (0.1 if samples > 1 else 0.7)) for _ in plans]))
    voxels, middles = nearest_voxels(places, GRID), slice(samples // 2, None, samples)
    tissues = torch.stack([chest.tissues.take(at) for chest, at in zip(chosen, voxels, strict=True)]).long()
    painted = signals.gather(2, tissues.flatten(1)[:, None].expand(-1, 2, -1))
    mean, spread = painted.view(count, 2, slices, samples, rows, columns).mean(3).unbind(1)
    tissues, labelled = tissues[:, middles], zip(chosen, voxels[:, middles], plans, strict=True)
    parts = torch.stack([chest.parts.take(at) * plan.counts for chest, at, plan in labelled]).long()
    artefacts = Artefacts(rng, tuple(mean.shape), spacing_mm)
    contrast = (signals[:, 0, Tissue.LEFT_BLOOD] - signals[:, 0, Tissue.MUSCLE].abs()).clamp(0.2).view(-1, 1, 1, 1)
    signal = mean + spread * artefacts.mottle()
    if network.for_stacks:
        areas = (parts == Part.LV_POOL).sum((2, 3), keepdim=True) * network.step_mm**2
        apical = (1 - areas / _APICAL_MM2).clamp(0) * (areas > 0)
        greying = artefacts.each(0, 0.16) * artefacts.blotches(25) + artefacts.each(0, 0.4, chance=0.6) * apical
        is_muscle = (tissues == Tissue.MUSCLE) | (tissues == Tissue.GREY_MUSCLE)
        signal = artefacts.hazy(signal + contrast * greying.clamp(-0.2, 0.4) * is_muscle, apical)
    grey = _scanned(signal, contrast, artefacts, network)
    importance = on_device(np.where(np.isin(list(Tissue), np.concatenate([*SCARS.values()])), scar_weight, 1.0))[
        tissues
    ]
    return Batch(grey, _known(plans, sides_mm, grey.shape[1:]), parts, importance)


def _spacing_mm(network: Network) -> np.ndarray:
    return np.array([10 if network.for_stacks else network.step_mm, network.step_mm, network.step_mm])


def _scanned(signal: torch.Tensor, contrast: torch.Tensor, artefacts: Artefacts, network: Network) -> torch.Tensor:
    """`contrast` is that between blood and muscle."""
    signal = artefacts.ghosted(artefacts.shaded(artefacts.spotted(signal)))
    signal = signal + contrast * artefacts.each(0, 0.25, chance=0.25) * artefacts.blotches(70)
    noise = contrast * artefacts.each(np.log(0.04), np.log(0.36 if network.for_stacks else 0.28)).exp()
    if network.for_stacks:
        signal = signal * (artefacts.each(0, 0.13, chance=0.5) * artefacts.each_slice()).exp()
        resolution_mm = [artefacts.each(1.1, 2.8), artefacts.each(1.1, 2.8)]
    else:
        in_plane_mm = (artefacts.each(1.1, 2.6) + artefacts.each(0, 2.5, 0.15) for _ in range(2))
        resolution_mm = [artefacts.each(1.5, 4.5), *in_plane_mm]
    image = artefacts.acquired(signal, resolution_mm, noise)
    is_phase_sensitive = artefacts.each(1, 2, chance=0.6 if network.for_stacks else 0.15) > 0
    grey = artefacts.displayed(torch.where(is_phase_sensitive, image.real, image.abs()))
    return artefacts.pixelated(grey) if network.for_stacks else grey


def _known(plans: list[Plan], sides_mm: np.ndarray, shape: Sequence[int]) -> torch.Tensor:
    first, last = np.array([plan.field_mm for plan in plans]).transpose(1, 2, 0)[..., None]
    lines = [np.linspace(-side / 2, side / 2, size) for side, size in zip(sides_mm, shape, strict=True)]
    planes, rows, columns = (on_device((first[at] < lines[at]) & (lines[at] < last[at])) for at in range(3))
    return (planes[:, :, None, None] & rows[:, None, :, None] & columns[:, None, None, :]).float()
