"""What goes on the front page. Every part has a limit, so the page is small however large the archive."""

from typing import Any

import polars as pl
from markupsafe import Markup
from polars import col

from pipeline.leaderboards.catalogue import Frames, Leaderboards
from pipeline.leaderboards.selection import OVERALL, VARIANTS, Selection
from pipeline.site import charts, news
from pipeline.site.boards import with_position_boards, with_turn_boards
from pipeline.site.measures import measures
from pipeline.site.pages import Listing, Pages, for_readers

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
    played = selection.chosen(selection.seats)["variant"]
    changes = news.what_changed(selection, leaderboards.overall["standings"], runs)
    attention = news.needing_attention(selection.snapshot)
    pages.write(
        "index.html",
        "index.html",
        totals=_totals(pages),
        parts={name: _variant(pages, name, leaderboards, events) for name in VARIANTS if name in played},
        puzzles=_puzzles(pages, leaderboards.puzzles),
        changes=changes,
        movers=_movers(pages, changes.difference.movers) if changes.difference else {},
        attention=pages.listing(attention, ROWS, "attention.html", "Files that need attention"),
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
    duplicates = pages.selection.snapshot.scan("games").select(col("duplicate_of").count()).collect().item()
    players = pages.selection.seats["player"].n_unique()
    return games.row(0, named=True) | {"players": players, "duplicates": duplicates}


def _variant(pages: Pages, variant: str, leaderboards: Leaderboards, events: pl.DataFrame) -> dict[str, Any]:
    def own(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.filter(variant=variant).drop("variant")

    def listing(name: str, frame: pl.DataFrame, shown: int = ROWS) -> Listing:
        return pages.listing(
            for_readers(frame), shown, f"{variant}-{name}.html", f"{VARIANTS[variant]} {name}"
        )

    def table(records: pl.DataFrame) -> Markup:
        shown = for_readers(records.head(RECORDS))
        return pages.links.table(shown.drop("event", "lexicon", "leaves", strict=False))

    def boards(turns: pl.DataFrame) -> list[dict[str, Any]]:
        return with_turn_boards(
            turns.head(BOARDS), leaderboards.turn_boards, pages.selection.snapshot
        ).to_dicts()

    frames = {name: own(frame) for name, frame in leaderboards.overall.items()}
    rankings = ("standings", "play", "accuracy", "equity_accuracy", "mistakes")
    standings, play, accuracy, equity, mistakes = map(frames.pop, rankings)
    return {
        "measure": measures(leaderboards.turn_counts, OVERALL)[variant,],
        "standings": listing("standings", standings, STANDINGS),
        "play": listing("play", play),
        "equity": listing("equity", equity),
        "accuracy": listing("accuracy", accuracy),
        "mistakes": listing("mistakes", mistakes),
        "enough": {
            name: frame["enough_games"].max()
            for name, frame in (
                ("play", play),
                ("equity", equity),
                ("accuracy", accuracy),
                ("mistakes", mistakes),
            )
        },
        "events": listing("events", own(events)),
        "ratings": charts.rating_chart(standings.head(RATINGS)) if standings.height > 1 else None,
        "scores": _scores(pages.selection, variant),
        "form": _form(standings, own(leaderboards.per_event["standings"]), own(events)),
        "tables": {name: table(records) for name, records in frames.items()},
        "lexicons": {name: _named(frames[name]["lexicon"]) for name in ("equity_misses", "missed_plays")},
        "leaves": _named(frames["equity_misses"]["leaves"]),
        "boards": {name: boards(frames[name]) for name in ("top_plays", "equity_misses", "missed_plays")},
    }


def _named(column: pl.Series) -> str:
    """The word lists or the leaves of the records shown."""
    return " or ".join(column.head(RECORDS).drop_nulls().unique().sort())


def _movers(pages: Pages, movers: pl.DataFrame) -> dict[str, Listing]:
    return {
        variant: pages.listing(rows, RECORDS, f"{variant}-changes.html", f"{label}: what changed")
        for variant, label in VARIANTS.items()
        if (rows := movers.filter(variant=variant).drop("variant")).height
    }


def _scores(selection: Selection, variant: str) -> dict[str, Any] | None:
    seats = selection.chosen(selection.seats.select("variant", "finished", "player", "score"))
    scores = seats.filter("finished", variant=variant)["score"].drop_nulls()
    if len(scores) < FEWEST_SCORES:
        return None
    return {"bars": charts.score_chart(scores), "median": scores.median()}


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
        "solvers": pages.listing(frames["solvers"], ROWS, "solvers.html", "Solvers"),
        "searches": snapshot.row_count("puzzles"),
        "flawed": pages.listing(
            frames["word_searches"], RECORDS, "word-searches.html", "Word searches to check"
        ),
    }
