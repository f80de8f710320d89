"""Keeping kernels' machine code between runs, in files with a checksum."""

import pickle
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numba
from numba.core import serialize
from numba.core.compiler_lock import global_compiler_lock

from lexmill.support.cache import SetupStep, build_lock, read_checked, write_checked
from lexmill.support.hashes import short_hash


def enable_caching(dispatcher: Any, cache: Path, setup_step: SetupStep) -> None:
    """Have Numba's dispatcher for a kernel load its machine code from `cache`, and save it there."""
    users_cache, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache)
    try:
        dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR = users_cache
    files = _CodeFiles(cache / f"{dispatcher.__module__}.{dispatcher.__name__}", setup_step, ExitStack())
    load_or_compile = dispatcher.compile

    def compile(types: object) -> Any:
        with global_compiler_lock, files.until_saved:
            return load_or_compile(types)

    dispatcher._cache._cache_file, dispatcher.compile = files, compile
    # Numba readies its whole compiler before it looks in its cache, though our machine code needs none of it.
    dispatcher._cache.load_overload = dispatcher._cache._load_overload


class _CodeFiles(NamedTuple):
    """These take the place of Numba's own files, which it would load and run however damaged they were."""

    folder: Path
    setup_step: SetupStep
    until_saved: ExitStack

    def load(self, key: object) -> Any:
        """Return the saved code, or else None while holding a lock, so that only one process compiles it."""
        if code := self._read(key):
            return code
        self.until_saved.enter_context(build_lock(self.folder, self.setup_step))
        return self._read(key)

    def save(self, key: object, code: object) -> None:
        write_checked(self._path(key), serialize.dumps((key, code)))

    def _read(self, key: object) -> Any:
        saved_key, code = pickle.loads(data) if (data := read_checked(self._path(key))) else (None, None)
        return code if saved_key == key else None

    def _path(self, key: object) -> Path:
        return self.folder / f"{short_hash(key)}.kernel"
