"""Who won: standings, ratings and head-to-head results, from finished games alone."""

import polars as pl
from polars import col

from lexmill.leaderboards.ranking import ranked
from lexmill.leaderboards.rating_tables import ratings
from lexmill.leaderboards.selection import FIRST_DAY, LAST_DAY, MERIT, PER_EVENT, Scope, Selection, padded


def standings(selection: Selection, scope: Scope) -> pl.DataFrame:
    return ranked_results(selection, scope).join(
        ratings(selection, scope), [*scope, "player"], maintain_order="left"
    )


def ranked_results(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Ranked as at a tournament: by wins, a draw counting half, then by spread."""
    table = (
        selection.decided(scope)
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
    """The latest first: by as much of the date as is known, and then by name.

    An event ended between its `first_day` and its `last_day`.
    """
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
        .join(selection.chosen(selection.seats.select(*PER_EVENT, "player")), PER_EVENT, "semi")
        .join(leaders.with_columns(col("leader").list.join(", ")), PER_EVENT, "left")
        .sort("year", "month", "date", padded("event"), "event", "variant", descending=True, nulls_last=True)
        .with_columns(first_day=FIRST_DAY, last_day=LAST_DAY)
    )


def head_to_head(selection: Selection) -> pl.DataFrame:
    """Each player against each opponent, the most frequent first."""
    seats = selection.seats.filter("finished").select("game", "seat", "variant", "player", "score", "outcome")
    lead = MERIT - col("opponent_merit")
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
        "game", opponent_seat="seat", opponent="player", opponent_score="score", opponent_merit=MERIT
    )
    return some.join(others, "game").filter(col("seat") != col("opponent_seat"))
