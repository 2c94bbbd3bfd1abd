"""A stock of simulated chests that is renewed as training goes on, since drawing one takes far longer than a scan."""

from collections import deque
from concurrent.futures import Executor
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from ..anatomy.finder.parts import POOLS
from ..phantom.chest import GRID, Chest, random_chest
from .device import HAS_GPU, on_device

_AHEAD = 48  # chests that are being drawn or are waiting
_FIRST = 4
_ALL_DRAWN = 0.8  # by this share of the training
_KEPT = 1000 if HAS_GPU else 100  # of 16 MB each


class StoredChest(NamedTuple):
    tissues: torch.Tensor
    parts: torch.Tensor
    axes: np.ndarray
    centres_mm: dict[str, np.ndarray]  # of each chamber


class Stock:
    """Which chests it holds depends only on the seed and on how far training has come."""

    def __init__(self, seed: int, total: int, variety: float, executor: Executor) -> None:
        self.chests: deque[StoredChest] = deque(maxlen=_KEPT)
        self._total, self._taken = total, 0
        self._orders = (executor.submit(random_chest, [seed, index], variety) for index in range(total))
        self._coming = deque(islice(self._orders, _AHEAD))

    def renew(self, share_done: float) -> None:
        while self._taken < min(self._total, _FIRST + share_done / _ALL_DRAWN * self._total):
            self.chests.append(stored(self._coming.popleft().result()))
            self._coming.extend(islice(self._orders, 1))
            self._taken += 1


def stored(chest: Chest) -> StoredChest:
    sparse, centres_mm = chest.parts[::4, ::4, ::4], {}
    for chamber, parts in POOLS.items():
        indices = 4 * np.argwhere(np.isin(sparse, parts))
        centres_mm[chamber] = GRID.mm_at(indices.mean(axis=0)) if len(indices) else GRID.centre_mm
    return StoredChest(on_device(chest.tissues), on_device(chest.parts), chest.axes, centres_mm)
