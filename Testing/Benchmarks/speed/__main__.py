"""Times ScarSeg beside its peers, on Linux, and checks that their answers agree: python Testing/Benchmarks/speed"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.path += [str(Path(__file__).parents[3] / folder) for folder in (".", "ScarSeg", "Testing")]

import in_slicer
import kernels
import processes
import studies
from scans import SCANS, Scan
from timing import HEADER, Clock

ON_A_SCAN = {row.__name__: row for row in (*kernels.ROWS, *processes.ROWS, *in_slicer.ROWS)}
ON_PHANTOMS = {row.__name__: row for row in studies.ROWS}
ROWS = [*ON_A_SCAN, *ON_PHANTOMS]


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
    agreed = True
    print(HEADER)
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        clock = Clock(options.seconds, options.cpu, folder / "bytecode")
        folder /= f"{options.atrium.name if options.atrium else 'phantom'}-{options.seed}"
        subjects = [(Scan(name, folder / name, options.seed, options.atrium), ON_A_SCAN) for name in options.scans]
        subjects.append((studies.Cohort(folder / "cohort", options.seed, options.cases, options.searched), ON_PHANTOMS))
        while subjects:  # so that a large scan is let go before the next
            subject, known = subjects.pop(0)
            for row in (row for name in options.rows if name in known for row in known[name](subject, clock)):
                print(row.line(subject.name), flush=True)
                agreed = agreed and row.agrees
    print(f"\nLoad average: {os.getloadavg()[1]:.1f}")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
