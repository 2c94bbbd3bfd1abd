"""Muon (Jordan et al., 2024) for the kernels, which learns more from few steps than Adam, and Adam for the rest."""

import torch

from .device import IS_BFLOAT_FAST
from .unet import UNet

_MOMENTUM, _DECAY = 0.9, 0.05
_LIKE_ADAM = 0.3  # the size of its steps, as a share of the rate


class Optimiser:
    def __init__(self, unet: UNet) -> None:
        ends = "layers.halve0.weight", "layers.scores.weight"
        kernels = {name: one for name, one in unet.named_parameters() if one.ndim > 1 and name not in ends}
        self._momenta = {kernel: torch.zeros_like(kernel) for kernel in kernels.values()}
        others = [one for name, one in unet.named_parameters() if name not in kernels]
        self._adam = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for kernel, momentum in self._momenta.items():
            assert kernel.grad is not None
            way = kernel.grad.lerp(momentum.lerp_(kernel.grad, 1 - _MOMENTUM), _MOMENTUM).flatten(1)
            size = rate * _LIKE_ADAM * max(way.shape) ** 0.5
            kernel.mul_(1 - rate * _DECAY).sub_(_orthogonalised(way).view(kernel.shape), alpha=size)


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """With its singular values brought near 1, by Newton and Schulz's iteration."""
    matrix = (matrix / (matrix.norm() + 1e-12)).to(torch.bfloat16 if IS_BFLOAT_FAST else torch.float32)
    for _ in range(5):
        square = matrix @ matrix.T
        factor = torch.addmm(square, square, square, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, factor, matrix, beta=3.4445)
    return matrix
