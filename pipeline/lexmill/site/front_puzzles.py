"""The puzzles of the front page. Nothing here gives an answer away unasked."""

from typing import Any

import polars as pl
from polars import col

from lexmill.kinds.answers.leaderboards import puzzle_results
from lexmill.kinds.registry import LEADERBOARDS, PUZZLE_TYPES
from lexmill.leaderboards.leaderboard import Frames, Leaderboard
from lexmill.leaderboards.ranking import first
from lexmill.site.addresses import PUZZLE_PAGE, view
from lexmill.site.columns import COLUMNS
from lexmill.site.pages import RECORDS, ROWS, Listing, Pages
from lexmill.store.snapshots import Snapshot
from lexmill.tables.table import ITEM

PREVIEWS = 4  # of boards, and of word searches
LISTED_PER_FILE = 1_000  # the viewer leads on to the rest


def puzzle_section(
    pages: Pages, frames: Frames, puzzles: pl.DataFrame, problems: pl.DataFrame
) -> dict[str, Any] | None:
    declared = [each for each in LEADERBOARDS if each.shown_as and frames[each.name].height]
    if puzzles.is_empty() and not declared:
        return None

    def listing(rows: pl.DataFrame, name: str, heading: str, shown: int = RECORDS) -> Listing:
        return pages.listing(rows.with_columns(viewer=pl.lit(PUZZLE_PAGE)), shown, name, heading)

    listed = (
        puzzles.filter(col("number") <= LISTED_PER_FILE)
        .join(problems.group_by(ITEM).agg(faults=pl.len()), ITEM, "left", maintain_order="left")
        .join(frames[puzzle_results.name], ITEM, "left", maintain_order="left")
        .select("puzzle", "kind", "difficulty", "faults", "solvers", "best_share", *ITEM)
    )
    quizzes = (
        puzzles.filter("is_quiz")
        .group_by("source", maintain_order=True)
        .agg(col("item").first(), col("difficulty").mean().round().cast(pl.Int32), puzzles=pl.len())
    )
    return {
        "counts": dict(puzzles["kind"].value_counts().sort("kind").iter_rows()),
        "previews": _previews(pages.selection.snapshot, puzzles),
        "all": listing(listed, "puzzles", "Puzzles", ROWS),
        "most_listed": LISTED_PER_FILE if listed.height < puzzles.height else None,
        "quizzes": listing(quizzes, "quizzes", "Quizzes"),
        "leaderboards": [(each, _leaderboard(pages, each, frames[each.name], puzzles)) for each in declared],
    }


def _leaderboard(pages: Pages, declared: Leaderboard, rows: pl.DataFrame, puzzles: pl.DataFrame) -> Listing:
    """List a kind's leaderboard. A row about a puzzle gets its number, and a link if the viewer has it."""
    fields, is_of_puzzles = declared.fields, set(ITEM) <= set(rows.columns)
    if is_of_puzzles:
        fields = {**fields, "number": COLUMNS["number"]}
        columns = rows.columns
        columns.insert(columns.index("source") + 1, "number")
        viewable = puzzles.select(*ITEM, viewer=pl.lit(PUZZLE_PAGE))
        rows = rows.with_columns(number=col("item") + 1).select(dict.fromkeys(columns).keys())
        rows = rows.join(viewable, ITEM, "left", maintain_order="left")
    name = declared.name.replace("_", "-")
    return pages.listing(rows, RECORDS if is_of_puzzles else ROWS, name, declared.title, fields)


def _previews(snapshot: Snapshot, puzzles: pl.DataFrame) -> list[dict[str, Any]]:
    """The first of several files, before the second of any."""
    some = first(puzzles.filter(col("number") <= PREVIEWS).sort("number", *ITEM), PREVIEWS, ["kind"])
    own = some.lazy().select(*ITEM, "puzzle", "difficulty", address=view(PUZZLE_PAGE))
    drawn = (each.preview(snapshot) for each in PUZZLE_TYPES if each.preview)
    return [row for rows in drawn for row in rows.join(own, ITEM).sort(ITEM).collect().to_dicts()]
