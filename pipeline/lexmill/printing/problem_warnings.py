"""Warnings of the problems that a run found in a booklet's puzzles, named by their printed numbers."""

from collections.abc import Iterator, Sequence

import polars as pl

from lexmill.printing.documents import name_puzzles
from lexmill.printing.printables import Printable
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import Problem
from lexmill.tables.core import PROBLEMS
from lexmill.tables.table import ITEM


def problem_warnings(snapshot: Snapshot, printed: Sequence[Printable]) -> Iterator[str]:
    """Yield one warning for each code in each file, so that many absent words cannot hide an obscenity."""
    numbered = PROBLEMS.rows_from(ITEM, [(each.source, each.item) for each in printed]).select(ITEM)
    problems = _open_problems(snapshot, numbered.with_row_index("number", 1)).sort("line", "message")
    by_code = problems.group_by("source", "code").agg(
        pl.col("line", "severity", "message", "item").first(), "numbers", count=pl.len()
    )
    for row in by_code.sort(pl.col("numbers").list.first().list.min(), "code").iter_rows(named=True):
        first = Problem(*(row[name] for name in Problem._fields))
        more = f" (and {row['count'] - 1:,} more like it)" * (row["count"] > 1)
        numbers = (number for some in row["numbers"] for number in some)
        yield f"{name_puzzles(numbers)}: {first.located(row['source'])}{more}"


def _open_problems(snapshot: Snapshot, numbered: pl.DataFrame) -> pl.DataFrame:
    """Return the open problems with the `numbers` of their puzzles: the one at fault, or all the file's."""
    is_printed = pl.col("source").is_in(numbered["source"].unique().to_list())
    problems = snapshot.scan(PROBLEMS).filter(is_printed, ~pl.col("acknowledged").fill_null(False))
    # An error left its own puzzle unsolved, so it is told with the others of the file.
    placed = problems.with_columns(
        item=pl.when(pl.col("severity").ne_missing("error")).then("item")
    ).collect()
    own = placed.join(numbered, ITEM).with_columns(numbers=pl.concat_list("number")).drop("number")
    files = numbered.group_by("source").agg(numbers="number")
    return pl.concat([own, placed.filter(pl.col("item").is_null()).join(files, "source")])
