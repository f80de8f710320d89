"""Laying a board out as lines, and finding its anchors."""

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline
from lexmill.lexicon.spelling import Codes
from lexmill.scrabble.movegen.memory import SearchBoard
from lexmill.scrabble.rule_tables import DOWN, LINES, RuleTables


@inline
def load_board(board: SearchBoard, rules: RuleTables, boards: Codes, position: int) -> int:
    """Load a board, and return a bit for each line that differs from the last board's. Usually few do."""
    changed = 0
    for y in range(rules.height):
        differences = 0
        for x in range(rules.width):
            differences |= (boards[position, y, x] != board.tiles[y + 1, x + 1]) << x
        changed |= (differences != 0) << (y + 1) | differences << (DOWN + 1)
        while differences:
            x = lowest_bit(differences)
            differences &= differences - 1
            _put_tile(board, y + 1, x + 1, boards[position, y, x])
            _put_tile(board, DOWN + x + 1, y + 1, boards[position, y, x])
    _find_anchors(board, rules)
    return changed


@inline
def _put_tile(board: SearchBoard, line: int, square: int, tile: int) -> None:
    board.tiles[line, square] = tile
    board.filled[line] = board.filled[line] & ~(1 << square) | (tile != 0) << square


@inline
def _find_anchors(board: SearchBoard, rules: RuleTables) -> None:
    """Mark the gaps beside a tile as anchors, or the centre square if the board is empty."""
    anywhere = 0
    for line in range(1, LINES - 1):
        filled = board.filled[line]
        gaps = rules.squares[line] & ~filled
        board.crossed[line] = (board.filled[line - 1] | board.filled[line + 1]) & gaps
        board.anchors[line] = (filled << 1 | filled >> 1) & gaps | board.crossed[line]
        anywhere |= filled
    if not anywhere:
        x, y = rules.width // 2 + 1, rules.height // 2 + 1
        board.anchors[y] = 1 << x
        board.anchors[DOWN + x] = 0 if rules.is_symmetric else 1 << y
