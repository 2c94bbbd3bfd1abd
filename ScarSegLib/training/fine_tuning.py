"""Adapting a shipped network to a centre's own scans and masks."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import torch

from ..anatomy.finder.networks import Network, network_for, shipped_weights
from ..anatomy.finder.parts import POOLS, WALLS, Part
from ..anatomy.finder.sight import field_of_view, look, shown
from ..anatomy.finder.upright import upright
from ..case.chambers import Chamber
from ..errors import InputError
from ..image.grid import Grid
from ..image.volume import Volume, on_scan
from ..numerics.resampling import resampled
from .artefacts import Artefacts
from .device import on_device
from .learner import Batch, Learner
from .views import any_way_up, knots_mm, positions, rotation, sampled

_RATE = 1.5e-3
_STEPS = 1200  # of one scan each
_BRIGHT_WALL = 3.0  # counts this much more, since it is scar that is most easily taken for blood
_MARGIN_MM = 40.0
_STACK_VIEW, _VOLUME_VIEW = (8, 128, 128), (64, 64, 96)


class Example(NamedTuple):
    network: Network
    images: torch.Tensor  # grey, where it is known, and how much each voxel counts
    parts: torch.Tensor
    grid: Grid  # in its own axes, with the origin at its centre


def fine_tune(
    cases: Iterable[tuple[Volume, Volume, Volume | None]],
    chamber: Chamber,
    *,
    steps: int = _STEPS,
    seed: int = 0,
    progress: Callable[[str, int, int], object] = lambda *_: None,
) -> dict[str, np.ndarray]:
    """A `model` for `find_anatomy`, from each case's scan, blood pool and wall. A thin wall is not used."""
    examples = [_example(*case, chamber) for case in cases]
    if not examples:
        raise InputError("There is no case to train on.")
    network = examples[0].network
    if any(example.network != network for example in examples):
        raise InputError("A model is for stacks of thick slices or for 3D scans, but the cases are of both.")
    torch.manual_seed(seed)
    count = 1 if network.for_stacks else 2  # PyTorch takes a slower way through a lone 3D scan
    turns = math.ceil(steps / count)
    rng, learner = np.random.default_rng(seed), Learner(network, turns, _RATE, shipped_weights(network))
    for turn in range(turns):
        progress("Training", turn * count, steps)
        batches = [_batch(rng, examples[index]) for index in rng.integers(len(examples), size=count)]
        learner.learn(Batch(*map(torch.cat, zip(*batches, strict=True))))
    return learner.unet.arrays()


def _example(scan: Volume, cavity: Volume, wall: Volume | None, chamber: Chamber) -> Example:
    """The masks say what is pool and wall. The shipped network names the rest, so that it does not forget them."""
    network, image = network_for(scan.grid, chamber), upright(scan)
    pool = on_scan(image.grid, [cavity])
    if not pool.voxels.any():
        raise InputError(f"{cavity.name}: the blood pool covers no voxel of {scan.name}.")
    field = field_of_view(image.grid, network, pool.grid, _MARGIN_MM)
    sight = look(image, field, network, shipped_weights(network))
    scores = np.array([sight.share_on(field, [part]) for part in Part])
    around = image.grid.cropped(image.grid.box_around([field]))
    for mask, parts in (cavity, POOLS[chamber.key]), (wall, WALLS[chamber.key]):
        if mask is not None and parts:
            scores[parts] += np.where(resampled(mask.sampled_on(around) != 0, around, field) > 0.5, 2, -2)
    grey, known = shown(image, field)
    darkest, brightest = np.percentile(grey[known > 0], [2, 90])
    grid = Grid(field.shape, np.diag([*field.spacing_mm, 1]))
    grid.affine[:3, 3] = -grid.centre_mm
    parts, importance = scores.argmax(axis=0).astype(np.uint8), np.ones(field.shape)
    if (in_wall := np.isin(parts, WALLS[chamber.key])).any():
        importance[in_wall & (grey > np.median(grey[np.isin(parts, POOLS[chamber.key])]))] = _BRIGHT_WALL
    images = np.array([(grey - darkest) / (brightest - darkest + 1e-9), known, importance])
    return Example(network, on_device(images), on_device(parts), grid)


def _batch(rng: np.random.Generator, example: Example) -> Batch:
    spacing_mm = example.grid.spacing_mm
    if example.network.for_stacks:
        shape, turn = (min(example.grid.shape[0], _STACK_VIEW[0]), *_STACK_VIEW[1:]), any_way_up(rng)
    else:
        shape, turn = _VOLUME_VIEW, rotation(rng, 6)
    sides_mm = spacing_mm * np.subtract(shape, 1)
    points_mm = knots_mm(np.linspace(-0.5, 0.5, 4) * sides_mm[0], sides_mm[1:])
    moves_mm = points_mm * rng.normal(0, 0.07) + rng.normal(0, 1.5, points_mm.shape) + rng.uniform(-12, 12, 3)
    if example.network.for_stacks:  # its slices are never mixed
        spare = example.grid.shape[0] - shape[0]
        moves_mm[..., 0] = (rng.integers(spare + 1) - spare / 2) * spacing_mm[0]
    where = positions((points_mm + moves_mm) @ turn, example.grid, shape)[0]
    grey, known, importance = sampled(example.images, where)[:, None]
    artefacts = Artefacts(rng, tuple(grey.shape), spacing_mm)
    grey = artefacts.displayed(artefacts.shaded(grey) + artefacts.each(0, 0.08, chance=0.5) * artefacts.mottle())
    parts = sampled(example.parts[None], where, "nearest")
    return Batch(grey, (known > 0.99).float(), parts, importance)
