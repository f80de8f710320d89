"""The chance that the player to move wins, by lead and unseen tiles."""

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.leaves.chance_files import LEADS
from lexmill.scrabble.leaves.klv import Values

_TERMS = np.column_stack([np.ones(len(LEADS)), LEADS / 100])


def fit_chances(standings: Int64s, most_unseen: int) -> Values:
    """By unseen tiles from 1, and by lead. Each count gets a logistic curve, which rises with the lead.

    It borrows games from nearby counts: few near the end, where one tile matters, and more early on.
    """
    counts, curves = np.arange(len(standings)), []
    for unseen in range(1, min(most_unseen, len(standings) - 1) + 1):
        nearness = np.exp(-np.abs(counts - unseen) / (0.2 + unseen / 30))
        half_wins, games = np.tensordot(nearness, standings, 1).T
        curves.append(_logistic(half_wins / 2, games))
    return np.array(curves).reshape(-1, len(LEADS))


def _logistic(wins: Values, games: Values) -> Values:
    """By Newton's method. A slight pull towards an even chance keeps a handful of games from deciding all."""
    pull, line = 0.1, np.zeros(2)
    for _ in range(30):
        chances = _curve(line)
        slope = _TERMS.T @ (wins - games * chances) - pull * line
        bend = _TERMS.T * (games * chances * (1 - chances)) @ _TERMS + pull * np.eye(2)
        line += np.linalg.solve(bend, slope)
    return _curve(np.array([line[0], max(line[1], 0)]))


def _curve(line: Values) -> Values:
    return np.asarray((1 + np.tanh(_TERMS @ line / 2)) / 2)
