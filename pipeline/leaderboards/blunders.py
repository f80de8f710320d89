"""What the reviews found: each player's mistakes, overall and game by game, and the costliest turns."""

import polars as pl
from polars import col

from pipeline.leaderboards.play import GRADED_PERCENT
from pipeline.leaderboards.records import top_turns
from pipeline.leaderboards.selection import Scope, Selection, in_order_of_play, ranked_fairly
from pipeline.store.schemas import ITEM, SEAT

_TENTHS = {"small": 2, "medium": 5, "large": 10}  # that each adds to the mistake index
_MILLIONTHS = 1_000_000  # sums are of whole numbers, so that the order of the rows cannot break a tie
_COUNTS = (*_TENTHS, "thrown_wins")

TALLIES = {
    "mistake_index": col("mistake").replace_strict(_TENTHS, default=0, return_dtype=pl.Int64).sum() / 10,
    "win_lost": (_MILLIONTHS * col("win_lost")).round().cast(pl.Int64).sum() / _MILLIONTHS,
    "spread_lost": col("spread_lost").cast(pl.Int64).sum(),
    **{name: (col("mistake") == name).sum() for name in _TENTHS},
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

    def per_game(tally: str) -> pl.Expr:
        return (_MILLIONTHS * col(tally)).round().cast(pl.Int64).sum() / (
            _MILLIONTHS * pl.len().cast(pl.Int64)
        )

    table = (
        seats.filter("finished")
        .drop_nulls(scope)
        .with_columns(all_games=pl.len().over(*scope, "player"))
        .filter(100 * col("reviewed_turns") >= GRADED_PERCENT * col("turns"))
        .group_by(*scope, "player")
        .agg(
            mistake_index=per_game("mistake_index"),
            win_lost_per_game=per_game("win_lost"),
            spread_lost_per_game=per_game("spread_lost"),
            **{name: col(name).sum() for name in _COUNTS},
            reviewed_games=pl.len(),
            reviewed_turns=col("reviewed_turns").sum(),
            coverage=pl.len() / col("all_games").first(),
        )
    )
    return ranked_fairly(table, selection, scope, -col("mistake_index"), "reviewed_games")


def game_mistakes(seats: pl.DataFrame, selection: Selection) -> pl.DataFrame:
    """Each player's reviewed games, in the order of play. `coverage` is the share of their turns."""
    games = selection.chosen(in_order_of_play(seats.drop_nulls("reviewed_turns"), "variant", "player"))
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
    where = [name for name in ("event", *ITEM) if name not in scope]
    figures = ("win_lost", "played", "best_move", "win_chance", "spread_lost", "method", "turn")
    return top_turns(large, scope, "win_lost").select(*scope, "rank", "player", *figures, *where)
