"""The user's cache directory: compiled kernels and indices. All of it may be deleted between runs."""

import atexit
import functools
import logging
import os
import shutil
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

from lexmill.support.disk import write_whole
from lexmill.support.hashes import short_hash

VARIABLE = "LEXMILL_CACHE_DIR"
KEPT_DAYS = 30  # since the last use
_DAY = 24 * 60 * 60
_CHECK_BYTES = 4


class Chore(NamedTuple):
    """Work that is done once, and so is charged to no input's time limit."""

    doing: str = ""  # for the user; nothing if it is quick
    is_compiling: bool = False


QUICK = Chore()

damage_found = threading.Event()
watchers: list[Callable[[Chore | None], None]] = []  # told of each chore, and None when it is done


@functools.cache
def cache_dir() -> Path:
    folder = Path(os.environ.get(VARIABLE) or platformdirs.user_cache_dir("lexmill")).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # A service account may have no home. Workers inherit the stand-in.
        folder = Path(tempfile.mkdtemp(prefix="lexmill-"))
        os.environ[VARIABLE] = str(folder)
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def entry(kind: str, name: str, origin: object) -> Path:
    """The folder for one edition of something, such as the word list at a path, which is its `origin`.

    Each origin marks the edition that it has now. One that loses its last mark is removed.
    """
    folder, mark = cache_dir() / kind / name, cache_dir() / kind / "marks" / short_hash(origin)
    before = _marked(mark)
    if before != name or _days_old(mark) > 1:
        mark.parent.mkdir(parents=True, exist_ok=True)
        write_whole(mark, name.encode())
        if before or not folder.exists():
            _prune(folder.parent, before)
    return folder


def _prune(entries: Path, released: str) -> None:
    marked = set()
    for mark in (entries / "marks").iterdir():
        if _days_old(mark) > KEPT_DAYS:
            mark.unlink(missing_ok=True)
        marked.add(_marked(mark))
    for folder in entries.glob("[0-9a-f]" * 16):
        if folder.name not in marked and (folder.name == released or _days_old(folder) > KEPT_DAYS):
            shutil.rmtree(folder, ignore_errors=True)


def _marked(mark: Path) -> str:
    with suppress(OSError):
        return mark.read_text("latin-1")
    return ""


def _days_old(path: Path) -> float:
    with suppress(OSError):
        return (time.time() - path.stat().st_mtime) / _DAY
    return 0


def write_checked(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, data + zlib.crc32(data).to_bytes(_CHECK_BYTES))


def read_checked(path: Path) -> memoryview | None:
    """None if it is missing or damaged."""
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return None
    data, check = content[:-_CHECK_BYTES], content[-_CHECK_BYTES:]
    if len(data) and zlib.crc32(data).to_bytes(_CHECK_BYTES) == check:
        return data
    note_damage()
    return None


def note_damage() -> None:
    if not damage_found.is_set():
        damage_found.set()
        logging.getLogger(__name__).warning("rebuilding damaged files of the cache in %s", cache_dir())


@contextmanager
def building(folder: Path, chore: Chore = QUICK) -> Iterator[None]:
    """Wait for any other process that is filling this folder of the cache."""
    from filelock import FileLock  # slow to import, and a warm cache never needs it

    folder.mkdir(parents=True, exist_ok=True)
    with busy_with(chore), FileLock(folder / "lock"):
        yield


@contextmanager
def busy_with(chore: Chore) -> Iterator[None]:
    announce(chore)
    for watcher in watchers:
        watcher(chore)
    try:
        yield
    finally:
        for watcher in watchers:
            watcher(None)


@functools.cache
def announce(chore: Chore) -> None:
    if chore.doing:
        logging.getLogger(__name__).info("%s. This happens once.", chore.doing)
