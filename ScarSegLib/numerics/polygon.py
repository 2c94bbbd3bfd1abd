"""Which pixels' centres a closed polygon encloses."""

import numpy as np


def inside_polygon(corners: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Corners are (row, column). A pixel is inside if an odd number of edges cross its row to its left."""
    ends, rows = np.roll(corners, -1, axis=0), np.arange(shape[0])[:, None]
    crossed, edges = np.nonzero((corners[:, 0] <= rows) != (ends[:, 0] <= rows))
    start, step = corners[edges], ends[edges] - corners[edges]
    columns = start[:, 1] + (crossed - start[:, 0]) * step[:, 1] / step[:, 0]
    crossings = np.zeros((shape[0], shape[1] + 1), np.uint8)
    np.bitwise_xor.at(crossings, (crossed, np.ceil(columns).clip(0, shape[1]).astype(int)), 1)
    return np.bitwise_xor.accumulate(crossings, axis=1)[:, :-1] == 1
