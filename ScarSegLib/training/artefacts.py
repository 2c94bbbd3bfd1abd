"""What any scanner may do to a batch of images: [scan, slice, row, column], with blood as 1."""

import numpy as np
import torch
from torch.nn import functional

from .device import DEVICE, on_device


class Artefacts:
    def __init__(self, rng: np.random.Generator, shape: tuple[int, ...], spacing_mm: np.ndarray) -> None:
        self._rng, self._shape, self._spacing_mm = rng, shape, spacing_mm

    def each(self, low: float, high: float, chance: float = 1.0) -> torch.Tensor:
        """A number for each scan, which is 0 in those that it spares."""
        count = self._shape[0]
        return on_device(self._rng.uniform(low, high, count) * (self._rng.random(count) < chance)).view(-1, 1, 1, 1)

    def each_slice(self) -> torch.Tensor:
        """A normal number for each slice."""
        return torch.randn(*self._shape[:2], 1, 1, device=DEVICE)

    def blotches(self, size_mm: float) -> torch.Tensor:
        """Of about that size, with an SD of about 1."""
        sides = np.array(self._shape[1:])
        knots: list[int] = np.minimum(sides, sides * self._spacing_mm / size_mm + 2).astype(int).tolist()
        field = torch.randn(self._shape[0], 1, *knots, device=DEVICE)
        return 1.5 * functional.interpolate(field, self._shape[1:], mode="trilinear", align_corners=True)[:, 0]

    def mottle(self) -> torch.Tensor:
        sizes_mm = self._rng.uniform((2, 5, 14), (4, 11, 35))
        return torch.stack([self.each(0.1, 0.9) * self.blotches(size_mm) for size_mm in sizes_mm]).sum(0)

    def shaded(self, signal: torch.Tensor) -> torch.Tensor:
        """By the coils."""
        return signal * (self.each(0, 0.25) * self.blotches(self._rng.uniform(60, 160))).exp()

    def spotted(self, signal: torch.Tensor) -> torch.Tensor:
        """With the voids of wires and stents, and the flare that a navigator leaves."""
        signal = signal * (1 - self.each(0.6, 1, chance=0.2) * self._spot(5, 16))
        signal = signal * (1 + self.each(0.3, 2, chance=0.15) * self._spot(10, 30))
        return signal + self.each(0, 1.7, chance=0.15).square() * self._spot(8, 35)

    def ghosted(self, signal: torch.Tensor) -> torch.Tensor:
        """By breathing, a beat out of time, or what folds in from beyond the field of view."""
        axis = int(self._rng.choice([2, 3]))
        moved = signal.roll(int(self._rng.integers(1, 7)), axis)
        signal = signal + self.each(0, 0.45, chance=0.25) * (moved - signal)
        return signal + self.each(-0.15, 0.2, chance=0.35) * signal.roll(int(self._rng.integers(8, 90)), axis)

    def hazy(self, signal: torch.Tensor, apical: torch.Tensor) -> torch.Tensor:
        """Bright tissue greys the muscle beside it, as the heart moves through a thick slice. Most at the apex."""
        coarse = [round(side * self._spacing_mm[-1] / self._rng.uniform(4, 9)) for side in self._shape[2:]]
        haze = functional.interpolate(signal, coarse, mode="bilinear", antialias=True)
        haze = functional.interpolate(haze, self._shape[2:], mode="bicubic")
        share = self.each(0, 0.45, chance=0.8) + self.each(0, 0.6) * apical + 0.12 * self.blotches(30)
        return signal.lerp(haze, share.clamp(0, 0.85))

    def acquired(self, signal: torch.Tensor, resolution_mm: list[torch.Tensor], noise: torch.Tensor) -> torch.Tensor:
        """Complex and noisy, with the blur and ringing of that resolution along the last axes. `noise` is an SD."""
        axes = tuple(range(-len(resolution_mm), 0))
        sharpness, passed = self.each(2, 10), torch.ones_like(noise)
        for axis, finest_mm in zip(axes, resolution_mm, strict=True):
            cycles = torch.fft.fftfreq(self._shape[axis], self._spacing_mm[axis], device=DEVICE).abs()
            passed = passed * (-((2 * finest_mm * cycles.view(-1, *[1] * (-1 - axis))) ** sharpness)).exp()
        gain = noise * (2 / passed.square().mean((1, 2, 3), keepdim=True)).sqrt()
        noisy = signal + gain * torch.randn(self._shape, dtype=torch.complex64, device=DEVICE)
        return torch.fft.ifftn(torch.fft.fftn(noisy, dim=axes) * passed, dim=axes)

    def pixelated(self, grey: torch.Tensor) -> torch.Tensor:
        """Stored in coarser pixels, from which the network's are interpolated."""
        shrink = self._spacing_mm[-1] / self._rng.uniform(0.6, 2)
        if shrink >= 1:
            return grey
        coarse = functional.interpolate(grey, [round(side * shrink) for side in self._shape[2:]], mode="bicubic")
        return functional.interpolate(coarse, self._shape[2:], mode="bilinear")

    def displayed(self, grey: torch.Tensor) -> torch.Tensor:
        """Through a curve, and with its brightest tissue sometimes cut off."""
        curved = grey.sign() * grey.abs() ** self.each(-0.35, 0.35).exp()
        return torch.minimum(curved, self.each(1.4, 6))

    def _spot(self, smallest_mm: float, largest_mm: float) -> torch.Tensor:
        radius_mm, spot = self.each(smallest_mm, largest_mm), torch.ones((), device=DEVICE)
        for axis in -3, -2, -1:
            size = self._shape[axis]
            steps = torch.arange(size, device=DEVICE).view(-1, *[1] * (-1 - axis)) - self.each(0.1 * size, 0.9 * size)
            spot = spot * (-((steps * self._spacing_mm[axis] / radius_mm) ** 2)).exp()
        return (1.5 * spot).clamp(max=1)
