"""The numbers as people read them, for the command line and the panel alike."""

from collections.abc import Iterator

from ..case.anatomy import ROLES
from ..case.origin import Origin
from ..measures.burden import BURDEN
from ..methods.parameters import as_text
from ..scar.record import Record

NATIVE_FIBROSIS = ("iir", {"ratio": 1.2})  # the method and its parameters


def summary_rows(record: Record) -> dict[str, tuple[str, str]]:
    """Titles and values by their keys in result.json, with the chamber's headline first."""
    return {key: (title, value) for key, title, value in _rows(record)}


def is_native_fibrosis(record: Record) -> bool:
    return (record.chamber, record.method, record.parameters) == ("la", *NATIVE_FIBROSIS)


def found_parts(record: Record) -> list[str]:
    """The titles of the masks and landmarks that were not given."""
    titles = {**{role: style.name.lower() for role, style in ROLES.items()}, "exclude": "valves"}
    return [
        titles.get(name, name) + (" (edited)" if origin == Origin.EDITED else "")
        for name, origin in record.anatomy.items()
        if origin != Origin.GIVEN
    ]


def _rows(record: Record) -> Iterator[tuple[str, str, str]]:
    yield from [("message", "Not assessable", record.message)] if record.message else _numbers(record)
    if is_native_fibrosis(record):
        yield "parameters", "Measured as scar", "native fibrosis too (intensity ratio 1.2)"
    if found := found_parts(record):
        yield "anatomy", "Found in the scan", ", ".join(found)
    if record.wall:
        yield "wall", "Wall", f"{record.wall}, then edited" if "wall" in record.edited else str(record.wall)
    if record.alignment:
        yield (
            "alignment",
            "Masks moved by",
            "{shift_mm:.1f} mm and {rotation_degrees:.1f} degrees".format(**record.alignment),
        )
    yield "spacing_mm", "Voxel size", " x ".join(f"{size:.3g}" for size in record.spacing_mm) + " mm"
    method = [record.method, *(f"{key}={as_text(value)}" for key, value in record.parameters.items())]
    if record.model:
        method.append(f"trained on {record.model.cases} cases")
    if "scar" in record.edited:
        method.append("then edited")
    yield "method", "Method", ", ".join(method)
    if reference := record.details.get("reference"):
        yield "details", "Reference", reference


def _numbers(record: Record) -> Iterator[tuple[str, str, str]]:
    numbers, headline = record.numbers, BURDEN[record.headline]
    for key in sorted(BURDEN, key=lambda key: key != record.headline):
        if numbers[key] or key != "scar_outside_wall_ml":
            yield key, BURDEN[key].title, BURDEN[key].format(numbers[key])
    ends = record.range[record.headline] if record.range and not record.edited else []
    if len(set(map(headline.number, ends))) > 1:  # "0.0 to 0.0" would claim a certainty that nobody has
        yield "range", "Likely range", headline.format(*ends)
    if record.difficulty:
        yield "difficulty", "Difficulty", f"{record.difficulty.score:.2f} of 1: {record.difficulty.reason}"
