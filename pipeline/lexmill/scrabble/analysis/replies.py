"""The opponent's reply to each candidate. A deal has one rack against them all, so they share a search.

The best few moves are listed once, on the board before any candidate. The best that a candidate does not
touch is the reply to beat, and only what it does touch is searched again. The reply is the same as without.
"""

from lexmill.jit.kernels import step
from lexmill.jit.records import Array, Record, field
from lexmill.lexicon.arrays import Lexicon
from lexmill.scrabble.bot import Bot, Scratch, make_best_move, prepare_search, run_search
from lexmill.scrabble.equity import LACKING, Leaves
from lexmill.scrabble.move import PLAY, MoveRecord
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.memory import Search
from lexmill.scrabble.movegen.packing import NO_MOVE, OFF_BOARD, packed_field
from lexmill.scrabble.movegen.touching import find_touched, start_of
from lexmill.scrabble.rule_tables import DOWN, LINES

LISTED = 4096  # room for the moves that come up before the cutoff has risen
_WANTED = 12


class Replies(Record):
    """A deal has one rack against all candidates, so the opponent's replies to them share a search.

    The best few moves are listed once, on the board before any candidate. The best that a candidate does not
    touch is the reply to beat, and only what it does touch is searched again. The reply is the same.
    """

    search: Search  # the opponent's own, so that it keeps what it knows of the rack
    is_early: int  # the bag is so full that no candidate changes the leave values, or what may be exchanged
    count: int
    moves: Array[int] = field("i8", LISTED)  # packed
    equities: Array[int] = field("i8", LISTED)
    filled: Array[int] = field("i8", LINES)  # the squares with tiles, before any candidate
    touched: Array[int] = field("i8", LINES)  # by the latest candidate


@step
def forget_replies(replies: Replies) -> None:
    replies.count = replies.search.parameters.same_rack = 0


@step
def list_replies(replies: Replies, bot: Bot, lexicon: Lexicon, leaves: Leaves, scratch: Scratch) -> None:
    """List the opponent's best moves before any candidate. No move left out is as good as one listed."""
    search = replies.search
    search.parameters.top = _WANTED
    _search_replies(replies, bot, lexicon, leaves, scratch)
    search.parameters.top = 1
    for line in range(LINES):
        replies.filled[line] = search.board.filled[line]
    for index in range(search.listed * (search.best.has_equity & (search.listed <= LISTED))):
        replies.moves[replies.count] = scratch.moves[index, 0]
        replies.equities[replies.count] = scratch.moves[index, 1]
        replies.count += scratch.moves[index, 1] >= search.by_equity.cutoff


@step
def make_reply(replies: Replies, bot: Bot, lexicon: Lexicon, leaves: Leaves, scratch: Scratch) -> None:
    """Make the opponent's best reply to the move that the bot has just made."""
    search, best = replies.search, replies.search.best
    move, equity = _best_untouched(replies, bot.move)
    for line in range(LINES * (move != NO_MOVE)):
        search.board.ignored[line] = ~replies.touched[line]
    search.parameters.least_equity = equity
    _search_replies(replies, bot, lexicon, leaves, scratch)
    search.parameters.least_equity = LACKING
    for line in range(LINES):
        search.board.ignored[line] = 0
    if move != NO_MOVE and (best.move == NO_MOVE or (equity, best.move) > (best.equity, move)):
        best.move, best.equity = move, equity
    bot.search.best = best
    make_best_move(bot, lexicon, scratch)


@step
def _search_replies(replies: Replies, bot: Bot, lexicon: Lexicon, leaves: Leaves, scratch: Scratch) -> None:
    prepare_search(bot, 1, scratch)
    run_search(replies.search, bot, lexicon, leaves, scratch)
    replies.search.parameters.same_rack = replies.is_early


@step
def _best_untouched(replies: Replies, made: MoveRecord) -> tuple[int, int]:
    """Return the best listed reply that the move made does not touch, and its equity; or NO_MOVE."""
    if not replies.count:
        return NO_MOVE + 0, LACKING + 0
    line, start = (DOWN + made.x + 1, made.y + 1) if made.vertical else (made.y + 1, made.x + 1)
    find_touched(replies.filled, line, (made.new << start) * (made.kind == PLAY), replies.touched)
    best, most = NO_MOVE + 0, LACKING + 0
    for index in range(replies.count):
        move, equity = replies.moves[index], replies.equities[index]
        if (equity, best) > (most, move) and not _is_touched(replies, move):
            best, most = move, equity
    return best, most


@step
def _is_touched(replies: Replies, move: int) -> bool:
    """Say whether a packed move lays a tile on a square that the latest candidate touches."""
    if packed_field(move, packing.Y) == OFF_BOARD:
        return False
    line, start = start_of(move)
    gaps = beyond = ~replies.filled[line] & -(1 << start)
    for _ in range(packed_field(move, packing.TILES_USED)):
        beyond &= beyond - 1
    return (gaps ^ beyond) & replies.touched[line] != 0
