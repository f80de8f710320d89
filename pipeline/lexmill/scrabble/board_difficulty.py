"""How hard a position's top-scoring play is to find, from 1 to 5. A heuristic: see docs/puzzle-desk.md."""

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import BLANK, Codes
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.move import PLAY

_CLOSE, _NEAR = 0.9, 0.75  # the next move's share of the best score


def rate_difficulties(plays: Records, top_two: Records, boards: Codes) -> Int64s:
    """Rate each board's best play, given the search's TopTwo by score. A board without a play gets 0."""
    offsets = np.arange(plays["length"].max(initial=0))
    is_new = plays["new"][:, None] >> offsets & 1 != 0
    blanks = (is_new & (plays["tiles"][:, offsets] > BLANK)).sum(axis=1)
    through = plays["length"] - plays["tiles_used"]
    cross_words = (is_new & _is_crossed(plays, offsets, boards)).sum(axis=1)
    # In tenths of a level.
    length = 4 * np.maximum(plays["tiles_used"] - 2, 0) + 5 * blanks
    spot = np.minimum(6 * (np.maximum(through - 1, 0) + np.maximum(cross_words - 1, 0)), 15)
    share = top_two["next_worth"] / np.maximum(POINT * plays["score"], 1)
    margin = 5 * (top_two["ties"] == 1) * ((share >= _CLOSE).astype(int) + (share >= _NEAR))
    return np.asarray(np.minimum(1 + (length + spot + margin) // 10, 5) * (plays["kind"] == PLAY))


def _is_crossed(plays: Records, offsets: Int64s, boards: Codes) -> np.typing.NDArray[np.bool_]:
    """Say, for each square of each play, whether it has a tile beside it in the crossing direction."""
    framed, down = np.pad(boards, ((0, 0), (1, 1), (1, 1))), plays["vertical"][:, None]
    along = np.minimum(offsets, np.maximum(plays["length"][:, None] - 1, 0))
    x, y = 1 + plays["x"][:, None] + along * (1 - down), 1 + plays["y"][:, None] + along * down
    rows = np.arange(len(plays))[:, None]
    return np.asarray(framed[rows, y - 1 + down, x - down] | framed[rows, y + 1 - down, x + down] != 0)
