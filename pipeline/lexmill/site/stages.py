"""How far each file is published on a given day. docs/publishing.md has the same rules as a table."""

from collections.abc import Iterator
from datetime import date

import polars as pl
from polars import col, when

from lexmill.store.schemas import ITEM
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import counted

FAULTY, REFUSED, WAITING, OPEN, RELEASED, UNSET = "faulty", "refused", "waiting", "open", "released", "unset"
HIDDEN = [FAULTY, REFUSED]  # games and answer sheets know only these stages; in any other they are public
PUZZLE_TABLES = ("positions", "puzzles", "rack_words")

_SCHEDULE = ("opens", "closes", "withheld_by")


def staged_files(snapshot: Snapshot, day: date) -> pl.LazyFrame:
    """Return the rows of `files`, each with its `stage` on that day."""
    stage = (
        when(col("withheld_by").is_not_null())
        .then(pl.lit(FAULTY))
        .when(publish=False)
        .then(pl.lit(REFUSED))
        .when(col("opens") > day)
        .then(pl.lit(WAITING))
        .when(col("closes") < day)
        .then(pl.lit(RELEASED))
        .when(col("opens").is_not_null() | col("closes").is_not_null())
        .then(pl.lit(OPEN))
        .when(publish=True)
        .then(pl.lit(RELEASED))
        .otherwise(pl.lit(UNSET))
    )
    return snapshot.scan("files").with_columns(stage=stage)


def stages_of_dates(snapshot: Snapshot, day: date) -> list[tuple[object, ...]]:
    """Return a short value that is equal for two days if the same is public on both."""
    dates = staged_files(snapshot, day).select("opens", "closes", "stage").unique()
    return dates.sort(pl.all()).collect().rows()


def staged_results(snapshot: Snapshot, day: date) -> pl.DataFrame:
    """Return a row for each file that has any `games`, `puzzles` or `answers`, with how many of each.

    It `is_shown` if the public site has them, though it may lack the answers to its puzzles.
    """
    counts = [
        snapshot.scan("games").group_by("source").len("games"),
        snapshot.scan("answers").group_by("source").len("answers"),
        *(
            snapshot.scan(table).select(ITEM).unique().group_by("source").len("puzzles")
            for table in PUZZLE_TABLES
        ),
    ]
    files = staged_files(snapshot, day).select("source", "stage", *_SCHEDULE)
    is_shown = when(col("puzzles") > 0).then(col("stage").is_in([OPEN, RELEASED]))
    return (
        pl.concat(counts, how="diagonal")
        .with_columns(col("games", "answers", "puzzles").fill_null(0))
        .join(files, "source", "left")
        .with_columns(col("stage").fill_null(FAULTY))  # a file's row is missing only in a damaged folder
        .with_columns(is_shown=is_shown.otherwise(~col("stage").is_in(HIDDEN)))
        .collect()
    )


def withheld_lines(results: pl.DataFrame) -> Iterator[str]:
    """Say how much the public site lacks, and which setting releases it. `results` are staged."""
    withheld = results.filter(~col("is_shown") | ((col("stage") == OPEN) & (col("puzzles") > 0)))
    sums = withheld.group_by("stage").agg(
        col("puzzles", "games", "answers").sum(), col("opens", "closes", "withheld_by").min()
    )
    for row in sums.sort("stage").iter_rows(named=True):
        what = " and ".join(counted(row[f"{n}s"], n) for n in ("puzzle", "game", "answer") if row[f"{n}s"])
        closes = f"the first closes on {row['closes']}" if row["closes"] else "set closes to release them"
        yield {
            FAULTY: f"{what}, until the mistake in {row['withheld_by']} is mended",
            REFUSED: f"{what}, by publish = false",
            WAITING: f"{what}, until the day set by opens; the first is {row['opens']}",
            OPEN: f"the answers to {what} still open; {closes}",
            UNSET: f"{what}, until publish = true, or opens and closes, is set in a lexmill.toml",
        }[row["stage"]]
