"""Laying a board out as lines, and finding its anchors."""

from pipeline.jit.bits import lowest_bit
from pipeline.jit.kernels import inline
from pipeline.lexicon.spelling import Codes
from pipeline.scrabble.movegen.memory import DOWN, Memory


@inline
def load_board(memory: Memory, boards: Codes, position: int) -> int:
    """Returns the lines that differ from the last board's. Within a game, that is only a few."""
    changed = 0
    for y in range(memory.height):
        differences = 0
        for x in range(memory.width):
            differences |= (boards[position, y, x] != memory.tiles[y + 1, x + 1]) << x
        changed |= (differences != 0) << (y + 1) | differences << (DOWN + 1)
        while differences:
            x = lowest_bit(differences)
            differences &= differences - 1
            _put_tile(memory, y + 1, x + 1, boards[position, y, x])
            _put_tile(memory, DOWN + x + 1, y + 1, boards[position, y, x])
    _find_anchors(memory)
    return changed


@inline
def _put_tile(memory: Memory, line: int, square: int, tile: int) -> None:
    memory.tiles[line, square] = tile
    memory.filled[line] = memory.filled[line] & ~(1 << square) | (tile != 0) << square


@inline
def _find_anchors(memory: Memory) -> None:
    anywhere = 0
    for line in range(1, 2 * DOWN - 1):
        filled = memory.filled[line]
        gaps = memory.squares[line] & ~filled
        memory.crossed[line] = (memory.filled[line - 1] | memory.filled[line + 1]) & gaps
        memory.anchors[line] = (filled << 1 | filled >> 1) & gaps | memory.crossed[line]
        anywhere |= filled
    if not anywhere:
        x, y = memory.width // 2 + 1, memory.height // 2 + 1
        memory.anchors[y] = 1 << x
        memory.anchors[DOWN + x] = 0 if memory.symmetric else 1 << y
