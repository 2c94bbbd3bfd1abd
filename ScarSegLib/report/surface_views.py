"""Shaded views of a surface map, with the paths around the veins and their gaps."""

import numpy as np
import scipy
from PIL import Image, ImageDraw

from ..errors import InputError
from ..measures.gaps import GAP_COLOUR, PATH_COLOUR, VeinGaps
from ..measures.surface import SurfaceMap
from ..numerics.raster import rasterise
from .surface_colours import COLOUR_SCALES, Colour

_Line = tuple[np.ndarray, np.ndarray]  # points in mm, and the surface's normals there

_DIRECTIONS = {"L": (1, 0, 0), "R": (-1, 0, 0), "P": (0, 1, 0), "A": (0, -1, 0), "S": (0, 0, 1), "I": (0, 0, -1)}
# Where it is seen from: the patient's directions at the picture's left, right and top.
_VIEWS = {
    "Posterior": ("L", "R", "S"),
    "Left": ("A", "P", "S"),
    "Right": ("P", "A", "S"),
    "Anterior": ("R", "L", "S"),
    "Superior": ("L", "R", "A"),
    "Inferior": ("R", "L", "A"),
}
_COLUMNS = 3
_TILE_PIXELS = 400
_MARGIN_PIXELS = 30
_LEGEND_PIXELS = 84
_INSIDE: Colour = (0.86, 0.86, 0.86)
_LIGHT = np.array([-0.3, -0.4, -0.866])  # from the viewer's upper left
_AWAY = 0.2  # the cosine between a normal and the line of sight, from which the inside is seen
_LINE_LIFT_MM = 2.0  # a line this far behind the surface still shows, since it cuts corners


def draw_surface(surface: SurfaceMap, gaps: VeinGaps | None = None, by: str = "scar") -> Image.Image:
    """Six views at one scale, coloured by "scar" or by "enhancement"."""
    if by not in COLOUR_SCALES:
        raise InputError(f"A surface cannot be coloured by '{by}'. Choose from: {', '.join(COLOUR_SCALES)}.")
    if not len(surface.triangles):
        picture = Image.new("RGB", (_COLUMNS * _TILE_PIXELS, _LEGEND_PIXELS), "white")
        _write(ImageDraw.Draw(picture), 20, _LEGEND_PIXELS / 2, " ".join(surface.notes))
        return picture
    paths = [path for path in gaps.paths if not path.note] if gaps else []
    height = len(_VIEWS) // _COLUMNS * _TILE_PIXELS
    picture = Image.new("RGB", (_COLUMNS * _TILE_PIXELS, height + _LEGEND_PIXELS), "white")
    pen, normals = ImageDraw.Draw(picture), surface.mesh.normals
    path_lines = _with_normals([path.points_mm for path in paths], surface.points_mm, normals)
    gap_lines = _with_normals([gap.points_mm for path in paths for gap in path.gaps], surface.points_mm, normals)
    low_mm, high_mm = surface.points_mm.min(axis=0), surface.points_mm.max(axis=0)
    per_mm = (_TILE_PIXELS - 2 * _MARGIN_PIXELS) / (high_mm - low_mm).max()
    for index, (name, (left, right, top)) in enumerate(_VIEWS.items()):
        across, down = np.array(_DIRECTIONS[right]), -np.array(_DIRECTIONS[top])
        camera = _Camera(np.array([across, down, np.cross(across, down)]), (low_mm + high_mm) / 2, per_mm)
        tile, depths = _shaded(surface, normals, by, camera)
        _stroke(ImageDraw.Draw(tile), _visible(path_lines, camera, depths), _visible(gap_lines, camera, depths))
        x, y = index % _COLUMNS * _TILE_PIXELS, index // _COLUMNS * _TILE_PIXELS
        picture.paste(tile, (x, y))
        _write(pen, x + _TILE_PIXELS / 2, y + 15, name if surface.oriented else f"View {index + 1}", "mm", 19)
        if surface.oriented:
            _write(pen, x + 18, y + _TILE_PIXELS / 2, left, "mm")
            _write(pen, x + _TILE_PIXELS - 18, y + _TILE_PIXELS / 2, right, "mm")
    _draw_legend(pen, height + 22, surface, by, bool(paths), per_mm)
    return picture


class _Camera:
    def __init__(self, axes: np.ndarray, centre_mm: np.ndarray, per_mm: float) -> None:
        self.axes, self.centre_mm, self.per_mm = axes, centre_mm, per_mm

    def __call__(self, points_mm: np.ndarray) -> np.ndarray:
        """Column, row and depth, in pixels."""
        return (points_mm - self.centre_mm) @ self.axes.T * self.per_mm + _TILE_PIXELS / 2


def _shaded(surface: SurfaceMap, normals: np.ndarray, by: str, camera: _Camera) -> tuple[Image.Image, np.ndarray]:
    """The tile and its depths. The far side, seen through an opening, is plain, lest it be taken for the near one."""
    points = camera(surface.points_mm)
    raster = rasterise(points, surface.triangles, _TILE_PIXELS)
    corners = surface.triangles[raster.triangles]
    turned = normals @ camera.axes.T
    values, light, away = (
        np.einsum("ij,ij->i", part[corners], raster.weights)
        for part in (getattr(surface, by).astype(float), turned @ _LIGHT, turned[:, 2])
    )
    colours = COLOUR_SCALES[by](values.round() if by == "scar" else values)
    inside = away > _AWAY
    colours[inside], light[inside] = _INSIDE, 0.5 - 0.5 * light[inside]
    pixels, depths = np.full((_TILE_PIXELS**2, 3), 255, np.uint8), np.full(_TILE_PIXELS**2, np.inf)
    pixels[raster.pixels] = 255 * colours * (0.6 + 0.4 * light.clip(0, 1))[:, None]
    depths[raster.pixels] = raster.depths
    return Image.fromarray(pixels.reshape(_TILE_PIXELS, -1, 3)), depths.reshape(_TILE_PIXELS, -1)


def _with_normals(lines_mm: list[np.ndarray], points_mm: np.ndarray, normals: np.ndarray) -> list[_Line]:
    tree = scipy.spatial.KDTree(points_mm if lines_mm else points_mm[:1])
    return [(line_mm, normals[tree.query(line_mm)[1]]) for line_mm in lines_mm]


def _visible(lines: list[_Line], camera: _Camera, depths: np.ndarray) -> list[list[float]]:
    """The segments that face the viewer and have nothing in front of them."""
    segments = []
    for line_mm, normals in lines:
        points = camera(line_mm)
        columns, rows = np.rint(points[:, :2]).astype(int).T
        seen = points[:, 2] < depths[rows, columns] + _LINE_LIFT_MM * camera.per_mm
        seen &= normals @ camera.axes[2] < _AWAY
        segments += np.hstack([points[:-1, :2], points[1:, :2]])[seen[:-1] & seen[1:]].tolist()
    return segments


def _stroke(pen: ImageDraw.ImageDraw, path: list[list[float]], gap: list[list[float]]) -> None:
    for segments, colour, width in (path, PATH_COLOUR, 2), (gap, PATH_COLOUR, 9), (gap, GAP_COLOUR, 5):
        for segment in segments:
            pen.line(segment, _bytes(colour), width)
            for x, y in segment[:2], segment[2:]:
                radius = (width - 1) / 2
                pen.ellipse([x - radius, y - radius, x + radius, y + radius], _bytes(colour))


def _draw_legend(
    pen: ImageDraw.ImageDraw, y: int, surface: SurfaceMap, by: str, has_paths: bool, per_mm: float
) -> None:
    scale = COLOUR_SCALES[by]
    swatches = {480: ("Inside", _INSIDE)}
    if by == "scar":
        swatches.update({30: ("No scar", scale.colours[0]), 180: ("Scar", scale.colours[1])})
        caption = "Scar at any depth of the wall"
    else:
        for offset, colour in enumerate(scale(np.linspace(scale.values[0], scale.values[-1], 361))):
            pen.line([40 + offset, y - 14, 40 + offset, y], _bytes(colour))
        for value in scale.values:
            _write(
                pen,
                float(np.interp(value, scale.values[:: len(scale.values) - 1], [40, 400])),
                y + 13,
                f"{value:g}",
                "mm",
            )
        caption = surface.scale or "The image gives no scale for enhancement"
    for x, (text, colour) in swatches.items():
        pen.rectangle([x, y - 9, x + 28, y + 9], _bytes(colour))
        _write(pen, x + 38, y, text)
    if has_paths:
        _stroke(pen, [[620, y, 650, y]], [[790, y, 820, y]])
        _write(pen, 660, y, "Best path")
        _write(pen, 832, y, "Gap")
    pen.line([1100 - 20 * per_mm, y, 1100, y], "black", 3)
    _write(pen, 1110, y, "20 mm")
    directions = "Directions are from the scan's header" if surface.oriented else "The header has no patient directions"
    _write(pen, 30, y + 42, f"{caption}. {directions}.")


def _write(pen: ImageDraw.ImageDraw, x: float, y: float, text: str, anchor: str = "lm", size: int = 16) -> None:
    pen.text((x, y), text, "black", anchor=anchor, font_size=size)


def _bytes(colour: Colour | np.ndarray) -> tuple[int, ...]:
    return tuple(round(255 * channel) for channel in colour)
