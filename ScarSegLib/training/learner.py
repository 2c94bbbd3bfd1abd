"""The training loop, for simulated scans and for a centre's own."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from ..anatomy.finder.networks import Network, normalised
from ..anatomy.finder.parts import POOLS, WALLS, Part
from ..numerics.unet import Weights
from .device import DEVICE, IS_BFLOAT_FAST, on_device
from .optimiser import Optimiser
from .unet import UNet

_WARMING_UP = 0.02  # of the steps
# Overlap is scored for each part, and for the wholes that several make up.
_SCORED = [[part] for part in Part if part] + [POOLS["la"], WALLS["lv"]] * 3


class Batch(NamedTuple):
    """Each is [scan, slice, row, column]."""

    grey: torch.Tensor
    known: torch.Tensor  # 1 in the scan, and 0 beyond its edge
    parts: torch.Tensor
    importance: torch.Tensor  # of getting each voxel right; usually 1


class Learner:
    """Trains one network for a set number of steps, from the given weights or from nothing."""

    def __init__(self, network: Network, steps: int, rate: float, weights: Weights | None = None) -> None:
        self.network, self.unet = network, UNet(network, weights).to(DEVICE, memory_format=torch.channels_last_3d)
        self._steps, self._done, self._rate = steps, 0, rate
        self._optimiser = Optimiser(self.unet)
        self._scored = on_device(np.array([np.isin(list(Part), parts) for parts in _SCORED], float))

    def learn(self, batch: Batch) -> torch.Tensor:
        """Takes one step, and returns the loss."""
        share = (self._done + 0.5) / self._steps
        self._done += 1
        images = normalised(batch.grey, batch.known, self.network, on_device)
        scores = self.unet(images, in_bfloat=IS_BFLOAT_FAST)
        loss = self._loss(scores.float().movedim(1, -1).reshape(-1, len(Part)), self._shares(batch))
        self.unet.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.unet.parameters(), 1.0)
        self._optimiser.step(self._rate * min(share / _WARMING_UP, 1 - share))
        return loss.detach()

    def _shares(self, batch: Batch) -> torch.Tensor:
        """How much of each block each part fills. Learning this places an edge more finely than the blocks."""
        parts, weights = (_in_blocks(one, self.network.block) for one in (batch.parts, batch.known * batch.importance))
        shares = torch.zeros(len(parts), len(Part), device=DEVICE)
        return shares.scatter_add_(1, parts.long(), weights / parts.shape[1])

    def _loss(self, scores: torch.Tensor, shares: torch.Tensor) -> torch.Tensor:
        """Cross-entropy, and a Dice loss that is least when the shares are right."""
        logs, known = functional.log_softmax(scores, 1), shares.sum(1, keepdim=True)
        found, true = (logs.exp() * known) @ self._scored.T, shares @ self._scored.T
        mismatch = ((found - true) ** 2).sum(0) / ((found**2 + true**2).sum(0) + 30)
        return -3 * (shares * logs).sum() / (known.sum() + 1) + mismatch.mean()


def _in_blocks(voxels: torch.Tensor, block: tuple[int, int, int]) -> torch.Tensor:
    for axis, size in enumerate(block, 1):
        voxels = voxels.unfold(axis, size, size)
    return voxels.reshape(-1, math.prod(block))
