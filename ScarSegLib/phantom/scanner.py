"""What the scanner does to a drawing: partial volume, coil bias, blur and Rician noise."""

import numpy as np
import scipy

from ..image.arrays import ramp
from .canvas import Protocol

_BLOOD_GREY_LEVEL = 400


def scan(signal: np.ndarray, protocol: Protocol, rng: np.random.Generator) -> np.ndarray:
    blur = [0, *(protocol.blur_mm / size for size in protocol.spacing_mm[1:])]
    clean = scipy.ndimage.gaussian_filter(voxel_means(signal, protocol), blur) * _coil_bias(protocol, rng)
    clean *= 1 + protocol.slice_gain * rng.standard_normal((len(clean), 1, 1))
    # Scans are reconstructed finer than they are acquired, so neighbours share their noise.
    noise = scipy.ndimage.gaussian_filter(rng.standard_normal((2, *clean.shape), np.float32), [0, *blur])
    noise *= rng.uniform(*protocol.noise) / noise.std()
    return np.rint(_BLOOD_GREY_LEVEL * np.hypot(clean + noise[0], noise[1])).astype(np.int16)


def voxel_means(drawn: np.ndarray, protocol: Protocol) -> np.ndarray:
    blocks = [size for pair in zip(protocol.shape, protocol.samples, strict=True) for size in pair]
    return drawn.reshape(blocks).mean(axis=(1, 3, 5), dtype=np.float32)


def _coil_bias(protocol: Protocol, rng: np.random.Generator) -> np.ndarray:
    """Brightest at the chest: the signal falls by 15 to 35 % over 10 cm."""
    direction = np.array([rng.uniform(-0.4, 0.4), -1, rng.uniform(-0.6, 0.6)])
    per_voxel = rng.uniform(0.0016, 0.0043) * direction / np.linalg.norm(direction) * protocol.spacing_mm
    return np.exp(ramp(protocol.shape, per_voxel, -per_voxel @ protocol.shape / 2))
