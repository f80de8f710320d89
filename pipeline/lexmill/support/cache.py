"""The user's cache directory: compiled kernels and indices. All of it may be deleted between runs."""

import atexit
import functools
import io
import logging
import os
import shutil
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from lexmill.support.disk import write_whole
from lexmill.support.hashes import short_hash

VARIABLE = "LEXMILL_CACHE_DIR"
KEPT_DAYS = 30  # since the last use
_DAY = 24 * 60 * 60
_CHECK_BYTES = 4


class SetupStep(NamedTuple):
    """A set-up step, such as compiling or indexing, is done once and counts towards no time limit."""

    description: str = ""  # for the user; empty if the step is too quick to mention
    is_compiling: bool = False


QUICK_STEP = SetupStep()

damage_found = threading.Event()
step_listeners: list[Callable[[SetupStep | None], None]] = []  # told each step, then None at its end


@functools.cache
def cache_dir() -> Path:
    folder = Path(os.environ.get(VARIABLE) or platformdirs.user_cache_dir("lexmill")).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # A service account may have no home. Workers inherit this folder.
        folder = Path(tempfile.mkdtemp(prefix="lexmill-"))
        os.environ[VARIABLE] = str(folder)
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def cache_entry(kind: str, name: str, origin: object) -> Path:
    """Return the cache folder for one version of something, such as the word list at a path.

    `origin` identifies that something. It keeps a mark on the version that it uses, and a folder that loses
    its last mark is removed.
    """
    folder, mark = cache_dir() / kind / name, cache_dir() / kind / "marks" / short_hash(origin)
    before = _read_mark(mark)
    if before != name or _days_old(mark) > 1:
        mark.parent.mkdir(parents=True, exist_ok=True)
        write_whole(mark, name.encode())
        if before or not folder.exists():
            _prune(folder.parent, before)
    return folder


def _prune(entries: Path, released: str) -> None:
    """Remove stale marks, and each unmarked folder that has just been released or is stale itself."""
    marked = set()
    for mark in (entries / "marks").iterdir():
        if _days_old(mark) > KEPT_DAYS:
            mark.unlink(missing_ok=True)
        marked.add(_read_mark(mark))
    for folder in entries.glob("[0-9a-f]" * 16):
        if folder.name not in marked and (folder.name == released or _days_old(folder) > KEPT_DAYS):
            shutil.rmtree(folder, ignore_errors=True)


def _read_mark(mark: Path) -> str:
    with suppress(OSError):
        return mark.read_text("latin-1")
    return ""


def _days_old(path: Path) -> float:
    with suppress(OSError):
        return (time.time() - path.stat().st_mtime) / _DAY
    return 0


def write_checked(path: Path, data: bytes) -> None:
    """Write data to a file, followed by a checksum."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, data + zlib.crc32(data).to_bytes(_CHECK_BYTES))


def read_checked(path: Path) -> memoryview | None:
    """Return the data that `write_checked` wrote, or None if the file is missing or damaged."""
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return None
    data, check = content[:-_CHECK_BYTES], content[-_CHECK_BYTES:]
    if len(data) and zlib.crc32(data).to_bytes(_CHECK_BYTES) == check:
        return data
    note_damage()
    return None


def save_arrays(path: Path, arrays: Iterable[Any]) -> None:
    import numpy as np  # a worker must start without it

    buffer = io.BytesIO()
    np.savez(buffer, *arrays)
    write_whole(path, buffer.getvalue())


def load_arrays(path: Path) -> list[Any] | None:
    """Return the arrays that `save_arrays` wrote, or None if they are missing or fail their checksums."""
    import numpy as np

    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return list(arrays.values())
    except FileNotFoundError:
        return None
    except Exception:  # NumPy and zipfile have a dozen ways to say it
        note_damage()
        return None


def note_damage() -> None:
    """Warn, once in a process, that damaged files of the cache are being rebuilt."""
    if not damage_found.is_set():
        damage_found.set()
        logging.getLogger(__name__).warning("rebuilding damaged files of the cache in %s", cache_dir())


@contextmanager
def build_lock(folder: Path, step: SetupStep = QUICK_STEP) -> Iterator[None]:
    """Lock a folder of the cache in order to fill it, first waiting for any other process that does so."""
    from filelock import FileLock  # slow to import, and a warm cache never needs it

    folder.mkdir(parents=True, exist_ok=True)
    with running_step(step), FileLock(folder / "lock"):
        yield


@contextmanager
def running_step(step: SetupStep) -> Iterator[None]:
    """Tell the user and the listeners that a set-up step is under way for the length of the block."""
    announce_step(step)
    for listener in step_listeners:
        listener(step)
    try:
        yield
    finally:
        for listener in step_listeners:
            listener(None)


@functools.cache
def announce_step(step: SetupStep) -> None:
    """Tell the user of a slow set-up step, once in a process."""
    if step.description:
        logging.getLogger(__name__).info("%s. This happens once.", step.description)
