"""The U-Net of `numerics.unet` in PyTorch, and its weights as plain arrays."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ..anatomy.finder.networks import Network
from ..anatomy.finder.parts import Part
from ..numerics.unet import Weights, wiring

_FIRST_LEVEL_ACROSS_SLICES = 2  # finer than this, a stack's slices do not line up


class UNet(nn.Module):
    def __init__(self, network: Network, weights: Weights | None = None) -> None:
        super().__init__()
        self.layers = nn.ModuleDict()
        for level, width in enumerate(network.widths):
            is_flat = network.for_stacks and level < _FIRST_LEVEL_ACROSS_SLICES
            finer = network.widths[level - 1] if level else 1
            self.layers[f"halve{level}"] = nn.Conv3d(finer, width, network.block, network.block)
            if level:
                self.layers[f"double{level - 1}"] = nn.ConvTranspose3d(width, finer, network.block, network.block)
            for name in ["down"] + ["again"] * (level > 0) + ["up"] * (level < len(network.widths) - 1):
                self.layers[f"{name}{level}"] = nn.Conv3d(width, width, (1 if is_flat else 3, 3, 3), padding="same")
        self.layers["scores"] = nn.Conv3d(network.widths[0], len(Part), 1)
        if weights is None:
            self._initialise()
        else:
            self._load(weights)

    def forward(self, images: torch.Tensor, in_bfloat: bool = False) -> torch.Tensor:
        """From [scan, slice, row, column] to scores [scan, part, slice, row, column]."""
        layers = self._layers()

        def layer(name: str, values: torch.Tensor) -> torch.Tensor:
            with torch.autocast(values.device.type, torch.bfloat16, enabled=in_bfloat):
                values = _applied(layers[name], values).contiguous(memory_format=torch.channels_last_3d)
            return values if name == "scores" else values.relu()

        return wiring(images[:, None], layer, torch.add)

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {}
        for name, layer in self._layers().items():
            arrays[f"{name}.kernel"] = layer.weight.permute(_kernel_order(layer))
            arrays[f"{name}.bias"] = layer.get_parameter("bias")
        return {name: array.detach().half().contiguous().cpu().numpy() for name, array in arrays.items()}

    @torch.no_grad()
    def _initialise(self) -> None:
        """So that signals neither grow nor fade from layer to layer (He et al., 2015), with no normalisation."""
        for name, layer in self._layers().items():
            inputs = layer.in_channels if layer.transposed else layer.weight[0].numel()
            layer.weight.normal_(0, ({"up": 1, "scores": 0.1}.get(name.rstrip("012"), 2) / inputs) ** 0.5)
        self.layers["scores"].get_parameter("bias")[Part.OTHER] = 4  # most of a scan is no part of the heart

    @torch.no_grad()
    def _load(self, weights: Weights) -> None:
        for name, layer in self._layers().items():
            layer.weight.permute(_kernel_order(layer)).copy_(torch.tensor(weights[f"{name}.kernel"]))
            layer.get_parameter("bias").copy_(torch.tensor(weights[f"{name}.bias"]))

    def _layers(self) -> dict[str, nn.Conv3d | nn.ConvTranspose3d]:
        return {name: one for name, one in self.layers.items() if isinstance(one, nn.Conv3d | nn.ConvTranspose3d)}


def _applied(layer: nn.Conv3d | nn.ConvTranspose3d, values: torch.Tensor) -> torch.Tensor:
    """A flat kernel is applied in 2D: in 3D, PyTorch 2.16 crashes on it in bfloat16 on a processor."""
    if layer.kernel_size[0] > 1:
        return layer(values)
    slices, kernel = values.transpose(1, 2).flatten(0, 1), layer.weight[:, :, 0]
    convolve = functional.conv_transpose2d if layer.transposed else functional.conv2d
    margin = 0 if layer.stride[1] > 1 else layer.kernel_size[1] // 2
    return convolve(slices, kernel, layer.bias, layer.stride[1], margin).unflatten(0, (len(values), -1)).transpose(1, 2)


def _kernel_order(layer: nn.Conv3d | nn.ConvTranspose3d) -> tuple[int, ...]:
    return (2, 3, 4, 0, 1) if layer.transposed else (2, 3, 4, 1, 0)
