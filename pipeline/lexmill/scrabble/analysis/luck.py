"""The luck of a draw: how much better the rack's best move is than that of the racks that could have come."""

from collections import Counter

import numpy as np

from lexmill.scrabble.analysis.candidates import Situation
from lexmill.scrabble.analysis.deals import random_deals, seed_for
from lexmill.scrabble.best_moves import best_equities
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.setup import Setup

_SAMPLES = 300


def luck_of(setup: Setup, situation: Situation, leave: bytes, thrown: bytes, seed: int) -> float | None:
    """Return the luck in points, or None if the rack does not follow from the leave, or has no equity.

    The tiles could have been any that the player cannot see, but for those `thrown` in an exchange.
    """
    rack = situation.rack
    drawn = bytes((Counter(rack) - Counter(leave)).elements())
    if len(leave + drawn) != len(rack):
        return None
    if not drawn:
        return 0.0
    pool = bytes(sorted(drawn + bytes((Counter(situation.unseen) - Counter(thrown)).elements())))
    racks = np.zeros((1 + _SAMPLES, setup.rules.rack_size), np.uint8)
    racks[:, : len(rack)] = list(drawn + leave)
    racks[1:, : len(drawn)] = random_deals(pool, seed_for(situation, seed) ^ 1, range(_SAMPLES))[
        :, : len(drawn)
    ]
    if (equities := best_equities(setup, situation.board, racks)) is None:
        return None
    return round((int(equities[0]) - int(equities[1:].sum()) / _SAMPLES) / POINT, 3)
