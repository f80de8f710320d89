"""What is public on a day: for the public site itself, for the private front page, and for the summary."""

from collections.abc import Iterator
from datetime import date

import polars as pl
from polars import col, when

from lexmill.kinds.registry import TABLES
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import counted
from lexmill.tables.core import FILES
from lexmill.tables.stages import FAULTY, OPEN, REFUSED, RELEASED, UNSET, WAITING, stage_on
from lexmill.tables.table import FOLDER, ITEM

_HIDDEN = [FAULTY, REFUSED]  # games and answer sheets know only these stages; in any other they are public
_SCHEDULE = ("opens", "closes", "withheld_by")
_SORTS = ("games", "answers", "puzzles")


def stages_of_dates(snapshot: Snapshot, day: date) -> list[tuple[object, ...]]:
    """Return a short value that is equal for two days if the same is public on both."""
    dates = snapshot.scan(FILES).select("opens", "closes", stage=stage_on(day)).unique()
    return dates.sort(pl.all()).collect().rows()


def staged_results(snapshot: Snapshot, day: date) -> pl.DataFrame:
    """Return a row for each file that has any `games`, `puzzles` or `answers`, with how many of each.

    It `is_shown` if the public site has them, though it may lack the answers to its puzzles.
    """
    counts = [_count_items(snapshot, sort) for sort in _SORTS]
    files = snapshot.scan(FILES).select("source", *_SCHEDULE, stage=stage_on(day))
    is_shown = when(col("puzzles") > 0).then(col("stage").is_in([OPEN, RELEASED]))
    return (
        pl.concat(counts, how="diagonal")
        .with_columns(col(_SORTS).fill_null(0))
        .join(files, "source", "left")
        .with_columns(col("stage").fill_null(FAULTY))  # a file's row is missing only in a damaged folder
        .with_columns(is_shown=is_shown.otherwise(~col("stage").is_in(_HIDDEN)))
        .collect()
    )


def _count_items(snapshot: Snapshot, sort: str) -> pl.LazyFrame:
    tables = [table for table in TABLES if table.items_are == sort]
    items = pl.concat(snapshot.scan(table).select(ITEM) for table in tables)
    is_distinct = len(tables) == 1 and tables[0].has_row_per_item
    return (items if is_distinct else items.unique()).group_by("source").len(sort)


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


def publication_rows(results: pl.DataFrame) -> pl.DataFrame:
    """Return a row for the files of a folder that are published alike. Games that are public have none."""
    listed = results.filter((col("puzzles") > 0) | ~col("is_shown"))
    alike = listed.group_by("stage", "opens", "closes", "withheld_by", folder=FOLDER).agg(
        col("puzzles", "games", "answers").sum().replace(0, None), col("source").min(), files=pl.len()
    )
    several = pl.format("{} and {} more there", "source", col("files") - 1)
    return (
        alike.sort("source")
        .select(
            "puzzles",
            "games",
            "answers",
            source=when(files=1).then("source").otherwise(several),
            is_public=col("stage").replace_strict(
                {RELEASED: "Yes, with the answers", OPEN: "Yes, without the answers"}, default="No"
            ),
            outlook=_outlook(),
        )
        .select("source", pl.exclude("source"))
    )


def _outlook() -> pl.Expr:
    opens, answered = (
        day.dt.strftime("%-d %B %Y") for day in (col("opens"), col("closes").dt.offset_by("1d"))
    )
    answers = pl.format("The answers follow on {}.", answered).fill_null(
        "The answers wait until closes is set."
    )
    outlooks = {
        FAULTY: pl.format("Mend {} first.", "withheld_by"),
        REFUSED: pl.lit("Never, while publish = false holds."),
        WAITING: pl.format("Public from {}. {}", opens, answers),
        OPEN: answers,
        UNSET: pl.lit("Set publish = true, or opens and closes, to release it."),
    }
    return pl.coalesce(when(stage=stage).then(text) for stage, text in outlooks.items())
