"""Starting up, and the commands that take a case list, on atrial phantoms."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from table import Row
from timing import Clock, Cost

from ScarSegLib import make_case, make_phantom, save_phantom, search_grid, segment
from ScarSegLib.measures.gaps import measure_gaps
from ScarSegLib.measures.surface import map_surface

_PAPERS_CASES = 34
_COLUMNS = {"image": "lge", "cavity": "cavity", "wall": "wall", "exclude": "exclude", "truth": "truth"}
# What ScarSeg.py imports, apart from two small files that need the desktop's Qt.
_MODULE_START = """
import time, numpy, slicer, slicer.util, vtk
start = time.perf_counter()
import ScarSegSlicer.logic, ScarSegSlicer.sample
print(time.perf_counter() - start)
"""


@dataclass
class Cohort:
    folder: Path
    seed: int
    cases: int
    searched: int
    name = "phantoms"

    def listed(self, count: int) -> Path:
        lines = [",".join(["case", "chamber", *_COLUMNS])]
        for seed in map(str, range(self.seed, self.seed + count)):
            if not (self.folder / seed / "phantom.json").exists():
                save_phantom(make_phantom("la", int(seed)), self.folder / seed)
            lines.append(",".join([seed, "la", *(f"{seed}/{name}.nii.gz" for name in _COLUMNS.values())]))
        (self.folder / "cases.csv").write_text("\n".join(lines))
        return self.folder / "cases.csv"

    def run(self, clock: Clock, command: str, count: int, *options: str) -> Cost:
        return clock.on_cores(2, command, self.listed(count), *options)


def start(cohort: Cohort, clock: Clock) -> Iterator[Row]:
    here = Path.cwd()
    numpy, _ = clock.call(lambda: clock.python(here, "-c", "import numpy"))
    yield Row("`scarseg --help`", clock.process(here, "ScarSegLib", "--help"), "`import numpy`", numpy)
    cost, _ = clock.call(lambda: clock.python(here, "-c", "import ScarSegLib"))
    yield Row("`import ScarSegLib`", cost, "`import numpy`", numpy)
    seconds = min(float(clock.python(here, "-c", _MODULE_START)) for _ in range(3))
    yield Row("The module's imports at Slicer's start", Cost(seconds))


def gaps(cohort: Cohort, clock: Clock) -> Iterator[Row]:
    phantom = make_phantom("la", cohort.seed)
    heart = segment(make_case(phantom.image, "la", landmarks=phantom.landmarks, **phantom.masks)).heart
    surface = map_surface(heart)
    cost, found = clock.call(lambda: measure_gaps(heart, surface))
    yield Row(f"Gaps on {len(found.record()['paths'])} paths round the veins", cost)


def train(cohort: Cohort, clock: Clock) -> Iterator[Row]:
    for method in "gmm", "learned":
        cost = cohort.run(clock, "train", cohort.cases, "--method", method)
        yield Row(f"`train --method {method}`, {cohort.cases} cases", cost)


def evaluate(cohort: Cohort, clock: Clock) -> Iterator[Row]:
    cost = cohort.run(clock, "evaluate", cohort.cases, "--methods", "auto,kmeans,gmm,nsd")
    yield Row(f"`evaluate`, four methods, {cohort.cases} cases", cost)


def search(cohort: Cohort, clock: Clock) -> Iterator[Row]:
    cost = cohort.run(clock, "search", cohort.searched).times(_PAPERS_CASES / cohort.searched)
    scaled = f", scaled from {cohort.searched}" if cohort.searched != _PAPERS_CASES else ""
    yield Row(
        f"`search`, {len(search_grid()):,} settings, {_PAPERS_CASES} cases{scaled}", cost, "an hour", Cost(3600), 1
    )


ON_PHANTOMS = start, gaps, train, evaluate, search
