"""Times ScarSeg beside its peers, on Linux, and checks that their answers agree: python Testing/Benchmarks/speed"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

sys.path += [str(Path(__file__).parents[3] / folder) for folder in (".", "ScarSeg", "Testing")]

import in_slicer
import kernels
import processes
import studies
from scans import SCANS, USUAL, Scan
from table import Row, tables
from timing import Clock

ON_EVERY_SCAN = (*kernels.ON_EVERY_SCAN, *processes.ON_EVERY_SCAN, in_slicer.editing)
ON_USUAL_SCANS = (*kernels.ON_USUAL_SCANS, *processes.ON_USUAL_SCANS, in_slicer.reading)
ROWS = [job.__name__ for job in (*ON_EVERY_SCAN, *ON_USUAL_SCANS, *studies.ON_PHANTOMS)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--scans", nargs="+", choices=SCANS, default=list(SCANS))
    parser.add_argument("--atrium", type=Path, help="a folder with lge.nii.gz and cavity.nii.gz (default: a phantom)")
    parser.add_argument("--seed", type=int, default=200, help="of the phantoms and the noise")
    parser.add_argument("--cases", type=int, default=34, help="in the cohorts")
    parser.add_argument("--searched", type=int, default=34, help="how many of 34 cases the search runs on")
    parser.add_argument("--seconds", type=float, default=2, help="repeat a job for this long, and keep its best time")
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    parser.add_argument("--keep", type=Path, help="a folder in which the inputs last until the next run")
    options = parser.parse_args()
    results: dict[str, dict[str, Row]] = {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        clock = Clock(options.seconds, options.cpu, folder / "bytecode")
        folder /= f"{options.atrium.name if options.atrium else 'phantom'}-{options.seed}"
        cohort = studies.Cohort(folder / "cohort", options.seed, options.cases, options.searched)
        for name in *options.scans, cohort.name:
            subject = (
                Scan(name, folder / name, options.seed, options.atrium, options.cases) if name in SCANS else cohort
            )
            jobs = [job for job in _jobs_on(name) if job.__name__ in options.rows]
            for row in (row for job in jobs for row in job(subject, clock)):
                print(f"{name}: {row.title}: {row}", file=sys.stderr)
                results.setdefault(row.title, {})[name] = row
    print(*tables(results), f"\nLoad average over the last five minutes: {os.getloadavg()[1]:.1f}", sep="\n")
    return 0 if all(row.agrees for rows in results.values() for row in rows.values()) else 1


def _jobs_on(name: str) -> Sequence[Callable[..., Iterator[Row]]]:
    if name not in SCANS:
        return studies.ON_PHANTOMS
    return (*ON_EVERY_SCAN, *ON_USUAL_SCANS) if name in USUAL else ON_EVERY_SCAN


if __name__ == "__main__":
    sys.exit(main())
