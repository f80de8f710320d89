"""The user's cache directory: compiled kernels and indices. All of it may be deleted between runs."""

import atexit
import functools
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

VARIABLE = "LEXMILL_CACHE_DIR"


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


@contextmanager
def building(folder: Path) -> Iterator[None]:
    """Wait for any other process that is filling this folder of the cache."""
    from filelock import FileLock  # slow to import, and a warm cache never needs it

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        yield
