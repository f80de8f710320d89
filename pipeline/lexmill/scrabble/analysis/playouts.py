"""Playing a few moves ahead on many deals, inside one kernel."""

from typing import Any, NamedTuple

import numpy as np

from lexmill.jit.kernels import address_of, large_kernel, step
from lexmill.jit.records import Array, Record, Records, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.spelling import Codes
from lexmill.scrabble.analysis.dilemma import CandidateSet
from lexmill.scrabble.analysis.replies import LISTED, Replies, forget_replies, list_replies, make_reply
from lexmill.scrabble.bot import Bot, Scratch, init_bot, make_move, new_scratch, set_position, take_turn
from lexmill.scrabble.dice import seed_rng, shuffle
from lexmill.scrabble.equity import EXCHANGE_BAG, NO_LEAVES, POINT, Leaves
from lexmill.scrabble.game import GameState, Rack, final_spread, in_bag, is_over, refill
from lexmill.scrabble.leaves.chance_files import CERTAIN, MOST_LEAD, WinProbabilities
from lexmill.scrabble.move import MoveRecord
from lexmill.scrabble.rules import Rules

_WORTH_SHARING = 4  # candidates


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


class _PlayoutState(Record):
    bot: Bot
    shares_replies: int
    replies: Replies
    seed: int
    plies: int
    lead: int
    rack: Rack
    leave_values: Array[int] = field("i8", 2)  # of each seat's last move
    lacks_leave: int


class Playouts:
    """This runs playouts for one rule set, word list and table of leaves."""

    def __init__(
        self, rules: Rules, lexicon: Lexicon, leaves: Leaves, probabilities: WinProbabilities
    ) -> None:
        self._state: Any = _PlayoutState.zeroed()
        self._tables = _PlayoutTables(
            lexicon, leaves, probabilities, init_bot(self._state.bot, rules, lexicon, LISTED)
        )
        self._state.replies.search = self._state.bot.search

    def play(
        self, candidates: CandidateSet, chosen: Int64s, seed: int, deals: range, plies: int
    ) -> PlayoutResults:
        """Play out the chosen candidates for so many plies. Every candidate gets the same deals."""
        state, (board, rack, unseen, lead) = self._state, candidates.situation
        set_position(state.bot.game, board, rack)
        state.rack, state.lead = state.bot.game.racks[0], lead
        state.seed, state.plies, state.lacks_leave = seed, plies, False
        rack_size = state.bot.game.rules.rack_size
        state.replies.is_early = is_early = len(unseen) >= 2 * rack_size + max(EXCHANGE_BAG, rack_size)
        state.shares_replies = is_early and board.any() and len(chosen) >= _WORTH_SHARING
        moves, leave_values = candidates.moves[chosen], candidates.leave_values[chosen]
        results = PlayoutResults(*np.zeros((2, len(moves), len(deals)), np.int64))
        _play_out(
            state,
            self._tables,
            board,
            np.array(list(unseen), np.uint8),
            moves,
            leave_values,
            deals.start,
            results,
        )
        if state.lacks_leave:
            raise LackingLeaveError
        return results


def compile_playouts(rules: Rules, lexicon: Lexicon) -> None:
    """Compile the playout kernel. Unlike playing, this need not wait for the move search to be compiled."""
    board, numbers = np.zeros((1, 1), np.uint8), np.zeros((1, 1), np.int64)
    tables = _PlayoutTables(lexicon, NO_LEAVES, np.zeros((1, 1), np.int32), new_scratch(rules, lexicon))
    moves, results = np.zeros(1, MoveRecord.dtype), PlayoutResults(numbers, numbers)
    address_of(_play_out, _PlayoutState.zeroed(), tables, board, board[0], moves, numbers[0], 0, results)


@large_kernel("the simulation")
def _play_out(
    state: _PlayoutState,
    tables: _PlayoutTables,
    board: Codes,
    unseen: Codes,
    moves: Records,
    leave_values: Int64s,
    first_deal: int,
    results: PlayoutResults,
) -> None:
    """Play each move out on each deal, and fill in `results`."""
    for deal in range(results.probabilities.shape[1]):
        forget_replies(state.replies)
        if state.shares_replies:
            _deal(state, board, unseen, first_deal + deal)
            list_replies(state.replies, state.bot, tables.lexicon, tables.leaves, tables.scratch)
        for candidate in range(len(moves)):
            _deal(state, board, unseen, first_deal + deal)
            state.bot.move, state.leave_values[0], state.leave_values[1] = (
                moves[candidate],
                leave_values[candidate],
                0,
            )
            _play_on(state, tables)
            win_probability, spread = _evaluate(state, tables.probabilities)
            results.probabilities[candidate, deal], results.spreads[candidate, deal] = win_probability, spread


@step
def _play_on(state: _PlayoutState, tables: _PlayoutTables) -> None:
    """Make the candidate move and the plies after it. With a nearly empty bag, play to the game's end."""
    bot, game, ply = state.bot, state.bot.game, 0
    is_late = in_bag(game) < EXCHANGE_BAG
    make_move(bot)
    while not is_over(game) and (ply < state.plies or is_late or not in_bag(game)):
        seat, ply = game.to_move, ply + 1
        if ply == 1:
            make_reply(state.replies, bot, tables.lexicon, tables.leaves, tables.scratch)
        else:
            take_turn(bot, tables.lexicon, tables.leaves, tables.scratch)
        state.leave_values[seat] = bot.search.best.equity - POINT * bot.move.score
        state.lacks_leave |= not bot.search.best.has_equity


@step
def _deal(state: _PlayoutState, board: Codes, unseen: Codes, deal: int) -> None:
    """Go back to the starting position, shuffle the unseen tiles for this deal, and fill the other rack."""
    game = state.bot.game
    for y in range(game.rules.height):
        for x in range(game.rules.width):
            game.board[y + 1, x + 1] = board[y, x]
    for place in range(len(unseen)):
        game.bag[place] = unseen[place]
    seed_rng(state.bot.rng, state.seed, deal)
    shuffle(state.bot.rng, game.bag, 0, len(unseen), len(unseen))
    game.to_move = game.scoreless = game.drawn = game.scores[1] = game.racks[1].length = 0
    game.bagged, game.scores[0], game.racks[0] = len(unseen), state.lead, state.rack
    refill(game, game.racks[1])


@step
def _evaluate(state: _PlayoutState, probabilities: WinProbabilities) -> tuple[int, int]:
    """Return the first seat's win probability and spread at the end of a playout."""
    game = state.bot.game
    if is_over(game):
        spread = final_spread(game)
        return CERTAIN * (1 + (spread > 0) - (spread < 0)) // 2, POINT * spread
    spread = POINT * (game.scores[0] - game.scores[1]) + state.leave_values[0] - state.leave_values[1]
    win_probability = _win_probability(game, probabilities, -spread if game.to_move else spread)
    return CERTAIN - win_probability if game.to_move else win_probability, spread


@step
def _win_probability(game: GameState, probabilities: WinProbabilities, lead: int) -> int:
    """Look up the win probability of the player to move, whose lead is given in thousandths."""
    unseen = min(in_bag(game) + game.racks[1 - game.to_move].length, len(probabilities))
    points = max(-MOST_LEAD, min((lead + POINT // 2) // POINT, MOST_LEAD))
    return probabilities[unseen - 1, MOST_LEAD + points] + 0  # type: ignore[no-any-return]
