"""The nodes of the line under search, each with the plays of both players. Arrays of two are by seat."""

from typing import NamedTuple

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline, step
from lexmill.jit.records import Array, Matrix, Record, Records, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.bots import Bot, Scratch, prepare_search, run_search
from lexmill.scrabble.equity import Leaves
from lexmill.scrabble.game import Undo
from lexmill.scrabble.move import MoveRecord
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.memory import SUBSETS
from lexmill.scrabble.movegen.packing import NO_MOVE, packed_field, start_of
from lexmill.scrabble.rule_tables import LINES, crosswise
from lexmill.support import limits

LONGEST_LINE = 4 * limits.RACK_TILES + 2  # every tile alone, each after a pass
ROOT = 1  # the first position's ply; ply 0 has no plays to hand down
INFINITY = 1 << 28
THREATS = 12
_PLAYS_A_NODE = 64  # so many count as one node more, which keeps the budget in step with the time


class Play(Record):
    """This is one row of a node's list of plays. A pass is one too, with no squares."""

    packed: int
    squares: int = field("i4")  # those of its line that it fills, a bit for each
    score: int = field("i4")
    line: int = field("i4")
    subset: int = field("i4")


class RackSubsets(Record):
    """These are the subsets of a player's first rack. Their numbers add up, so `held - subset` is a leave."""

    subset_of: Array[int] = field("i2", BLANK + 1)  # by tile
    tiles: Array[int] = field("i2", SUBSETS)  # a bit for each; of equal tiles, the first ones
    value: Array[int] = field("i2", SUBSETS)
    leave_value: Array[int] = field("i4", SUBSETS)  # what a leave may yet gain, as the newest node sees it
    best_score: Array[int] = field("i4", SUBSETS)
    playable: Array[int] = field("i2", SUBSETS)  # the subsets that have a play


class Threats(Record):
    """These are the opponent's best plays, the strongest first. Those that go out come before all others."""

    count: int
    rows: Array[int] = field("i8", THREATS)
    ranks: Array[int] = field("i8", THREATS)
    mapped: int  # how many have their `touched`, which is worked out when it is first needed
    touched: Matrix[int] = field("i8", THREATS, LINES)


class Node(Record):
    held: Array[int] = field("i8", 2)  # the subset that each seat still holds
    first: Array[int] = field("i8", 2)  # each seat's plays are the rows from `first` to `end`
    end: Array[int] = field("i8", 2)
    listed: Array[int] = field("i8", 2)  # whether those are up to date
    rows: int  # in use, by this node and those above it
    hash: int
    # The move that led here.
    play: Play
    move: MoveRecord
    undo: Undo
    follows_pass: int
    touched: Array[int] = field("i8", LINES)
    # The question, and the answer so far: a lower bound if it reaches the target, else an upper one.
    target: int
    depth: int
    value: int
    is_proved: int
    best: int  # packed
    waiting: int  # moves still to try


class TableEntry(Record):
    hash: int
    best: int
    low: int = field("i4")  # proved bounds
    high: int = field("i4")
    estimate: int = field("i4")
    depth: int = field("i2")
    is_lower_bound: int = field("i2")  # the estimate is a lower bound


class Answer(Record):
    """The caller sets a window and a guess here, and the solver narrows them. It is proved if they meet."""

    low: int
    high: int
    value: int  # the deepest estimate
    move: int  # packed


class EndgameState(Record):
    bot: Bot
    answer: Answer
    subsets: Array[RackSubsets] = field(RackSubsets, 2)
    filled: Array[int] = field("i8", LINES)
    threats: Threats
    nodes: Array[Node] = field(Node, ROOT + LONGEST_LINE + 1)
    ply: int
    nodes_left: int
    generation: int  # of the transposition table, whose older entries then match no position
    is_out_of_rows: int  # there are more plays than rows for them


class SolverArrays(NamedTuple):
    lexicon: Lexicon
    no_leaves: Leaves
    scratch: Scratch
    plays: Records
    waiting: Int64s  # beside the mover's plays: a heap of those still to try
    table: Records  # the transposition table, of TableEntry; its length is a power of two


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
        _unpack_play(endgame, arrays, seat, arrays.scratch.moves[index, 0], arrays.plays[node.rows + index])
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
def _unpack_play(endgame: EndgameState, arrays: SolverArrays, seat: int, packed: int, play: Play) -> None:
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
