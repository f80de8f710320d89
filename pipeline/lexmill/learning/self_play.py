"""Whole games inside one kernel. Each player makes the best move by equity, or without leaves by score.

To learn, some turns are also *probed*: random racks are tried on the board. How far a rack's best equity
is above the others' is credited to every leave within it. No player chose those racks, so a leave is
judged with all that may be drawn to it, and bad leaves are met as often as the bag gives them.
"""

from typing import NamedTuple

import numpy as np

from lexmill.jit.kernels import large_kernel, step
from lexmill.jit.records import Array, Matrix, Record, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.spelling import Codes
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.bot import Bot, Scratch, look, ready, take_turn, think
from lexmill.scrabble.dice import seed_dice, shuffle
from lexmill.scrabble.equity import EXCHANGE_BAG, POINT, Leaves
from lexmill.scrabble.game import BAG_PLACES, final_spread, in_bag, is_over, start
from lexmill.scrabble.leaves.chance_files import MOST_LEAD
from lexmill.scrabble.movegen.memory import SUBSETS
from lexmill.scrabble.movegen.sorted_rack import subset_of
from lexmill.scrabble.rules import Rules

PROBES = 8  # racks on one board
MOST_UNSEEN = 250  # more count as so many
_TURNS = 1024  # of one game, that count towards the chances of winning


class Tally(NamedTuple):
    """Whole numbers, so that the order in which games are added makes no difference."""

    credits: Int64s  # by leave: the sum of its credits, and how many; empty if no turn is to be probed
    standings: Int64s  # by unseen tiles and lead: the half-wins of the player to move, and the games

    @classmethod
    def empty(cls, leaves: int) -> "Tally":
        return cls(
            np.zeros((leaves, 2), np.int64), np.zeros((MOST_UNSEEN + 1, 2 * MOST_LEAD + 1, 2), np.int64)
        )


class _Match(Record):
    bot: Bot
    turns: int
    standings: Matrix[int] = field("i8", _TURNS, 2)  # by turn: unseen tiles, and the first player's lead
    pool: Array[int] = field("u1", BAG_PLACES)  # the tiles that are not on the board
    probed_equity: Array[int] = field("i8", PROBES)
    probed_leaves: Matrix[int] = field("i8", PROBES, SUBSETS)
    subsets: Array[int] = field("i8", SUBSETS)  # for each choice of the rack's tiles


def play_games(
    rules: Rules, lexicon: Lexicon, players: tuple[Leaves, Leaves], seed: int, games: range, tally: Tally
) -> Int64s:
    """Returns each game's spread, for the player who starts. Its number and the seed fix its deal."""
    match = _Match.zeroed()
    scratch = ready(match.bot, rules, lexicon)
    tiles, spreads = np.array(list(rules.tiles.all_tiles()), np.uint8), np.zeros(len(games), np.int64)
    _play_games(match, lexicon, players, tiles, seed, games.start, scratch, tally, spreads)
    return spreads


@large_kernel("self-play")
def _play_games(
    match: _Match,
    lexicon: Lexicon,
    players: tuple[Leaves, Leaves],
    tiles: Codes,
    seed: int,
    first_game: int,
    scratch: Scratch,
    tally: Tally,
    spreads: Int64s,
) -> None:
    game = match.bot.game
    for index in range(len(spreads)):
        seed_dice(match.bot.dice, seed, first_game + index)
        _deal(match, tiles)
        while match.turns == 0 or not is_over(game):
            _note_standing(match)
            if len(tally.credits) and game.on_board and in_bag(game) >= EXCHANGE_BAG:
                _probe(match, lexicon, players[game.to_move], scratch, tally.credits)
            take_turn(match.bot, lexicon, players[game.to_move], scratch)
        spreads[index] = final_spread(game)
        _count_standings(match, spreads[index], tally.standings)


@step
def _deal(match: _Match, tiles: Codes) -> None:
    for place in range(len(tiles)):
        match.pool[place] = tiles[place]
    shuffle(match.bot.dice, match.pool, 0, len(tiles), len(tiles))
    start(match.bot.game, 2, match.pool[: len(tiles)])  # type: ignore[index, arg-type]
    match.turns = 0


@step
def _note_standing(match: _Match) -> None:
    game = match.bot.game
    if match.turns < _TURNS:
        match.standings[match.turns, 0] = in_bag(game) + game.racks[1 - game.to_move].length
        match.standings[match.turns, 1] = game.scores[0] - game.scores[1]
    match.turns += 1


@step
def _probe(match: _Match, lexicon: Lexicon, leaves: Leaves, scratch: Scratch, credits: Int64s) -> None:
    size, pooled, total = match.bot.game.rules.rack_size, _pool_tiles(match), 0
    look(match.bot, match.bot.game.to_move, scratch)
    for probe in range(PROBES):
        shuffle(match.bot.dice, match.pool, 0, pooled, size)
        for place in range(size):
            scratch.racks[0, place] = match.pool[place]
        think(match.bot, lexicon, leaves, scratch)
        _note_leaves(match, probe)
        match.probed_equity[probe] = match.bot.search.best.equity
        total += match.bot.search.best.equity
    credits[0, 0] += POINT * size // pooled  # the empty leave's row is spare; see `fitting._undiluted`
    credits[0, 1] += 1
    for probe in range(PROBES):
        above_others = (PROBES * match.probed_equity[probe] - total) // (PROBES - 1)
        for choice in range(1, (1 << size) - 1):
            credits[match.probed_leaves[probe, choice], 0] += above_others
            credits[match.probed_leaves[probe, choice], 1] += 1


@step
def _pool_tiles(match: _Match) -> int:
    """Returns how many."""
    game, count = match.bot.game, in_bag(match.bot.game)
    for place in range(count):
        match.pool[place] = game.bag[(game.drawn + place) % BAG_PLACES]
    for seat in range(game.players):
        for place in range(game.racks[seat].length):
            match.pool[count] = game.racks[seat].tiles[place]
            count += 1
    return count


@step
def _note_leaves(match: _Match, probe: int) -> None:
    """By choice of tiles and not by subset: EE holds the leave E twice, as it has two ways to be drawn."""
    rack = match.bot.search.rack
    for index in range(rack.length):
        tile = rack.tiles[index]
        alone = rack.blank_subset if tile == BLANK else subset_of(rack, rack.tally_of[tile], 0)
        for without in range(1 << index):
            choice = without | 1 << index
            match.subsets[choice] = match.subsets[without] + alone
            match.probed_leaves[probe, choice] = match.bot.search.subsets.number[match.subsets[choice]]


@step
def _count_standings(match: _Match, spread: int, standings: Int64s) -> None:
    for turn in range(min(match.turns, _TURNS)):
        side = -1 if turn % 2 else 1
        unseen = min(match.standings[turn, 0], MOST_UNSEEN)
        lead = MOST_LEAD + max(-MOST_LEAD, min(side * match.standings[turn, 1], MOST_LEAD))
        standings[unseen, lead, 0] += 1 + (side * spread > 0) - (side * spread < 0)
        standings[unseen, lead, 1] += 1
