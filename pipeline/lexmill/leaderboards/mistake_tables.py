"""What the reviews found: each player's mistakes, overall and game by game, and the costliest turns."""

import polars as pl
from polars import col

from lexmill.leaderboards.ranking import COVERAGE, ranked_fairly, well_covered
from lexmill.leaderboards.records import record_columns, top_turns
from lexmill.leaderboards.selection import PER_PLAYER, Scope, Selection
from lexmill.store.schemas import ITEM, SEAT

_WEIGHTS = {"small": 0.2, "medium": 0.5, "large": 1.0}  # in the mistake index
_COUNTS = (*_WEIGHTS, "thrown_wins")


def _total(figures: pl.Expr) -> pl.Expr:
    """Rounded to the places that a review has, so that the order of the rows cannot break a tie."""
    return figures.sum().round(6)


TALLIES = {
    "mistake_index": _total(col("mistake").replace_strict(_WEIGHTS, default=0.0)),
    "win_lost": _total(col("win_lost")),
    "spread_lost": col("spread_lost").cast(pl.Int64).sum(),
    **{name: (col("mistake") == name).sum() for name in _WEIGHTS},
    "thrown_wins": (col("remark") == "thrown_win").sum(),
    "reviewed_turns": pl.len(),
}
"""Of one seat's rows of `reviews`."""


def with_mistakes(selection: Selection) -> pl.DataFrame:
    """Every seat, with its tallies if it has any reviews."""
    tallies = selection.snapshot.scan("reviews").drop_nulls("seat").group_by(SEAT).agg(**TALLIES).collect()
    return selection.seats.join(tallies, SEAT, "left", maintain_order="left")


def mistakes(seats: pl.DataFrame, selection: Selection, scope: Scope) -> pl.DataFrame:
    """From finished games with nearly all of the player's turns reviewed, or a short one would look best."""
    table = (
        well_covered(seats, scope, "reviewed_turns")
        .group_by(*scope, "player")
        .agg(
            mistake_index=_total(col("mistake_index")) / pl.len(),
            win_lost_per_game=_total(col("win_lost")) / pl.len(),
            spread_lost_per_game=col("spread_lost").mean(),
            **{name: col(name).sum() for name in _COUNTS},
            reviewed_games=pl.len(),
            reviewed_turns=col("reviewed_turns").sum(),
            coverage=COVERAGE,
        )
    )
    return ranked_fairly(table.collect(), selection, scope, -col("mistake_index"), "reviewed_games")


def game_mistakes(seats: pl.DataFrame, selection: Selection) -> pl.DataFrame:
    """Each player's reviewed games, in the order of play. `coverage` is the share of their turns."""
    games = selection.chosen(seats.drop_nulls("reviewed_turns").sort(*PER_PLAYER, "place", "seat"))
    return games.select(
        *("variant", "player", "event", "round", "year", "date", "opponent", "outcome", *TALLIES),
        (col("reviewed_turns") / col("turns")).alias("coverage"),
        *ITEM,
    )


def large_mistakes(selection: Selection) -> pl.DataFrame:
    seats = selection.chosen(selection.seats.select(*SEAT, "game", "variant", "event", "player"))
    turns = selection.snapshot.scan("reviews").filter(mistake="large").drop("line", "value", "margin")
    return turns.join(seats.lazy(), SEAT).sort("game", "seat", "turn").collect()


def costliest_turns(large: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    figures = ("win_lost", "played", "best_move", "win_chance", "spread_lost", "method", "turn")
    return record_columns(top_turns(large, scope, "win_lost"), scope, *figures)
