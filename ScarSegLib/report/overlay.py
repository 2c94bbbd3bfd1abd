"""Pictures of the slices that hold the most scar."""

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from ..image.volume import Volume
from ..measures.heart import Heart
from ..scar.record import Record
from ..scar.segments import REFERENCE, WALL
from .summary import summary_rows

_TILE_PIXELS = 320
_CAPTION_PIXELS = 30
_SCAR_COLOUR = (1.0, 0.4, 0.0)  # the segment's yellow would not show on bright scar
# By the patient's axis that is nearest to a slice's normal: the LPS directions down and to the right of its picture.
_RADIOLOGICAL = np.array([[(0, 0, -1), (0, 1, 0)], [(0, 0, -1), (1, 0, 0)], [(0, 1, 0), (1, 0, 0)]])


def draw_overlay(record: Record, heart: Heart, reference: Volume | None) -> Image.Image:
    """Each slice twice: as scanned, and below it with the scar and the outlines of wall and reference."""
    slices = Slices(heart, reference.sampled_on(heart.grid) if reference else None)
    columns = [np.vstack([slices.plain(index), slices.marked(index)]) for index in slices.telling(4)]
    picture = Image.fromarray(np.hstack(columns))
    picture = ImageOps.expand(picture, (0, 0, max(0, 2 * _TILE_PIXELS - picture.width), _CAPTION_PIXELS))
    parts = [heart.chamber.title, *map(": ".join, list(summary_rows(record).values())[:2])]
    ImageDraw.Draw(picture).text((8, picture.height - _CAPTION_PIXELS + 6), "    ".join(parts), font_size=15)
    return picture


def draw_mosaic(heart: Heart, most_slices: int = 12, columns: int = 4) -> Image.Image:
    slices = Slices(heart)
    tiles = [
        np.pad(slices.marked(index), [(2, 2), (2, 2), (0, 0)], constant_values=255)
        for index in slices.telling(most_slices)
    ]
    tiles += [np.full_like(tiles[0], 255)] * (-len(tiles) % columns)
    return Image.fromarray(np.vstack([np.hstack(tiles[at : at + columns]) for at in range(0, len(tiles), columns)]))


class Slices:
    """The acquired slices, turned as a radiologist would see them."""

    def __init__(self, heart: Heart, reference: np.ndarray | None = None) -> None:
        axis, directions = heart.scan_grid.slice_axis, (heart.grid.affine[:3, :3] / heart.grid.spacing_mm).T
        nearest = np.abs(directions[axis]).argmax()
        down, right = _RADIOLOGICAL[nearest]
        rows, columns = sorted(
            {0, 1, 2} - {axis}, key=lambda own: abs(directions[own] @ right) - abs(directions[own] @ down)
        )
        leanings = directions[axis, nearest], directions[rows] @ down, directions[columns] @ right
        flips = tuple(own for own, leaning in enumerate(leanings) if leaning < 0)
        arrays = heart.image, heart.wall, heart.scar, np.zeros_like(heart.wall) if reference is None else reference
        self._image, self._wall, self._scar, self._reference = (
            np.flip(array.transpose(axis, rows, columns), flips) for array in arrays
        )
        size_mm = (heart.grid.spacing_mm * heart.grid.shape)[[columns, rows]]
        self._size = tuple(np.maximum(np.rint(size_mm / size_mm.max() * _TILE_PIXELS), 1).astype(int).tolist())
        self._window = np.percentile(heart.image[heart.wall | heart.cavity], [0.5, 99.9])

    def telling(self, count: int) -> list[int]:
        """From each of that many parts of the chamber, the slice with the most scar, or else the most wall."""
        filled = np.flatnonzero((self._wall | self._scar).any(axis=(1, 2)))
        parts = np.array_split(filled, min(count, len(filled)))
        return [
            max(part, key=lambda index: (self._scar[index].sum(), self._wall[index].sum()))
            for part in map(np.ndarray.tolist, parts)
        ]

    def plain(self, index: int) -> np.ndarray:
        grey = np.interp(self._enlarged(self._image[index].astype(np.float32)), self._window, [0, 255])
        return np.dstack([grey.round().astype(np.uint8)] * 3)

    def marked(self, index: int) -> np.ndarray:
        """With outlines only, so that the tissue under them can be judged."""
        picture = self.plain(index)
        for mask, colour, width in (
            (self._wall, WALL.colour, 2),
            (self._reference, REFERENCE.colour, 2),
            (self._scar, _SCAR_COLOUR, 3),
        ):
            picture[_outline(self._enlarged(mask[index]), width)] = np.multiply(colour, 255)
        return picture

    def _enlarged(self, plane: np.ndarray) -> np.ndarray:
        resample = Image.Resampling.NEAREST if plane.dtype == bool else Image.Resampling.BICUBIC
        return np.asarray(Image.fromarray(np.ascontiguousarray(plane)).resize(self._size, resample))


def _outline(mask: np.ndarray, width: int) -> np.ndarray:
    inner = mask
    for _ in range(width):
        padded = np.pad(inner, 1)
        inner = inner & padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    return mask & ~inner
