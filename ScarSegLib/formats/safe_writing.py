"""Writing files whole, without losing anything that is already there."""

import contextlib
import hashlib
import itertools
import json
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError

Writers = Mapping[str, Callable[[Path], object]]

_STAGING, _LOCK = ".scarseg-", ".scarseg.lock"
_RECORD_START = b'{\n  "format_version": '


def write_file(path: Path, content: bytes) -> None:
    write_whole(path, lambda staged: staged.write_bytes(content))


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    """A reader finds the old content or the new, never a part."""
    with _staging(path.parent) as staging:
        write(staging / path.name)
        (staging / path.name).replace(path)


def write_folder(folder: Path, writers: Writers, record_name: str, record: Mapping[str, Any]) -> None:
    """Write each named file, then a JSON record that lists their checksums.

    A file is replaced only if an earlier record vouches for it, so an input or a corrected mask is never overwritten.
    Nothing is put in place until all is written. What only the earlier run wrote goes, lest it be taken for this one's.
    """
    with _staging(folder) as staging:
        for name, write in writers.items():
            write(staging / name)
        checksums = {name: checksum_of(staging / name) for name in writers}
        text = json.dumps({**record, "files": checksums}, indent=2, allow_nan=False)
        (staging / record_name).write_text(text + "\n", encoding="utf-8")

        if (folder / record_name).exists() and is_cut_short(folder / record_name):
            _set_aside_unknown(folder, checksums)
            (folder / record_name).unlink()
        ours = _vouched_for(folder, record_name)
        for name, checksum in checksums.items():
            if name not in ours and (folder / name).exists() and checksum_of(folder / name) != checksum:
                raise _refusal(folder / name)
        for name in ours - set(writers):
            (folder / name).unlink()
        # If this is stopped half way, the folder has no record, and the journal vouches for the mixture in it.
        journal = {name: [checksums.get(name), name in ours and checksum_of(folder / name)] for name in writers}
        write_file(_journal(folder, record_name), json.dumps(journal).encode())
        (folder / record_name).unlink(missing_ok=True)
        for name in [*writers, record_name]:
            (staging / name).replace(folder / name)
        _journal(folder, record_name).unlink()


def check_writable(folder: Path, names: Iterable[str], record_name: str) -> None:
    """Before long work: refuse now what `write_folder` would refuse after it."""
    with _staging(folder):
        ours = _vouched_for(folder, record_name)
    for name in names:
        if name not in ours and (folder / name).exists():
            raise _refusal(folder / name)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of the folder, and clear away what a killed one left half written."""
    folder.mkdir(parents=True, exist_ok=True)
    # SQLite has the one lock in Python's library that works on every system and ends with its process.
    try:
        if not (folder / _LOCK).exists():
            (folder / _LOCK).touch()  # SQLite would make it writable by its owner alone
        lock = sqlite3.connect(folder / _LOCK, timeout=0)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        cause = "another run is writing into it" if is_busy else f"it cannot be written into ({error})"
        raise InputError(f"{folder}: {cause}.") from error
    with contextlib.closing(lock):
        for pattern in f"{_STAGING}*", f"*/{_STAGING}*":
            for leftover in list(folder.glob(pattern)):
                shutil.rmtree(leftover, ignore_errors=True)
        yield


def is_cut_short(record: Path) -> bool:
    """Whether it is the start of a record of ours, or empty, as a crash or a full disk leaves it."""
    text = record.read_bytes().rstrip(b"\0").replace(b"\r", b"")
    return _RECORD_START.startswith(text) or (text.startswith(_RECORD_START) and not text.rstrip().endswith(b"\n}"))


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def spare_path(path: Path) -> Path:
    """With the first number that is free."""
    return next(spare for turn in itertools.count(1) if not (spare := path.with_stem(f"{path.stem}-{turn}")).exists())


def _set_aside_unknown(folder: Path, checksums: Mapping[str, str]) -> None:
    """Without a record, nothing tells whether a reader edited them."""
    unknown = [name for name in checksums if (folder / name).exists() and checksum_of(folder / name) != checksums[name]]
    spare = spare_path(folder / "earlier")
    for name in unknown:
        spare.mkdir(exist_ok=True)
        (folder / name).rename(spare / name)


@contextlib.contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Not a TemporaryDirectory: on Windows, a file from one stays private to its owner wherever it is moved."""
    folder.mkdir(parents=True, exist_ok=True)
    staging = folder / f"{_STAGING}{secrets.token_hex(4)}"
    staging.mkdir()
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _vouched_for(folder: Path, record_name: str) -> set[str]:
    """The folder's files that are still as the record says that they were written."""
    record, journal = folder / record_name, _journal(folder, record_name)
    try:
        if record.exists():
            known = {name: [checksum] for name, checksum in json.loads(record.read_bytes())["files"].items()}
        else:
            known = json.loads(journal.read_bytes()) if journal.exists() else {}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise _refusal(record) from error
    return {path.name for path in folder.iterdir() if path.name in known and checksum_of(path) in known[path.name]}


def _journal(folder: Path, record_name: str) -> Path:
    return folder / f".{record_name}.journal"


def _refusal(path: Path) -> InputError:
    return InputError(f"{path}: it was edited, or is not ScarSeg's, so it is not overwritten. Write somewhere else.")
