"""What differs between the chambers, as data."""

from dataclasses import dataclass

from ..errors import InputError


@dataclass(frozen=True)
class Chamber:
    key: str
    title: str
    snomed_code: str
    wall_mm: float  # thickness of a derived wall
    headline: str  # key of the measure that is reported first
    septum_mm: float = 0.0  # how far a derived wall reaches into the septum
    has_trabecular_scar: bool = False

    @property
    def code(self) -> str:
        """As in Slicer's terminology."""
        return f"SCT^{self.snomed_code}^{self.title}"


LEFT_ATRIUM = Chamber("la", "Left atrium", "82471001", wall_mm=2.5, headline="scar_percent")
RIGHT_VENTRICLE = Chamber(
    "rv", "Right ventricle", "53085002", wall_mm=4.0, headline="scar_ml", septum_mm=10.0, has_trabecular_scar=True
)
LEFT_VENTRICLE = Chamber("lv", "Left ventricle", "87878005", wall_mm=8.0, headline="scar_percent")

CHAMBERS = {chamber.key: chamber for chamber in (LEFT_ATRIUM, RIGHT_VENTRICLE, LEFT_VENTRICLE)}


def find_chamber(key: str) -> Chamber:
    if key.lower() not in CHAMBERS:
        raise InputError(f"Unknown chamber '{key}'. Choose from: {', '.join(CHAMBERS)}.")
    return CHAMBERS[key.lower()]
