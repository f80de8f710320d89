"""The chance that the player to move wins, by lead and unseen tiles."""

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.leaves.chance_files import LEADS
from lexmill.scrabble.leaves.klv import Values

_LEAD_TERMS = np.column_stack([np.ones(len(LEADS)), LEADS / 100])


def fit_win_probabilities(standings: Int64s, most_unseen: int) -> Values:
    """Return the win probability of the player to move, by unseen tiles from 1 and by lead.

    Each count of unseen tiles gets a logistic curve. It borrows games from nearby counts: few near the end,
    where one tile matters, and more early on.
    """
    counts, curves = np.arange(len(standings)), []
    for unseen in range(1, min(most_unseen, len(standings) - 1) + 1):
        nearness = np.exp(-np.abs(counts - unseen) / (0.2 + unseen / 30))
        half_wins, games = np.tensordot(nearness, standings, 1).T
        curves.append(_fit_logistic(half_wins / 2, games))
    return np.array(curves).reshape(-1, len(LEADS))


def _fit_logistic(wins: Values, games: Values) -> Values:
    """Fit a curve by Newton's method. A slight pull towards 50% keeps a few games from deciding all."""
    pull, weights = 0.1, np.zeros(2)
    for _ in range(30):
        probabilities = _logistic_curve(weights)
        gradient = _LEAD_TERMS.T @ (wins - games * probabilities) - pull * weights
        hessian = _LEAD_TERMS.T * (games * probabilities * (1 - probabilities)) @ _LEAD_TERMS + pull * np.eye(
            2
        )
        weights += np.linalg.solve(hessian, gradient)
    return _logistic_curve(np.array([weights[0], max(weights[1], 0)]))


def _logistic_curve(weights: Values) -> Values:
    return np.asarray((1 + np.tanh(_LEAD_TERMS @ weights / 2)) / 2)
