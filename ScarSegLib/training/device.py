"""Where training runs: on a GPU if there is one."""

import numpy as np
import torch

HAS_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if HAS_GPU else "cpu")
# Without instructions for it, bfloat16 is many times slower than single precision.
IS_BFLOAT_FAST = HAS_GPU or any(map(torch.cpu.get_capabilities().get, ("amx_bf16", "avx512_bf16")))


def on_device(array: np.ndarray) -> torch.Tensor:
    """Real numbers become single precision. The copy does not wait for the GPU's earlier work."""
    tensor = torch.from_numpy(np.array(array, np.float32 if array.dtype.kind == "f" else None, order="C"))
    return tensor.pin_memory().to(DEVICE, non_blocking=True) if HAS_GPU else tensor
