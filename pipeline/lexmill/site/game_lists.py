"""Games and events as the rows of lists, and how well their order is known."""

from typing import Any, NamedTuple

import polars as pl
from polars import col, when

from lexmill.leaderboards.leaderboard import Frames
from lexmill.leaderboards.selection import PER_EVENT, PER_PLAYER, Scope, Selection, newest_first
from lexmill.support.frames import is_one_of
from lexmill.tables.games import SCORES
from lexmill.tables.table import ITEM, of_items

RowByGroup = dict[Any, dict[str, Any]]

# The columns of seats that a list of games is made from. To filter only these takes less memory.
LISTED_COLUMNS = [
    *(*PER_EVENT, "player", "opponent", "score", "opponent_score", "outcome", "finished"),
    *("stage", "round", "year", "month", "date", "place", *ITEM),
]

WHEN = pl.coalesce(
    col("date").cast(pl.String),
    pl.format("{}-{}", "year", col("month").cast(pl.String).str.zfill(2)),
    col("year").cast(pl.String),
)
"""The date of a game or an event as text: its day, month or year, whichever is known."""

# Some of a sorted list of events may be dated too loosely to know which came first.
_IS_VAGUE = col("first_day") < col("last_day")
_OVERLAPS = (col("first_day") <= col("last_day").shift()) & (col("first_day").shift() <= col("last_day"))
_ORDER_IN_DOUBT = (_OVERLAPS & (_IS_VAGUE | _IS_VAGUE.shift())).any().alias("vague")

_RESULT = pl.format("{}–{}", "score", "opponent_score").fill_null(pl.format("{}", "score")).alias("result")
ROUND_NAME = pl.concat_str("stage", "round", separator=" ", ignore_nulls=True).replace("", None)
_ROUND_AND_DATE = (ROUND_NAME.alias("round"), WHEN.alias("when"))
WON_LOST = pl.concat_str("wins", "losses", col("draws").replace(0, None), separator="–", ignore_nulls=True)


class GameLists(NamedTuple):
    """The rows about all games that the front page and the pages beside it are made from."""

    overall: Frames  # the leaderboards that are neither by event nor by player
    events: pl.DataFrame
    uncounted: pl.DataFrame


def career_lists(rounds: pl.DataFrame) -> pl.DataFrame:
    """List each player's games, the latest first."""
    outcomes = {"win": "Won", "loss": "Lost", "draw": "Drawn"}
    outcome = col("outcome").replace_strict(outcomes, default="Unfinished")
    return newest_first(rounds).select(
        *PER_PLAYER, "opponent", outcome, _RESULT, "event", *_ROUND_AND_DATE, "bingos", *ITEM
    )


def pairings(rounds: pl.DataFrame) -> pl.DataFrame:
    """List each game of the leaderboard `rounds` once, with both players' records after it."""
    seats = rounds.with_columns(record=WON_LOST)
    others = seats.select("place", opponent="player", opponent_record="record")
    others = others.unique(["place", "opponent"], keep="first")
    games = _from_winners_side(seats).join(others, ["place", "opponent"], "left", maintain_order="left")
    records = ("record", "opponent_record")
    return games.select(
        *PER_EVENT, "round", "player", "result", "opponent", *records, "when", *ITEM, "reason"
    )


def latest_games(seats: pl.DataFrame, count: int) -> pl.DataFrame:
    """List the most recent games of those that have a date."""
    dated = seats["year", "month", "date", "place"].drop_nulls("year").unique("place")
    places = newest_first(dated).head(count)["place"]
    games = newest_first(_from_winners_side(seats.filter(is_one_of("place", places))))
    return games.select("player", "result", "opponent", "event", "round", "when", "reason", *ITEM)


def _from_winners_side(seats: pl.DataFrame) -> pl.DataFrame:
    """Keep one seat of each game, in the order of play, and add the columns that a list of games shows."""
    winner_first = (col("outcome").ne_missing("win"), -col("score"), "player")
    return (
        seats.sort("place", *winner_first, maintain_order=True)
        .filter(col("place").is_first_distinct())
        .with_columns(
            _RESULT, *_ROUND_AND_DATE, reason=when(col("outcome").is_null()).then(pl.lit("unfinished"))
        )
    )


def uncounted_games(selection: Selection, shown: pl.DataFrame) -> pl.DataFrame:
    """List the unfinished games and the duplicates among those that are `shown`."""
    unfinished = selection.games.filter(~col("finished")).select(*ITEM, reason=pl.lit("unfinished"))
    copies = selection.duplicates.select(*ITEM, reason="the same game as " + col("duplicate_of"))
    games = pl.concat([unfinished, copies]).join(shown, ITEM, maintain_order="left")
    seats = of_items(selection.snapshot.scan(SCORES), games).sort("seat")
    names = seats.group_by(ITEM).agg(between=col("player").str.join(", ")).collect()
    return games.join(names, ITEM, "left", maintain_order="left").select(
        "variant", "source", "between", "event", "round", "reason", "item"
    )


def order_of_games(rounds: pl.DataFrame, scope: Scope) -> RowByGroup:
    """Count each group's games, the `undated` ones, and those `unplaced` by either a day or a round."""
    is_unplaced = col("round").is_null() & col("date").is_null()
    counts = {"games": pl.len(), "undated": col("year").null_count(), "unplaced": is_unplaced.sum()}
    return by_group(rounds.group_by(scope).agg(**counts), scope)


def order_of_events(events: pl.DataFrame, scope: Scope) -> RowByGroup:
    """Count each group's events and the `undated` ones, and tell whether the others' order is `vague`."""
    counts = events.group_by(scope).agg(
        _ORDER_IN_DOUBT, events=pl.len(), undated=col("last_day").null_count()
    )
    return by_group(counts, scope)


def count_turns(selection: Selection, scope: Scope) -> RowByGroup:
    """Sum each group's `graded` and `judged` turns. A page leads with equity if it has any of the latter."""
    sums = selection.shown_seats.group_by(scope).agg(
        graded=col("compared_turns").sum(), judged=col("judged_turns").sum()
    )
    return by_group(sums, scope)


def by_group(frame: pl.DataFrame, scope: Scope) -> RowByGroup:
    return frame.rows_by_key(scope, named=True, unique=True)
