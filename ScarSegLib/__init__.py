"""ScarSeg's numeric core, which runs without Slicer. The names here are its public API (docs/python.md).

Each is imported when it is first used, so that Slicer and the command line start without what they do not need.
"""

# ruff: noqa: F401
import importlib

TYPE_CHECKING = False  # importing `typing` would take longer than all else before the command line can catch Ctrl-C
if TYPE_CHECKING:
    from .anatomy.assembly import make_case
    from .case.case import Case
    from .case.chambers import CHAMBERS
    from .case.landmarks import Landmark
    from .cohort.analysis import Analysis
    from .cohort.batch import run_batch
    from .cohort.case_folder import save_result
    from .cohort.case_list import read_case_list
    from .cohort.extras import Extras, Source
    from .cohort.loading import load_case
    from .cohort.workers import Workers
    from .errors import InputError, NotAssessable
    from .formats.images import read_image
    from .image.grid import Grid
    from .image.volume import Volume
    from .measures.registry import examine
    from .methods.model_file import load_model, save_model
    from .methods.registry import METHODS
    from .phantom import make_chest_phantom, make_phantom
    from .phantom.files import save_phantom
    from .reading.all_readers import export_table
    from .reading.reading_list import ReadingList
    from .scar.pipeline import segment
    from .scar.scar import Result, Scar
    from .study.consensus import find_consensus
    from .study.consensus_files import save_consensus
    from .study.evaluation import evaluate
    from .study.evaluation_files import save_evaluation
    from .study.search import search_grid
    from .study.search_run import search
    from .study.training import train
    from .version import __version__

_HOMES = {
    "make_case": ".anatomy.assembly",
    "Case": ".case.case",
    "CHAMBERS": ".case.chambers",
    "Analysis": ".cohort.analysis",
    "run_batch": ".cohort.batch",
    "evaluate": ".study.evaluation",
    "ReadingList": ".reading.reading_list",
    "export_table": ".reading.all_readers",
    "search": ".study.search_run",
    "train": ".study.training",
    "Workers": ".cohort.workers",
    "InputError": ".errors",
    "NotAssessable": ".errors",
    "read_case_list": ".cohort.case_list",
    "load_case": ".cohort.loading",
    "save_consensus": ".study.consensus_files",
    "save_evaluation": ".study.evaluation_files",
    "Extras": ".cohort.extras",
    "Source": ".cohort.extras",
    "read_image": ".formats.images",
    "load_model": ".methods.model_file",
    "save_model": ".methods.model_file",
    "save_phantom": ".phantom.files",
    "save_result": ".cohort.case_folder",
    "Landmark": ".case.landmarks",
    "examine": ".measures.registry",
    "METHODS": ".methods.registry",
    "make_phantom": ".phantom",
    "make_chest_phantom": ".phantom",
    "segment": ".scar.pipeline",
    "Result": ".scar.scar",
    "Scar": ".scar.scar",
    "find_consensus": ".study.consensus",
    "search_grid": ".study.search",
    "__version__": ".version",
    "Grid": ".image.grid",
    "Volume": ".image.volume",
}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a misspelt name would pass the type check

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name], __name__), name)
