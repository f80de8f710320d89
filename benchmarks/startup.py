"""Waiting: help, a warm single command, the first compile and the index of the default list."""

import shutil
from pathlib import Path

from benchmarks.measure import lexmill

BOARD = Path(__file__).parents[1] / "inputs" / "boards" / "board.txt"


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
