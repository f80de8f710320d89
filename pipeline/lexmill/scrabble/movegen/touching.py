"""What a play changes for the search.

It *touches* its own squares, and the gaps at the ends of the runs that it joins. Only plays on those can come
or go. So whoever knows the plays of the board before it can have the search `ignore` every other anchor.
"""

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline, step
from lexmill.jit.records import Array
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.packing import packed_field
from lexmill.scrabble.rule_tables import DOWN, LINES, crosswise


@inline
def start_of(packed: int) -> tuple[int, int]:
    """Return the line of a packed play, and the square on it where its word starts."""
    x, y = packed_field(packed, packing.X) + 1, packed_field(packed, packing.Y) + 1
    return (DOWN + x, y) if packed_field(packed, packing.VERTICAL) else (y, x)


@step
def find_touched(filled: Array[int], line: int, squares: int, touched: Array[int]) -> None:
    """Set in `touched`, by line, the squares that a play will touch once it is made.

    A play *touches* its own squares, and the gaps at the ends of the runs that it joins. Only plays on those
    can come or go, so whoever knows the earlier plays can have the search ignore every other anchor.
    """
    for each in range(LINES):
        touched[each] = 0
    if squares:
        _touch_ends(filled[line] | squares, line, lowest_bit(squares), touched)
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        crossing, place = crosswise(line, square)
        _touch(line, square, touched)
        _touch_ends(filled[crossing] | 1 << place, crossing, place, touched)


@inline
def _touch_ends(filled: int, line: int, square: int, touched: Array[int]) -> None:
    """Mark the gaps before and after the run through a square as touched."""
    _touch(line, square + lowest_bit(~filled >> square), touched)
    while filled >> square & 1:
        square -= 1
    _touch(line, square, touched)


@inline
def _touch(line: int, square: int, touched: Array[int]) -> None:
    crossing, place = crosswise(line, square)
    touched[line] |= 1 << square
    touched[crossing] |= 1 << place
