"""A picture of the slices that hold the most scar."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..result import Result
from ..segments import REFERENCE, SCAR, WALL
from .summary import summary_rows

if TYPE_CHECKING:
    from PIL.Image import Image

_SLICES = 4
_TILE_PIXELS = 320
_CAPTION_PIXELS = 30


def draw_overlay(result: Result) -> Image:
    """Each slice twice: as scanned, and below it with the scar and the outlines of wall and reference."""
    from PIL import Image, ImageDraw

    prepared = result.prepared
    axis = int(prepared.spacing_mm.argmax())
    image, wall, scar = (np.moveaxis(array, axis, 0) for array in (prepared.image, prepared.wall, result.cropped_scar))
    size_mm = np.delete(prepared.spacing_mm * prepared.image.shape, axis)
    height, width = np.maximum(np.rint(size_mm / size_mm.max() * _TILE_PIXELS), 1).astype(int)

    def enlarged(plane: np.ndarray, resample: Image.Resampling = Image.Resampling.NEAREST) -> np.ndarray:
        return np.asarray(Image.fromarray(plane).resize((width, height), resample))

    black, white = np.percentile(prepared.image[prepared.wall | prepared.cavity], [0.5, 99.9])
    columns = []
    for index in _telling_slices(wall, scar):
        grey = np.interp(enlarged(image[index], Image.Resampling.BICUBIC), [black, white], [0, 1])
        plain = np.dstack([grey] * 3)
        marked, in_scar = plain.copy(), enlarged(scar[index])
        marked[_outline(enlarged(wall[index]))] = WALL.colour
        if result.finding.reference is not None:
            marked[_outline(enlarged(result.finding.reference.take(index, axis)))] = REFERENCE.colour
        marked[in_scar] = 0.5 * marked[in_scar] + 0.5 * np.array(SCAR.colour)
        columns.append(np.vstack([plain, marked]))
    spare = max(0, _SLICES * _TILE_PIXELS // 2 - len(columns) * width)
    pixels = np.pad(np.hstack(columns), [(0, _CAPTION_PIXELS), (0, spare), (0, 0)])
    picture = Image.fromarray((255 * pixels).round().astype(np.uint8))
    caption = "    ".join(f"{title}: {value}" for title, value in summary_rows(result.record())[:2])
    ImageDraw.Draw(picture).text((8, 2 * height + 6), f"{prepared.case.chamber.title}    {caption}", font_size=15)
    return picture


def _telling_slices(wall: np.ndarray, scar: np.ndarray) -> list[int]:
    """From each quarter of the chamber, the slice with the most scar, or else the most wall."""
    filled = np.flatnonzero(wall.any(axis=(1, 2)))
    parts = np.array_split(filled, min(_SLICES, len(filled)))
    return [max(part, key=lambda index: (scar[index].sum(), wall[index].sum())) for part in parts]


def _outline(mask: np.ndarray) -> np.ndarray:
    padded = np.pad(mask, 1)
    return mask & ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:])
