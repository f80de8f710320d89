"""What reviews found of each player: their mistakes, and their luck."""

import polars as pl
from polars import col

from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard
from lexmill.leaderboards.misses import reviewed_turns
from lexmill.leaderboards.performance import (
    COVERAGE,
    GRADED_PERCENT,
    RANKING_FIELDS,
    is_well_covered,
    rank_fairly,
    well_covered_seats,
)
from lexmill.leaderboards.records import record_columns, top_turns
from lexmill.leaderboards.selection import PER_PLAYER, Scope
from lexmill.leaderboards.tallies import beside_seats
from lexmill.tables.games import SEAT
from lexmill.tables.reviews import REVIEWS
from lexmill.tables.table import ITEM
from lexmill.tables.verdicts import IS_MISTAKE

_WEIGHTS = {"small": 0.2, "medium": 0.5, "large": 1.0}  # in the mistake index


def _rounded_sum(figures: pl.Expr) -> pl.Expr:
    """Sum and round to the places that a review has, so that the order of the rows cannot break a tie."""
    return figures.sum().round(6)


# A loss that is no mistake is noise, and an endgame that is not solved may hide any result.
_IS_SURE_LOSS = IS_MISTAKE & (col("exact") | (col("method") != "endgame"))

TALLIES = {
    "mistake_index": _rounded_sum(col("mistake").replace_strict(_WEIGHTS, default=0.0)),
    "win_lost": _rounded_sum(col("win_lost").filter(_IS_SURE_LOSS)),
    "spread_lost": col("spread_lost").filter(_IS_SURE_LOSS).cast(pl.Int64).sum(),
    **{name: (col("mistake") == name).sum() for name in _WEIGHTS},
    "thrown_wins": (col("remark") == "thrown_win").sum(),
    "reviewed_turns": pl.len(),
    "luck": pl.when(col("luck").count() > 0).then(_rounded_sum(col("luck"))),
    "luck_turns": col("luck").count(),
}
"""The sums over one seat's rows of `reviews`."""

_COUNT_FIELDS = {name: Field(f"How many {name} mistakes", name.capitalize()) for name in _WEIGHTS} | {
    "thrown_wins": Field("Proved wins that a move made a draw or a loss", "Thrown wins")
}
MISTAKE_INDEX = Field(
    "Per game: 0.2 a small mistake, 0.5 a medium, 1 a large",
    "Mistake index",
    "hundredths",
    is_lower_better=True,
)


def _reviews_that_hold(context: QueryContext) -> pl.DataFrame:
    """Return the reviews of turns, less any that an earlier release made of a turn that is now in doubt."""
    judged = reviewed_turns(context).filter(col("judged_by").is_not_null() | col("lost_challenge"))
    reviews = context.scan(REVIEWS).drop("line", "value", "margin")
    holding = reviews.join(judged.select(*ITEM, "turn", "lost_challenge"), [*ITEM, "turn"])
    return holding.with_columns(
        mistake=pl.when("lost_challenge").then(pl.lit("none")).otherwise("mistake")
    ).collect()


def seats_with_mistakes(context: QueryContext) -> pl.DataFrame:
    """Return every seat, with its tallies if it has any reviews."""
    tallies = context.whole.shared(_reviews_that_hold).group_by(SEAT).agg(**TALLIES)
    return beside_seats(context.selection.seats, tallies)


@leaderboard(
    "Mistakes",
    f"From finished games in which {GRADED_PERCENT}% or more of the player’s turns are reviewed.",
    fields(
        f"{RANKING_FIELDS} coverage",
        rank=rank_by("mistake index, the lowest first"),
        mistake_index=MISTAKE_INDEX,
        win_lost_per_game=Field(
            "Per game, summed over its mistakes", "Win chance lost", "percent", is_lower_better=True
        ),
        spread_lost_per_game=Field(
            "Per game, in solved endgames", "Endgame points lost", "tenths", is_lower_better=True
        ),
        **_COUNT_FIELDS,
        reviewed_games=Field("Games with nearly all of the player’s turns reviewed", "Games"),
        reviewed_turns=Field("Reviewed turns in those games", "Turns"),
    ),
    has_events=True,
    shown_as=None,
)
def mistakes(context: QueryContext, scope: Scope) -> pl.DataFrame:
    table = (
        well_covered_seats(context.shared(seats_with_mistakes), scope, "reviewed_turns")
        .group_by(*scope, "player")
        .agg(
            mistake_index=_rounded_sum(col("mistake_index")) / pl.len(),
            win_lost_per_game=_rounded_sum(col("win_lost")) / pl.len(),
            spread_lost_per_game=col("spread_lost").mean(),
            **{name: col(name).sum() for name in _COUNT_FIELDS},
            reviewed_games=pl.len(),
            reviewed_turns=col("reviewed_turns").sum(),
            coverage=COVERAGE,
        )
    )
    return rank_fairly(table, context.selection, scope, -col("mistake_index"), "reviewed_games")


@leaderboard(
    "Mistakes by game",
    "Every game of each player with a reviewed turn, in the order of play.",
    fields(
        "variant player opponent outcome event round year date source item",
        mistake_index=MISTAKE_INDEX,
        win_lost=Field("The chance of winning that mistakes lost, in sum"),
        spread_lost=Field("The points lost in solved endgames"),
        **_COUNT_FIELDS,
        reviewed_turns=Field("The player’s turns that are reviewed"),
        luck=Field("The [luck](review.md#luck) of the player’s draws, in points"),
        luck_turns=Field("The turns whose luck is known"),
        coverage=Field("The reviewed turns as a share of all the player’s turns"),
    ),
    is_per_player=True,
)
def game_mistakes(context: QueryContext) -> pl.DataFrame:
    selection, seats = context.selection, context.shared(seats_with_mistakes)
    games = selection.filter_players(seats.drop_nulls("reviewed_turns").sort(*PER_PLAYER, "place", "seat"))
    return games.select(
        *("variant", "player", "event", "round", "year", "date", "opponent", "outcome", *TALLIES),
        (col("reviewed_turns") / col("turns")).alias("coverage"),
        *ITEM,
    )


@leaderboard(
    "Spread without luck",
    f"From finished games with the [luck](review.md#luck) of at least {GRADED_PERCENT}% of a player’s turns.",
    fields(
        f"{RANKING_FIELDS} coverage",
        rank=rank_by("spread without luck"),
        spread_without_luck=Field(
            "Per game: the spread, less the player’s luck, plus the opponent’s", "Without luck", "tenths"
        ),
        spread_per_game=Field("The spread of those games, on average", "Spread", "tenths"),
        luck_per_game=Field("The luck of the player’s draws, in points", "Luck", "tenths"),
        opponent_luck_per_game=Field(
            "That of the opponents’, as far as it is known", "Opponent’s luck", "tenths"
        ),
        luck_games=Field("Games in which the player’s luck is known", "Games"),
        both_known=Field("Those in which the opponent’s is known too", "Both known"),
    ),
    has_events=True,
    shown_as=None,
)
def luck(context: QueryContext, scope: Scope) -> pl.DataFrame:
    # The few racks that a log shows of an opponent are mostly bingos, which would make anyone look lucky.
    known = pl.when(is_well_covered("luck_turns")).then("luck")
    seats = context.shared(seats_with_mistakes).with_columns(
        opponent_luck=known.sum().over("game") - known, is_both=known.count().over("game") > 1
    )
    table = (
        well_covered_seats(seats, scope, "luck_turns")
        .group_by(*scope, "player")
        .agg(
            spread_without_luck=_rounded_sum(col("spread") - col("luck") + col("opponent_luck")) / pl.len(),
            spread_per_game=col("spread").mean(),
            luck_per_game=_rounded_sum(col("luck")) / pl.len(),
            opponent_luck_per_game=pl.when(col("is_both").any()).then(
                _rounded_sum(col("opponent_luck")) / pl.len()
            ),
            luck_games=pl.len(),
            both_known=col("is_both").sum(),
            coverage=COVERAGE,
        )
    )
    return rank_fairly(table, context.selection, scope, col("spread_without_luck"), "luck_games")


def _large_mistakes(context: QueryContext) -> pl.DataFrame:
    seats = context.selection.shown_seats.select(*SEAT, "game", "variant", "event", "player")
    turns = context.whole.shared(_reviews_that_hold).filter(mistake="large")
    return turns.join(seats, SEAT).sort("game", "seat", "turn")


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
