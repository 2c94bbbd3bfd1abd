"""`scarseg batch`"""

import argparse
from collections import Counter

from ..cohort.batch import COHORT_PAGE, run_batch
from ..cohort.case_list import read_case_list
from ..scar.record import Status
from . import common
from .dispatch import DONE, SOME_FAILED
from .printing import print_notes

_MOST_SHOWN = 10


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"Run the same command again to continue.\n\n{common.methods_help()}"
    common.add_case_list(parser)
    common.add_analysis(parser)
    common.add_out(parser)


def run(options: argparse.Namespace) -> int:
    cases, analysis = read_case_list(options.cases, options.chamber), common.analysis(options)
    with common.workers(options) as workers:
        batch = run_batch(cases, options.out, analysis, workers)
    for row in [row for row in batch.rows if row["status"] != Status.OK][:_MOST_SHOWN]:
        print(f"{row['case']}: {row['status']}. {batch.failures.get(row['case'], row['message'])}")
    counts = Counter(row["status"] for row in batch.rows)
    earlier = f" ({batch.reused} from an earlier run)" if batch.reused else ""
    print(f"{', '.join(f'{count} {status}' for status, count in counts.items())}{earlier}. See {batch.table}")
    if options.report:
        print(f"See {batch.table.with_name(COHORT_PAGE)}")
    print_notes(batch.notes)
    return SOME_FAILED if counts[Status.FAILED] else DONE
