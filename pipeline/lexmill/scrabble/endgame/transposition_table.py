"""The transposition table: what is known of positions, by hash. A newer position replaces an older one."""

import numpy as np

from lexmill.jit.kernels import inline, step
from lexmill.jit.records import Records
from lexmill.scrabble.endgame.nodes import INFINITY, ROOT, EndgameState, Node, SolverArrays, TableEntry
from lexmill.scrabble.game import Rack
from lexmill.scrabble.move import MoveRecord, square_of
from lexmill.scrabble.movegen.packing import NO_MOVE
from lexmill.scrabble.random_numbers import int64, mix_bits, uint64

_MOST_ENTRIES = 1 << 22


def table_for(nodes: int, old: Records | None = None) -> Records:
    """Return a table for a budget of nodes, which is the `old` one if that has the right size."""
    entries = min(2 << nodes.bit_length(), _MOST_ENTRIES)
    return old if old is not None and len(old) == entries else np.zeros(entries, TableEntry.dtype)


@step
def hash_of_tile(x: int, y: int, tile: int) -> int:
    """Hash a tile on a square. A position's hash is the sum over its tiles, with racks as row 255."""
    return int64(mix_bits(uint64(x << 24 | y << 8 | tile)))  # type: ignore[no-any-return]


@step
def hash_of_rack(rack: Rack, seat: int) -> int:
    total = 0
    for place in range(rack.length):
        total += hash_of_tile(seat, 255, rack.tiles[place] + 0)
    return total


@step
def hash_of_move(move: MoveRecord) -> int:
    """Return what a move's new tiles add to the hash of the board."""
    total = 0
    for offset in range(move.length):
        x, y = square_of(move, offset)
        total += hash_of_tile(x, y, move.tiles[offset] + 0) * (move.new >> offset & 1)
    return total


@step
def probe_table(endgame: EndgameState, arrays: SolverArrays, node: Node) -> bool:
    """Say whether the table settles the node. If it does not, it may still give the move to try first."""
    key = _key(endgame, node)
    entry: TableEntry = arrays.table[key & (len(arrays.table) - 1)]
    node.best = entry.best if entry.hash == key else 0
    if entry.hash != key or endgame.ply == ROOT:  # the root must name its move
        return False
    if entry.low >= node.target or entry.high < node.target:
        node.value, node.is_proved = entry.low if entry.low >= node.target else entry.high, True
        return True
    node.value, node.is_proved = max(entry.low + 0, min(entry.estimate, entry.high) + 0), False
    return entry.depth >= node.depth and (node.value >= node.target) == entry.is_lower_bound


@step
def store_node(endgame: EndgameState, arrays: SolverArrays, node: Node) -> None:
    """Store a searched node's value: as a bound if it is proved, and otherwise as an estimate."""
    key, is_lower_bound = _key(endgame, node), node.value >= node.target
    entry: TableEntry = arrays.table[key & (len(arrays.table) - 1)]
    if entry.hash != key:
        entry.hash, entry.best, entry.low, entry.high, entry.depth = key, 0, -INFINITY, INFINITY, 0
    if is_lower_bound:
        entry.best = node.best
    if not node.is_proved:
        entry.estimate, entry.depth, entry.is_lower_bound = node.value, node.depth, is_lower_bound
    elif is_lower_bound:
        entry.low = max(entry.low + 0, node.value)
    else:
        entry.high = min(entry.high + 0, node.value)


@inline
def _key(endgame: EndgameState, node: Node) -> int:
    """Hash the whole position: the board, both racks, and whether the last move was a pass.

    The generation goes above the bits that choose an entry, so a new one sees an empty table.
    """
    game = endgame.bot.game
    racks = hash_of_rack(game.racks[game.to_move], 0) + hash_of_rack(game.racks[1 - game.to_move], 1)
    return node.hash + racks + node.follows_pass * (NO_MOVE // 7) + endgame.generation * _MOST_ENTRIES
