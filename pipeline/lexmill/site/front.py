"""What goes on the front page. Every part has a limit, so the page is small however large the archive."""

from typing import Any

import polars as pl
from polars import col

from lexmill.leaderboards.catalogue import BY_NAME, GameLeaderboards
from lexmill.leaderboards.leaderboard import Frames
from lexmill.leaderboards.selection import OVERALL, VARIANTS, Selection, newest_first
from lexmill.site import captions, charts, game_lists, news
from lexmill.site.columns import COLUMNS
from lexmill.site.measures import measures
from lexmill.site.pages import RECORDS, ROWS, Listing, Pages, for_readers
from lexmill.site.problems import needing_attention
from lexmill.site.stages import publication_rows

STANDINGS = 25
BOARDS = 3
RATINGS = 12
FEWEST_SCORES = 10  # for a chart of them to say anything
FORM_PLAYERS = 8
FORM_EVENTS = 12

_DRAWN = {"top_plays": "move", "equity_misses": "best_equity_move", "missed_plays": "best_move"}
_RANKINGS = {"play": "play", "equity": "equity_accuracy", "accuracy": "accuracy", "mistakes": "mistakes"}


def game_sections(
    pages: Pages,
    leaderboards: GameLeaderboards,
    events: pl.DataFrame,
    rounds: pl.DataFrame,
    uncounted: pl.DataFrame,
) -> dict[str, Any]:
    """Return what the front page says of the games, and write the pages that its tables lead on to."""
    selection = pages.selection
    played = selection.chosen(selection.seats.select("variant", "player"))["variant"]
    return {
        "totals": _totals(selection),
        "parts": {
            name: _variant(pages, name, leaderboards, events, rounds) for name in VARIANTS if name in played
        },
        "uncounted": pages.listing(uncounted.drop("variant"), RECORDS, "not-counted", "Games not counted"),
    }


def write_front_page(
    pages: Pages,
    sections: dict[str, Any],
    leaderboards: GameLeaderboards,
    of_puzzles: Frames,
    problems: pl.DataFrame,
    run: dict[str, Any] | None,
) -> None:
    site = pages.site
    changes = news.what_changed(pages.selection, leaderboards.overall["standings"], run)
    if site.results is not None:
        attention = needing_attention(site.snapshot, problems)
        sections = sections | {
            "publication": pages.listing(
                publication_rows(site.results), ROWS, "publication", "What is public"
            ),
            "attention": pages.listing(attention, ROWS, "attention", "Files that need attention"),
            "flawed_files": attention["source"].n_unique(),
        }
    pages.write(
        "index.html",
        "index.html",
        **sections,
        changes=changes,
        movers=_movers(pages, changes.difference.movers) if changes.difference else {},
        leaderboards=leaderboards,
        of_puzzles=of_puzzles,
    )


def _totals(selection: Selection) -> dict[str, Any]:
    games = selection.games.select(
        games=pl.len(),
        unfinished=(~col("finished")).sum(),
        events=col("event").drop_nulls().n_unique(),
        first_day=col("date").min(),
        last_day=col("date").max(),
    )
    players = selection.seats["player"].n_unique()
    return games.row(0, named=True) | {"players": players, "duplicates": selection.duplicates.height}


def _variant(
    pages: Pages, variant: str, leaderboards: GameLeaderboards, events: pl.DataFrame, rounds: pl.DataFrame
) -> dict[str, Any]:
    def own(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.filter(variant=variant).drop("variant")

    def listing(name: str, frame: pl.DataFrame, shown: int = ROWS) -> Listing:
        declared = BY_NAME.get(_RANKINGS.get(name, name))
        heading = f"{VARIANTS[variant]} {name.replace('_', ' ')}"
        return pages.listing(
            for_readers(frame),
            shown,
            f"{variant}-{name.replace('_', '-')}",
            heading,
            declared.fields if declared else COLUMNS,
        )

    frames = {name: own(frame) for name, frame in leaderboards.overall.items()}
    standings, rankings = (
        frames.pop("standings"),
        {name: frames.pop(file) for name, file in _RANKINGS.items()},
    )
    events = events.filter(variant=variant)
    listed = events.select("event", game_lists.WHEN.alias("when"), "games", "players", "leader")
    return {
        "measure": measures(leaderboards.turn_counts, OVERALL)[variant,],
        "standings": listing("standings", standings, STANDINGS),
        **{name: listing(name, frame) for name, frame in rankings.items()},
        "enough": {name: frame["enough_games"].max() for name, frame in rankings.items()},
        "events": listing("events", listed),
        "events_order": next(game_lists.order_of_events(events, OVERALL).iter_rows(named=True), None),
        "latest": pages.links.table(_latest(rounds, variant), f"{variant}-latest", RECORDS),
        "ratings": charts.rating_chart(standings.head(RATINGS)) if standings.height > 1 else None,
        "scores": _scores(pages.selection, variant),
        "form": _form(standings, own(leaderboards.per_event["standings"]), events),
        "records": {
            name: listing(name, rows.drop("event", "lexicon", "leaves", strict=False), RECORDS)
            for name, rows in frames.items()
            if rows.height
        },
        "lexicons": {name: _named(frames[name]["lexicon"]) for name in ("equity_misses", "missed_plays")},
        "leaves": _named(frames["equity_misses"]["leaves"]),
        "boards": {
            name: _boards(pages, own(leaderboards.with_boards[name]), rounds, move)
            for name, move in _DRAWN.items()
        },
    }


def _boards(pages: Pages, turns: pl.DataFrame, rounds: pl.DataFrame, move: str) -> list[dict[str, Any]]:
    drawn = captions.drawable(turns.head(BOARDS), rounds)
    caption = captions.caption(pages.links, drawn.columns, move, named=True)
    return drawn.select("layout", "board", move=col(move).fill_null(""), caption=caption).to_dicts()


def _latest(rounds: pl.DataFrame, variant: str) -> pl.DataFrame:
    """Of the games with a date."""
    dated = (
        rounds.select("variant", "year", "month", "date", "place").filter(variant=variant).drop_nulls("year")
    )
    places = newest_first(dated.filter(col("place").is_first_distinct())).head(RECORDS).select("place")
    games = game_lists.pairings(rounds.join(places, "place", "semi"))
    order = places.join(games, "place", maintain_order="left")
    return order.select("player", "result", "opponent", "event", "round", "when", "reason", "source", "item")


def _named(column: pl.Series) -> str:
    """The word lists or the leaves of the records."""
    return " or ".join(column.drop_nulls().unique().sort())


def _movers(pages: Pages, movers: pl.DataFrame) -> dict[str, Listing]:
    return {
        variant: pages.listing(rows, RECORDS, f"{variant}-changes", f"{label}: what changed")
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
    attended = events.filter(col("event").is_in(results["event"].implode()))
    latest = charts.latest_events(attended, OVERALL, FORM_EVENTS).select("event", "first_day", "last_day")
    squares = leaders.to_frame().join(latest, how="cross", maintain_order="left_right")
    results = squares.join(results, ["player", "event"], "left", maintain_order="left")
    return charts.form_charts(results.with_columns(whole=True), ["whole"]).get((True,))
