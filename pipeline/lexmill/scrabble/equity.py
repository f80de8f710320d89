"""Equity is a move's score plus its leave value, which is what the tiles that it keeps are worth.

With tiles in the bag, the leave value comes from a table. Without, it is `endgame_leave_value`.
"""

import functools
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.kernels import kernel, step
from lexmill.jit.records import Record, Records
from lexmill.lexicon.arrays import Int32s, Int64s
from lexmill.lexicon.tiles import BLANK, Codes, TileSet
from lexmill.scrabble.leaves.numbering import number_leaves, sort_leaves
from lexmill.scrabble.move import MoveRecord
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules

POINT = 1000  # equity is counted in thousandths, so that sums are exact and ties are ties
LACKING = -(1 << 30)  # in a table, in place of a value
STUCK_PENALTY = 10

Rank = Literal["score", "equity"]

Leaves = Int32s  # a table of leaves: each leave's value, by its number

NO_LEAVES: Leaves = np.zeros(0, np.int32)


class Unseen(Record):
    """This sums up the tiles that the player to move cannot see."""

    bag: int
    value: int  # of them all; so once the bag is empty, of the opponent's


class MoveEquities(NamedTuple):
    leaves: Codes  # sorted
    equities: Int64s


@step
def endgame_leave_value(kept: Any, kept_value: Any, unseen_value: Any) -> Any:
    """Return the value of going out, or of keeping tiles, with an empty bag. It takes numbers or arrays."""
    return POINT * ((kept == 0) * 2 * unseen_value - (kept > 0) * (2 * kept_value + STUCK_PENALTY))


def unseen_tiles(rules: Rules, positions: Positions, opponents: int | Int64s = 1) -> Records:
    """Return an Unseen for each position. Every opponent holds a full rack, unless fewer tiles are left."""
    seen = np.zeros((len(positions.racks), 2), np.int64)
    _count_seen(positions.boards, positions.racks, _face_values(rules.tiles), seen)
    unseen = np.zeros(len(seen), Unseen.dtype)
    unseen["bag"] = np.maximum(rules.tiles.size - seen[:, 0] - opponents * rules.rack_size, 0)
    unseen["value"] = np.maximum(rules.tiles.value_of(rules.tiles.all_tiles()) - seen[:, 1], 0)
    return unseen


def compute_equities(
    rules: Rules, leaves: Leaves, moves: Records, racks: Codes, unseen: Records
) -> MoveEquities:
    """Return each move's leave and equity, from its own rack and Unseen. A lacking leave gives nonsense."""
    kept = racks.copy()
    _remove_used(moves, kept)
    sizes = np.count_nonzero(kept, axis=1)
    has_value = (moves["tiles_used"] > 0) & (sizes < rules.rack_size)
    in_table = leaves[number_leaves(kept, rules.tiles) * has_value]
    at_end = endgame_leave_value(sizes, _face_values(rules.tiles)[kept].sum(axis=1), unseen["value"])
    return MoveEquities(sort_leaves(kept), POINT * moves["score"] + np.where(unseen["bag"], in_table, at_end))


def in_points(equities: Int64s, are_known: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Convert equities from thousandths to points, with NaN where they are not known."""
    return np.where(are_known, equities / POINT, np.nan)


@functools.cache
def _face_values(tiles: TileSet) -> Int64s:
    return np.pad(np.array(tiles.values, np.int64), (1, 2 * BLANK - len(tiles.values)))


@kernel
def _count_seen(boards: Codes, racks: Codes, values: Int64s, seen: Int64s) -> None:
    """Write to `seen` the number and the face value of the tiles on each board and rack."""
    for position in range(len(boards)):
        count = value = 0
        for y in range(boards.shape[1]):
            for x in range(boards.shape[2]):
                count += boards[position, y, x] != 0
                value += values[boards[position, y, x]]
        for place in range(racks.shape[1]):
            count += racks[position, place] != 0
            value += values[racks[position, place]]
        seen[position, 0], seen[position, 1] = count, value


@kernel
def _remove_used(moves: Records, racks: Codes) -> None:
    """Zero the tiles that each move takes from its rack."""
    for index in range(len(moves)):
        move: MoveRecord = moves[index]
        for offset in range(move.length):
            for place in range(racks.shape[1] * (move.new >> offset & 1)):
                if racks[index, place] == min(move.tiles[offset] + 0, BLANK):
                    racks[index, place] = 0
                    break
