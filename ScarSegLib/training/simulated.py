"""Batches of simulated scans: each chest repainted, planned and scanned anew."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from ..anatomy.finder.networks import STACKS, VOLUMES, Network
from ..phantom.chest import GRID
from ..phantom.chest.tissues import SCARS, Tissue, random_signals
from .artefacts import Artefacts
from .chests import StoredChest
from .device import on_device
from .learner import Batch
from .planning import SAMPLES_PER_SLICE, Plan, plan_stack, plan_volume
from .views import positions, sampled

# Views differ in shape, so that a network cannot tell where it is from the distance to their edges.
SHAPES = {
    STACKS: [(3, 160, 160), (5, 144, 144), (7, 128, 128), (8, 112, 128), (11, 112, 112)],
    VOLUMES: [(64, 64, 96), (80, 64, 80), (64, 80, 80), (80, 80, 96)],
}
_REMEMBERED = 60


def simulated_batches(
    rng: np.random.Generator, chests: Sequence[StoredChest], network: Network, count: int, uses: int, scar_weight: float
) -> Iterator[Batch]:
    """Without end. On a processor a scan costs as much as learning from it, so each is used several times."""
    recent: deque[Batch] = deque(maxlen=_REMEMBERED)
    while True:
        recent.append(simulated_batch(rng, chests, network, count, scar_weight))
        yield recent[-1]
        for _ in range(uses - 1):
            batch = recent[rng.integers(len(recent))]
            flipped = [axis for axis in (1, 2, 3) if network.for_stacks and rng.random() < 0.5]
            grey, *rest = (voxels.flip(flipped) for voxels in batch)
            artefacts = Artefacts(rng, tuple(grey.shape), _spacing_mm(network))
            yield Batch(artefacts.displayed(grey + artefacts.each(0, 0.06) * artefacts.blotches(4)), *rest)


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
    importance = on_device(np.where(np.isin(list(Tissue), np.concatenate([*SCARS.values()])), scar_weight, 1.0))
    painted, parts, tissues = [], [], []
    for chest, plan, where, signal in zip(chosen, plans, places, signals, strict=True):
        whole = signal.index_select(1, chest.tissues.flatten().int()).view(-1, *GRID.shape)
        painted.append(sampled(whole, where, beyond="border"))
        middles = where[samples // 2 :: samples]
        parts.append(sampled(chest.parts[None], middles, "nearest")[0] * plan.counts)
        tissues.append(sampled(chest.tissues[None], middles, "nearest")[0].long())
    mean, spread = torch.stack(painted).unflatten(2, (slices, samples)).mean(3).unbind(1)
    artefacts = Artefacts(rng, tuple(mean.shape), spacing_mm)
    grey = _scanned(mean + spread * artefacts.mottle(), artefacts, network)
    return Batch(grey, _known(plans, sides_mm, grey.shape[1:]), torch.stack(parts), importance[torch.stack(tissues)])


def _spacing_mm(network: Network) -> np.ndarray:
    return np.array([10 if network.for_stacks else network.step_mm, network.step_mm, network.step_mm])


def _scanned(signal: torch.Tensor, artefacts: Artefacts, network: Network) -> torch.Tensor:
    signal = artefacts.ghosted(artefacts.shaded(artefacts.spotted(signal)))
    noise = artefacts.each(np.log(0.03), np.log(0.18)).exp()
    resolution_mm = [artefacts.each(1.1, 2.6), artefacts.each(1.1, 2.6)]
    if not network.for_stacks:
        resolution_mm = [artefacts.each(1.5, 4.5), *(finest + artefacts.each(0, 2.5, 0.15) for finest in resolution_mm)]
    image = artefacts.acquired(signal, resolution_mm, noise)
    is_phase_sensitive = artefacts.each(1, 2, chance=0.6 if network.for_stacks else 0.15) > 0
    return artefacts.displayed(torch.where(is_phase_sensitive, image.real, image.abs()))


def _known(plans: list[Plan], sides_mm: np.ndarray, shape: Sequence[int]) -> torch.Tensor:
    first, last = np.array([plan.field_mm for plan in plans]).transpose(1, 2, 0)[..., None]
    lines = [np.linspace(-side / 2, side / 2, size) for side, size in zip(sides_mm, shape, strict=True)]
    planes, rows, columns = (on_device((first[at] < lines[at]) & (lines[at] < last[at])) for at in range(3))
    return (planes[:, :, None, None] & rows[:, None, :, None] & columns[:, None, None, :]).float()
