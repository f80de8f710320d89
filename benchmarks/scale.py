"""Large archives: the nights, beside an earlier release if one is given, and what reads the tables."""

import os
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import LEXMILL, Cost, first_run, lexmill
from benchmarks.selfplay import play_games, write_archive

GAMES = 200_000
POSITIONS = 1_000_000
_FOR_ONE_WORKER = 20_000  # games


def main(work: Path, earlier: Path | None, size: int) -> None:
    games, inputs = play_games([(0.7, 0.7)] * 2000, seed=1), work / "inputs"
    programs = {"now": LEXMILL} | ({"earlier": earlier} if earlier else {})

    def compare(title: str, *command: object) -> None:
        costs = []
        for name, program in programs.items():
            _settle(inputs)
            costs.append(lexmill(*command, "--out", work / name, program=program))
        beside = "".join(
            f"; {costs[0].seconds / each.seconds:.2f} of the earlier {each}" for each in costs[1:]
        )
        print(f"  {title}: {costs[0]}{beside}", flush=True)

    write_archive(inputs, games, range(min(size, _FOR_ONE_WORKER)))
    for program in programs.values():
        first_run(inputs / "round000", program=program)  # warms the caches
    _show_workers(lambda workers: first_run(inputs, "--workers", workers))
    write_archive(inputs, games, range(_FOR_ONE_WORKER, size))
    print(f"{size:,} games")
    night = ("run", inputs, "--workers", 2)
    compare("from nothing to the tables", *night, "--no-report")
    compare("the first build of both sites", "report")
    for name in programs:
        print(f"  {name}: `turns` {_bytes(work / name / 'latest/turns') / size:,.0f} bytes a game", end=", ")
        print(f"the sites {_bytes(work / name / 'report', work / name / 'private') / 1e6:,.0f} MB")
    compare("nothing new, with the sites", *night)
    write_archive(inputs, games, range(size, size * 101 // 100))
    compare("1% new, with the sites", *night)
    print(f"  suggest: {lexmill('suggest', '--out', work / 'now')}")
    print(f"  mine 100: {lexmill('mine', '--out', work / 'now', '--into', work / 'new.cgp', '--count', 100)}")
    lines = islice(cycle(line for game in games for line in game.positions), POSITIONS)
    (work / "long.cgp").write_text("\n".join(lines))
    print(f"One CGP file of {POSITIONS:,} positions: {first_run(work / 'long.cgp')}")


def _settle(inputs: Path) -> None:
    """Or the program that goes first would wait for the disk, and warm its cache for the other."""
    os.sync()
    for path in inputs.rglob("*.gcg"):
        path.read_bytes()


def _show_workers(run: Callable[[int], Cost]) -> None:
    one, two = run(1), run(2)
    print(f"One worker: {one}; two: {two}; {one.seconds / two.seconds:.2f} times as fast", flush=True)


def _bytes(*folders: Path) -> int:
    """Files that are links to one another count once."""
    statuses = (path.stat() for folder in folders for path in folder.rglob("*.*"))
    return sum({status.st_ino: status.st_size for status in statuses}.values())
