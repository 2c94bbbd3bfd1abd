"""One case as a page that prints on A4."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..case.chambers import CHAMBERS
from ..measures.findings import Findings
from ..measures.heart import MarkedHeart
from ..measures.ventricle import Ventricle
from ..methods.parameters import as_text
from ..methods.registry import METHODS
from ..reading.review import AUTOMATIC
from ..scar.segments import MANUAL
from .bullseye import bullseye
from .markup import Markup, element, facts, page, picture, table
from .overlay import draw_mosaic
from .plots import histogram_plot
from .summary import is_native_fibrosis, summary_rows
from .surface_views import draw_surface
from .tables import finding_tables, scalar_rows

_MOST_ROWS = 17


def case_page(name: str, record: Mapping[str, Any], heart: MarkedHeart, findings: Findings | None) -> str:
    """`record` is as in result.json. A scan that is not assessable has no findings."""
    notes = [*record["warnings"], *(findings.notes if findings else ())]
    numbers = [facts([*summary_rows(record), ("Corrections", _corrections(record))])]
    if findings:
        numbers.append(facts(scalar_rows(findings.record())))
    return page(
        f"{name}: " * bool(name) + f"{heart.chamber.title}, LGE scar report",
        element("p", "ScarSeg is research software, not a medical device.", class_="small"),
        element("div", *numbers, class_="columns"),
        *[element("ul", *(element("li", note) for note in notes), class_="notes")] * bool(notes),
        _figure("Slices. Orange: scar. Blue: the measured wall.", picture(draw_mosaic(heart), "Slices")),
        *(_details(record, findings) if findings else ()),
        element("h2", "For a paper"),
        element("p", methods_sentence(record, findings)),
    )


def methods_sentence(record: Mapping[str, Any], findings: Findings | None = None) -> str:
    wall, method = record["wall"], METHODS.get(record["method"])
    settings = "".join(f", {key} {as_text(value)}" for key, value in record["parameters"].items())
    if record["model"]:
        settings += f", trained on {record['model']['cases']} cases"
    origin = "a wall that was segmented beforehand"
    if wall["source"] == "derived":
        shape = "following the image" if wall["follows_image"] else f"{wall['thickness_mm']:g} mm thick"
        origin = f"a wall derived from the blood pool ({shape})"
    sentences = [
        f"{'Native fibrosis' if is_native_fibrosis(record) else 'Scar'} of the "
        f"{CHAMBERS[record['chamber']].title.lower()} was segmented on LGE images "
        f"({' x '.join(f'{mm:.3g}' for mm in record['spacing_mm'])} mm) with ScarSeg {record['scarseg_version']}",
        f" (method '{method.name}'{settings})" if method else " by hand",
        f", in {origin}" + " with valves or vessels excluded" * wall["clipped"],
        ", and corrected by a reader" * bool(method and record.get("edited")),
        f". Burden is scar's share of that wall's volume, and mass assumes {record['density_g_per_ml']} g/mL.",
    ]
    if findings and findings.zones.core_ml:
        core, border = findings.zones.core_cut, findings.zones.border_cut
        sentences.append(f" Core is scar above {core:.0%} of its maximum, and border zone from {border:.0%} to that.")
    return "".join(sentences)


def _corrections(record: Mapping[str, Any]) -> str:
    review = record.get("review")
    if review is None:
        return "none: nobody has reviewed this result"
    verdict = "not yet accepted" if review["status"] == AUTOMATIC else review["status"]
    parts = [
        verdict + f" by {review['reader']}" * bool(review["reader"]),
        "drawn by hand"
        if record["method"] == MANUAL
        else "{added_ml:.2f} mL added and {removed_ml:.2f} mL removed".format(**review),
        "wall edited" * ("wall" in record["edited"]),
        review["comment"],
    ]
    return "; ".join(filter(None, parts))


def _details(record: Mapping[str, Any], findings: Findings) -> Iterator[Markup]:
    heart, details = findings.heart, record["details"]
    groups = {"Healthy wall": heart.image[heart.wall & ~heart.scar], "Scar": heart.image[heart.scar]}
    marks = {
        "Blood": float(heart.image[heart.cavity].mean()) if heart.cavity.any() else None,
        "Threshold": details.get("threshold"),
        "Usual lesion edge": details.get("edge_threshold") if heart.scar.any() else None,
    }
    plot = histogram_plot(groups, {title: at for title, at in marks.items() if at is not None}, heart.grid.voxel_ml)
    bullseyes = list(_bullseyes(findings.ventricle)) if findings.ventricle and findings.ventricle.segments else []
    yield element("div", *bullseyes, class_="columns")
    yield _figure("Intensities, and how they were divided", plot)
    for by in () if bullseyes or not len(findings.surface.triangles) else ("scar", "enhancement"):
        yield _figure(f"The inner surface, by {by}", picture(draw_surface(findings.surface, findings.gaps, by), by))
    for title, (headings, rows) in finding_tables(findings).items():
        more = [element("p", f"And {len(rows) - _MOST_ROWS} smaller ones.", class_="small")] * (len(rows) > _MOST_ROWS)
        yield element("section", element("h2", title), table(headings, rows[:_MOST_ROWS]), *more)


def _bullseyes(ventricle: Ventricle) -> Iterator[Markup]:
    segments = ventricle.segments
    partial = [one.number for one in segments if one.is_partial]
    yield bullseye([one.scar_percent for one in segments], "Scar burden", partial)
    if not ventricle.why_no_transmurality:
        yield bullseye([one.transmurality_percent for one in segments], "Mean transmurality", partial, "not measured")


def _figure(caption: str, content: Markup) -> Markup:
    return element("figure", element("figcaption", caption), content)
