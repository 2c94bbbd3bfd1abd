"""HTML and SVG in which text stays text."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape

from PIL import Image

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 1100px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ccd }
table { border-collapse: collapse; font-size: 13px; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: 3px 9px; text-align: left; border-bottom: 1px solid #dde; vertical-align: top }
th { vertical-align: bottom }
td:first-child { max-width: 22em; overflow-wrap: break-word }
svg, img { max-width: 100%; height: auto; font-size: 12px }
figure { display: inline-block; margin: 0 1.5em 1em 0; break-inside: avoid }
figcaption { font-weight: 600 }
section, tr { break-inside: avoid }
.columns { display: flex; gap: 2em; align-items: flex-start }
.columns > * { flex: 1; min-width: 0 }
.facts td:first-child { color: #556; width: 45% }
.facts tr:first-child { font-weight: 600 }
.notes { border-left: 4px solid #e69f00; margin: 0 0 1em; padding-left: 1.6em; font-size: 13px }
.small { color: #556; font-size: 12px; margin: 0 }
.sortable img { max-width: none }
section td:first-child { white-space: nowrap }
.sortable th { cursor: pointer; position: sticky; top: 0; background: #fff }
@page { size: A4; margin: 14mm }
@media print {
  body { margin: 0; padding: 0; font-size: 12px }
  h1 { font-size: 18px; margin: 0 }
  h2 { font-size: 14px; margin-top: 1em; break-after: avoid }
  table, .notes { font-size: 10.5px }
  figure { display: block; margin-right: 0 }
}
"""


class Markup(str):
    """Already escaped."""


def element(name: str, *children: object, **attributes: object) -> Markup:
    """Children that are not `Markup` are escaped. An attribute's underscores become hyphens; class_ is class."""
    settings = "".join(f' {key.strip("_").replace("_", "-")}="{_escaped(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{settings}>{''.join(map(_escaped, children))}</{name}>")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    head = element("tr", *(element("th", heading) for heading in headings))
    return element("table", element("thead", head), _body(rows))


def facts(rows: Iterable[tuple[str, str]]) -> Markup:
    """Titles and their values."""
    return element("table", _body(rows), class_="facts")


def picture(image: Image.Image, description: str) -> Markup:
    image.save(content := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return embedded(content.getvalue(), description)


def embedded(jpeg: bytes, description: str) -> Markup:
    address = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    return Markup(f'<img src="{address}" alt="{escape(description)}">')


def page(title: str, *body: Markup) -> str:
    """It loads nothing from elsewhere."""
    head = element("head", Markup('<meta charset="utf-8">'), element("title", title), element("style", Markup(_STYLE)))
    return "<!DOCTYPE html>\n" + element("html", head, element("body", element("h1", title), *body), lang="en") + "\n"


def _body(rows: Iterable[Sequence[object]]) -> Markup:
    return element("tbody", *(element("tr", *(element("td", cell) for cell in row)) for row in rows))


def _escaped(value: object) -> str:
    return value if isinstance(value, Markup) else f"{value:.6g}" if isinstance(value, float) else escape(str(value))
