"""The solver's working memory. Arrays of two are by seat."""

from typing import NamedTuple

from lexmill.jit.records import Array, Matrix, Record, Records, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.bot import Bot, Scratch
from lexmill.scrabble.equity import Leaves
from lexmill.scrabble.game import Undo
from lexmill.scrabble.move import MoveRecord
from lexmill.scrabble.movegen.memory import SUBSETS
from lexmill.scrabble.rule_tables import LINES
from lexmill.support import limits

LONGEST_LINE = 4 * limits.RACK_TILES + 2  # every tile alone, each after a pass
ROOT = 1  # the first position's ply; ply 0 has no plays to hand down
INFINITY = 1 << 28
THREATS = 12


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


class EndgameState(Record):
    bot: Bot
    subsets: Array[RackSubsets] = field(RackSubsets, 2)
    filled: Array[int] = field("i8", LINES)
    threats: Threats
    nodes: Array[Node] = field(Node, ROOT + LONGEST_LINE + 1)
    ply: int
    nodes_left: int
    is_out_of_rows: int  # there are more plays than rows for them


class SolverArrays(NamedTuple):
    lexicon: Lexicon
    no_leaves: Leaves
    scratch: Scratch
    plays: Records
    waiting: Int64s  # beside the mover's plays: a heap of those still to try
    table: Records  # the transposition table, of TableEntry; its length is a power of two
