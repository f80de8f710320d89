"""Who won: standings, ratings and head-to-head results, from finished games alone."""

import polars as pl
from polars import col

from pipeline.leaderboards.rating import Pairings, rate
from pipeline.leaderboards.selection import PER_EVENT, Scope, Selection, padded, ranked

# What two seats of a game are compared by. Settings may name a winner whose score is the lower.
_MERIT = pl.when(col("outcome").is_in(["win", "draw"])).then(1 << 60).otherwise("score")


def standings(selection: Selection, scope: Scope) -> pl.DataFrame:
    return ranked_results(selection, scope).join(
        _ratings(selection, scope), [*scope, "player"], maintain_order="left"
    )


def ranked_results(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Ranked as at a tournament: by wins, a draw counting half, then by spread."""
    table = (
        _decided(selection, scope)
        .group_by(*scope, "player")
        .agg(
            games=pl.len(),
            wins=(col("outcome") == "win").sum(),
            losses=(col("outcome") == "loss").sum(),
            draws=(col("outcome") == "draw").sum(),
            spread=col("spread").sum(),
            average_for=col("score").mean(),
            average_against=(col("score") - col("spread")).mean(),
        )
        .filter(col("games") >= selection.min_games(scope))
    )
    return selection.chosen(ranked(table, scope, 2 * col("wins") + col("draws"), col("spread")))


def event_list(selection: Selection, standings_per_event: pl.DataFrame) -> pl.DataFrame:
    """The latest first: by as much of the date as is known, and then by name."""
    leaders = standings_per_event.filter(rank=1).group_by(PER_EVENT).agg(leader=col("player").sort())
    return (
        selection.seats.drop_nulls("event")
        .group_by(PER_EVENT)
        .agg(
            col("date", "year").max(),
            month=col("month").filter(col("year") == col("year").max()).max(),
            games=col("game").n_unique(),
            players=col("player").n_unique(),
        )
        .join(selection.chosen(selection.seats), PER_EVENT, "semi")
        .join(leaders.with_columns(col("leader").list.join(", ")), PER_EVENT, "left")
        .sort("year", "month", "date", padded("event"), "event", "variant", descending=True, nulls_last=True)
        .with_columns(year=pl.when(col("date").is_null()).then("year"))
        .drop("month")
    )


def head_to_head(selection: Selection) -> pl.DataFrame:
    """Each player against each opponent, the most frequent first."""
    seats = selection.seats.filter("finished").select("game", "seat", "variant", "player", "score", "outcome")
    lead = _MERIT - col("opponent_merit")
    names = pl.Enum(seats["player"].unique().drop_nulls().sort())  # quicker to sort than text
    return (
        with_opponents(selection.chosen(seats), seats)
        .filter(col("player") != col("opponent"))
        .group_by("variant", "player", "opponent")
        .agg(
            games=pl.len(),
            wins=(lead > 0).sum(),
            losses=(lead < 0).sum(),
            draws=(lead == 0).sum(),
            spread=(col("score") - col("opponent_score")).sum(),
        )
        .sort(col("opponent").cast(names))
        .sort(
            col("variant") != "gcg",
            col("player").cast(names),
            -col("games").cast(pl.Int64),
            maintain_order=True,
        )
    )


def with_opponents(some: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """Some seats, each once for every other seat of its game."""
    others = seats.select(
        "game", opponent_seat="seat", opponent="player", opponent_score="score", opponent_merit=_MERIT
    )
    return some.join(others, "game").filter(col("seat") != col("opponent_seat"))


def _decided(selection: Selection, scope: Scope) -> pl.DataFrame:
    """An unfinished game has no outcome, and nor has one with a single player."""
    seats = selection.seats.select(*scope, "game", "player", "score", "spread", "outcome")
    return seats.drop_nulls([*scope, "outcome"])


def _ratings(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Of all players, those not shown included. Tables share no games, so one fit serves them all."""
    seats = _decided(selection, scope)
    players = seats.select(*scope, "player").unique(maintain_order=True)
    numbered = seats.join(players.with_row_index("number"), players.columns)
    rating, margin = rate(_pairings(numbered), players.height)
    return players.with_columns(rating=rating.round().astype(int), rating_margin=margin.round().astype(int))


def _pairings(seats: pl.DataFrame) -> Pairings:
    """A game of four is six pairings of a third each, so that it weighs one game for each player."""
    sides = seats.lazy().select("game", "number", merit=_MERIT, weight=1 / (pl.len().over("game") - 1))
    won = ((col("merit") - col("merit_other")).sign() + 1) / 2
    pairs = (
        sides.join(sides, "game", suffix="_other")
        .filter(col("number") < col("number_other"))
        .select(col("number", "number_other").cast(pl.Int64), "weight", wins=won * col("weight"))
        .collect()
    )
    return Pairings._make(column.to_numpy() for column in pairs)
