"""What the reviews found: each player's mistakes, overall and game by game, and the costliest turns."""

import polars as pl
from polars import col

from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard
from lexmill.leaderboards.ranking import COVERAGE, GRADED_PERCENT, ranked_fairly, well_covered
from lexmill.leaderboards.records import record_columns, top_turns
from lexmill.leaderboards.selection import PER_PLAYER, Scope
from lexmill.tables.core import REVIEWS
from lexmill.tables.games import SEAT
from lexmill.tables.table import ITEM

_WEIGHTS = {"small": 0.2, "medium": 0.5, "large": 1.0}  # in the mistake index
_COUNTS = (*_WEIGHTS, "thrown_wins")


def _total(figures: pl.Expr) -> pl.Expr:
    """Sum and round to the places that a review has, so that the order of the rows cannot break a tie."""
    return figures.sum().round(6)


TALLIES = {
    "mistake_index": _total(col("mistake").replace_strict(_WEIGHTS, default=0.0)),
    "win_lost": _total(col("win_lost")),
    "spread_lost": col("spread_lost").cast(pl.Int64).sum(),
    **{name: (col("mistake") == name).sum() for name in _WEIGHTS},
    "thrown_wins": (col("remark") == "thrown_win").sum(),
    "reviewed_turns": pl.len(),
}
"""The sums over one seat's rows of `reviews`."""

_COUNT_FIELDS = {name: Field(f"How many {name} mistakes", name.capitalize()) for name in _WEIGHTS} | {
    "thrown_wins": Field("Proved wins that a move made a draw or a loss", "Thrown wins")
}
_INDEX = Field("Per game: 0.2 a small mistake, 0.5 a medium, 1 a large", "Mistake index", "hundredths")


def _seats_with_mistakes(context: QueryContext) -> pl.DataFrame:
    """Return every seat, with its tallies if it has any reviews."""
    tallies = context.scan(REVIEWS).drop_nulls("seat").group_by(SEAT).agg(**TALLIES).collect()
    return context.selection.seats.join(tallies, SEAT, "left", maintain_order="left")


@leaderboard(
    "Mistakes",
    f"From finished games in which {GRADED_PERCENT}% or more of the player’s turns are reviewed.",
    fields(
        "variant player qualified_rank enough_games coverage",
        rank=rank_by("mistake index, the lowest first"),
        mistake_index=_INDEX,
        win_lost_per_game=Field("Per game, summed over its turns", "Win chance lost", "percent"),
        spread_lost_per_game=Field("Per game, with the bag empty", "Endgame points lost", "tenths"),
        **_COUNT_FIELDS,
        reviewed_games=Field("Games with nearly all of the player’s turns reviewed", "Games"),
        reviewed_turns=Field("Reviewed turns in those games", "Turns"),
    ),
    has_events=True,
    shown_as=None,
)
def mistakes(context: QueryContext, scope: Scope) -> pl.DataFrame:
    selection, seats = context.selection, context.shared(_seats_with_mistakes)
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


@leaderboard(
    "Mistakes by game",
    "Every game of each player with a reviewed turn, in the order of play.",
    fields(
        "variant player opponent outcome event round year date source item",
        mistake_index=_INDEX,
        win_lost=Field("The chance of winning lost, summed over the turns"),
        spread_lost=Field("The points lost in the endgame"),
        **_COUNT_FIELDS,
        reviewed_turns=Field("The player’s turns that are reviewed"),
        coverage=Field("Those as a share of all the player’s turns"),
    ),
    is_per_player=True,
)
def game_mistakes(context: QueryContext) -> pl.DataFrame:
    selection, seats = context.selection, context.shared(_seats_with_mistakes)
    games = selection.chosen(seats.drop_nulls("reviewed_turns").sort(*PER_PLAYER, "place", "seat"))
    return games.select(
        *("variant", "player", "event", "round", "year", "date", "opponent", "outcome", *TALLIES),
        (col("reviewed_turns") / col("turns")).alias("coverage"),
        *ITEM,
    )


def _large_mistakes(context: QueryContext) -> pl.DataFrame:
    selection = context.selection
    seats = selection.chosen(selection.seats.select(*SEAT, "game", "variant", "event", "player"))
    turns = selection.snapshot.scan(REVIEWS).filter(mistake="large").drop("line", "value", "margin")
    return turns.join(seats.lazy(), SEAT).sort("game", "seat", "turn").collect()


@leaderboard(
    "Costliest turns",
    "The large mistakes that [reviews](review.md) found.",
    fields(
        "variant player played event source item turn",
        rank=rank_by("chance of winning lost"),
        win_lost=Field("Against the best move, by simulation or by solving", "Win chance lost", "percent"),
        best_move=Field("The move that the review found best", "Best move", "tiles"),
        win_chance=Field("The chance of winning after the best move", "Its win chance", "percent"),
        spread_lost=Field("The spread lost, in an endgame", "Points lost"),
        method=Field("`simulation` or `endgame`", "Method", "text"),
    ),
    has_events=True,
    shown_as=None,
)
def costliest_turns(context: QueryContext, scope: Scope) -> pl.DataFrame:
    large = context.shared(_large_mistakes)
    figures = ("win_lost", "played", "best_move", "win_chance", "spread_lost", "method", "turn")
    return record_columns(top_turns(large, scope, "win_lost"), scope, *figures)
