"""A bot is a game of two with a move search beside it. Self-play, playouts and endgames move through it."""

from typing import Any

import numpy as np

from lexmill.jit.kernels import call_at, code_address, step
from lexmill.jit.records import Record
from lexmill.lexicon.arrays import Lexicon
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.equity import NO_LEAVES, Leaves, Unseen
from lexmill.scrabble.game import GameState, Undo, in_bag, play, rack_value
from lexmill.scrabble.move import EXCHANGE, MoveRecord
from lexmill.scrabble.movegen.memory import Best, Search
from lexmill.scrabble.movegen.packing import unpack_move
from lexmill.scrabble.movegen.search import SearchArrays, new_search, new_word_buffer, search_positions
from lexmill.scrabble.random_numbers import RandomState, shuffle
from lexmill.scrabble.rule_tables import SQUARES
from lexmill.scrabble.rules import Rules


class Bot(Record):
    search: Search
    game: GameState
    rng: RandomState
    search_address: int
    move: MoveRecord  # the last one
    undo: Undo


Scratch = SearchArrays  # a bot's own, which are sized for one position


def init_bot(bot: Bot, rules: Rules, lexicon: Lexicon, listed: int = 0, lists_all: bool = False) -> Scratch:
    """Set a bot to seek the best move, or with `lists_all` every play. Return room for `listed` moves."""
    bot.search = new_search(rules, None if lists_all else 1, "score" if lists_all else "equity")
    bot.game.rules, bot.game.players = bot.search.rules, 2
    # The search reads the game's own board, from its first square on, so that nothing is copied for it.
    squares = np.asarray(bot.game.board).reshape(-1)[SQUARES + 1 :][: rules.height * SQUARES]
    scratch = new_scratch(rules, lexicon, listed)._replace(boards=squares.reshape(1, rules.height, SQUARES))
    bot.search_address = code_address(search_positions, bot.search, lexicon, NO_LEAVES, scratch)
    return scratch


def new_scratch(rules: Rules, lexicon: Lexicon, listed: int = 0) -> Scratch:
    """Allocate the search's arrays for one position, with room to list so many moves."""
    return Scratch(
        np.zeros((1, rules.height, rules.width), np.uint8),
        np.zeros((1, rules.rack_size), np.uint8),
        np.zeros(1, Unseen.dtype),
        new_word_buffer(lexicon),
        np.empty((listed, 2), np.int64),
        np.zeros(1, np.int64),
        np.zeros(1, Best.dtype),
    )


def set_position(game: Any, board: Codes, *racks: bytes) -> None:
    """Give a game a board and racks. The first seat is to move, at no score, and the bag is empty."""
    game.board[1 : 1 + board.shape[0], 1 : 1 + board.shape[1]] = board
    game.on_board, game.to_move, game.scoreless = np.count_nonzero(board), 0, 0
    game.scores[:] = game.passes = game.drawn = game.bagged = 0
    for seat, rack in enumerate(racks):
        game.racks["length"][seat] = len(rack)
        game.racks["tiles"][seat] = list(rack.ljust(game.racks["tiles"].shape[1], b"\0"))


@step
def prepare_search(bot: Bot, seat: int, scratch: Scratch) -> None:
    """Copy one seat's rack and unseen tiles to where the search reads them."""
    game = bot.game
    for place in range(game.rules.rack_size):
        scratch.racks[0, place] = game.racks[seat].tiles[place]
    scratch.unseen[0].bag, scratch.unseen[0].value = in_bag(game), rack_value(game, 1 - seat)


@step
def run_search(search: Search, bot: Bot, lexicon: Lexicon, leaves: Leaves, scratch: Scratch) -> None:
    """Search the position in the scratch. The result is left in `search.best`."""
    search.parameters.only_equity = len(leaves) > 0
    call_at(bot.search_address, (search, lexicon, leaves, scratch))


@step
def take_turn(bot: Bot, lexicon: Lexicon, leaves: Leaves, scratch: Scratch) -> None:
    """Make the best move by equity or, without leaves, by score."""
    prepare_search(bot, bot.game.to_move, scratch)
    run_search(bot.search, bot, lexicon, leaves, scratch)
    make_best_move(bot, lexicon, scratch)


@step
def make_best_move(bot: Bot, lexicon: Lexicon, scratch: Scratch) -> None:
    """Make the best move of the bot's last search."""
    best = bot.search.best
    chosen = best.move if best.has_equity else best.play
    unpack_move(chosen, scratch.boards[0], scratch.racks[0], lexicon.words, bot.move)
    make_move(bot)


@step
def make_move(bot: Bot) -> None:
    """Play `bot.move`, and shuffle the bag if it was an exchange."""
    game = bot.game
    play(game, bot.move, bot.undo)
    if bot.move.kind == EXCHANGE:
        shuffle(bot.rng, game.bag, game.drawn, game.bagged, in_bag(game))
