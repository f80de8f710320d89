"""The report of a large archive: time, peak memory and page sizes.

    python benchmarks/report.py [--games 200000] [--players 5000] [--keep DIR]

The tables are made up, from a seed, in the shape and size that a run gives them: events of 50 players and 200
games, 26 turns a game, every turn graded and with a board of its own. A second snapshot adds 1% of the games,
so that "what changed" has work to do. `lexmill report` then runs twice, in a process of its own: the second
time it also replaces a report, as on any night but the first. Unix only.
"""

import argparse
import datetime
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
from polars import col

from pipeline.scrabble.rules import shipped_rules
from pipeline.store.migrations import FORMAT_VERSION
from pipeline.store.runs import record_run
from pipeline.store.schemas import TABLES, rows_of
from pipeline.store.snapshots import MANIFEST, Manifest

EVENT_GAMES = 200
EVENT_PLAYERS = 50
TURNS = 26
SEGMENT_GAMES = 10_000
LETTERS = np.array(list("AAABCDDEEEEFGHIIILLMNNOOOPRRSSTTUUVWY"))
LEXMILL = "import sys; from pipeline.cli.app import main; sys.exit(main())"


def words(random: np.random.Generator, count: int, length: int) -> pl.Series:
    return pl.Series(random.choice(LETTERS, (count, length)).view(f"U{length}").ravel())


def boards(random: np.random.Generator, games: int) -> pl.Series:
    """Each game's rows fill up as it goes on, to 90 tiles, so boards compress about as real ones do."""
    game, turn = np.divmod(np.arange(games * TURNS), TURNS)
    rows = {}
    for y in range(15):
        filled = ("2" + words(random, games, 4) + "3" + words(random, games, 2) + "4").gather(game)
        rows[str(y)] = pl.when(pl.Series(turn > 3 * abs(y - 7))).then(filled).otherwise(pl.lit("15"))
    return pl.select(pl.concat_str(rows.values(), separator="/")).to_series()


def make_games(numbers: range, players: int) -> dict[str, pl.DataFrame]:
    random, count = np.random.default_rng(numbers.start), len(numbers)
    event = np.array(numbers) // EVENT_GAMES
    games = pl.DataFrame({"number": numbers, "week": event}).with_columns(
        source=pl.format("week-{}/game-{}.gcg", "week", "number"),
        item=0,
        event=pl.format("Week {}", "week"),
        date=pl.date(2020, 1, 1) + pl.duration(days="week"),
        variant=pl.lit("gcg"),
        finished=True,
        rules=pl.lit("standard"),
        layout=pl.lit("/".join(shipped_rules("standard").layout)),
        lexicon=pl.lit("letterpress"),
    )
    fields = {
        n: np.random.default_rng([1, n]).choice(players, EVENT_PLAYERS, replace=False) for n in set(event)
    }
    seated = np.array([random.choice(fields[n], 2, replace=False) for n in event])
    turns = make_turns(random, games["source"], seated)
    lead = 2 * col("score") - col("score").sum().over("source")
    scores = (
        turns.group_by("source", "item", "seat", "player", maintain_order=True)
        .agg(col("score").sum(), turns=pl.len(), graded_turns=pl.len())
        .with_columns(spread=lead, outcome=lead.sign().replace_strict({1: "win", 0: "draw", -1: "loss"}))
    )
    flawed = games.gather_every(max(count // 100, 1)).select(
        "source", line=7, severity=pl.lit("warning"), code=pl.lit("score-differs"), message=pl.lit("made up")
    )
    files = games.select("source", kind=pl.lit("gcg"), status=pl.lit("ok"))
    games, turns = games.drop("number", "week"), turns.drop("number")
    return {"games": games, "scores": scores, "turns": turns, "problems": flawed, "files": files}


def make_turns(random: np.random.Generator, sources: pl.Series, seated: np.ndarray) -> pl.DataFrame:
    count = len(sources) * TURNS
    game, turn = np.divmod(np.arange(count), TURNS)
    player = seated[game, turn % 2]
    best = random.gamma(4, 10, count).astype(int) + 2
    score = np.where(
        random.random(count) < 0.2 + player % 61 / 100, best, best * random.random(count)
    ).astype(int)
    columns = {"turn": turn + 1, "seat": turn % 2 + 1, "number": player, "score": score, "best_score": best}
    has_bingo = col("best_score") > 60
    return pl.DataFrame(columns).with_columns(
        source=sources.gather(game),
        item=0,
        player=pl.format("Bot {}", "number"),
        kind=pl.lit("play"),
        rack=words(random, count, 7),
        word=(word := words(random, count, 5)),
        move="8D " + word,
        best_move=(best_move := "H4 " + words(random, count, 8)),
        withdrawn=False,
        bingo=col("score") > 60,
        points_missed=col("best_score") - col("score"),
        best_bingo=pl.when(has_bingo).then(best_move),
        best_bingo_score=pl.when(has_bingo).then("best_score"),
        bingo_missed=has_bingo & (col("score") <= 60),
        board=boards(random, len(sources)),
    )


def make_archive(out: Path, games: int, players: int) -> None:
    old = games - games // 100
    batches = [range(start, min(start + SEGMENT_GAMES, old)) for start in range(0, old, SEGMENT_GAMES)]
    segments: dict[str, dict[str, int]] = {table: {} for table in TABLES}
    for run, new in enumerate((batches, [range(old, games)]), 1):
        folder = out / "snapshots" / f"{run:06}"
        for table, names in segments.items():
            (folder / table).mkdir(parents=True)
            for name in names:
                os.link(out / "snapshots" / "000001" / table / name, folder / table / name)
        for numbers in new:
            made = make_games(numbers, players)
            for table in TABLES:
                rows = rows_of(table, made[table]) if table in made else TABLES[table].to_frame()
                rows.write_parquet(folder / table / f"{numbers.start}.parquet")
                segments[table][f"{numbers.start}.parquet"] = rows.height
        now = datetime.datetime.now(datetime.UTC)
        (folder / MANIFEST).write_bytes(msgspec.json.encode(Manifest(FORMAT_VERSION, now, segments)))
        (out / ".work").mkdir(exist_ok=True)
        added = sum(map(len, new))
        record_run(
            out, {"run": run, "started": now, "outcome": "published", "snapshot": folder.name, "added": added}
        )


def measure(out: Path, label: str) -> None:
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-c", LEXMILL, "report", "--out", out], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds, peak = time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if status:
        sys.exit("lexmill report failed")
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.1f} s ({cpu:.1f} s of CPU), peak memory {peak / 1e6:,.0f} MB")


def show_sizes(report: Path) -> None:
    print(f"index.html: {(report / 'index.html').stat().st_size / 1e3:,.0f} kB")
    for part in ("players", "events", "leaderboards"):
        sizes = [path.stat().st_size for path in (report / part).rglob("*.*")]
        print(f"{part}: {len(sizes):,} files, {sum(sizes) / 1e6:,.0f} MB, largest {max(sizes) / 1e3:,.0f} kB")


def main(options: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Time the report of a large, made-up archive.")
    parser.add_argument("--games", type=int, default=200_000)
    parser.add_argument("--players", type=int, default=5_000)
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="a new folder to make the archive in, and leave"
    )
    arguments = parser.parse_args(options)
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.keep or Path(scratch)
        # In a process of its own, because a child's peak memory starts from its parent's.
        maker = multiprocessing.get_context("spawn").Process(
            target=make_archive, args=(out, arguments.games, arguments.players)
        )
        maker.start()
        maker.join()
        print(f"{arguments.games:,} games, {arguments.players:,} players, {os.cpu_count()} cores")
        measure(out, "first report")
        os.sync()  # last night's files are on the disk, which makes them slower to delete
        measure(out, "replacing it")
        show_sizes(out / "report")


if __name__ == "__main__":
    main()
