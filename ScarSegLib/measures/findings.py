"""All that is measured beyond the burden."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..case.chambers import LEFT_ATRIUM, LEFT_VENTRICLE
from .gaps import VeinGaps, measure_gaps
from .heart import MarkedHeart
from .lesions import LesionTable, lesion_table
from .measure import Measure, measures_of
from .surface import SurfaceAreas, SurfaceMap, map_surface
from .ventricle import Ventricle, measure_ventricle
from .zones import USUAL_CUTS, Zones, find_zones

# By the part of the record that holds them.
SCALARS: dict[str, dict[str, Measure]] = {
    "lesions": measures_of(LesionTable),
    "zones": measures_of(Zones),
    "surface": measures_of(SurfaceAreas),
    "ventricle": measures_of(Ventricle),
}


@dataclass(frozen=True, eq=False)
class Findings:
    """`ventricle` is for the left ventricle only, and `gaps` for the left atrium."""

    heart: MarkedHeart
    lesions: LesionTable
    zones: Zones
    surface: SurfaceMap
    ventricle: Ventricle | None
    gaps: VeinGaps | None

    @property
    def notes(self) -> list[str]:
        parts = self.lesions, self.zones, self.surface, self.ventricle
        about_gaps = [self.gaps.note] if self.gaps and self.gaps.note else []
        return [note for part in parts if part for note in part.notes] + about_gaps

    def record(self) -> dict[str, Any]:
        return {name: part.record() if (part := getattr(self, name)) else None for name in (*SCALARS, "gaps")}


def examine(heart: MarkedHeart, cuts: tuple[float, float] = USUAL_CUTS) -> Findings:
    """`cuts` are the core's and the border zone's, as shares of the scar's maximum."""
    zones, surface = find_zones(heart, *cuts), map_surface(heart)
    ventricle = measure_ventricle(heart) if heart.chamber == LEFT_VENTRICLE else None
    gaps = measure_gaps(heart, surface) if heart.chamber == LEFT_ATRIUM else None
    return Findings(heart, lesion_table(heart), zones, surface, ventricle, gaps)


def as_columns(record: Mapping[str, Any]) -> dict[str, Any]:
    """A `Findings.record()` as one row of a table."""
    row = {key: record[part][key] for part, keys in SCALARS.items() if record[part] for key in keys}
    row.update({f"site_{site.casefold()}_ml": ml for site, ml in record["lesions"]["sites_ml"].items()})
    for segment in record["ventricle"]["segments"] if record["ventricle"] else ():
        row.update(
            {f"segment_{segment['number']}_{key}": segment[key] for key in ("scar_percent", "transmurality_percent")}
        )
    for vein, path in record["gaps"]["paths"].items() if record["gaps"] else ():
        row.update({f"{vein}_{key}": path[key] for key in ("gap_count", "gap_mm", "relative_gap")})
    return row
