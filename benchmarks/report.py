"""Both sites of a large archive: a first build, a quiet night, two nights with 1% new games, and its size."""

import datetime
import random
import shutil
from collections.abc import Iterable
from pathlib import Path

from benchmarks.measure import LEXMILL, Cost, lexmill
from benchmarks.selfplay import BotGame, play_games

GAMES = 200_000
PLAYERS = 5_000
EVENT_PLAYERS = 50
EVENT_GAMES = 200
TABLES = EVENT_PLAYERS // 2


def main(work: Path, earlier: Path | None = None, size: int = GAMES) -> None:
    inputs, out = work / "inputs", work / "outputs"
    games = play_games([(0.7, 0.7)] * 2000, seed=1)
    events, new = size // EVENT_GAMES, size // 100
    nights = {
        "first build": [(n, n // EVENT_GAMES) for n in range(size)],
        "nothing new": [],
        "1% new, in new events": [(n, n // EVENT_GAMES) for n in range(size, size + new)],
        "1% new, spread over all events": [(n, n % events) for n in range(size + new, size + 2 * new)],
    }
    for name, added in nights.items():
        write_events(inputs, games, added)
        cost = _night(name, inputs, out, LEXMILL)
        if earlier:
            before = _night("  the earlier release", inputs, work / "earlier", earlier)
            print(f"  {cost.seconds / before.seconds:.2f} times as long as that")
    _show_sizes(out / "report", size + 2 * new)
    for site in ("report", "private"):
        shutil.rmtree(out / site)
    (min(inputs.iterdir()) / "lexmill.toml").write_text("publish = false\n")
    _night("first build, with one event withheld", inputs, out, LEXMILL)


def _night(name: str, inputs: Path, out: Path, program: Path) -> Cost:
    lexmill("run", inputs, "--out", out, "--no-report", program=program)
    before = _files(out / "report")
    cost = lexmill("report", "--out", out, program=program)
    after = _files(out / "report")
    written = len(after.items() - before.items())
    print(f"{name}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB, {written:,} of {len(after):,} files new")
    return cost


def write_events(folder: Path, games: list[BotGame], places: Iterable[tuple[int, int]]) -> None:
    """By the numbers of a game and its event. Other players and a time penalty make each copy a new game."""
    for number, event in places:
        field = random.Random(event).sample(range(PLAYERS), EVENT_PLAYERS)
        first, second = random.Random(number).sample(field, 2)
        day = datetime.date(2010, 1, 1) + datetime.timedelta(5 * event)
        name = f"round {number % EVENT_GAMES // TABLES + 1} bot{first} bot{second}.gcg"
        path = folder / f"Open {event} {day}" / name.replace(".", f" n{number}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        copy, game = divmod(number, len(games))
        path.write_text(games[game].log(f"Bot {first}", f"Bot {second}", penalty=copy))


def _files(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.*")}


def _show_sizes(report: Path, games: int) -> None:
    for part in ("games", "players", "events", "leaderboards", ""):
        sizes = [path.stat().st_size for path in (report / part).rglob("*.*")]
        each, largest = sum(sizes) / games, max(sizes) / 1e3
        print(
            f"{part or 'all'}: {len(sizes):,} files, {each:,.0f} bytes a game, the largest {largest:,.0f} kB"
        )
    viewer = sum(
        (report / name).stat().st_size
        for name in ("game.html", "game.js", "report.js", "report.css", "viewer.css")
    )
    shard = max(path.stat().st_size for path in (report / "games").iterdir())
    print(f"a game is on screen after {(viewer + shard) / 1e3:,.0f} kB at most")
