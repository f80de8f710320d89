"""The pages that the front page leads on to: standings, play, records, events, puzzles and downloads.

`Pages.excerpt` cuts a long table short, and writes a page of its own for the whole of it.
"""

from typing import Any

import polars as pl
from polars import col

from lexmill.kinds.answers.kind import puzzle_results
from lexmill.kinds.registry import LEADERBOARDS, PUZZLE_TYPES
from lexmill.leaderboards.leaderboard import Frames, Leaderboard, first_rows
from lexmill.leaderboards.selection import OVERALL, VARIANTS
from lexmill.site import charts
from lexmill.site.captions import caption, with_layouts
from lexmill.site.game_lists import (
    LISTED_COLUMNS,
    WHEN,
    GameLists,
    count_turns,
    latest_games,
    order_of_events,
)
from lexmill.site.markup import COLUMNS, PUZZLE_PAGE, fields_of, viewer_address
from lexmill.site.pages import Pages, TableExcerpt, arrange_for_page
from lexmill.store.snapshots import Snapshot
from lexmill.tables.table import ITEM

STANDINGS, ROWS, RECORDS = 25, 15, 10  # the rows shown at first: of standings, of rankings and of records
BOARDS = 3  # above a list of records
FEWEST_SCORES = 10  # with fewer scores than this, their chart is left out
PREVIEWS = 4  # of boards, and of word searches
LISTED_PER_FILE = 1_000  # the viewer leads on to a file's other puzzles

_RANKINGS = ("play", "equity_accuracy", "accuracy", "mistakes", "luck")  # play.html gives each its own place
_DRAWN_MOVES = {"top_plays": "move", "misses": "better_move", "missed_plays": "best_move"}


def game_sections(pages: Pages, lists: GameLists) -> dict[str, Any]:
    """Return the tables, charts and boards that the pages about games show."""
    selection, uncounted = pages.selection, lists.uncounted.drop("variant")
    totals = selection.games.select(
        games=pl.len(),
        unfinished=(~col("finished")).sum(),
        duplicates=selection.duplicates["has_log"].sum(),
        players=selection.seats["player"].n_unique(),
        events=col("event").drop_nulls().n_unique(),
        first_day=col("date").min(),
        last_day=col("date").max(),
        first_year=col("year").min(),
        last_year=col("year").max(),
    )
    played = [variant for variant in VARIANTS if variant in selection.shown_seats["variant"]]
    return {
        "totals": totals.row(0, named=True),
        "sections": {variant: _variant_section(pages, variant, lists) for variant in played},
        "uncounted": pages.excerpt(uncounted, RECORDS, "not-counted", "Games not counted"),
        "standings": lists.overall["standings"],
    }


def _variant_section(pages: Pages, variant: str, lists: GameLists) -> dict[str, Any]:
    """Return the tables, charts and boards of Scrabble or of Scrabble+."""

    def of_variant(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.filter(variant=variant).drop("variant")

    def excerpt(name: str, frame: pl.DataFrame, shown: int = ROWS) -> TableExcerpt:
        words = name.replace("equity_accuracy", "equity").split("_")  # its page is `gcg-equity.html`
        path, heading = "-".join([variant, *words]), " ".join([VARIANTS[variant], *words])
        return pages.excerpt(arrange_for_page(frame), shown, path, heading, fields_of(name))

    def boards(name: str, move: str) -> list[dict[str, Any]]:
        return captioned_boards(pages, records[name].head(BOARDS), move)

    records = {name: of_variant(frame) for name, frame in lists.overall.items()}
    standings, rankings = (
        records.pop("standings"),
        {name: records.pop(name) for name in ("ratings", *_RANKINGS)},
    )
    events, turn_counts = lists.events.filter(variant=variant), count_turns(pages.selection, OVERALL)
    seats = pages.selection.shown_seats[LISTED_COLUMNS].filter(variant=variant)
    # These two pay no heed to verdicts, so they are left to the files unless score is all there is to go by.
    del records["equity_misses"]
    if turn_counts[variant]["judged"]:
        del records["missed_plays"]
    return {
        "turn_counts": turn_counts[variant],
        "standings": excerpt("standings", standings, STANDINGS),
        **{name: excerpt(name, frame) for name, frame in rankings.items()},
        "enough": {name: frame["enough_games"].max() for name, frame in rankings.items()},
        "events": excerpt("events", events.select("event", WHEN.alias("when"), "games", "players", "leader")),
        "events_order": order_of_events(events, OVERALL).get(variant),
        "latest": pages.table(latest_games(seats, RECORDS), RECORDS, f"{variant}-latest"),
        "scores": _score_chart(seats),
        "records": {
            name: excerpt(name, rows.drop("event", "lexicon", "leaves", strict=False), RECORDS)
            for name, rows in records.items()
            if rows.height
        },
        "lexicons": {
            name: " or ".join(rows["lexicon"].drop_nulls().unique().sort())
            for name, rows in records.items()
            if "lexicon" in rows
        },
        "boards": {name: boards(name, move) for name, move in _DRAWN_MOVES.items() if name in records},
    }


def captioned_boards(pages: Pages, turns: pl.DataFrame, move: str) -> list[dict[str, Any]]:
    """Return what a template needs to draw some turns, with the move in the column `move`."""
    if turns.is_empty():
        return []
    turns = with_layouts(turns, pages.selection.shown_seats)
    text = caption(pages.links, turns.columns, move, named=True)
    return turns.select("layout", "board", move=col(move).fill_null(""), caption=text).to_dicts()


def _score_chart(seats: pl.DataFrame) -> dict[str, Any] | None:
    scores = seats["score"].filter(seats["finished"]).drop_nulls()
    if len(scores) < FEWEST_SCORES:
        return None
    return {"bars": charts.score_chart(scores), "median": scores.median()}


def puzzle_section(
    pages: Pages, frames: Frames, puzzles: pl.DataFrame, problems: pl.DataFrame
) -> dict[str, Any] | None:
    """Return what the pages say of the puzzles. `frames` are the rows of the kinds' leaderboards."""
    declared = [each for each in LEADERBOARDS if each.shown_as and frames[each.name].height]
    if puzzles.is_empty() and not declared:
        return None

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
        "all": pages.table(listed.with_columns(viewer=pl.lit(PUZZLE_PAGE)), STANDINGS, "puzzles"),
        "most_listed": LISTED_PER_FILE if listed.height < puzzles.height else None,
        "quizzes": pages.excerpt(
            quizzes.with_columns(viewer=pl.lit(PUZZLE_PAGE)), RECORDS, "quizzes", "Quizzes"
        ),
        "leaderboards": [
            (each, _kind_leaderboard(pages, each, frames[each.name], puzzles)) for each in declared
        ],
    }


def _kind_leaderboard(
    pages: Pages, declared: Leaderboard, rows: pl.DataFrame, puzzles: pl.DataFrame
) -> TableExcerpt:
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
    return pages.excerpt(rows, RECORDS if is_of_puzzles else ROWS, name, declared.title, fields)


def _previews(snapshot: Snapshot, puzzles: pl.DataFrame) -> list[dict[str, Any]]:
    """Choose the puzzles to draw: the first of several files, before the second of any."""
    some = first_rows(puzzles.filter(col("number") <= PREVIEWS).sort("number", *ITEM), PREVIEWS, ["kind"])
    named = some.lazy().select(*ITEM, "puzzle", "difficulty", address=viewer_address(PUZZLE_PAGE))
    drawn = (each.preview(snapshot) for each in PUZZLE_TYPES if each.preview)
    return [row for rows in drawn for row in rows.join(named, ITEM).sort(ITEM).collect().to_dicts()]
