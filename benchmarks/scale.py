"""Large archives: a first run, a night with nothing new, a night with 1% new, and one long CGP file."""

from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import Cost, first_run, lexmill
from benchmarks.selfplay import BotGame, play_games, write_archive

SIZES = (20_000, 200_000)
POSITIONS = 1_000_000


def main(work: Path) -> None:
    games = play_games([(0.7, 0.7)] * 2000, seed=1)
    for size in SIZES:
        _nights(work / f"games-{size}", work / f"out-{size}", games, size)
    lines = islice(cycle(line for game in games for line in game.positions), POSITIONS)
    (work / "long.cgp").write_text("\n".join(lines))
    _show(f"one CGP file of {POSITIONS:,} positions", first_run(work / "long.cgp"))


def _nights(inputs: Path, out: Path, games: list[BotGame], size: int) -> None:
    write_archive(inputs, games, range(size))
    first_run(inputs / "round000")  # warms the caches
    alone = first_run(inputs, "--workers", 1)
    night = ("run", inputs, "--out", out, "--workers", 2)
    full = lexmill(*night, "--no-report")
    _show(f"{size:,} games, first run", full)
    print(f"  with one worker: {alone.seconds:.1f} s, {alone.seconds / full.seconds:.2f} times as long")
    _show("  nothing new", lexmill(*night, "--no-report"), full)
    write_archive(inputs, games, range(size, size * 101 // 100))
    _show("  1% new", lexmill(*night, "--no-report"), full)


def _show(name: str, cost: Cost, full: Cost | None = None) -> None:
    share = f" ({cost.seconds / full.seconds:.1%} of the first run)" if full else ""
    cores = cost.cpu_seconds / cost.seconds
    print(f"{name}: {cost.seconds:.1f} s{share}, {cost.megabytes:.0f} MB, {cores:.2f} cores", flush=True)
