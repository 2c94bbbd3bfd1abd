"""Distance from a mask's surface, to a fraction of a voxel.

A distance transform measures between voxel centres, so its values come in a few steps and a shell cut from it gains
whole layers at once. Here the surface is first placed between the centres, and distances are measured from there.
"""

import itertools

import numpy as np

# Squared distances are held as 16-bit integers, the fastest type for numpy. Two of them can be added.
_FAR = 2**15 - 1
_SMOOTHING = {-1: 0.25, 0: 0.5, 1: 0.25}


def distance_outside_mm(mask: np.ndarray, spacing_mm: np.ndarray, reach_mm: float) -> np.ndarray:
    """Each voxel's distance from the mask: 0 inside it, and never more than `reach_mm`.

    The edge of the array is not a surface.
    """
    steps = spacing_mm * np.sqrt(_FAR) / reach_mm
    first, second, third = (_squared_distance_along(mask, axis, steps) for axis in range(3))
    # Each is spread along the other two axes. The last axis is the slowest, so two of them share that pass.
    squared = _spread(np.minimum(_spread(first, 1, steps), _spread(second, 0, steps)), 2, steps)
    np.minimum(squared, _spread(_spread(third, 0, steps), 1, steps), out=squared)
    squared[mask] = 0
    return np.sqrt(squared, dtype=np.float32) * np.float32(reach_mm / np.sqrt(_FAR))


def _squared_distance_along(mask: np.ndarray, axis: int, steps: np.ndarray) -> np.ndarray:
    """The squared distance to the nearest crossing of the surface on each line of voxels along one axis."""
    lines = np.moveaxis(mask, axis, 0)
    squared = np.full(mask.shape, _FAR, np.uint16)
    squared_lines = np.moveaxis(squared, axis, 0)
    before, rows, columns = np.unravel_index(np.flatnonzero(lines[:-1] != lines[1:]), lines[1:].shape)
    outward = np.where(lines[before, rows, columns], 1, -1)
    inner = before + (outward < 0)
    crossing = _crossing(lines, inner, inner + outward, rows, columns, steps[axis] / np.delete(steps, axis))
    for count in range(1, int(np.sqrt(_FAR) / steps[axis]) + 2):
        target = inner + count * outward
        values = np.minimum(((count - crossing) * steps[axis]) ** 2, _FAR).round().astype(np.uint16)
        within = (target >= 0) & (target < len(lines))
        np.minimum.at(squared_lines, (target[within], rows[within], columns[within]), values[within])
    return squared


def _crossing(
    lines: np.ndarray, inner: np.ndarray, outer: np.ndarray, rows: np.ndarray, columns: np.ndarray, aspect: np.ndarray
) -> np.ndarray:
    """Where the surface lies between an inner (0) and an outer (1) voxel: its mean height on the lines around."""
    row_step, column_step = np.rint(0.55 * aspect).astype(int)  # about half the way between the two voxels
    height = np.zeros(len(inner))
    for (down, row_weight), (right, column_weight) in itertools.product(_SMOOTHING.items(), repeat=2):
        near_rows = (rows + down * row_step).clip(0, lines.shape[1] - 1)
        near_columns = (columns + right * column_step).clip(0, lines.shape[2] - 1)
        for end in inner, outer:
            height += row_weight * column_weight * lines[end, near_rows, near_columns]
    return (height - 0.5).clip(0, 1)


def _spread(squared: np.ndarray, axis: int, steps: np.ndarray) -> np.ndarray:
    """One pass of a separable distance transform."""
    spread, step = squared.copy(), steps[axis]
    lines, spread_lines = np.moveaxis(squared, axis, 0), np.moveaxis(spread, axis, 0)
    for count in range(1, min(int(np.sqrt(_FAR) / step) + 1, len(lines))):
        farther = lines + np.uint16(round((count * step) ** 2))
        np.minimum(spread_lines[count:], farther[:-count], out=spread_lines[count:])
        np.minimum(spread_lines[:-count], farther[count:], out=spread_lines[:-count])
    return spread
