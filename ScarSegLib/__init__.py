"""ScarSeg's numeric core, which runs without Slicer. The names here are its public API (docs/python.md)."""

from .assembly import make_case
from .case import Case
from .chambers import CHAMBERS
from .cohort.batch import Analysis, run_batch
from .cohort.evaluation import evaluate
from .cohort.reading_list import ReadingList
from .cohort.readings import export_table
from .cohort.search import search
from .cohort.training import train
from .cohort.workers import Workers
from .errors import InputError
from .io.case_list import read_case_list
from .io.cases import load_case
from .io.consensus import save_consensus
from .io.evaluations import save_evaluation
from .io.findings import Extras, Source
from .io.images import read_image
from .io.models import load_model, save_model
from .io.phantoms import save_phantom
from .io.results import save_result
from .landmarks import Landmark
from .measures.findings import examine
from .methods.registry import METHODS
from .phantom import make_phantom
from .pipeline import segment
from .result import Result
from .study.consensus import find_consensus
from .study.search import search_grid
from .version import __version__
from .volume import Grid, Volume

__all__ = [
    "CHAMBERS",
    "METHODS",
    "Analysis",
    "Case",
    "Extras",
    "Grid",
    "InputError",
    "Landmark",
    "ReadingList",
    "Result",
    "Source",
    "Volume",
    "Workers",
    "__version__",
    "evaluate",
    "examine",
    "export_table",
    "find_consensus",
    "load_case",
    "load_model",
    "make_case",
    "make_phantom",
    "read_case_list",
    "read_image",
    "run_batch",
    "save_consensus",
    "save_evaluation",
    "save_model",
    "save_phantom",
    "save_result",
    "search",
    "search_grid",
    "segment",
    "train",
]
