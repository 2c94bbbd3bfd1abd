"""Fine-tuning the heart's finder on a case list's own masks."""

import importlib.util
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..anatomy.finder.model import AnatomyModel, scan_fingerprint
from ..anatomy.finder.networks import network_for
from ..case.chambers import CHAMBERS, LEFT_VENTRICLE
from ..cohort.case_list import ListedCase
from ..cohort.workers import Workers
from ..errors import InputError
from ..image.volume import Volume
from ..methods.parameters import Parameters, parameter


@dataclass(frozen=True)
class AnatomyParameters(Parameters):
    steps: int = parameter(1200, "Steps", "How long it trains.", 1, 100_000)


def train_anatomy(cases: Sequence[ListedCase], parameters: Mapping[str, object], workers: Workers) -> AnatomyModel:
    """It runs in this process, on all cores. The workers only show its progress."""
    steps, chambers = AnatomyParameters.parse(parameters).steps, sorted({case.chamber for case in cases})
    if len(chambers) > 1:
        raise InputError(f"A model is for one chamber, but the cases are of {' and '.join(chambers)}.")
    chamber = CHAMBERS[chambers[0]]
    needed = ["cavity", "wall"] if chamber == LEFT_VENTRICLE else ["cavity"]
    if lacking := [case.name for case in cases if not all(map(case.mask, needed))]:
        raise InputError(f"No model was trained. These cases lack a {' or '.join(needed)}: {', '.join(lacking)}.")
    if not importlib.util.find_spec("torch"):
        raise InputError("Training the anatomy needs PyTorch. Install it with 'pip install torch'.")
    from ..training.fine_tuning import fine_tune

    networks: dict[str, str] = {}  # by each scan's fingerprint

    def examples() -> Iterator[tuple[Volume, Volume, Volume | None]]:
        for done, listed in enumerate(cases):
            workers.progress("Reading", done, len(cases))
            try:
                scan = listed.read_scan()
                masks = listed.load(scan, find=False).anatomy.masks
                networks[scan_fingerprint(scan)] = network_for(scan.grid, chamber).name
            except InputError as error:
                raise InputError(f"No model was trained. Mend or remove the case {listed.name}: {error}") from error
            yield scan, masks["cavity"][0], masks["wall"][0] if "wall" in masks else None

    weights = fine_tune(examples(), chamber, steps=steps, progress=workers.progress)
    return AnatomyModel.of(chamber.key, list(networks), next(iter(networks.values())), weights)
