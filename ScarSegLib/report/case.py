"""One case as a page that prints on A4."""

from collections.abc import Iterator

from ..anatomy.prepare import WallOrigin
from ..case.chambers import CHAMBERS
from ..case.origin import Origin
from ..measures.burden import DENSITY_G_PER_ML
from ..measures.heart import Heart
from ..measures.measure import Examination
from ..measures.registry import as_rows
from ..measures.ventricle import Ventricle
from ..methods.parameters import as_text
from ..scar.record import Record, Stage
from .bullseye import bullseye
from .markup import Markup, element, facts, page, picture, table
from .overlay import draw_mosaic
from .plots import histogram_plot
from .summary import is_native_fibrosis, summary_rows
from .surface_views import draw_surface

_MOST_ROWS = 17
_HOW_MADE: dict[str, str] = {
    Origin.GIVEN: "segmented beforehand",
    Origin.FOUND: "found automatically",
    Origin.EDITED: "found automatically and edited by a reader",
}


def case_page(name: str, record: Record, heart: Heart | None, examination: Examination | None) -> str:
    """A scan that is not assessable has no examination and, if its chamber was not found, no heart."""
    title, notes = f"{CHAMBERS[record.chamber].title}, LGE scar report", [*record.warnings]
    numbers = [facts([*summary_rows(record).values(), ("Corrections", _corrections(record))])]
    if examination:
        numbers.append(facts(as_rows(examination.record())))
        notes += examination.notes
    return page(
        f"{name}: {title}" if name else title,
        element("p", "ScarSeg is research software, not a medical device.", class_="small"),
        element("div", *numbers, class_="columns"),
        element("ul", *(element("li", note) for note in notes), class_="notes") if notes else Markup(),
        *(_body(record, heart, examination) if heart else ()),
    )


def methods_sentence(record: Record, examination: Examination | None = None) -> str:
    method = [f"method '{record.method}'", *(f"{key} {as_text(value)}" for key, value in record.parameters.items())]
    if record.model:
        method.append(f"trained on {record.model.cases} cases")
    sentences = [
        f"{'Native fibrosis' if is_native_fibrosis(record) else 'Scar'} of the "
        f"{CHAMBERS[record.chamber].title.lower()} was segmented on LGE images "
        f"({' x '.join(f'{mm:.3g}' for mm in record.spacing_mm)} mm) with ScarSeg {record.scarseg_version}",
        " by hand" if record.is_manual else f" ({', '.join(method)})",
        f", in {_wall(record, record.wall)}" if record.wall else "",
        ", and corrected by a reader" if record.edited and not record.is_manual else "",
        f". Burden is scar's share of that wall's volume, and mass assumes {DENSITY_G_PER_ML} g/mL.",
    ]
    if examination and (zones := examination.zones).core_ml:
        core, border = zones.core_cut, zones.border_cut
        sentences.append(f" Core is scar above {core:.0%} of its maximum, and border zone from {border:.0%} to that.")
    return "".join(sentences)


def _wall(record: Record, wall: WallOrigin) -> str:
    if wall.is_derived:
        shape = "following the image" if wall.follows_image else f"{wall.thickness_mm:g} mm thick"
        pool = _HOW_MADE[record.anatomy.get("cavity", Origin.GIVEN)]
        text = f"a wall derived ({shape}) from a blood pool that was {pool}"
    else:
        text = f"a wall that was {_HOW_MADE[wall.source]}"
    return f"{text}, with valves or vessels excluded" if wall.clipped else text


def _corrections(record: Record) -> str:
    if (review := record.review) is None:
        return "none: nobody has reviewed this result"
    stage = "not yet accepted" if review.status == Stage.UNTOUCHED else review.status
    parts = [
        f"{stage} by {review.reader}" if review.reader else stage,
        "drawn by hand"
        if record.is_manual
        else f"{review.added_ml:.2f} mL added and {review.removed_ml:.2f} mL removed",
        "wall edited" if "wall" in record.edited else "",
        review.comment,
    ]
    return "; ".join(filter(None, parts))


def _body(record: Record, heart: Heart, examination: Examination | None) -> Iterator[Markup]:
    yield _figure("Slices. Orange: scar. Blue: the measured wall.", picture(draw_mosaic(heart), "Slices"))
    yield from _details(record, examination) if examination else ()
    yield element("h2", "For a paper")
    yield element("p", methods_sentence(record, examination))


def _details(record: Record, examination: Examination) -> Iterator[Markup]:
    heart, ventricle, surface = examination.heart, examination.ventricle, examination.surface
    groups = {"Healthy wall": heart.image[heart.wall & ~heart.scar], "Scar": heart.image[heart.scar]}
    marks = {
        "Blood": float(heart.image[heart.cavity].mean()) if heart.cavity.any() else None,
        "Threshold": record.details.get("threshold"),
        "Usual lesion edge": record.details.get("edge_threshold") if heart.scar.any() else None,
    }
    plot = histogram_plot(groups, {title: at for title, at in marks.items() if at is not None}, heart.grid.voxel_ml)
    bullseyes = list(_bullseyes(ventricle)) if ventricle and ventricle.segments else []
    yield element("div", *bullseyes, class_="columns")
    yield _figure("Intensities, and how they were divided", plot)
    for by in () if bullseyes or not len(surface.triangles) else ("scar", "enhancement"):
        yield _figure(f"The inner surface, by {by}", picture(draw_surface(surface, examination.gaps, by), by))
    for title, (headings, rows) in examination.tables().items():
        left_out = len(rows) - _MOST_ROWS
        more = element("p", f"And {left_out} smaller ones.", class_="small") if left_out > 0 else ""
        yield element("section", element("h2", title), table(headings, rows[:_MOST_ROWS]), more)


def _bullseyes(ventricle: Ventricle) -> Iterator[Markup]:
    segments = ventricle.segments
    partial = [one.number for one in segments if one.is_partial]
    yield bullseye([one.scar_percent for one in segments], "Scar burden", partial)
    if not ventricle.why_no_transmurality:
        yield bullseye([one.transmurality_percent for one in segments], "Mean transmurality", partial, "not measured")


def _figure(caption: str, content: Markup) -> Markup:
    return element("figure", element("figcaption", caption), content)
