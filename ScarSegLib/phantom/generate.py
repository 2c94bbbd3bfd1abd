"""Draw a heart and scan it."""

import dataclasses
from typing import Any

import numpy as np

from ..case.chambers import find_chamber
from ..case.landmarks import Landmark
from ..errors import InputError
from ..image.volume import Volume
from ..measures.burden import measure_burden
from ..version import __version__
from . import atrium, left_ventricle, lv_faults, right_ventricle, thin_faults
from .canvas import Canvas
from .scanner import scan, voxel_means

FORMAT_VERSION = 1

_HEARTS = {"la": atrium, "rv": right_ventricle, "lv": left_ventricle}
SCAR_PATTERNS: dict[str, tuple[str, ...]] = {chamber: heart.PATTERNS for chamber, heart in _HEARTS.items()}
_FAULTS: dict[str, Any] = {"la": thin_faults.ATRIUM, "rv": thin_faults.RIGHT_VENTRICLE, "lv": lv_faults}
UNASSESSABLE_PATTERNS: dict[str, tuple[str, ...]] = {chamber: faults.PATTERNS for chamber, faults in _FAULTS.items()}


@dataclasses.dataclass(frozen=True, eq=False)
class Phantom:
    """`masks` has `cavity`, `wall` and, where there are valves or veins to leave out, `exclude`."""

    chamber: str
    seed: int
    scar: str
    image: Volume
    masks: dict[str, Volume]
    truth: Volume
    landmarks: tuple[Landmark, ...] = ()

    def record(self) -> dict[str, Any]:
        burden = measure_burden(self.truth.voxels, self.masks["wall"].voxels, self.image.grid.voxel_ml)
        return {
            "format_version": FORMAT_VERSION,
            "scarseg_version": __version__,
            "chamber": self.chamber,
            "seed": self.seed,
            "scar": self.scar,
            **dataclasses.asdict(burden),
        }


def make_phantom(chamber: str, seed: int = 0, scar: str | None = None) -> Phantom:
    """A simulated scan. `scar` is one of the chamber's `SCAR_PATTERNS`, by default the first.

    It may also be one of its `UNASSESSABLE_PATTERNS`: a scan or a mask from which no number should be given.
    One seed gives the same heart and the same noise with every pattern.
    """
    chamber = find_chamber(chamber).key
    heart, faults = _HEARTS[chamber], _FAULTS[chamber]
    scar = checked_pattern(chamber, seed, scar, heart.PATTERNS + UNASSESSABLE_PATTERNS[chamber])
    anatomy_rng, scanner_rng = np.random.default_rng(seed).spawn(2)
    draw, protocol = (heart.draw, heart.PROTOCOL) if scar in heart.PATTERNS else (faults.draw, faults.protocol(scar))
    drawing = draw(Canvas(protocol, anatomy_rng), scar)

    def share(drawn: np.ndarray) -> np.ndarray:
        return voxel_means(drawn, protocol)

    wall = share(drawing.wall) > 0.5
    masks = {"cavity": share(drawing.cavity) > 0.5, "wall": wall}
    truth = (share(drawing.scar) > 0.5) & (wall | masks["cavity"])
    if drawing.exclude is not None:
        masks["exclude"] = share(drawing.exclude) > 0.5
    grid = protocol.grid
    return Phantom(
        chamber=chamber,
        seed=seed,
        scar=scar,
        image=Volume(scan(drawing.signal, protocol, scanner_rng), grid, "phantom"),
        masks={name: Volume(mask, grid, name) for name, mask in masks.items()},
        truth=Volume(truth, grid, "truth"),
        landmarks=drawing.landmarks,
    )


def checked_pattern(chamber: str, seed: int, scar: str | None, patterns: tuple[str, ...]) -> str:
    scar = (scar or patterns[0]).lower()
    if scar not in patterns:
        raise InputError(f"Unknown scar pattern '{scar}'. For {chamber}, choose from: {', '.join(patterns)}.")
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    return scar
