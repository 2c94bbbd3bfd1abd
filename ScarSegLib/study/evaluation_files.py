"""An evaluation as files."""

from functools import partial
from pathlib import Path

from ..formats.results_table import keep_finished
from ..formats.safe_writing import check_writable, write_folder
from ..formats.tables import write_table
from ..version import __version__
from .comparison import Evaluation
from .evaluation_page import evaluation_page

FORMAT_VERSION = 1
PAGE = "evaluation.html"
_RECORD = "evaluation.json"
_TABLES = ("scores", "summary", "tests", "best", "raters", "observers", "correlations")


def check_evaluation_folder(folder: Path) -> None:
    check_writable(folder, [PAGE, *(f"{name}.csv" for name in _TABLES)], _RECORD)


def save_evaluation(evaluation: Evaluation, folder: str | Path) -> list[str]:
    """Returns a note if earlier scores were kept beside the new ones."""
    tables = {f"{name}.csv": partial(write_table, rows) for name, rows in evaluation.tables.items()}
    page = {PAGE: lambda path: path.write_text(evaluation_page(evaluation), encoding="utf-8")}
    record = {
        "format_version": FORMAT_VERSION,
        "scarseg_version": __version__,
        "methods": list(evaluation.by_method),
        "notes": evaluation.notes,
    }
    notes = keep_finished(Path(folder, "scores.csv"), evaluation.scores)
    write_folder(Path(folder), {**tables, **page}, _RECORD, record)
    return notes
