"""Bradley-Terry ratings on the Elo scale: as they stand, and as they stood over time.

A player of strength `a` beats one of strength `b` with the chance 1 / (1 + exp(b - a)). The ratings are the
strengths that make the results likeliest, once every player is also given a win and a loss against a player
of strength 0. Those two games keep an unbeaten player's rating finite, and tie down groups that never met.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col

from lexmill.leaderboards.columns import Field, fields
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard
from lexmill.leaderboards.periods import MOST_PERIODS, in_periods
from lexmill.leaderboards.selection import MERIT, OVERALL, PER_PLAYER, Scope, Selection

Floats = NDArray[np.float64]

CENTRE = 1500
ELO = 400 / math.log(10)  # rating points per unit of strength
PRIOR_GAMES = 2
Z_95 = 1.96

_TOLERANCE = 1e-9  # of strength: so fine that no rating depends on which other tables are fitted with it
_LONGEST_STEP = 2.0
_MOST_STEPS = 200


def rate_players(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Rate all players, those not shown included. Tables share no games, so one fit serves them all."""
    players, seats = _number_players(selection.decided_seats(scope), scope)
    return _with_ratings(players, _pairs(seats))


@leaderboard(
    "Rating history",
    "The rating after each period in which a player finished a game, fitted to all dated games up to its "
    "end. Periods are days, months, quarters or years: the shortest of which there are at most "
    f"{MOST_PERIODS}, and for which half the games are dated well enough. A game counts from the last day on "
    "which it can have been played. Undated games are left out, so the last rating may differ from that in "
    "`standings`.",
    fields(
        "variant player rating rating_margin",
        period=Field("The period’s name"),
        until=Field("The period’s last day"),
        games=Field("The games that the player finished in the period"),
    ),
    is_per_player=True,
    has_ratings=True,
)
def rating_history(context: QueryContext) -> pl.DataFrame:
    selection = context.selection
    games = in_periods(selection.games.filter("finished"), OVERALL).select("game", "period", "until")
    players, seats = _number_players(
        selection.decided_seats(OVERALL).join(games, "game", maintain_order="left"), OVERALL
    )
    pairs = _pairs(seats).join(games, "game", maintain_order="left")
    played = seats.group_by("period", "until", "number").agg(games=pl.len())

    def rated(rows: pl.DataFrame) -> pl.DataFrame:
        so_far = pairs.filter(col("until") <= rows["until"].max()) if rows.height else pairs.clear()
        return rows.hstack(_with_ratings(players, so_far)[rows["number"]])

    history = pl.concat(map(rated, played.partition_by("until") or [played]))
    history = history.select(*PER_PLAYER, "period", "until", "games", "rating", "rating_margin")
    return selection.filter_players(history.sort(*PER_PLAYER, "until"))


def _number_players(seats: pl.DataFrame, scope: Scope) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the distinct players, and the seats with the `number` of their player's row."""
    players = seats.select(*scope, "player").unique(maintain_order=True)
    return players, seats.join(players.with_row_index("number"), players.columns, maintain_order="left")


def _with_ratings(players: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    pairings = Pairings._make(pairs[name].to_numpy() for name in ("number", "number_other", "weight", "wins"))
    rating, margin = rate(pairings, players.height)
    return players.with_columns(rating=rating.round().astype(int), rating_margin=margin.round().astype(int))


def _pairs(seats: pl.DataFrame) -> pl.DataFrame:
    """Pair each game's seats. Four players make six pairs of weight 1/3, so each has one game in all."""
    sides = seats.lazy().select("game", "number", merit=MERIT, weight=1 / (pl.len().over("game") - 1))
    won = ((col("merit") - col("merit_other")).sign() + 1) / 2
    return (
        sides.join(sides, "game", suffix="_other", maintain_order="left_right")
        .filter(col("number") < col("number_other"))
        .select("game", col("number", "number_other").cast(pl.Int64), "weight", wins=won * col("weight"))
        .collect()
    )


class Pairings(NamedTuple):
    """For each pair of players, numbered from 0, this has their games and how many of them `one` won."""

    one: NDArray[np.int64]
    other: NDArray[np.int64]
    games: Floats
    wins: Floats


def rate(pairings: Pairings, players: int) -> tuple[Floats, Floats]:
    """Return each player's rating, and its 95% margin when the opponents' ratings are taken as known."""
    strength = np.zeros(players)
    for _ in range(_MOST_STEPS):
        step, information = _newton_step(pairings, strength)
        longest = np.abs(step).max(initial=0)
        if longest < _TOLERANCE:
            break
        strength += step * min(1, _LONGEST_STEP / longest)
    return CENTRE + ELO * strength, Z_95 * ELO / np.sqrt(information)


def _newton_step(pairings: Pairings, strength: Floats) -> tuple[Floats, Floats]:
    """Return the step towards the likeliest strengths, and how sharply the results fix each one."""
    one, other, games, wins = pairings

    def per_player(for_one: Floats, for_other: Floats) -> Floats:
        total = np.bincount(one, for_one, len(strength)) + np.bincount(other, for_other, len(strength))
        return np.asarray(total, np.float64)

    chance, prior_chance = _chance(strength[one] - strength[other]), _chance(strength)
    surprise = wins - games * chance
    slope = per_player(surprise, -surprise) + PRIOR_GAMES * (0.5 - prior_chance)
    variance = games * chance * (1 - chance)
    prior_variance = PRIOR_GAMES * prior_chance * (1 - prior_chance)
    information = per_player(variance, variance) + prior_variance

    def curvature_times(vector: Floats) -> Floats:
        pull = variance * (vector[one] - vector[other])
        return per_player(pull, -pull) + prior_variance * vector

    return _solve(curvature_times, information, slope), information


def _chance(lead: Floats) -> Floats:
    return np.asarray((1 + np.tanh(lead / 2)) / 2)


def _solve(times: Callable[[Floats], Floats], diagonal: Floats, target: Floats) -> Floats:
    """Solve a linear system by conjugate gradients; a matrix of all players would not fit in memory."""
    solution, residual = np.zeros_like(target), target.copy()
    direction = residual / diagonal
    error = (residual * direction).sum()
    enough = error * 1e-4  # the next Newton step mends the rest
    for _ in range(_MOST_STEPS):
        if error <= enough:
            break
        image = times(direction)
        length = error / (direction * image).sum()
        solution += length * direction
        residual -= length * image
        error, last_error = (residual * residual / diagonal).sum(), error
        direction = residual / diagonal + error / last_error * direction
    return solution
