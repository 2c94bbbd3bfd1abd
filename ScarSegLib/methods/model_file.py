"""A trained model as a JSON file. Reading one runs no code from it."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..anatomy.finder.model import ANATOMY, AnatomyModel
from ..case.chambers import find_chamber
from ..errors import InputError
from ..formats.safe_writing import write_file
from ..version import __version__
from .model import Model
from .registry import TRAINERS

FORMAT_VERSION = 1
_FORMAT = "ScarSeg model"
_LARGEST_BYTES = 50_000_000


def save_model(model: Model | AnatomyModel, path: str | Path) -> None:
    """An earlier model is replaced; any other file is not."""
    check_replaceable(Path(path))
    stored = {"format": _FORMAT, "format_version": FORMAT_VERSION, "scarseg_version": __version__}
    text = json.dumps({**stored, "method": model.method, **dataclasses.asdict(model)}, allow_nan=False)
    write_file(Path(path), (text + "\n").encode())


def check_replaceable(path: Path) -> None:
    if path.exists():
        try:
            load_model(path)
        except InputError as error:
            raise InputError(f"{path}: it is not a ScarSeg model, so it is not overwritten.") from error


def load_model(path: str | Path) -> Model | AnatomyModel:
    stored = _stored(Path(path))
    try:
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError("it was written by a newer ScarSeg, so upgrade this one")
        if stored["method"] == ANATOMY:
            model = AnatomyModel(find_chamber(stored["chamber"]).key, list(stored["scans"]), stored["data"])
            model.weights()
            return model
        trainer = TRAINERS[stored["method"]]
        trainer.check(stored["data"])
        parameters = trainer.parameters.parse(stored["parameters"]).values()
        return Model(
            trainer.name, find_chamber(stored["chamber"]).key, parameters, list(stored["scans"]), stored["data"]
        )
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it lacks or does not know {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(f"{path}: the model cannot be used: {cause}.") from error


def load_models(paths: Sequence[str | Path]) -> tuple[Model | None, AnatomyModel | None]:
    """A method's model and an anatomy model, in any order."""
    models = list(map(load_model, paths))
    if len({type(model) for model in models}) < len(models):
        raise InputError("Give at most one model for the method, and one for the anatomy.")
    return (
        next((model for model in models if isinstance(model, Model)), None),
        next((model for model in models if isinstance(model, AnatomyModel)), None),
    )


def _stored(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        stored = path.stat().st_size <= _LARGEST_BYTES and json.loads(path.read_bytes(), parse_constant=int)
    except (ValueError, RecursionError):  # `int` raises the first for NaN and Infinity
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != _FORMAT:
        raise InputError(f"{path}: it is not a ScarSeg model. 'scarseg train' makes one.")
    return stored
