"""What the page of a solver is given: their row of the ranking, and their answers with the marks.

All solvers share one page, and come in shards as puzzles do.
"""

import polars as pl
from polars import col, when

from lexmill.kinds.answers.tables import ANSWERS
from lexmill.site.shards import ItemBatch, ViewerData, as_item
from lexmill.store.snapshots import Snapshot

SOLVERS_PER_CHUNK = 128
_MARKS = ("verdict", "score", "best_score", "secret_score", "points", "counts", "late", "reason")


def solver_data(snapshot: Snapshot, solvers: pl.DataFrame, puzzles: pl.DataFrame) -> ViewerData:
    """Gather the answers of everyone in the leaderboard `solvers`. `puzzles` are those of the site."""
    titles = puzzles.lazy().select(puzzle_source="source", puzzle_item="item", title="puzzle")
    answers = (
        snapshot.scan(ANSWERS)
        .join(solvers.lazy(), "solver", "semi")
        .join(titles, ["puzzle_source", "puzzle_item"], "left")
        # The shards sort a solver's rows by these columns, in this order.
        .select(
            pl.coalesce(col("time").dt.date(), "date").alias("day"),
            *("puzzle_source", "puzzle_item", "title"),
            when(col("title").is_null()).then("puzzle"),
            pl.coalesce("answer", "move"),
            *_MARKS,
            **as_item("solver"),
        )
    )
    items = solvers.with_columns(**as_item("solver")).drop("solver")

    def details(batch: ItemBatch) -> dict[str, pl.LazyFrame]:
        return {"marks": batch.keep(answers)}

    return ViewerData("solvers", SOLVERS_PER_CHUNK, items, details, col("answers"), [answers])
