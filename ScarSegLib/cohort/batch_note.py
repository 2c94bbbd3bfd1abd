"""What a batch folder remembers of its run, so that a reader can open it."""

import contextlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from ..errors import InputError
from ..formats.safe_writing import write_file

FORMAT_VERSION = 2
_NAME = ".batch.json"


@dataclass(frozen=True)
class BatchNote:
    """`case_list` is relative to the folder, so that the two can move together. `chamber` is its first case's."""

    case_list: str = ""
    chamber: str | None = None
    anatomy: dict[str, Any] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # by case

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / _NAME).is_file():
            return cls()
        try:
            stored = json.loads((folder / _NAME).read_bytes())
            if stored["format_version"] == 1 and (stored["chamber"], stored["anatomy"].get("wall_mm")) == ("lv", 8):
                stored["anatomy"]["wall_mm"] = None  # it meant that the wall follows the image
            if stored["format_version"] == 1:
                stored["anatomy"]["find"] = False
            return cls(**{key: stored[key] for key in asdict(cls())})
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{folder / _NAME}: it is damaged. Run the batch again.") from error

    def save(self, folder: Path) -> None:
        write_file(folder / _NAME, json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}).encode())


def relative_path(path: Path, folder: Path) -> str:
    with contextlib.suppress(ValueError):  # Windows has none between drives
        path = Path(os.path.relpath(path.resolve(), folder.resolve()))
    return path.as_posix()
