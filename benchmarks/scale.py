"""Large archives: the nights, beside an earlier release if one is given, and what reads the tables."""

from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import LEXMILL, Cost, first_run, lexmill
from benchmarks.selfplay import BotGame, play_games, write_archive

SIZES = (2_000, 20_000, 200_000)
POSITIONS = 1_000_000
QUIET_NIGHTS = 3


def main(work: Path, earlier: Path | None) -> None:
    games = play_games([(0.7, 0.7)] * 2000, seed=1)
    programs = {"now": LEXMILL} | ({"earlier": earlier} if earlier else {})
    for size in SIZES:
        print(f"{size:,} games")
        _nights(work / str(size), games, size, programs)
    lines = islice(cycle(line for game in games for line in game.positions), POSITIONS)
    (work / "long.cgp").write_text("\n".join(lines))
    _show(f"one CGP file of {POSITIONS:,} positions", first_run(work / "long.cgp"))


def _nights(work: Path, games: list[BotGame], size: int, programs: dict[str, Path]) -> None:
    inputs = work / "inputs"
    write_archive(inputs, games, range(size))
    nights = {
        name: partial(lexmill, "run", inputs, "--out", work / name, "--workers", 2, program=program)
        for name, program in programs.items()
    }
    for name, night in nights.items():
        first_run(inputs / "round000", program=programs[name])  # warms the caches
        _show(f"{name}, from nothing", night("--no-report"))
    _show("now, from nothing, with one worker", first_run(inputs, "--workers", 1))
    for name, night in nights.items():
        _show(f"{name}, nothing new", min(night("--no-report") for _ in range(QUIET_NIGHTS)))
    _show("now, the first report", lexmill("report", "--out", work / "now"))
    _show("now, nothing new, with the report", min(nights["now"]() for _ in range(QUIET_NIGHTS)))
    _show("suggest", lexmill("suggest", "--out", work / "now"))
    _show("mine 100", lexmill("mine", "--out", work / "now", "--into", work / "mined.cgp", "--count", 100))
    write_archive(inputs, games, range(size, size * 101 // 100))
    for name, night in nights.items():
        _show(f"{name}, 1% new", night("--no-report"))


def _show(name: str, cost: Cost) -> None:
    print(f"  {name}: {cost}", flush=True)
