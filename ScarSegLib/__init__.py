"""ScarSeg's numeric core, which runs without Slicer. The names here are its public API (docs/python.md).

Each is imported when it is first used, so that Slicer and the command line start without what they do not need.
"""

# ruff: noqa: F401
import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .assembly import make_case
    from .case import Case
    from .chambers import CHAMBERS
    from .cohort.batch import run_batch
    from .cohort.case_folder import Analysis
    from .cohort.evaluation import evaluate
    from .cohort.search import search
    from .cohort.training import train
    from .cohort.workers import Workers
    from .errors import InputError
    from .grid import Grid
    from .io.case_list import read_case_list
    from .io.cases import load_case
    from .io.consensus import save_consensus
    from .io.evaluations import save_evaluation
    from .io.extras import Extras, Source
    from .io.images import read_image
    from .io.models import load_model, save_model
    from .io.phantoms import save_phantom
    from .io.results import save_result
    from .landmarks import Landmark
    from .measures.findings import examine
    from .methods.registry import METHODS
    from .phantom import make_phantom
    from .pipeline import segment
    from .reading.all_readers import export_table
    from .reading.reading_list import ReadingList
    from .result import Result
    from .study.consensus import find_consensus
    from .study.search import search_grid
    from .version import __version__
    from .volume import Volume

_HOMES = {
    "make_case": ".assembly",
    "Case": ".case",
    "CHAMBERS": ".chambers",
    "Analysis": ".cohort.case_folder",
    "run_batch": ".cohort.batch",
    "evaluate": ".cohort.evaluation",
    "ReadingList": ".reading.reading_list",
    "export_table": ".reading.all_readers",
    "search": ".cohort.search",
    "train": ".cohort.training",
    "Workers": ".cohort.workers",
    "InputError": ".errors",
    "read_case_list": ".io.case_list",
    "load_case": ".io.cases",
    "save_consensus": ".io.consensus",
    "save_evaluation": ".io.evaluations",
    "Extras": ".io.extras",
    "Source": ".io.extras",
    "read_image": ".io.images",
    "load_model": ".io.models",
    "save_model": ".io.models",
    "save_phantom": ".io.phantoms",
    "save_result": ".io.results",
    "Landmark": ".landmarks",
    "examine": ".measures.findings",
    "METHODS": ".methods.registry",
    "make_phantom": ".phantom",
    "segment": ".pipeline",
    "Result": ".result",
    "find_consensus": ".study.consensus",
    "search_grid": ".study.search",
    "__version__": ".version",
    "Grid": ".grid",
    "Volume": ".volume",
}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a misspelt name would pass the type check

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name], __name__), name)
