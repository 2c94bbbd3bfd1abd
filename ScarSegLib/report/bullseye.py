"""The 17 segments as a polar map, seen from the apex: anterior up and septum left."""

import itertools
from collections.abc import Collection, Sequence

import numpy as np

from ..measures.aha import NAMES
from .markup import Markup, element

# Ever darker, so that it reads the same in grey and to colour-blind eyes. Each class includes its upper end.
_COLOURS = ("#ffffff", "#fdeaa8", "#f5ad55", "#bf4a1f", "#5c1a33")
_DARK_CLASSES = 3
_CLASS_ENDS = (0, 25, 50, 75, 100)
_INK, _HATCH = "#1c2430", "#8a93a0"
_WIDTH, _HEIGHT, _X, _Y = 340, 396, 170, 184
_RADII = (140, 102, 64, 26)
_HATCH_STEP = 6


def bullseye(
    values: Sequence[float | None], title: str, partial: Collection[int] = (), missing: str = "not imaged"
) -> Markup:
    """`values` are percentages for segments 1 to 17; None is hatched. The segment numbers in `partial` get a star."""
    if len(values) != len(NAMES):
        raise ValueError(f"A bullseye needs {len(NAMES)} values, not {len(values)}.")
    parts = [_text(title, _X, 14, font_weight=600, font_size=14)]
    for number, value in enumerate(values, 1):
        parts.append(_segment(number, value, number in partial, missing))
    reach = _RADII[0] + 8
    for side, turn in ("Anterior", 0), ("Septum", -90), ("Lateral", 90):
        parts.append(_text(side, _X, _Y - reach, transform=f"rotate({turn} {_X} {_Y})"))
    parts += [_text("Inferior", _X, _Y + reach + 8), *_legend(missing, bool(partial))]
    size = {"width": _WIDTH, "height": _HEIGHT, "viewBox": f"0 0 {_WIDTH} {_HEIGHT}"}
    return element("svg", *parts, **size, role="img", aria_label=title, font_size=12, fill=_INK)


def _segment(number: int, value: float | None, is_partial: bool, missing: str) -> Markup:
    ring = min((number - 1) // 6, 2) + (number == len(NAMES))
    width = (60, 60, 90, 360)[ring]
    middle = (number - (1, 7, 13, 17)[ring]) * width
    outer, inner = (*_RADII, 0)[ring : ring + 2]
    arc = np.linspace(middle - width / 2, middle + width / 2, width // 3 + 1)
    outline = np.vstack([_at(outer, arc), _at(inner, arc[::-1])]) if inner else _at(outer, arc)
    x, y = _at((outer + inner) / 2 if inner else 0, np.array([middle]))[0].tolist()
    if value is None:
        shown, ink, parts = missing, _INK, _hatched(outline)
    else:
        # The colour is that of the number as printed, and a trace of scar is never printed as none.
        rounded = max(round(value), int(value > 0))
        shade = min(int(np.searchsorted(_CLASS_ENDS, rounded)), len(_COLOURS) - 1)
        label = ("<1" if 0 < value < 0.5 else str(rounded)) + ("*" if is_partial else "")
        shown, ink = f"{label} %", "#ffffff" if shade >= _DARK_CLASSES else _INK
        parts = [_polygon(outline, _COLOURS[shade]), _text(label, x, y + 9, fill=ink, font_size=14, font_weight=600)]
    halo = {"stroke": "#ffffff", "stroke_width": 3, "paint_order": "stroke"} if value is None else {}
    name = _text(str(number), x, y - 5, fill=ink, font_size=8, **halo)
    return element("g", element("title", f"{number} {NAMES[number - 1]}: {shown}"), *parts, name)


def _legend(missing: str, has_partial: bool) -> list[Markup]:
    labels = ["0 %", *(f"{low + 1}-{high}" for low, high in itertools.pairwise(_CLASS_ENDS)), missing]
    parts = []
    for place, (label, colour) in enumerate(zip(labels, [*_COLOURS, None], strict=True)):
        left = 12 + 48 * place + 22 * (colour is None)
        box = np.array([[0, 0], [48, 0], [48, 12], [0, 12]]) + np.array([left, 351])
        parts += [*([_polygon(box, colour)] if colour else _hatched(box)), _text(label, left + 24, 376, font_size=11)]
    if has_partial:
        parts.append(_text("* partly imaged", _X, 392, font_size=11))
    return parts


def _hatched(outline: np.ndarray) -> list[Markup]:
    """As plain lines. A pattern would need an id, which two maps on one page cannot share."""
    starts, ends, strokes = outline, np.roll(outline, -1, axis=0), []
    low, high = starts.sum(axis=1), ends.sum(axis=1)
    for level in np.arange(low.min() // _HATCH_STEP + 1, low.max() / _HATCH_STEP) * _HATCH_STEP:
        cut = (low < level) != (high < level)
        xs = np.sort(starts[cut, 0] + (level - low[cut]) / (high - low)[cut] * (ends - starts)[cut, 0])
        strokes += [f"M{a:.1f} {level - a:.1f}L{b:.1f} {level - b:.1f}" for a, b in xs.reshape(-1, 2)]
    return [_polygon(outline, "#eef0f3"), element("path", d="".join(strokes), stroke=_HATCH)]


def _at(radius: float, degrees: np.ndarray) -> np.ndarray:
    """Anticlockwise from the top."""
    angles = np.radians(degrees)
    return np.column_stack([_X - radius * np.sin(angles), _Y - radius * np.cos(angles)]).round(1)


def _polygon(outline: np.ndarray, colour: str) -> Markup:
    return element("polygon", points=" ".join(f"{x:g},{y:g}" for x, y in outline), fill=colour, stroke=_INK)


def _text(text: str, x: float, y: float, **more: object) -> Markup:
    return element("text", text, x=x, y=y, text_anchor="middle", **more)
