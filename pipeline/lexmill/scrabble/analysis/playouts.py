"""Playouts: playing a few moves on from each candidate, on many deals, inside one kernel."""

from typing import Any, NamedTuple

import numpy as np

from lexmill.jit.kernels import code_address, large_kernel, step
from lexmill.jit.records import Array, Record, Records, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble import bots
from lexmill.scrabble.analysis.candidates import CandidateSet, Situation
from lexmill.scrabble.analysis.deals import Start, random_deals, set_start, start_deal
from lexmill.scrabble.bots import Bot, Scratch
from lexmill.scrabble.equity import LACKING, NO_LEAVES, POINT, Leaves
from lexmill.scrabble.game import final_spread, in_bag, is_over
from lexmill.scrabble.leaves.win_probabilities import CERTAIN, MOST_LEAD, WinProbabilities
from lexmill.scrabble.move import PLAY, MoveRecord
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.memory import Search
from lexmill.scrabble.movegen.packing import EXCHANGE_ROW, NO_MOVE, find_touched, packed_field, start_of
from lexmill.scrabble.random_numbers import seed_rng
from lexmill.scrabble.rule_tables import DOWN, LINES
from lexmill.scrabble.rules import Rules

_WORTH_SHARING = 4  # with fewer candidates, each reply is searched alone
_WANTED = 12  # replies to list before any candidate
_LISTED = 4096  # room for those and for the moves that come up before the cutoff has risen


class LackingLeaveError(Exception):
    """A playout met a rack that the table of leaves cannot judge."""


class PlayoutResults(NamedTuple):
    """Each array is by candidate and deal, and is seen from the side of the player who moves."""

    probabilities: Int64s  # out of CERTAIN
    spreads: Int64s  # in thousandths, with the leaves


class _PlayoutTables(NamedTuple):
    lexicon: Lexicon
    leaves: Leaves
    probabilities: WinProbabilities
    scratch: Scratch


class _Replies(Record):
    """A deal has one rack against all candidates, so the opponent's replies to them share a search.

    The best few moves are listed once, on the board before any candidate. The best that a candidate does not
    touch is the reply to beat, and only what it does touch is searched again. The reply is the same.
    """

    search: Search  # the opponent's own, so that it keeps what it knows of the rack
    is_early: int  # the bag is so full that no candidate changes the leave values, or what may be exchanged
    count: int
    moves: Array[int] = field("i8", _LISTED)  # packed
    equities: Array[int] = field("i8", _LISTED)
    filled: Array[int] = field("i8", LINES)  # the squares with tiles, before any candidate
    touched: Array[int] = field("i8", LINES)  # by the latest candidate


class _PlayoutState(Record):
    bot: Bot
    shares_replies: int
    replies: _Replies
    start: Start
    plies: int
    leave_values: Array[int] = field("i8", 2)  # of each seat's last move
    lacks_leave: int


class Playouts:
    """This runs playouts for one rule set, word list and table of leaves."""

    def __init__(
        self, rules: Rules, lexicon: Lexicon, leaves: Leaves, probabilities: WinProbabilities
    ) -> None:
        self._rules = rules
        self._state: Any = _PlayoutState.zeroed()
        scratch = bots.init_bot(self._state.bot, rules, lexicon, _LISTED)
        self._tables = _PlayoutTables(lexicon, leaves, probabilities, scratch)
        self._state.replies.search = self._state.bot.search

    def play(
        self, candidates: CandidateSet, chosen: Int64s, seed: int, deals: range, plies: int
    ) -> PlayoutResults:
        """Play out the chosen candidates for so many plies. Every candidate gets the same deals."""
        situation = candidates.situation
        tiles = random_deals(situation.unseen, seed, deals, candidates.read)
        return self.play_deals(
            situation, candidates.moves[chosen], tiles, plies, candidates.leave_values[chosen]
        )

    def play_deals(
        self,
        situation: Situation,
        moves: Records,
        deals: Codes,
        plies: int = 0,
        leave_values: Int64s | None = None,
    ) -> PlayoutResults:
        """Play out each move on each deal. With a nearly empty bag, plies and leave values do not count."""
        state, rules = self._state, self._rules
        set_start(state.start, situation)
        state.plies, state.lacks_leave = plies, False
        bag = len(situation.unseen) - rules.rack_size
        state.replies.is_early = is_early = bag >= rules.rack_size + max(rules.exchange_bag, rules.rack_size)
        state.shares_replies = is_early and situation.board.any() and len(moves) >= _WORTH_SHARING
        leave_values = np.zeros(len(moves), np.int64) if leave_values is None else leave_values
        results = PlayoutResults(*np.zeros((2, len(moves), len(deals)), np.int64))
        _play_out(state, self._tables, deals, moves, leave_values, results)
        if state.lacks_leave:
            raise LackingLeaveError
        return results


def compile_playouts(rules: Rules, lexicon: Lexicon) -> None:
    """Compile the playout kernel. Unlike playing, this need not wait for the move search to be compiled."""
    deals, numbers = np.zeros((1, 1), np.uint8), np.zeros((1, 1), np.int64)
    tables = _PlayoutTables(lexicon, NO_LEAVES, np.zeros((1, 1), np.int32), bots.new_scratch(rules, lexicon))
    moves, results = np.zeros(1, MoveRecord.dtype), PlayoutResults(numbers, numbers)
    code_address(_play_out, _PlayoutState.zeroed(), tables, deals, moves, numbers[0], results)


@large_kernel("the simulation")
def _play_out(
    state: _PlayoutState,
    tables: _PlayoutTables,
    deals: Codes,
    moves: Records,
    leave_values: Int64s,
    results: PlayoutResults,
) -> None:
    """Play each move out on each deal, and fill in `results`."""
    for deal in range(len(deals)):
        state.replies.count = state.replies.search.parameters.same_rack = 0
        if state.shares_replies:
            start_deal(state.bot.game, state.start, deals[deal])
            _list_replies(state.replies, state.bot, tables.lexicon, tables.leaves, tables.scratch)
        for candidate in range(len(moves)):
            start_deal(state.bot.game, state.start, deals[deal])
            seed_rng(state.bot.rng, 0, deal)  # for the bag after an exchange
            state.bot.move = moves[candidate]
            state.leave_values[0], state.leave_values[1] = leave_values[candidate], 0
            _play_on(state, tables)
            win_probability, spread = _evaluate(state, tables.probabilities)
            results.probabilities[candidate, deal], results.spreads[candidate, deal] = win_probability, spread


@step
def _play_on(state: _PlayoutState, tables: _PlayoutTables) -> None:
    """Make the candidate move and the plies after it. With a nearly empty bag, play to the game's end."""
    bot, game, ply = state.bot, state.bot.game, 0
    is_late = in_bag(game) < game.rules.rack_size
    bots.make_move(bot)
    while not is_over(game) and (ply < state.plies or is_late or not in_bag(game)):
        seat, ply = game.to_move, ply + 1
        if ply == 1:
            _make_reply(state.replies, bot, tables.lexicon, tables.leaves, tables.scratch)
        else:
            bots.take_turn(bot, tables.lexicon, tables.leaves, tables.scratch)
        state.leave_values[seat] = bot.search.best.equity - POINT * bot.move.score
        state.lacks_leave |= not bot.search.best.has_equity


@step
def _evaluate(state: _PlayoutState, probabilities: WinProbabilities) -> tuple[int, int]:
    """Return the first seat's win probability and spread at the end of a playout."""
    game = state.bot.game
    if is_over(game):
        spread = final_spread(game)
        return CERTAIN * (1 + (spread > 0) - (spread < 0)) // 2, POINT * spread
    spread = POINT * (game.scores[0] - game.scores[1]) + state.leave_values[0] - state.leave_values[1]
    lead = -spread if game.to_move else spread  # the table is for the player to move
    unseen = min(in_bag(game) + game.racks[1 - game.to_move].length, len(probabilities))
    points = max(-MOST_LEAD, min((lead + POINT // 2) // POINT, MOST_LEAD))
    probability = probabilities[unseen - 1, MOST_LEAD + points] + 0
    return CERTAIN - probability if game.to_move else probability, spread


@step
def _list_replies(replies: _Replies, bot: Bot, lexicon: Lexicon, leaves: Leaves, scratch: Scratch) -> None:
    """List the opponent's best moves before any candidate. No move left out is as good as one listed."""
    search = replies.search
    search.parameters.top = _WANTED
    _search_replies(replies, bot, lexicon, leaves, scratch)
    search.parameters.top = 1
    for line in range(LINES):
        replies.filled[line] = search.board.filled[line]
    for index in range(search.listed * (search.best.has_equity & (search.listed <= _LISTED))):
        replies.moves[replies.count] = scratch.moves[index, 0]
        replies.equities[replies.count] = scratch.moves[index, 1]
        replies.count += scratch.moves[index, 1] >= search.by_equity.cutoff


@step
def _make_reply(replies: _Replies, bot: Bot, lexicon: Lexicon, leaves: Leaves, scratch: Scratch) -> None:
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
    bots.make_best_move(bot, lexicon, scratch)


@step
def _search_replies(replies: _Replies, bot: Bot, lexicon: Lexicon, leaves: Leaves, scratch: Scratch) -> None:
    bots.prepare_search(bot, 1, scratch)
    bots.run_search(replies.search, bot, lexicon, leaves, scratch)
    replies.search.parameters.same_rack = replies.is_early


@step
def _best_untouched(replies: _Replies, made: MoveRecord) -> tuple[int, int]:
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
def _is_touched(replies: _Replies, move: int) -> bool:
    """Say whether a packed move lays a tile on a square that the latest candidate touches."""
    if packed_field(move, packing.Y) == EXCHANGE_ROW:
        return False
    line, start = start_of(move)
    gaps = beyond = ~replies.filled[line] & -(1 << start)
    for _ in range(packed_field(move, packing.TILES_USED)):
        beyond &= beyond - 1
    return (gaps ^ beyond) & replies.touched[line] != 0
