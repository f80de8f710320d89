"""What goes on the front page. Every part has a limit, so the page is small however large the archive."""

from typing import Any

import polars as pl
from polars import col

from pipeline.report import charts, news
from pipeline.report.boards import with_position_boards, with_turn_boards
from pipeline.report.leaderboards import Frames, Leaderboards
from pipeline.report.pages import Pages
from pipeline.report.selection import VARIANTS

STANDINGS = 25
ROWS = 15
RECORDS = 10
BOARDS = 3
RATINGS = 12
FEWEST_SCORES = 10  # for a chart of them to say anything
FORM_PLAYERS = 8
FORM_EVENTS = 12


def write_front_page(
    pages: Pages, leaderboards: Leaderboards, events: pl.DataFrame, runs: pl.DataFrame
) -> None:
    selection = pages.selection
    variants = [variant for variant in VARIANTS if variant in selection.chosen(selection.seats)["variant"]]
    changes = news.what_changed(selection, leaderboards.overall["standings"], runs)
    movers = (
        changes.difference.movers.partition_by("variant", as_dict=True, include_key=False)
        if changes.difference
        else {}
    )
    pages.write(
        "index.html",
        "index.html",
        totals=_totals(pages),
        parts={variant: _variant(pages, variant, leaderboards, events) for variant in variants},
        puzzles=_puzzles(pages, leaderboards.puzzles),
        changes=changes,
        movers={
            variant: pages.listing(
                rows, RECORDS, f"{variant}-changes.html", f"{VARIANTS[variant]}: what changed"
            )
            for (variant,), rows in movers.items()
        },
        attention=pages.listing(
            news.needing_attention(selection.snapshot), ROWS, "attention.html", "Files that need attention"
        ),
        leaderboards=leaderboards,
    )


def _totals(pages: Pages) -> dict[str, Any]:
    games = pages.selection.games.select(
        games=pl.len(),
        unfinished=(~col("finished")).sum(),
        events=col("event").drop_nulls().n_unique(),
        first_day=col("date").min(),
        last_day=col("date").max(),
    )
    return games.row(0, named=True) | {"players": pages.selection.seats["player"].n_unique()}


def _variant(pages: Pages, variant: str, leaderboards: Leaderboards, events: pl.DataFrame) -> dict[str, Any]:
    def own(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.filter(variant=variant).drop("variant")

    def listing(name: str, frame: pl.DataFrame, shown: int = ROWS) -> object:
        return pages.listing(frame, shown, f"{variant}-{name}.html", f"{VARIANTS[variant]} {name}")

    selection = pages.selection
    frames = {name: own(frame) for name, frame in leaderboards.overall.items()}
    standings, play, accuracy = map(frames.pop, ("standings", "play", "accuracy"))
    scores = own(selection.chosen(selection.seats)).filter("finished")["score"].drop_nulls()
    return {
        "standings": listing("standings", standings, STANDINGS),
        "play": listing("play", play),
        "accuracy": listing("accuracy", accuracy),
        "events": listing("events", own(events)),
        "ratings": charts.rating_chart(standings.head(RATINGS)) if standings.height > 1 else None,
        "scores": {"bars": charts.score_chart(scores), "median": scores.median()}
        if len(scores) >= FEWEST_SCORES
        else None,
        "form": _form(standings, own(leaderboards.per_event["standings"]), own(events)),
        "tables": {
            name: pages.links.table(_record_columns(frame.head(RECORDS))) for name, frame in frames.items()
        },
        "boards": {
            name: with_turn_boards(
                frames[name].head(BOARDS), leaderboards.boards, selection.snapshot
            ).to_dicts()
            for name in ("top_plays", "missed_plays")
        },
    }


def _record_columns(records: pl.DataFrame) -> pl.DataFrame:
    """Less what the move says already, and what only a query needs."""
    has_moves = "move" in records and records["move"].is_not_null().all()
    return records.drop("item", "event", *(["word"] if has_moves else []))


def _form(standings: pl.DataFrame, per_event: pl.DataFrame, events: pl.DataFrame) -> charts.Form | None:
    leaders = standings["player"].head(FORM_PLAYERS)
    results = per_event.filter(col("player").is_in(leaders.implode()))
    latest = events.filter(col("event").is_in(results["event"].implode()))["event"].head(FORM_EVENTS)
    squares = leaders.to_frame().join(latest.reverse().to_frame(), how="cross", maintain_order="left_right")
    results = squares.join(results, ["player", "event"], "left", maintain_order="left")
    return charts.form_charts(results.with_columns(whole=True), ["whole"]).get((True,))


def _puzzles(pages: Pages, frames: Frames) -> dict[str, Any] | None:
    positions, snapshot = frames["top_positions"], pages.selection.snapshot
    if not any(map(snapshot.row_count, ("positions", "rack_words", "puzzles"))):
        return None
    return {
        "boards": with_position_boards(positions.head(BOARDS), snapshot).to_dicts(),
        "positions": pages.links.table(positions.head(RECORDS)),
        "racks": pages.links.table(frames["top_racks"].head(RECORDS)),
        "searches": snapshot.row_count("puzzles"),
        "flawed": pages.listing(
            frames["word_searches"], RECORDS, "word-searches.html", "Word searches to check"
        ),
    }
