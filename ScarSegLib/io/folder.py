"""Writing an output folder without losing anything that is in it."""

from __future__ import annotations

import hashlib
import json
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError


def write_folder(
    folder: Path, writers: Mapping[str, Callable[[Path], None]], record_name: str, record: Mapping[str, Any]
) -> None:
    """Write each named file, then a JSON record that lists their checksums.

    A file is replaced only if an earlier record vouches for it, so an input or a corrected mask is never overwritten.
    Nothing is put in place until all is written.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".scarseg-", dir=folder) as staging:
        for name, write in writers.items():
            write(Path(staging, name))
        checksums = {name: _checksum(Path(staging, name)) for name in writers}
        text = json.dumps({**record, "files": checksums}, indent=2, allow_nan=False)
        Path(staging, record_name).write_text(text + "\n", encoding="utf-8")

        earlier = _recorded_checksums(folder / record_name)
        for name, checksum in checksums.items():
            if (folder / name).exists() and _checksum(folder / name) not in (checksum, earlier.get(name)):
                raise _refusal(folder / name)
        for name in [*writers, record_name]:
            Path(staging, name).replace(folder / name)


def _recorded_checksums(record: Path) -> dict[str, str]:
    try:
        return dict(json.loads(record.read_bytes())["files"]) if record.exists() else {}
    except (ValueError, KeyError, TypeError) as error:
        raise _refusal(record) from error


def _refusal(path: Path) -> InputError:
    return InputError(f"{path}: it was edited, or is not ScarSeg's, so it is not overwritten. Choose another folder.")


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
