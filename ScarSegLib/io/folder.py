"""Writing files whole, without losing anything that is already there."""

from __future__ import annotations

import hashlib
import json
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError

Writers = Mapping[str, Callable[[Path], object]]


def write_file(path: Path, content: bytes) -> None:
    """A reader finds the old content or the new, never a part."""
    with _staging(path.parent) as staging:
        Path(staging, path.name).write_bytes(content)
        Path(staging, path.name).replace(path)


def write_folder(folder: Path, writers: Writers, record_name: str, record: Mapping[str, Any]) -> None:
    """Write each named file, then a JSON record that lists their checksums.

    A file is replaced only if an earlier record vouches for it, so an input or a corrected mask is never overwritten.
    Nothing is put in place until all is written. What only the earlier run wrote goes, lest it be taken for this one's.
    """
    with _staging(folder) as staging:
        for name, write in writers.items():
            write(Path(staging, name))
        checksums = {name: _checksum(Path(staging, name)) for name in writers}
        text = json.dumps({**record, "files": checksums}, indent=2, allow_nan=False)
        Path(staging, record_name).write_text(text + "\n", encoding="utf-8")

        ours = _vouched_for(folder, record_name)
        for name, checksum in checksums.items():
            if name not in ours and (folder / name).exists() and _checksum(folder / name) != checksum:
                raise _refusal(folder / name)
        for name in ours - set(writers):
            (folder / name).unlink()
        for name in [*writers, record_name]:
            Path(staging, name).replace(folder / name)


def check_writable(folder: Path, names: Iterable[str], record_name: str) -> None:
    """Before long work: refuse now what `write_folder` would refuse after it."""
    with _staging(folder):
        ours = _vouched_for(folder, record_name)
    for name in names:
        if name not in ours and (folder / name).exists():
            raise _refusal(folder / name)


def _staging(folder: Path) -> tempfile.TemporaryDirectory[str]:
    folder.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix=".scarseg-", dir=folder)


def _vouched_for(folder: Path, record_name: str) -> set[str]:
    """The folder's files that are still as the record says that they were written."""
    record = folder / record_name
    try:
        recorded = dict(json.loads(record.read_bytes())["files"]) if record.exists() else {}
    except (ValueError, KeyError, TypeError) as error:
        raise _refusal(record) from error
    return {path.name for path in folder.iterdir() if path.name in recorded and _checksum(path) == recorded[path.name]}


def _refusal(path: Path) -> InputError:
    return InputError(f"{path}: it was edited, or is not ScarSeg's, so it is not overwritten. Write somewhere else.")


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
