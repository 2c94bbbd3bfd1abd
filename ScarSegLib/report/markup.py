"""HTML and SVG in which text stays text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 1100px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ccd }
table { border-collapse: collapse; font-size: 13px; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: 3px 9px; text-align: left; border-bottom: 1px solid #dde; vertical-align: top }
th { vertical-align: bottom }
td:first-child { width: 22em; overflow-wrap: break-word }
svg { max-width: 100%; height: auto; font-size: 12px }
figure { display: inline-block; margin: 0 1.5em 1em 0; break-inside: avoid }
figcaption { font-weight: 600 }
"""


class Markup(str):
    """Already escaped."""


def element(name: str, *children: object, **attributes: object) -> Markup:
    """Children that are not `Markup` are escaped. An attribute's underscores become hyphens."""
    settings = "".join(f' {key.replace("_", "-")}="{_escaped(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{settings}>{''.join(map(_escaped, children))}</{name}>")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    head = element("tr", *(element("th", heading) for heading in headings))
    return element("table", head, *(element("tr", *(element("td", cell) for cell in row)) for row in rows))


def page(title: str, *body: Markup) -> str:
    """It loads nothing from elsewhere."""
    head = element("head", Markup('<meta charset="utf-8">'), element("title", title), element("style", Markup(_STYLE)))
    return "<!DOCTYPE html>\n" + element("html", head, element("body", element("h1", title), *body), lang="en") + "\n"


def _escaped(value: object) -> str:
    return value if isinstance(value, Markup) else f"{value:.6g}" if isinstance(value, float) else escape(str(value))
