"""Whole games inside one kernel. Each player makes the best move by equity, or without leaves by score.

To learn, some turns are also *probed*: random racks are tried on the board. How far a rack's best equity
is above the others' is credited to every leave within it. No player chose those racks, so a leave is
judged with all that may be drawn to it, and bad leaves are met as often as the bag gives them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexmill.jit.kernels import large_kernel, step
from lexmill.jit.records import Array, Matrix, Record, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.tiles import BLANK, Codes
from lexmill.scrabble.bots import Bot, Scratch, init_bot, prepare_search, run_search, take_turn
from lexmill.scrabble.equity import POINT, Leaves
from lexmill.scrabble.game import BAG_PLACES, final_spread, in_bag, is_over, start
from lexmill.scrabble.leaves.win_probabilities import MOST_LEAD
from lexmill.scrabble.movegen.memory import SUBSETS
from lexmill.scrabble.movegen.rack import subset_of
from lexmill.scrabble.random_numbers import seed_rng, shuffle
from lexmill.scrabble.rules import Rules

GAMES_PER_ROUND = 1000
PROBES = 8  # racks on one board
MOST_UNSEEN = 250  # more count as so many
_TURNS = 1024  # of one game, that count towards the win probabilities

Progress = Callable[[int, int], None]  # is told the games played, and how many there will be


class Counts(NamedTuple):
    """The counts are whole numbers, so the order in which games are added makes no difference."""

    credits: Int64s  # by leave: the sum of its credits, and how many; empty if no turn is to be probed
    standings: Int64s  # by unseen tiles and lead: the half-wins of the player to move, and the games

    @classmethod
    def empty(cls, leaves: int) -> "Counts":
        standings = np.zeros((MOST_UNSEEN + 1, 2 * MOST_LEAD + 1, 2), np.int64)
        return cls(np.zeros((leaves, 2), np.int64), standings)


class _SelfPlay(Record):
    bot: Bot
    turns: int
    standings: Matrix[int] = field("i8", _TURNS, 2)  # by turn: unseen tiles, and the first player's lead
    pool: Array[int] = field("u1", BAG_PLACES)  # the tiles that are not on the board
    probed_equity: Array[int] = field("i8", PROBES)
    probed_leaves: Matrix[int] = field("i8", PROBES, SUBSETS)
    subsets: Array[int] = field("i8", SUBSETS)  # for each choice of the rack's tiles


def split_into_rounds(games: range) -> list[range]:
    """Split games into rounds of a fixed size, so that no result depends on the number of workers."""
    return [games[first : first + GAMES_PER_ROUND] for first in range(0, len(games), GAMES_PER_ROUND)]


def play_games(
    rules: Rules, lexicon: Lexicon, players: tuple[Leaves, Leaves], seed: int, games: range, counts: Counts
) -> Int64s:
    """Play games, add to `counts`, and return the starting player's spreads. The seed fixes each deal."""
    state = _SelfPlay.zeroed()
    scratch = init_bot(state.bot, rules, lexicon)
    tiles, spreads = np.array(list(rules.tiles.all_tiles()), np.uint8), np.zeros(len(games), np.int64)
    _play_games(state, lexicon, players, tiles, seed, games.start, scratch, counts, spreads)
    return spreads


@large_kernel("self-play")
def _play_games(
    state: _SelfPlay,
    lexicon: Lexicon,
    players: tuple[Leaves, Leaves],
    tiles: Codes,
    seed: int,
    first_game: int,
    scratch: Scratch,
    counts: Counts,
    spreads: Int64s,
) -> None:
    game = state.bot.game
    for index in range(len(spreads)):
        seed_rng(state.bot.rng, seed, first_game + index)
        _deal(state, tiles)
        while state.turns == 0 or not is_over(game):
            _record_standing(state)
            if len(counts.credits) and game.on_board and in_bag(game) >= game.rules.exchange_bag:
                _probe(state, lexicon, players[game.to_move], scratch, counts.credits)
            take_turn(state.bot, lexicon, players[game.to_move], scratch)
        spreads[index] = final_spread(game)
        _count_standings(state, spreads[index], counts.standings)


@step
def _deal(state: _SelfPlay, tiles: Codes) -> None:
    for place in range(len(tiles)):
        state.pool[place] = tiles[place]
    shuffle(state.bot.rng, state.pool, 0, len(tiles), len(tiles))
    start(state.bot.game, 2, state.pool[: len(tiles)])  # type: ignore[index, arg-type]
    state.turns = 0


@step
def _record_standing(state: _SelfPlay) -> None:
    """Record the number of unseen tiles and the first player's lead at the start of a turn."""
    game = state.bot.game
    if state.turns < _TURNS:
        state.standings[state.turns, 0] = in_bag(game) + game.racks[1 - game.to_move].length
        state.standings[state.turns, 1] = game.scores[0] - game.scores[1]
    state.turns += 1


@step
def _probe(state: _SelfPlay, lexicon: Lexicon, leaves: Leaves, scratch: Scratch, credits: Int64s) -> None:
    """Try random racks on the board, and credit each rack's advantage to every leave within it."""
    size, pooled, total = state.bot.game.rules.rack_size, _pool_tiles(state), 0
    prepare_search(state.bot, state.bot.game.to_move, scratch)
    for probe in range(PROBES):
        shuffle(state.bot.rng, state.pool, 0, pooled, size)
        for place in range(size):
            scratch.racks[0, place] = state.pool[place]
        run_search(state.bot.search, state.bot, lexicon, leaves, scratch)
        _record_leaves(state, probe)
        state.probed_equity[probe] = state.bot.search.best.equity
        total += state.bot.search.best.equity
    credits[0, 0] += POINT * size // pooled  # the empty leave's row is spare; see `_correct_dilution`
    credits[0, 1] += 1
    for probe in range(PROBES):
        above_others = (PROBES * state.probed_equity[probe] - total) // (PROBES - 1)
        for choice in range(1, (1 << size) - 1):
            credits[state.probed_leaves[probe, choice], 0] += above_others
            credits[state.probed_leaves[probe, choice], 1] += 1


@step
def _pool_tiles(state: _SelfPlay) -> int:
    """Copy the tiles of the bag and of all racks into `state.pool`, and return how many there are."""
    game, count = state.bot.game, in_bag(state.bot.game)
    for place in range(count):
        state.pool[place] = game.bag[(game.drawn + place) % BAG_PLACES]
    for seat in range(game.players):
        for place in range(game.racks[seat].length):
            state.pool[count] = game.racks[seat].tiles[place]
            count += 1
    return count


@step
def _record_leaves(state: _SelfPlay, probe: int) -> None:
    """Number the leave of each choice of the probed tiles. EE holds E twice, having two ways to draw it."""
    rack = state.bot.search.rack
    for index in range(rack.length):
        tile = rack.tiles[index]
        alone = rack.blank_subset if tile == BLANK else subset_of(rack, rack.tally_of[tile], 0)
        for without in range(1 << index):
            choice = without | 1 << index
            state.subsets[choice] = state.subsets[without] + alone
            state.probed_leaves[probe, choice] = state.bot.search.subsets.number[state.subsets[choice]]


@step
def _count_standings(state: _SelfPlay, spread: int, standings: Int64s) -> None:
    """Count the finished game's result under the standing that each of its turns had."""
    for turn in range(min(state.turns, _TURNS)):
        side = -1 if turn % 2 else 1
        unseen = min(state.standings[turn, 0], MOST_UNSEEN)
        lead = MOST_LEAD + max(-MOST_LEAD, min(side * state.standings[turn, 1], MOST_LEAD))
        standings[unseen, lead, 0] += 1 + (side * spread > 0) - (side * spread < 0)
        standings[unseen, lead, 1] += 1
