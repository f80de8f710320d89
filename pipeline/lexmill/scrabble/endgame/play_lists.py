"""Each player's plays at a node: those of the node above that still hold, and the new ones."""

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline, step
from lexmill.jit.records import Array
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.bot import prepare_search, run_search
from lexmill.scrabble.endgame.nodes import EndgameState, Node, Play, RackSubsets, SolverArrays
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.packing import NO_MOVE, packed_field
from lexmill.scrabble.movegen.touching import start_of
from lexmill.scrabble.rule_tables import LINES, crosswise
from lexmill.support import limits

_PLAYS_A_NODE = 64  # so many count as one node more, which keeps the budget in step with the time


@step
def list_plays(endgame: EndgameState, arrays: SolverArrays, seat: int) -> None:
    """List a seat's plays at the current node: the parent's that still hold, the new ones, and the pass."""
    node, above, bot = endgame.nodes[endgame.ply], endgame.nodes[endgame.ply - 1], endgame.bot
    if node.listed[seat]:
        return
    bot.search.listed = 0
    if node.play.squares:
        for line in range(LINES):
            bot.search.board.ignored[line] = ~node.touched[line]
        prepare_search(bot, seat, arrays.scratch)
        run_search(bot.search, bot, arrays.lexicon, arrays.no_leaves, arrays.scratch)
    most = above.end[seat] - above.first[seat] + bot.search.listed
    if node.rows + most >= len(arrays.plays) or bot.search.listed > len(arrays.scratch.moves):
        endgame.is_out_of_rows = True
        return
    node.first[seat] = node.rows
    _inherit_plays(node, above, endgame.subsets[seat], seat, arrays)
    for index in range(bot.search.listed):
        _read_play(endgame, arrays, seat, arrays.scratch.moves[index, 0], arrays.plays[node.rows + index])
    node.rows += bot.search.listed + 1
    last: Play = arrays.plays[node.rows - 1]
    last.packed, last.squares, last.score, last.line, last.subset = NO_MOVE, 0, 0, 0, 0
    node.end[seat], node.listed[seat] = node.rows, True
    endgame.nodes_left -= (node.end[seat] - node.first[seat]) // _PLAYS_A_NODE


@inline
def _inherit_plays(node: Node, above: Node, subsets: RackSubsets, seat: int, arrays: SolverArrays) -> None:
    """Copy the parent's plays whose tiles are still held, and whose squares the last move did not touch."""
    rows, lacking = node.rows, ~subsets.tiles[node.held[seat]]
    for row in range(above.first[seat], above.end[seat] - 1):
        play: Play = arrays.plays[row]
        arrays.plays[rows] = play
        rows += (subsets.tiles[play.subset] & lacking | play.squares & node.touched[play.line]) == 0
    node.rows = rows


@inline
def _read_play(endgame: EndgameState, arrays: SolverArrays, seat: int, packed: int, play: Play) -> None:
    """Fill in a Play from a packed move."""
    line, start = start_of(packed)
    word, blanks = packed_field(packed, packing.WORD), packed_field(packed, packing.BLANKS)
    gaps, squares, subset = ~endgame.filled[line] & -(1 << start), 0, 0
    for tile in range(packed_field(packed, packing.TILES_USED)):
        letter = BLANK if blanks >> tile & 1 else arrays.lexicon.words[word, lowest_bit(gaps) - start] + 0
        squares, subset = squares | gaps & -gaps, subset + endgame.subsets[seat].subset_of[letter]
        gaps &= gaps - 1
    play.packed, play.line, play.squares, play.subset = packed, line, squares, subset
    play.score = limits.MOVE_SCORE - packed_field(packed, packing.SHORTFALL)


@step
def flip_squares(filled: Array[int], play: Play) -> None:
    """Toggle a play's squares in the sets of filled squares, which makes the play or takes it back."""
    squares = play.squares + 0
    filled[play.line] ^= squares
    while squares:
        crossing, place = crosswise(play.line + 0, lowest_bit(squares))
        filled[crossing] ^= 1 << place
        squares &= squares - 1
