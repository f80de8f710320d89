"""Waiting: help, a warm single command, the first compile and the index of the default list."""

import os
import shutil
import statistics
import sys
from pathlib import Path

from benchmarks.measure import lexmill, on_one_core

SAMPLES, JOB = (Path(__file__).parents[1] / name for name in ("inputs", "jobs/nightly.toml"))
BOARD = SAMPLES / "boards" / "board.txt"
ROUNDS = 7

_LAUNCH = "from lexmill.cli.launch import launch; launch()"
_EARLY = "import gc; gc.set_threshold(200_000, 50, 50); import "  # as if `launch` had imported it
# Each measure that only saves time at the start, and Python that runs first and undoes it.
_MEASURES = {
    "not readying Numba's compiler": _EARLY + "numba.core.caching as c; load = c.Cache._load_overload;"
    "c.Cache._load_overload = lambda cache, *a: a[1].refresh() or load(cache, *a)",
    "importing libraries only where they are needed": _EARLY + "polars, pyarrow.parquet, filelock",
}


def main(work: Path) -> None:
    cache = work / "cache"
    for name, inputs in {"word searches alone": [SAMPLES / "puzzles"], "make run": ["--job", JOB]}.items():
        shutil.rmtree(cache, ignore_errors=True)
        print(f"the first run ever, {name}: {lexmill('run', *inputs, '--out', work / name, cache=cache)}")
    builds = []
    for attempt in range(3):
        shutil.rmtree(cache / "indices")
        builds.append(lexmill("index", "--out", work / f"index-{attempt}", cache=cache).seconds)
    print(f"lexmill index of the default list: {min(builds):.2f} s")
    for name, arguments in {"--help": ["--help"], "warm best-move": ["best-move", BOARD]}.items():
        print(f"{name}: {min(lexmill(*arguments, cache=cache).seconds for _ in range(7)):.2f} s")
    for name, undoing in _MEASURES.items():
        saved = [_seconds(undoing, cache) - _seconds("pass", cache) for _ in range(ROUNDS)]
        print(f"saved by {name}: {statistics.median(saved):.2f} s")


def _seconds(first: str, cache: Path) -> float:
    command = [sys.executable, "-c", f"{first}; {_LAUNCH}", "best-move", BOARD]
    return on_one_core(command, env=os.environ | {"LEXMILL_CACHE_DIR": str(cache)}).seconds
