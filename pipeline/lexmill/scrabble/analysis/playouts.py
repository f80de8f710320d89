"""Playing a few moves ahead on many deals, inside one kernel."""

from typing import Any, NamedTuple

import numpy as np

from lexmill.jit.kernels import address_of, large_kernel, step
from lexmill.jit.records import Array, Record, Records, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.spelling import Codes
from lexmill.scrabble.analysis.dilemma import Dilemma
from lexmill.scrabble.analysis.replies import LISTED, Replies, forget_replies, list_replies, reply
from lexmill.scrabble.bot import Bot, Scratch, make_move, new_scratch, ready, set_up, take_turn
from lexmill.scrabble.dice import seed_dice, shuffle
from lexmill.scrabble.equity import EXCHANGE_BAG, NO_LEAVES, POINT, Leaves
from lexmill.scrabble.game import Game, Rack, final_spread, in_bag, is_over, refill
from lexmill.scrabble.leaves.chance_files import CERTAIN, MOST_LEAD, Chances
from lexmill.scrabble.move import Move
from lexmill.scrabble.rules import Rules

_WORTH_SHARING = 4  # candidates


class LackingLeaveError(Exception):
    """A playout met a rack that the table of leaves cannot judge."""


class Outcomes(NamedTuple):
    """By candidate and deal, for the player who makes the move."""

    chances: Int64s  # out of CERTAIN
    spreads: Int64s  # in thousandths, with the leaves


class _Tables(NamedTuple):
    lexicon: Lexicon
    leaves: Leaves
    chances: Chances
    scratch: Scratch


class _Trial(Record):
    bot: Bot
    shares_replies: int
    replies: Replies
    seed: int
    plies: int
    lead: int
    rack: Rack
    gains: Array[int] = field("i8", 2)  # of each seat's last move
    lacks_leave: int


class Playouts:
    """For one rule set, word list and table of leaves."""

    def __init__(self, rules: Rules, lexicon: Lexicon, leaves: Leaves, chances: Chances) -> None:
        self._trial: Any = _Trial.zeroed()
        self._tables = _Tables(lexicon, leaves, chances, ready(self._trial.bot, rules, lexicon, LISTED))
        self._trial.replies.search = self._trial.bot.search

    def play(self, dilemma: Dilemma, candidates: Int64s, seed: int, deals: range, plies: int) -> Outcomes:
        """Every candidate gets the same deals."""
        trial, (board, rack, unseen, lead) = self._trial, dilemma.situation
        set_up(trial.bot.game, board, rack)
        trial.rack, trial.lead = trial.bot.game.racks[0], lead
        trial.seed, trial.plies, trial.lacks_leave = seed, plies, False
        rack_size = trial.bot.game.rules.rack_size
        trial.replies.is_early = is_early = len(unseen) >= 2 * rack_size + max(EXCHANGE_BAG, rack_size)
        trial.shares_replies = is_early and board.any() and len(candidates) >= _WORTH_SHARING
        moves, gains = dilemma.moves[candidates], dilemma.gains[candidates]
        outcomes = Outcomes(*np.zeros((2, len(moves), len(deals)), np.int64))
        _play_out(
            trial, self._tables, board, np.array(list(unseen), np.uint8), moves, gains, deals.start, outcomes
        )
        if trial.lacks_leave:
            raise LackingLeaveError
        return outcomes


def compile_playouts(rules: Rules, lexicon: Lexicon) -> None:
    """Unlike playing, this need not wait for the move search to be compiled."""
    board, numbers = np.zeros((1, 1), np.uint8), np.zeros((1, 1), np.int64)
    tables = _Tables(lexicon, NO_LEAVES, np.zeros((1, 1), np.int32), new_scratch(rules, lexicon))
    moves, outcomes = np.zeros(1, Move.dtype), Outcomes(numbers, numbers)
    address_of(_play_out, _Trial.zeroed(), tables, board, board[0], moves, numbers[0], 0, outcomes)


@large_kernel("the simulation")
def _play_out(
    trial: _Trial,
    tables: _Tables,
    board: Codes,
    unseen: Codes,
    moves: Records,
    gains: Int64s,
    first_deal: int,
    outcomes: Outcomes,
) -> None:
    for deal in range(outcomes.chances.shape[1]):
        forget_replies(trial.replies)
        if trial.shares_replies:
            _deal(trial, board, unseen, first_deal + deal)
            list_replies(trial.replies, trial.bot, tables.lexicon, tables.leaves, tables.scratch)
        for candidate in range(len(moves)):
            _deal(trial, board, unseen, first_deal + deal)
            trial.bot.move, trial.gains[0], trial.gains[1] = moves[candidate], gains[candidate], 0
            _play_on(trial, tables)
            chance, spread = _outcome(trial, tables.chances)
            outcomes.chances[candidate, deal], outcomes.spreads[candidate, deal] = chance, spread


@step
def _play_on(trial: _Trial, tables: _Tables) -> None:
    """The candidate, and the plies after it."""
    bot, game, ply = trial.bot, trial.bot.game, 0
    is_late = in_bag(game) < EXCHANGE_BAG
    make_move(bot)
    while not is_over(game) and (ply < trial.plies or is_late or not in_bag(game)):
        seat, ply = game.to_move, ply + 1
        if ply == 1:
            reply(trial.replies, bot, tables.lexicon, tables.leaves, tables.scratch)
        else:
            take_turn(bot, tables.lexicon, tables.leaves, tables.scratch)
        trial.gains[seat] = bot.search.best.equity - POINT * bot.move.score
        trial.lacks_leave |= not bot.search.best.has_equity


@step
def _deal(trial: _Trial, board: Codes, unseen: Codes, deal: int) -> None:
    game = trial.bot.game
    for y in range(game.rules.height):
        for x in range(game.rules.width):
            game.board[y + 1, x + 1] = board[y, x]
    for place in range(len(unseen)):
        game.bag[place] = unseen[place]
    seed_dice(trial.bot.dice, trial.seed, deal)
    shuffle(trial.bot.dice, game.bag, 0, len(unseen), len(unseen))
    game.to_move = game.scoreless = game.drawn = game.scores[1] = game.racks[1].length = 0
    game.bagged, game.scores[0], game.racks[0] = len(unseen), trial.lead, trial.rack
    refill(game, game.racks[1])


@step
def _outcome(trial: _Trial, chances: Chances) -> tuple[int, int]:
    game = trial.bot.game
    if is_over(game):
        spread = final_spread(game)
        return CERTAIN * (1 + (spread > 0) - (spread < 0)) // 2, POINT * spread
    spread = POINT * (game.scores[0] - game.scores[1]) + trial.gains[0] - trial.gains[1]
    chance = _chance_of_mover(game, chances, -spread if game.to_move else spread)
    return CERTAIN - chance if game.to_move else chance, spread


@step
def _chance_of_mover(game: Game, chances: Chances, lead: int) -> int:
    unseen = min(in_bag(game) + game.racks[1 - game.to_move].length, len(chances))
    points = max(-MOST_LEAD, min((lead + POINT // 2) // POINT, MOST_LEAD))
    return chances[unseen - 1, MOST_LEAD + points] + 0  # type: ignore[no-any-return]
