"""Games as the rows of a list, and how well their order is known."""

from typing import Any

import polars as pl
from polars import col, when

from lexmill.leaderboards.selection import PER_EVENT, PER_PLAYER, Scope, Selection, newest_first
from lexmill.tables.games import SCORES
from lexmill.tables.table import ITEM

WHEN = pl.coalesce(
    col("date").cast(pl.String),
    pl.format("{}-{}", "year", col("month").cast(pl.String).str.zfill(2)),
    col("year").cast(pl.String),
)
"""As much of the date as is known."""

_IS_VAGUE = col("first_day") < col("last_day")
_OVERLAPS = (col("first_day") <= col("last_day").shift()) & (col("first_day").shift() <= col("last_day"))
IN_DOUBT = (_OVERLAPS & (_IS_VAGUE | _IS_VAGUE.shift())).any().alias("vague")
"""Of events sorted by date: whether some are dated too loosely to tell which came first."""

_RESULT = pl.format("{}–{}", "score", "opponent_score").fill_null(col("score").cast(pl.String))
_OUTCOME = col("outcome").replace_strict(
    {"win": "Won", "loss": "Lost", "draw": "Drawn"}, default="Unfinished"
)
RECORD = pl.concat_str("wins", "losses", col("draws").replace(0, None), separator="–", ignore_nulls=True)


def round_name() -> pl.Expr:
    return pl.concat_str("stage", "round", separator=" ", ignore_nulls=True).replace("", None)


def with_order(selection: Selection, rounds: pl.DataFrame) -> pl.DataFrame:
    """`rounds`, with `when` each game was, its `place` in the order of play, and its `round` as a name."""
    games = selection.games.select(*ITEM, "place", "month", "layout", when=WHEN)
    return rounds.join(games, ITEM, maintain_order="left").with_columns(
        is_placed=col("round").is_not_null() | col("date").is_not_null(), round=round_name()
    )


def career_lists(rounds: pl.DataFrame) -> pl.DataFrame:
    """Each player's games, the latest first."""
    return newest_first(rounds).select(
        *(*PER_PLAYER, "opponent"),
        _OUTCOME,
        _RESULT.alias("result"),
        *("event", "round", "when", "bingos", *ITEM),
    )


def pairings(rounds: pl.DataFrame) -> pl.DataFrame:
    """Each game once, in the order of play and from the winner's side, with both records after it."""
    seats = rounds.with_columns(record=RECORD)
    others = seats.select("place", opponent="player", opponent_record="record").unique(
        ["place", "opponent"], keep="first"
    )
    return (
        seats.sort("place", col("outcome").ne_missing("win"), -col("score"), maintain_order=True)
        .filter(col("place").is_first_distinct())
        .join(others, ["place", "opponent"], "left", maintain_order="left")
        .select(
            *(*PER_EVENT, "round", "player"),
            _RESULT.alias("result"),
            *("opponent", "record", "opponent_record", "when", "place", *ITEM),
            reason=when(col("outcome").is_null()).then(pl.lit("unfinished")),
        )
    )


def uncounted_games(selection: Selection, shown: pl.DataFrame) -> pl.DataFrame:
    """The unfinished games and the duplicates, of those shown."""
    unfinished = selection.games.filter(~col("finished")).select(*ITEM, reason=pl.lit("unfinished"))
    copies = selection.duplicates.select(*ITEM, reason="the same game as " + col("duplicate_of"))
    games = pl.concat([unfinished, copies]).join(shown, ITEM, maintain_order="left")
    seats = selection.snapshot.scan(SCORES).join(games.lazy().select(ITEM), ITEM).sort("seat")
    names = seats.group_by(ITEM).agg(between=col("player").str.join(", ")).collect()
    return games.join(names, ITEM, "left", maintain_order="left").select(
        "variant", "source", "between", "event", "round", "reason", "item"
    )


def unplaced(rounds: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    """Of each group's games: how many have no year, and how many neither a day nor a round."""
    return (
        rounds.group_by(scope)
        .agg(games=pl.len(), undated=col("year").null_count(), unplaced=(~col("is_placed")).sum())
        .sort(scope)
    )


def order_of_events(events: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    """Of each group's events, the latest first: how many have no date, and if the others' leave a doubt."""
    return events.group_by(scope).agg(IN_DOUBT, events=pl.len(), undated=col("last_day").null_count())


def by_group(frame: pl.DataFrame, scope: Scope) -> dict[Any, dict[str, Any]]:
    return frame.rows_by_key(scope, named=True, unique=True)
