"""The puzzles of the front page. Nothing here gives an answer away unasked."""

from typing import Any

import polars as pl
from polars import col

from lexmill.leaderboards.catalogue import Frames
from lexmill.leaderboards.ranking import first
from lexmill.site.addresses import PUZZLE_PAGE, view
from lexmill.site.pages import RECORDS, ROWS, Listing, Pages
from lexmill.store.schemas import ITEM
from lexmill.store.snapshots import Snapshot

PREVIEWS = 4  # of boards, and of word searches
LISTED_PER_FILE = 1_000  # the viewer leads on to the rest
_WIDEST_PREVIEW = 40


def puzzle_section(
    pages: Pages, frames: Frames, puzzles: pl.DataFrame, problems: pl.DataFrame
) -> dict[str, Any] | None:
    if puzzles.is_empty():
        return None

    def listing(rows: pl.DataFrame, name: str, heading: str, shown: int = RECORDS) -> Listing:
        return pages.listing(rows.with_columns(viewer=pl.lit(PUZZLE_PAGE)), shown, name, heading)

    def numbered(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(number=col("item") + 1)

    listed = (
        puzzles.filter(col("number") <= LISTED_PER_FILE)
        .join(problems.group_by(ITEM).agg(faults=pl.len()), ITEM, "left", maintain_order="left")
        .join(frames["puzzle_results"], ITEM, "left", maintain_order="left")
        .select("puzzle", "kind", "difficulty", "faults", "solvers", "best_share", *ITEM)
    )
    quizzes = (
        puzzles.filter("is_quiz")
        .group_by("source", maintain_order=True)
        .agg(col("item").first(), col("difficulty").mean().round().cast(pl.Int32), puzzles=pl.len())
    )
    flawed = numbered(frames["word_searches"]).select("source", "number", "absent", "repeated", "item")
    return {
        "counts": dict(puzzles["kind"].value_counts().sort("kind").iter_rows()),
        "previews": _previews(pages.selection.snapshot, puzzles),
        "all": listing(listed, "puzzles", "Puzzles", ROWS),
        "most_listed": LISTED_PER_FILE if listed.height < puzzles.height else None,
        "quizzes": listing(quizzes, "quizzes", "Quizzes"),
        "solvers": listing(frames["solvers"], "solvers", "Solvers", ROWS),
        "positions": listing(numbered(frames["top_positions"]), "top-positions", "Highest-scoring positions"),
        "racks": listing(numbered(frames["top_racks"]), "top-racks", "Highest-scoring racks"),
        "flawed": listing(flawed, "word-searches", "Word searches to check"),
    }


def _previews(snapshot: Snapshot, puzzles: pl.DataFrame) -> list[dict[str, Any]]:
    """The first of several files, before the second of any."""
    some = first(puzzles.filter(col("number") <= PREVIEWS).sort("number", *ITEM), PREVIEWS, ["kind"])
    own = some.lazy().select(*ITEM, "puzzle", "difficulty", address=view(PUZZLE_PAGE))
    boards = snapshot.scan("positions").select(*ITEM, "board", "layout", "rack").drop_nulls()
    small = pl.max_horizontal("width", "height") <= _WIDEST_PREVIEW
    grids = (
        snapshot.scan("puzzles")
        .filter(small)
        .select(*ITEM, "grid", side=pl.max_horizontal("width", "height"))
    )
    return [row for rows in (boards, grids) for row in rows.join(own, ITEM).sort(ITEM).collect().to_dicts()]
