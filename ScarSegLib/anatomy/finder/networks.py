"""The two networks, one for stacks of thick slices and one for 3D scans, and what they are shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from ...case.chambers import LEFT_ATRIUM, Chamber
from ...errors import InputError, NotAssessable
from ...image.grid import Grid, stack_axis
from ...numerics.resampling import along
from ...numerics.unet import Weights

_NEIGHBOURHOOD_MM = 18.0


@dataclass(frozen=True)
class Network:
    """It sees voxels of `step_mm`, and answers for blocks of two. A stack's slices are kept as they are."""

    name: str
    step_mm: float
    widths: tuple[int, ...]  # channels at each level
    for_stacks: bool

    @property
    def block(self) -> tuple[int, int, int]:
        return (1, 2, 2) if self.for_stacks else (2, 2, 2)


STACKS = Network("stacks", 1.0, (32, 48, 64, 96), for_stacks=True)
VOLUMES = Network("volumes", 1.5, (32, 48, 80, 96), for_stacks=False)
NETWORKS = {network.name: network for network in (STACKS, VOLUMES)}


def network_for(grid: Grid, chamber: Chamber) -> Network:
    if stack_axis(grid.spacing_mm) is None:
        return VOLUMES
    if chamber == LEFT_ATRIUM:
        raise NotAssessable(
            f"The left atrium cannot be found in slices {grid.spacing_mm.max():g} mm apart: it needs a 3D scan. "
            "If this is a short-axis stack, choose a ventricle."
        )
    return STACKS


@cache
def shipped_weights(network: Network) -> Weights:
    with resources.as_file(resources.files(__package__) / "weights" / f"{network.name}.npz") as path:
        return dict(np.load(path, allow_pickle=False))


def checked_model(model: Weights, network: Network) -> Weights:
    """A centre's own weights, if they fit the network that the scan needs."""
    shapes, wanted = (
        {name: np.shape(array) for name, array in one.items()} for one in (model, shipped_weights(network))
    )
    if shapes != wanted:
        scans = "stacks of thick slices" if network.for_stacks else "3D scans"
        raise InputError(f"The model was not trained on {scans}, or is damaged or from another version of ScarSeg.")
    return model


def normalised(grey: Any, known: Any, network: Network, convert: Callable[[np.ndarray], Any] = np.asarray) -> Any:
    """Contrast relative to each voxel's neighbourhood, so that offset, gain and the coils' shading do not matter.

    `known` is 1 in the scan and 0 beyond it. Training passes batches, and a `convert` that makes PyTorch's arrays.
    """
    axes = (-1, -2) if network.for_stacks else (-1, -2, -3)
    matrices = {axis: convert(_blurring(grey.shape[axis], _NEIGHBOURHOOD_MM / network.step_mm)) for axis in axes}

    def blurred(values: Any) -> Any:
        for axis, matrix in matrices.items():
            values = along(values, matrix, axis)
        return values

    weight = blurred(known) + 1e-6
    contrast = (grey - blurred(grey * known) / weight) * known
    usual = abs(contrast).sum(axis=axes, keepdims=True) / (known.sum(axis=axes, keepdims=True) + 1)
    return (contrast / (blurred(abs(contrast)) / weight + 0.3 * usual + 1e-12)).clip(-5, 5)


@cache
def _blurring(size: int, sd: float) -> np.ndarray:
    offsets = np.subtract.outer(np.arange(size), np.arange(size)) / sd
    return (np.exp(-(offsets**2) / 2) * (np.abs(offsets) < 4) / sd).astype(np.float32)
