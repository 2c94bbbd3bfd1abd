"""Plots as SVG. Slicer bundles no plotting library."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .markup import Markup, element

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
_GRID, _INK = "#e3e6ec", "#556"
_LEFT, _TOP, _BELOW = 56, 12, 42
_WIDTH, _HEIGHT, _ROW = 380, 230, 26
_LETTER = 7  # about one character's width
_LONGEST_LABEL = 64
_BINS = 60

Cases = Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class _Axis:
    ticks: np.ndarray
    start: float
    end: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float) -> _Axis:
        """With round ticks that take in all of the values, drawn between two pixel positions."""
        known = list(values) or [0]
        low, high = min(known), max(*known, min(known) + 0.01)
        rough = (high - low) / 7
        power = 10 ** np.floor(np.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first, last = np.floor(round(low / step, 6)), np.ceil(round(high / step, 6))
        return cls(np.arange(first, last + 1) * step + 0.0, start, end)

    def at(self, value: float) -> float:
        return round(float(np.interp(value, self.ticks[[0, -1]], [self.start, self.end])), 1)


def box_plot(groups: Mapping[str, Mapping[str, float]], title: str) -> Markup:
    """One row per group, with a dot per case. Whiskers reach the last case within 1.5 boxes."""
    left, bottom = _LETTER * min(max(map(len, groups)), _LONGEST_LABEL) + 12, _TOP + _ROW * len(groups)
    x = _Axis.over((value for cases in groups.values() for value in cases.values()), left, left + 1.5 * _WIDTH)
    parts = _horizontal_axis(x, bottom, title)
    for row, (label, cases) in enumerate(groups.items()):
        middle, values = _TOP + _ROW * (row + 0.5), np.array(list(cases.values()))
        shown = label if len(label) <= _LONGEST_LABEL else "..." + label[3 - _LONGEST_LABEL :]
        parts.append(_text(shown, left - 8, middle + 4, "end"))
        if cases:
            low, median, high = np.percentile(values, [25, 50, 75])
            near = values[np.abs(values - (low + high) / 2) <= 2 * (high - low) + 1e-12]
            box = {"x": x.at(low), "y": middle - 9, "width": x.at(high) - x.at(low), "height": 18}
            parts.append(_line(x.at(near.min()), middle, x.at(near.max()), middle, _INK))
            parts.append(element("rect", **box, fill="#dcebf7", stroke=_INK))
            parts += [
                _dot(x.at(value), middle + at * 5 % 13 - 6, case) for at, (case, value) in enumerate(cases.items())
            ]
            parts.append(_line(x.at(median), middle - 9, x.at(median), middle + 9, _COLOURS[1], stroke_width=2.5))
    return _svg(parts, x.end + 20, bottom + _BELOW)


def scatter_plot(cases: Cases, x_title: str, y_title: str, same_scale: bool = True) -> Markup:
    """On the same scale, the line of perfect agreement is drawn."""
    xs, ys = ([pair[index] for pair in cases.values()] for index in (0, 1))
    x, y, parts = _frame(xs + ys if same_scale else xs, xs + ys if same_scale else ys, x_title, y_title)
    if same_scale:
        parts.append(_line(x.start, y.start, x.end, y.end, _INK, stroke_dasharray="4"))
    parts += [_dot(x.at(across), y.at(up), case) for case, (across, up) in cases.items()]
    return _svg(parts, x.end + 20, y.start + _BELOW)


def bland_altman_plot(cases: Cases, unit: str) -> Markup:
    """Each case is its true value, then the method's."""
    means, differences = [sum(pair) / 2 for pair in cases.values()], [found - true for true, found in cases.values()]
    bias, spread = float(np.mean(differences)), 1.96 * float(np.std(differences, ddof=1)) if len(cases) > 1 else 0
    levels = {"bias": bias, **({"+1.96 SD": bias + spread, "-1.96 SD": bias - spread} if spread else {})}
    x, y, parts = _frame(means, [0, *differences, *levels.values()], f"Mean ({unit})", f"Method - truth ({unit})")
    for name, level in levels.items():
        dashes = "none" if name == "bias" else "4"
        parts.append(_line(x.start, y.at(level), x.end, y.at(level), _COLOURS[1], stroke_dasharray=dashes))
        parts.append(_text(f"{name}: {level:.1f}", x.end + 6, y.at(level) + 4, "start"))
    parts += [
        _dot(x.at(mean), y.at(difference), case)
        for case, mean, difference in zip(cases, means, differences, strict=True)
    ]
    return _svg(parts, x.end + 120, y.start + _BELOW)


def line_plot(lines: Mapping[str, Sequence[tuple[float, float]]], x_title: str, y_title: str) -> Markup:
    xs, ys = zip(*(point for points in lines.values() for point in points), strict=True)
    x, y, parts = _frame(xs, ys, x_title, y_title)
    for row, ((label, points), colour) in enumerate(zip(lines.items(), itertools.cycle(_COLOURS))):
        path = " ".join(f"{x.at(across)},{y.at(up)}" for across, up in sorted(points))
        parts.append(element("polyline", points=path, fill="none", stroke=colour, stroke_width=2))
        parts.append(_text(label, x.end + 10, _TOP + 12 + 16 * row, "start", fill=colour))
    return _svg(parts, x.end + 20 + _LETTER * max(map(len, lines)), max(y.start + _BELOW, 16 * len(lines) + 2 * _TOP))


def histogram_plot(groups: Mapping[str, np.ndarray], marks: Mapping[str, float], voxel_ml: float) -> Markup:
    """The groups' intensities as stacked bars, with a named line at each mark."""
    low, high = np.percentile(np.concatenate(list(groups.values())), [0.1, 99.9])
    edges = np.linspace(low, max(high, low + 1e-3), _BINS + 1)
    if all(np.array_equal(values, np.rint(values)) for values in groups.values()):  # or the bars would alternate
        edges = np.ceil(low) - 0.5 + np.ceil(edges[1] - edges[0]) * np.arange(_BINS + 1)
    tops = np.cumsum([np.histogram(values, edges)[0] * voxel_ml for values in groups.values()], axis=0)
    x, y, parts = _frame([low, high, *marks.values()], [0, tops.max()], "Intensity", "Volume (mL)")
    for row, (label, colour) in reversed(list(enumerate(zip(groups, (_COLOURS[0], _COLOURS[4]), strict=True)))):
        steps = zip(edges.repeat(2), [0, *tops[row].repeat(2), 0], strict=True)
        parts.append(element("polygon", points=" ".join(f"{x.at(at)},{y.at(ml)}" for at, ml in steps), fill=colour))
        parts.append(_text(label, x.end + 10, _TOP + 12 + 16 * row, "start", fill=colour, font_weight=600))
    for row, (label, at) in enumerate(marks.items()):
        parts.append(_line(x.at(at), y.start, x.at(at), y.end, _INK, stroke_dasharray="4"))
        parts.append(_text(label, x.at(at) + 4, _TOP + 12 + 16 * row, "start"))
    return _svg(parts, x.end + 120, y.start + _BELOW)


def _frame(xs: Iterable[float], ys: Iterable[float], x_title: str, y_title: str) -> tuple[_Axis, _Axis, list[Markup]]:
    x, y = _Axis.over(xs, _LEFT, _LEFT + _WIDTH), _Axis.over(ys, _TOP + _HEIGHT, _TOP)
    parts = _horizontal_axis(x, y.start, x_title)
    for tick in y.ticks:
        parts += (
            _line(x.start, y.at(tick), x.end, y.at(tick), _GRID),
            _text(f"{tick:g}", x.start - 6, y.at(tick) + 4, "end"),
        )
    return x, y, [*parts, _text(y_title, -(y.start + y.end) / 2, 12, "middle", transform="rotate(-90)")]


def _horizontal_axis(x: _Axis, bottom: float, title: str) -> list[Markup]:
    parts = [_text(title, (x.start + x.end) / 2, bottom + 34, "middle")]
    for tick in x.ticks:
        parts += (
            _line(x.at(tick), _TOP, x.at(tick), bottom, _GRID),
            _text(f"{tick:g}", x.at(tick), bottom + 16, "middle"),
        )
    return parts


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, **more: object) -> Markup:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, **more)


def _dot(x: float, y: float, case: str) -> Markup:
    return element("circle", element("title", case), cx=x, cy=y, r=2.6, fill=_COLOURS[0], fill_opacity=0.55)


def _text(text: str, x: float, y: float, anchor: str, **more: object) -> Markup:
    return element("text", text, x=x, y=y, text_anchor=anchor, **more)


def _svg(parts: Sequence[Markup], width: float, height: float) -> Markup:
    return element("svg", *parts, width=width, height=height, viewBox=f"0 0 {width:g} {height:g}", role="img")
