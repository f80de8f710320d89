"""Waiting: help, a warm single command, the first compile and the index of the default list."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import lexmill

BOARD = Path(__file__).parents[1] / "inputs" / "boards" / "board.txt"
ROUNDS = 15

_LAUNCH = "from pipeline.cli.launch import launch; launch()"
_EARLY = "import gc; gc.set_threshold(200_000, 50, 50); import "  # as if `launch` had imported it
# Each measure that only saves time at the start: a command, and Python that runs first and undoes it.
_MEASURES = {
    "launch.py: an early first worker, and little collecting of garbage": (
        "run",
        "import pipeline.cli.launch as l, pipeline.cli.app as a; l.launch = a.main",
    ),
    "not readying Numba's compiler": (
        "run",
        _EARLY + "numba.core.caching as c; load = c.Cache._load_overload;"
        "c.Cache._load_overload = lambda cache, *a: a[1].refresh() or load(cache, *a)",
    ),
    "importing libraries only where they are needed": (
        "best-move",
        _EARLY + "polars, pyarrow.parquet, filelock",
    ),
}


def main(work: Path) -> None:
    cache = work / "cache"
    (work / "words.txt").write_text("at")
    compile_all = lexmill(
        "run", BOARD, "--out", work / "out", "--wordlist", work / "words.txt", "--no-report", cache=cache
    )
    print(f"first run ever, compiling every kernel: {compile_all.seconds:.1f} s")
    builds = []
    for attempt in range(3):
        shutil.rmtree(cache / "indices")
        builds.append(lexmill("index", "--out", work / f"index-{attempt}", cache=cache).seconds)
    print(f"lexmill index of the default list: {min(builds):.2f} s")
    for name, arguments in {"--help": ["--help"], "warm best-move": ["best-move", BOARD]}.items():
        print(f"{name}: {min(lexmill(*arguments, cache=cache).seconds for _ in range(7)):.2f} s")
    for name, (command, undoing) in _MEASURES.items():
        saved = [_seconds(undoing, command, cache) - _seconds("pass", command, cache) for _ in range(ROUNDS)]
        print(f"saved by {name}: {statistics.median(saved):.2f} s")
    alone = _seconds("from pipeline.batch.warm import load_kernels; load_kernels()", "run", work / "cold")
    shared = _seconds("pass", "run", work / "also cold")
    print(f"saved by compiling in two processes: {alone - shared:.1f} s")


def _seconds(first: str, command: str, cache: Path) -> float:
    with tempfile.TemporaryDirectory() as out:
        flags = ["--out", out, "--no-report"] if command == "run" else []
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", f"{first}; {_LAUNCH}", command, BOARD, *flags],
            env=os.environ | {"LEXMILL_CACHE_DIR": str(cache)},
            capture_output=True,
            check=True,
        )
        return time.perf_counter() - start
