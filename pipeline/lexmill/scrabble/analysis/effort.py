"""How hard a review looks, and the presets for that."""

from typing import NamedTuple

PRE_ENDGAME_BAG = 6  # the most tiles in the bag of a pre-endgame


class Effort(NamedTuple):
    plies: int  # that a playout goes on after the candidate
    candidates: int  # in a simulation
    iterations: int  # the most deals for one
    nodes: int  # for an endgame


PRESETS = {
    "quick": Effort(2, 6, 120, 20_000),
    "standard": Effort(2, 12, 500, 200_000),
    "deep": Effort(4, 24, 2000, 2_000_000),
}
