"""The scar's dense core and its border zone.

Both are parts of the scar as it is now, so they follow a reader's corrections: core + border + faint = scar.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..anatomy.true_zero import why_no_true_zero
from ..case.chambers import LEFT_VENTRICLE
from ..errors import InputError
from ..image.segment_style import SCAR_TISSUE, SegmentStyle
from ..numerics.regions import grown_from
from .brightness import remote_level, scar_maximum
from .heart import Heart
from .measure import Measure, Measurement
from .no_reflow import find_no_reflow
from .quantity import quantities_of, quantity, values_of

USUAL_CUTS = (0.6, 0.4)
_NOTABLE_SHARE = 0.25  # of the border zone
_CORE = SegmentStyle("Core", (0.85, 0.2, 0.1), SCAR_TISSUE)
_BORDER_ZONE = SegmentStyle("Border zone", (0.35, 0.7, 0.9), SCAR_TISSUE)


@dataclass(frozen=True, eq=False)
class Zones(Measurement):
    """The masks lie on the heart's grid. Where the scar cannot be graded, they are empty and the volumes None."""

    core: np.ndarray
    border: np.ndarray
    core_cut: float
    border_cut: float
    baseline: float | None  # the intensities at 0 and at 1
    maximum: float | None
    notes: tuple[str, ...]
    core_ml: float | None = quantity("Core", "mL", 2)
    border_ml: float | None = quantity("Border zone", "mL", 2)
    faint_ml: float | None = quantity("Scar fainter than the border zone", "mL", 2)

    def record(self) -> dict[str, Any]:
        scale = {key: getattr(self, key) for key in ("core_cut", "border_cut", "baseline", "maximum")}
        return {**values_of(self), **scale, "notes": list(self.notes)}

    def masks(self) -> dict[SegmentStyle, np.ndarray]:
        return {_CORE: self.core, _BORDER_ZONE: self.border}


def check_cuts(core_cut: float, border_cut: float) -> None:
    if not 0 < border_cut < core_cut < 1:
        raise InputError(
            f"The border zone's cut ({border_cut:g}) must be below the core's ({core_cut:g}), and both between 0 and 1."
        )


def find_zones(heart: Heart, core_cut: float = USUAL_CUTS[0], border_cut: float = USUAL_CUTS[1]) -> Zones:
    """The cuts are shares of the scar's maximum. No-reflow is dark, but is the densest damage, so it is core."""
    check_cuts(core_cut, border_cut)
    cuts, nothing = (float(core_cut), float(border_cut)), np.zeros_like(heart.scar)
    if not heart.scar.any():
        return Zones(nothing, nothing, *cuts, None, None, (), 0.0, 0.0, 0.0)

    no_zero = why_no_true_zero(heart.image, heart.wall, heart.chamber)
    remote, maximum = remote_level(heart), scar_maximum(heart)
    baseline = remote if no_zero else 0.0
    if baseline is None or maximum <= max(baseline, remote or baseline):
        cause = "it is no brighter than remote muscle"
        if baseline is None:
            cause = "the image has no true zero, and too little healthy muscle to measure from"
        note = f"The scar is not divided into core and border zone: {cause}."
        return Zones(nothing, nothing, *cuts, baseline, maximum, (note,), None, None, None)

    level = (heart.image.astype(float) - baseline) / (maximum - baseline)
    core = heart.scar & (level > core_cut)
    if heart.chamber == LEFT_VENTRICLE and (dark := find_no_reflow(heart, remote)) is not None:
        core |= dark
    enhanced = level >= border_cut
    border = heart.scar & enhanced & ~core
    volumes_ml = [heart.volume_ml(mask) for mask in (core, border, heart.scar & ~core & ~border)]

    notes = []
    if no_zero:
        notes.append(f"The zones are measured from remote muscle, since the image has no true zero: {no_zero}.")
    if remote is not None and (healthy := (remote - baseline) / (maximum - baseline)) >= border_cut:
        notes.append(f"Healthy wall is itself at {healthy:.0%} of the maximum, so the cuts do not mark a border zone.")
    else:
        unmarked_ml = heart.volume_ml(grown_from(heart.scar, heart.wall & enhanced) & ~heart.scar)
        if unmarked_ml > _NOTABLE_SHARE * volumes_ml[1]:
            notes.append(
                f"Only marked scar is divided into zones. Another {unmarked_ml:.2f} mL of wall that adjoins it is "
                "above the border zone's cut, and is not counted."
            )
    return Zones(core, border, *cuts, baseline, maximum, tuple(notes), *volumes_ml)


MEASURE = Measure("zones", lambda exam: find_zones(exam.heart, *exam.cuts), quantities_of(Zones))
