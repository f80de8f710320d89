"""Each player's plays at a node: those of the node above that still hold, and the new ones."""

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline, step
from lexmill.jit.records import Array
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.bot import look, think
from lexmill.scrabble.endgame.nodes import Endgame, Hand, Node, Play, Room
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.packing import NO_MOVE, part_of
from lexmill.scrabble.movegen.touching import start_of
from lexmill.scrabble.rule_tables import LINES, crosswise
from lexmill.support import limits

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
    line, start = start_of(packed)
    word, blanks = part_of(packed, packing.WORD), part_of(packed, packing.BLANKS)
    gaps, squares, subset = ~endgame.filled[line] & -(1 << start), 0, 0
    for tile in range(part_of(packed, packing.TILES_USED)):
        letter = BLANK if blanks >> tile & 1 else room.lexicon.words[word, lowest_bit(gaps) - start] + 0
        squares, subset = squares | gaps & -gaps, subset + endgame.hands[seat].subset_of[letter]
        gaps &= gaps - 1
    play.packed, play.line, play.squares, play.subset = packed, line, squares, subset
    play.score = limits.MOVE_SCORE - part_of(packed, packing.SHORTFALL)


@step
def flip_squares(filled: Array[int], play: Play) -> None:
    """Make a play, or take it back."""
    squares = play.squares + 0
    filled[play.line] ^= squares
    while squares:
        crossing, place = crosswise(play.line + 0, lowest_bit(squares))
        filled[crossing] ^= 1 << place
        squares &= squares - 1
