"""Large archives: a first run, a night with nothing new, a night with 1% new, and one long CGP file."""

import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import Cost, first_run, lexmill
from benchmarks.selfplay import play_games, write_archive

SIZES = (20_000, 200_000)
POSITIONS = 1_000_000


def main(work: Path) -> None:
    games = play_games([(0.7, 0.7)] * 2000, seed=1)
    for size in SIZES:
        inputs = work / f"games-{size}"
        write_archive(inputs, games, range(size))
        time.sleep(2)  # newer files are read again the next night, in case they were still being written
        if size == SIZES[0]:
            first_run(inputs / "round000")  # warms the caches
        night = ("run", inputs, "--out", work / f"out-{size}", "--no-report")
        full = lexmill(*night)
        _show(f"{size:,} games, first run", full)
        _show("  nothing new", lexmill(*night), full)
        write_archive(inputs, games, range(size, size + size // 100))
        _show("  1% new", lexmill(*night), full)
    _show("  1% new, with the report", _with_report(inputs, games, night[:-1]), full)
    one = first_run(inputs, "--workers", 1)
    two = first_run(inputs, "--workers", 2)
    print(
        f"one worker {one.seconds:.0f} s, two workers {two.seconds:.0f} s: {one.seconds / two.seconds:.2f}x"
    )
    lines = islice(cycle(line for game in games for line in game.positions), POSITIONS)
    (work / "long.cgp").write_text("\n".join(lines))
    _show(f"one CGP file of {POSITIONS:,} positions", first_run(work / "long.cgp"))


def _with_report(inputs: Path, games: list, night: tuple) -> Cost:
    write_archive(inputs, games, range(SIZES[-1] * 101 // 100, SIZES[-1] * 102 // 100))
    return lexmill(*night)


def _show(name: str, cost: Cost, full: Cost | None = None) -> None:
    share = f" ({cost.seconds / full.seconds:.1%} of the first run)" if full else ""
    cores = cost.cpu_seconds / cost.seconds
    print(f"{name}: {cost.seconds:.1f} s{share}, {cost.megabytes:.0f} MB, {cores:.2f} cores", flush=True)
