"""A centre's own weights for the network that outlines a chamber."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from ...case.chambers import Chamber
from ...case.identity import tissue_fingerprint
from ...errors import InputError
from ...image.volume import Volume
from .networks import NETWORKS, network_for, shipped_weights

ANATOMY = "anatomy"  # in place of a method
_STORED_TYPE = "<f2"


@dataclass(frozen=True)
class AnatomyModel:
    """Plain data that fits in JSON. `data` has the network's name, and each of its arrays in Base64."""

    method: ClassVar[str] = ANATOMY
    chamber: str
    scans: list[str]
    data: dict[str, Any]

    @classmethod
    def of(cls, chamber: str, scans: list[str], network: str, weights: Mapping[str, np.ndarray]) -> Self:
        arrays = {
            name: base64.b64encode(array.astype(_STORED_TYPE).tobytes()).decode() for name, array in weights.items()
        }
        return cls(chamber, sorted(scans), {"network": network, "arrays": arrays})

    @property
    def sha256(self) -> str:
        return hashlib.sha256(json.dumps([self.chamber, self.data], sort_keys=True).encode()).hexdigest()

    def weights(self) -> dict[str, np.ndarray]:
        """Raises if they do not fit the network."""
        network = NETWORKS[self.data["network"]]
        weights = {
            name: np.frombuffer(base64.b64decode(self.data["arrays"][name]), _STORED_TYPE).reshape(shipped.shape)
            for name, shipped in shipped_weights(network).items()
        }
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise InputError("some of its weights are not numbers")
        return weights

    def check_fits(self, scan: Volume, chamber: Chamber) -> None:
        if self.chamber != chamber.key:
            raise InputError(
                f"The anatomy model is for the chamber {self.chamber}, and cannot be used on {chamber.key}."
            )
        if self.data["network"] != (network := network_for(scan.grid, chamber)).name:
            trained_on = "3D scans" if network.for_stacks else "stacks of thick slices"
            raise InputError(f"The anatomy model was trained on {trained_on}, and cannot be used on this scan.")

    def has_seen(self, scan: Volume) -> bool:
        return scan_fingerprint(scan) in self.scans


def scan_fingerprint(scan: Volume) -> str:
    return tissue_fingerprint(scan.voxels.ravel())
