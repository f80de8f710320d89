"""What is known of positions, by their hashes. A newer position takes the place of an older."""

from typing import Any

import numpy as np

from lexmill.jit.kernels import inline, step
from lexmill.scrabble.dice import mixed
from lexmill.scrabble.endgame.nodes import BEYOND, ROOT, Endgame, Entry, Node, Room
from lexmill.scrabble.game import Rack
from lexmill.scrabble.move import Move, square_of
from lexmill.scrabble.movegen.packing import NO_MOVE

uint64: Any = np.uint64
int64: Any = np.int64


@step
def hash_of_tile(x: int, y: int, tile: int) -> int:
    """A position's hash is the sum over its tiles. Racks are the rows below any board."""
    return int64(mixed(uint64(x << 24 | y << 8 | tile)))  # type: ignore[no-any-return]


@step
def hash_of_rack(rack: Rack, seat: int) -> int:
    total = 0
    for place in range(rack.length):
        total += hash_of_tile(seat, 255, rack.tiles[place] + 0)
    return total


@step
def hash_of_move(move: Move) -> int:
    total = 0
    for offset in range(move.length):
        x, y = square_of(move, offset)
        total += hash_of_tile(x, y, move.tiles[offset] + 0) * (move.new >> offset & 1)
    return total


@step
def recall(endgame: Endgame, room: Room, node: Node) -> bool:
    """Whether the memo answers the node's question. If not, it may still know the move to try first."""
    key = _key(endgame, node)
    entry: Entry = room.memo[key & (len(room.memo) - 1)]
    node.best = entry.best if entry.hash == key else 0
    if entry.hash != key or endgame.ply == ROOT:  # the root must name its move
        return False
    if entry.low >= node.target or entry.high < node.target:
        node.value, node.is_proved = entry.low if entry.low >= node.target else entry.high, True
        return True
    node.value, node.is_proved = max(entry.low + 0, min(entry.estimate, entry.high) + 0), False
    return entry.depth >= node.depth and (node.value >= node.target) == entry.is_floor


@step
def remember(endgame: Endgame, room: Room, node: Node) -> None:
    key, is_floor = _key(endgame, node), node.value >= node.target
    entry: Entry = room.memo[key & (len(room.memo) - 1)]
    if entry.hash != key:
        entry.hash, entry.best, entry.low, entry.high, entry.depth = key, 0, -BEYOND, BEYOND, 0
    if is_floor:
        entry.best = node.best
    if not node.is_proved:
        entry.estimate, entry.depth, entry.is_floor = node.value, node.depth, is_floor
    elif is_floor:
        entry.low = max(entry.low + 0, node.value)
    else:
        entry.high = min(entry.high + 0, node.value)


@inline
def _key(endgame: Endgame, node: Node) -> int:
    """`node.hash` is of the board alone."""
    game = endgame.bot.game
    racks = hash_of_rack(game.racks[game.to_move], 0) + hash_of_rack(game.racks[1 - game.to_move], 1)
    return node.hash + racks + node.follows_pass * (NO_MOVE // 7)
