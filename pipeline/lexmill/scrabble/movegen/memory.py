"""The search's working memory: a record for each stage, which that stage writes and later ones read.

A set of squares on a line, or of letters, is one number with a bit for each.
"""

from lexmill.jit.bits import NUMBERS_AT_ONCE
from lexmill.jit.records import Array, Matrix, Record, field
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.rule_tables import LINES, SQUARES, RuleTables
from lexmill.support import limits

SIZES = limits.RACK_TILES + 2  # room to index by a number of new tiles
SUBSETS = 1 << limits.RACK_TILES
GROUP_SIZE = SUBSETS // 4  # subsets of one size
LAST_BIT = 63  # in a set of a group's subsets, it stands for all later ones too, as with racks of 8 or 9
GAPS = 2 * (limits.BOARD_SIDE + 1) * SQUARES  # of all lines, with their borders and a block to spare
SCORES = 255  # higher scores count as the last, so that a bound fits in a byte
QUEUED_SLOTS = 8  # slots in the queue at once...
QUEUED_SIGNATURES = 128  # ...unless fewer have so many signatures
STEMS = 4400  # of one slot: 6 subsets with three blanks times 666 pairs of letters, and more
SIGNATURES = 80_000  # those queued, and one slot's: 35 subsets times 1,953 pairs of letters, and more
CHUNK = 256  # words filtered at a time
CROSS_CHECK_CACHE = 1 << 12  # entries
SEVERAL = BLANK - 1  # in place of a letter: more than one tile, or the gap in a cross word
TOP_TWO = 0  # as a goal's `top`: the best move, and what the next one is worth
BY_SCORE, BY_EQUITY = 1, 2
ANY_LETTER = (1 << SEVERAL) - 2


class SortedRack(Record):
    length: int
    blanks: int
    has_stems: int  # false if its blanks would make too many; then every word is tried
    held: int  # the letters of its tiles
    letters: int  # those that it can play: any, if it has a blank
    tally: int  # its letters, counted as `rack.py` describes
    blank_subset: int  # the subset that is one blank
    tiles: Array[int] = field("i1", SIZES)  # the most valuable first
    places: Array[int] = field("i1", SIZES)  # where each was on the rack as it was given
    best_letters: Array[int] = field("i8", SIZES)  # those that the first tile can play, the first two, ...
    tally_of: Array[int] = field("i8", BLANK)  # by letter


class Subsets(Record):
    """Arrays are by subset. Subset 0 is empty, the last is the whole rack, and `last - subset` is a leave."""

    count: int
    tiles: Array[int] = field("i1", SUBSETS)  # how many
    blanks: Array[int] = field("i1", SUBSETS)
    value: Array[int] = field("i2", SUBSETS)
    hash: Array[int] = field("i8", SUBSETS)  # of its tiles that are no blanks
    letters: Array[int] = field("i8", SUBSETS)
    letters_left: Array[int] = field("i8", SUBSETS)  # on the rack
    places: Array[int] = field("i2", SUBSETS)  # of its tiles, on the rack as it was given
    number: Array[int] = field("i8", SUBSETS)  # in a table of leaves
    leave_value: Array[int] = field("i8", SUBSETS)  # of a move that plays this subset


class SubsetGroup(Record):
    """A group holds the subsets of one size side by side, so that many are compared at once."""

    count: int
    plain: int  # a bit for each before LAST_BIT that has no blank
    subset: Array[int] = field("i2", GROUP_SIZE)
    hash: Array[int] = field("i8", GROUP_SIZE)
    value: Array[int] = field("i4", GROUP_SIZE)
    leave_value: Array[int] = field("i4", GROUP_SIZE)
    reach: Array[int] = field("i8", GROUP_SIZE)  # each `Slot.through` with which it may make a word
    # These two are folded; see `rack.fold`.
    folded_reach: Array[int] = field("u4", GROUP_SIZE)
    letters: Array[int] = field("u4", GROUP_SIZE)  # those that it can play: any, if it has a blank
    zeros: Array[int] = field("i4", NUMBERS_AT_ONCE)  # in place of `leave_value`, for scores
    best_value: Array[int] = field("i2", 4)  # that makes a word through 0, 1, or more board tiles
    best_leave_value: int  # 0 if equity is not sought
    equity_over_bound: int  # the most by which a move's equity can exceed its slot's bound


class SearchBoard(Record):
    """Arrays are by line, so each tile is there twice: in its row and in its column."""

    tiles: Matrix[int] = field("i1", LINES, SQUARES)
    filled: Array[int] = field("i8", LINES)
    anchors: Array[int] = field("i8", LINES)
    crossed: Array[int] = field("i8", LINES)  # the gaps where a tile would make a cross word
    ignored: Array[int] = field("i8", LINES)  # anchors that no longer count as such; see `find_touched`


class TileRun(Record):
    line: int
    start: int
    end: int
    hash: int


class LineTables(Record):
    """Tables are by line and square. They last between positions, and are redone where the board differs."""

    cross_check: Matrix[int] = field("i8", LINES, SQUARES)  # the letters that make a crossed gap's cross word
    extensions: Matrix[int] = field("i8", LINES, SQUARES)  # the letters that may join the runs beside a gap
    cross_value: Matrix[int] = field("i2", LINES, SQUARES)  # the face value of a cross word's old tiles
    runs: Array[TileRun] = field(TileRun, LINES * SQUARES // 3)
    cache: Matrix[int] = field("i8", CROSS_CHECK_CACHE, 2)  # a cross word with its gap, and its cross-check
    # Running sums over the tiles before a square, so that those of any stretch take one subtraction.
    value_before: Matrix[int] = field("i2", LINES, SQUARES)
    letters_before: Matrix[int] = field("i2", LINES, SQUARES)  # a stretch with one tile gives its letter
    hash_before: Matrix[int] = field("i8", LINES, SQUARES)


class Gaps(Record):
    """Arrays are by gap. The gaps of all lines that have an anchor lie end to end."""

    count: int
    line: Array[int] = field("i1", GAPS)
    letters: Array[int] = field("i8", GAPS)  # those of the rack that can go there
    start: Array[int] = field("i2", GAPS)  # the square where a word starts if this is its first gap...
    end: Array[int] = field("i2", GAPS)  # ...and the square after the word if this is its last
    is_anchor: Array[int] = field("i2", GAPS)
    multiplier: Array[int] = field("i2", GAPS)  # its word premium; 0 if it is dead: no tile can go there
    value_before: Array[int] = field("i2", GAPS)  # of the run before it
    value: Array[int] = field("i2", GAPS)  # of the run after it, with the most that its letter premium adds
    cross_word: Array[int] = field("i2", GAPS)  # the most that this can score


class Slots(Record):
    """Arrays are by a slot's first gap. The first four are totals over its gaps, which grow with its size."""

    anchors: Array[int] = field("i2", GAPS)
    multiplier: Array[int] = field("i2", GAPS)
    value: Array[int] = field("i2", GAPS)
    cross_words: Array[int] = field("i2", GAPS)
    bound: Matrix[int] = field("u1", SIZES, GAPS)  # by size too; 0 if there is no such slot
    highest_bound: Array[int] = field("i8", SIZES)
    to_beat: Array[int] = field("i8", SIZES)  # the highest bound that is of no use


class Band(Record):
    """A band holds the slots to visit next, whose upper bounds are alike."""

    slots: Matrix[int] = field("i2", limits.RACK_TILES * GAPS, 2)  # each one's size and first gap
    length: int
    visited: int


class QueuedSlot(Record):
    slot_size: int
    first_gap: int
    needs_shortlist: int  # it has no shortlist of another slot to share
    start: int  # of its signatures
    end: int


class SlotQueue(Record):
    """The queue holds the few slots of the band that are under way, and the look-ups that they need."""

    slots: Array[QueuedSlot] = field(QueuedSlot, QUEUED_SLOTS)
    stems: Array[int] = field("i8", STEMS)
    last_letters: Array[int] = field("i8", STEMS)  # those that a stem's last blank may be; IS_WORD if none
    length: int
    signatures: Array[int] = field("i8", SIGNATURES)


class Shortlist(Record):
    start: int  # rows of `word_buffer`
    end: int
    wanted: int  # the subsets whose words it has; see `anagrams._wanted_subsets`


class Shortlists(Record):
    listed: Array[int] = field("i8", limits.WORDLIST_WORDS // 64 + 1)  # a bit for each word of the newest
    end: int  # the rows of `word_buffer` in use
    claimed: Array[int] = field("i8", SIZES)  # each `Slot.through` that has one to share
    shared: Matrix[Shortlist] = field(Shortlist, SIZES, BLANK)  # by size and `Slot.through`


class Filling(Record):
    """This describes the slot that is being filled. All arrays but the last are by new tile."""

    offset: Array[int] = field("i1", SIZES)  # where in the word it goes
    weight: Array[int] = field("i8", SIZES)  # what one point of its value scores
    points: Array[int] = field("i8", SIZES)  # what it scores in the word being tried...
    tally: Array[int] = field("i8", SIZES)  # ...and takes from the rack
    kept_rows: Array[int] = field("i4", CHUNK)  # the rows of the shortlist that may fit


class TopTwo(Record):
    """This tracks the best move and the next. Moves that differ only in their blanks count as one."""

    leader: int  # packed, less its score and its blanks
    worth: int
    next_worth: int  # LACKING if there is no other move
    ties: int  # moves that are worth as much as the leader, itself included
    last_tied: int


class Goal(Record):
    """A goal seeks the best scores or the best equities. Either is a move's *worth*, in thousandths."""

    top: int  # how many are wanted; or TOP_TWO
    cutoff: int  # the worth to reach, to be among them
    lowest: int  # the cutoff at the start
    above_cutoff: int  # how many moves found so far reach it...
    counts: Array[int] = field("i4", SCORES)  # ...and how many are each whole point above `lowest`
    top_two: TopTwo


class Best(Record):
    """This is the result for one position. The moves are packed, and NO_MOVE is a pass."""

    play: int  # by score
    bingo: int
    has_equity: int
    move: int  # by equity
    equity: int
    lacking: int  # the places on the rack of a leave that the table lacks
    # Only if `SearchParameters.top_two`:
    by_score: TopTwo
    by_equity: TopTwo
    among_bingos: TopTwo


class SearchParameters(Record):
    top: int  # how many moves to list; for 1, `Best` is enough
    by_equity: int
    only_equity: int  # the best score and the best bingo are not needed
    least_equity: int  # a move that is worth less is of no use
    same_rack: int  # the rack and the values of its leaves are those of the last position
    top_two: int  # with a `top` of 1: BY_SCORE and BY_EQUITY, as bits


class Search(Record):
    rules: RuleTables
    parameters: SearchParameters
    board: SearchBoard
    lines: LineTables
    rack: SortedRack
    subsets: Subsets
    by_size: Array[SubsetGroup] = field(SubsetGroup, SIZES)
    gaps: Gaps
    slots: Slots
    band: Band
    queue: SlotQueue
    shortlists: Shortlists
    filling: Filling
    by_score: Goal
    by_equity: Goal
    best: Best
    listed: int  # moves of all positions; it goes on counting when their array is full
