"""Each player's plays at a node: those of the node above that still hold, and the new ones."""

from pipeline import limits
from pipeline.jit.bits import lowest_bit
from pipeline.jit.kernels import inline, step
from pipeline.jit.records import Array
from pipeline.lexicon.tiles import BLANK
from pipeline.scrabble.bot import look, think
from pipeline.scrabble.endgame.nodes import Endgame, Hand, Node, Play, Room
from pipeline.scrabble.movegen import packing
from pipeline.scrabble.movegen.packing import NO_MOVE, part_of
from pipeline.scrabble.rule_tables import DOWN, LINES

_PLAYS_A_NODE = 64  # so many count as one node more, which keeps the budget in step with the time


@step
def list_plays(endgame: Endgame, room: Room, seat: int) -> None:
    """The last is the pass."""
    node, above, bot = endgame.nodes[endgame.ply], endgame.nodes[endgame.ply - 1], endgame.bot
    if node.listed[seat]:
        return
    bot.search.listed = 0
    if node.play.squares:
        for line in range(LINES):
            bot.search.board.ignored[line] = ~node.touched[line]
        look(bot, seat, room.scratch)
        think(bot, room.lexicon, room.no_leaves, room.scratch)
    most = above.end[seat] - above.first[seat] + bot.search.listed
    if node.rows + most >= len(room.plays) or bot.search.listed > len(room.scratch.moves):
        endgame.is_cramped = True
        return
    node.first[seat] = node.rows
    _inherit(node, above, endgame.hands[seat], seat, room)
    for index in range(bot.search.listed):
        _read_play(endgame, room, seat, room.scratch.moves[index, 0], room.plays[node.rows + index])
    node.rows += bot.search.listed + 1
    last: Play = room.plays[node.rows - 1]
    last.packed, last.squares, last.score, last.line, last.subset = NO_MOVE, 0, 0, 0, 0
    node.end[seat], node.listed[seat] = node.rows, True
    endgame.nodes_left -= (node.end[seat] - node.first[seat]) // _PLAYS_A_NODE


@inline
def _inherit(node: Node, above: Node, hand: Hand, seat: int, room: Room) -> None:
    rows, lacking = node.rows, ~hand.tiles[node.held[seat]]
    for row in range(above.first[seat], above.end[seat] - 1):
        play: Play = room.plays[row]
        room.plays[rows] = play
        rows += (hand.tiles[play.subset] & lacking | play.squares & node.touched[play.line]) == 0
    node.rows = rows


@inline
def _read_play(endgame: Endgame, room: Room, seat: int, packed: int, play: Play) -> None:
    x, y = part_of(packed, packing.X) + 1, part_of(packed, packing.Y) + 1
    line, start = (DOWN + x, y) if part_of(packed, packing.VERTICAL) else (y, x)
    word, blanks = part_of(packed, packing.WORD), part_of(packed, packing.BLANKS)
    gaps, squares, subset = ~endgame.filled[line] & -(1 << start), 0, 0
    for tile in range(part_of(packed, packing.TILES_USED)):
        letter = BLANK if blanks >> tile & 1 else room.lexicon.words[word, lowest_bit(gaps) - start] + 0
        squares, subset = squares | gaps & -gaps, subset + endgame.hands[seat].subset_of[letter]
        gaps &= gaps - 1
    play.packed, play.line, play.squares, play.subset = packed, line, squares, subset
    play.score = limits.MOVE_SCORE - part_of(packed, packing.SHORTFALL)


@step
def find_touched(filled: Array[int], play: Play, touched: Array[int]) -> None:
    """By line, of a play that is not made yet."""
    for line in range(LINES):
        touched[line] = 0
    squares, line = play.squares + 0, play.line + 0
    if squares:
        _touch_ends(filled[line] | squares, line, lowest_bit(squares), touched)
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        crossing, place = _crosswise(line, square)
        _touch(line, square, touched)
        _touch_ends(filled[crossing] | 1 << place, crossing, place, touched)


@step
def flip_squares(filled: Array[int], play: Play) -> None:
    """Make a play, or take it back."""
    squares = play.squares + 0
    filled[play.line] ^= squares
    while squares:
        crossing, place = _crosswise(play.line + 0, lowest_bit(squares))
        filled[crossing] ^= 1 << place
        squares &= squares - 1


@inline
def _touch_ends(filled: int, line: int, square: int, touched: Array[int]) -> None:
    """The gaps before and after the run through a square."""
    _touch(line, square + lowest_bit(~filled >> square), touched)
    while filled >> square & 1:
        square -= 1
    _touch(line, square, touched)


@inline
def _touch(line: int, square: int, touched: Array[int]) -> None:
    crossing, place = _crosswise(line, square)
    touched[line] |= 1 << square
    touched[crossing] |= 1 << place


@inline
def _crosswise(line: int, square: int) -> tuple[int, int]:
    """The same square, on the line that crosses there."""
    return (~line & DOWN) + square, line & (DOWN - 1)
