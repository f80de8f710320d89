"""Bradley-Terry ratings on the Elo scale.

A player of strength `a` beats one of strength `b` with the chance 1 / (1 + exp(b - a)). The ratings are the
strengths that make the results likeliest, once every player is also given a win and a loss against a player
of strength 0. Those two games keep an unbeaten player's rating finite, and tie down groups that never met.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

CENTRE = 1500
ELO = 400 / math.log(10)  # rating points per unit of strength
PRIOR_GAMES = 2
Z_95 = 1.96

_TOLERANCE = 1e-4  # of strength: far below one rating point
_LONGEST_STEP = 2.0
_MOST_STEPS = 200


class Pairings(NamedTuple):
    """Per pair of players, numbered from 0: the games between them, and how many of those `one` won."""

    one: NDArray[np.int64]
    other: NDArray[np.int64]
    games: Floats
    wins: Floats


def rate(pairings: Pairings, players: int) -> tuple[Floats, Floats]:
    """Each player's rating, and its 95% margin when the opponents' ratings are taken as known."""
    strength = np.zeros(players)
    for _ in range(_MOST_STEPS):
        step, information = _newton_step(pairings, strength)
        longest = np.abs(step).max(initial=0)
        if longest < _TOLERANCE:
            break
        strength += step * min(1, _LONGEST_STEP / longest)
    return CENTRE + ELO * strength, Z_95 * ELO / np.sqrt(information)


def _newton_step(pairings: Pairings, strength: Floats) -> tuple[Floats, Floats]:
    """The step towards the likeliest strengths, and how sharply the results fix each one."""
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
    """Conjugate gradients, because a matrix of players by players would not fit in memory."""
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
