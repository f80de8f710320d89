"""List the best moves of a group of positions with their leaves and equities, for runs and the API alike."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.records import Records
from lexmill.kinds.positions.groups import PositionGroup
from lexmill.lexicon.tiles import to_text
from lexmill.scrabble.equity import compute_equities, in_points
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import RankedMoves, find_moves


class TopMoves(NamedTuple):
    found: RankedMoves
    moves: Records
    leaves: list[str] | list[None]
    equities: NDArray[np.float64]  # NaN where the position has none


def ranked_moves(group: PositionGroup, unseen: Records, rivals: int = 0) -> Iterator[TopMoves]:
    """Search a group's positions, and yield their top moves in batches of consecutive positions."""
    rules, lexicon, leaves = group.setup.rules, group.setup.lexicon(), group.setup.leaves()
    for found in find_moves(rules, lexicon, group.positions, group.top, leaves, unseen, group.rank, rivals):
        rows = found.positions
        moves = unpack_moves(found.moves, rows, group.positions, lexicon)
        if not group.setup.leave_file:
            yield TopMoves(found, moves, [None] * len(moves), np.full(len(moves), np.nan))
            continue
        kept, equities = compute_equities(rules, leaves, moves, group.positions.racks[rows], unseen[rows])
        has_equity = found.bests["has_equity"][rows - found.searched.start] != 0
        yield TopMoves(found, moves, to_text(kept, rules.tiles), in_points(equities, has_equity))
