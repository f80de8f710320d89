"""Whole games inside one kernel. Each player makes the best move by equity, or without leaves by score.

To learn, some turns are also *probed*: random racks are tried on the board. How far a rack's best equity
is above the others' is credited to every leave within it. No player chose those racks, so a leave is
judged with all that may be drawn to it, and bad leaves are met as often as the bag gives them.
"""

from typing import NamedTuple

import numpy as np

from pipeline.jit.kernels import kernel, step
from pipeline.jit.records import Array, Matrix, Record, field
from pipeline.learning.dice import Dice, seed_dice, shuffle
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import BLANK
from pipeline.scrabble.equity import EXCHANGE_BAG, POINT, Leaves, Unseen
from pipeline.scrabble.game import BAG_PLACES, Game, Undo, end_points, in_bag, is_over, play, start, tile_at
from pipeline.scrabble.move import EXCHANGE, Move
from pipeline.scrabble.movegen.kernel import search_position
from pipeline.scrabble.movegen.memory import SUBSETS, Search
from pipeline.scrabble.movegen.packing import unpack_move
from pipeline.scrabble.movegen.ranking import new_search, shortlist_room
from pipeline.scrabble.movegen.sorted_rack import subset_of
from pipeline.scrabble.rules import Rules

PROBES = 8  # racks on one board
MOST_LEAD = 400  # a greater lead, or more unseen tiles, counts as these
MOST_UNSEEN = 250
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


class _Scratch(NamedTuple):
    """The arrays that the search takes: one position, and room."""

    boards: Codes
    racks: Codes
    candidates: Int64s
    moves: Int64s


class _Match(Record):
    search: Search
    game: Game
    dice: Dice
    unseen: Unseen
    move: Move
    undo: Undo
    turns: int
    standings: Matrix[int] = field(
        "i8", _TURNS, 2
    )  # before each turn: unseen tiles, and the first player's lead
    pool: Array[int] = field("u1", BAG_PLACES)  # the tiles that are not on the board
    probed_equity: Array[int] = field("i8", PROBES)
    probed_leaves: Matrix[int] = field("i8", PROBES, SUBSETS)
    subsets: Array[int] = field("i8", SUBSETS)  # for each choice of the rack's tiles


def play_games(
    rules: Rules, lexicon: Lexicon, players: tuple[Leaves, Leaves], seed: int, games: range, tally: Tally
) -> Int64s:
    """Returns each game's spread, for the player who starts. Its number and the seed fix its deal."""
    match = _Match.zeroed()
    match.search = new_search(rules, 1, "equity")
    match.game.rules = match.search.rules
    boards, racks = (
        np.zeros((1, rules.height, rules.width), np.uint8),
        np.zeros((1, rules.rack_size), np.uint8),
    )
    scratch = _Scratch(boards, racks, shortlist_room(lexicon), np.zeros((0, 2), np.int64))
    tiles, spreads = np.array(list(rules.tiles.all_tiles()), np.uint8), np.zeros(len(games), np.int64)
    _play_games(match, lexicon, players, tiles, seed, games.start, scratch, tally, spreads)
    return spreads


@kernel
def _play_games(
    match: _Match,
    lexicon: Lexicon,
    players: tuple[Leaves, Leaves],
    tiles: Codes,
    seed: int,
    first_game: int,
    scratch: _Scratch,
    tally: Tally,
    spreads: Int64s,
) -> None:
    game = match.game
    for index in range(len(spreads)):
        seed_dice(match.dice, seed, first_game + index)
        _deal(match, tiles)
        while match.turns == 0 or not is_over(game):
            _look_at_board(match, scratch)
            if len(tally.credits) and game.on_board and in_bag(game) >= EXCHANGE_BAG:
                _probe(match, lexicon, players[game.to_move], scratch, tally.credits)
            _take_turn(match, lexicon, players[game.to_move], scratch)
        spreads[index] = _final_spread(game)
        _count_standings(match, spreads[index], tally.standings)


@step
def _deal(match: _Match, tiles: Codes) -> None:
    for place in range(len(tiles)):
        match.pool[place] = tiles[place]
    shuffle(match.dice, match.pool, 0, len(tiles), len(tiles))
    start(match.game, 2, match.pool[: len(tiles)])  # type: ignore[index, arg-type]
    match.turns = 0


@step
def _look_at_board(match: _Match, scratch: _Scratch) -> None:
    game, opponent = match.game, 1 - match.game.to_move
    for y in range(game.rules.height):
        for x in range(game.rules.width):
            scratch.boards[0, y, x] = tile_at(game, x, y)
    match.unseen.bag, match.unseen.value = in_bag(game), _rack_value(game, opponent)
    if match.turns < _TURNS:
        match.standings[match.turns, 0] = in_bag(game) + game.racks[opponent].length
        match.standings[match.turns, 1] = game.scores[0] - game.scores[1]
    match.turns += 1


@step
def _search(match: _Match, lexicon: Lexicon, leaves: Leaves, scratch: _Scratch) -> None:
    match.search.wishes.only_equity = len(leaves) > 0
    boards, racks, candidates, moves = scratch
    search_position(match.search, lexicon, leaves, boards, racks, 0, match.unseen, candidates, moves)


@step
def _take_turn(match: _Match, lexicon: Lexicon, leaves: Leaves, scratch: _Scratch) -> None:
    game, best = match.game, match.search.best
    for place in range(game.rules.rack_size):
        scratch.racks[0, place] = game.racks[game.to_move].tiles[place]
    _search(match, lexicon, leaves, scratch)
    chosen = best.move if best.has_equity else best.play
    unpack_move(chosen, scratch.boards[0], scratch.racks[0], lexicon.words, match.move)
    play(game, match.move, match.undo)
    if match.move.kind == EXCHANGE:
        shuffle(match.dice, game.bag, game.drawn, game.bagged, in_bag(game))


@step
def _probe(match: _Match, lexicon: Lexicon, leaves: Leaves, scratch: _Scratch, credits: Int64s) -> None:
    size, pooled, total = match.game.rules.rack_size, _pool_tiles(match), 0
    for probe in range(PROBES):
        shuffle(match.dice, match.pool, 0, pooled, size)
        for place in range(size):
            scratch.racks[0, place] = match.pool[place]
        _search(match, lexicon, leaves, scratch)
        _note_leaves(match, probe)
        match.probed_equity[probe] = match.search.best.equity
        total += match.search.best.equity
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
    game, count = match.game, in_bag(match.game)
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
    rack = match.search.rack
    for index in range(rack.length):
        tile = rack.tiles[index]
        alone = rack.blank_subset if tile == BLANK else subset_of(rack, rack.tally_of[tile], 0)
        for without in range(1 << index):
            choice = without | 1 << index
            match.subsets[choice] = match.subsets[without] + alone
            match.probed_leaves[probe, choice] = match.search.subsets.number[match.subsets[choice]]


@step
def _rack_value(game: Game, seat: int) -> int:
    value = 0
    for place in range(game.racks[seat].length):
        value += game.rules.values[game.racks[seat].tiles[place]]
    return value


@step
def _final_spread(game: Game) -> int:
    spread, went_out = game.scores[0] - game.scores[1], game.racks[1 - game.to_move].length == 0
    for seat in range(game.players):
        points = end_points(_rack_value(game, 1 - seat if went_out else seat), went_out)
        spread += -points if seat else points
    return spread


@step
def _count_standings(match: _Match, spread: int, standings: Int64s) -> None:
    for turn in range(min(match.turns, _TURNS)):
        side = -1 if turn % 2 else 1
        unseen = min(match.standings[turn, 0], MOST_UNSEEN)
        lead = MOST_LEAD + max(-MOST_LEAD, min(side * match.standings[turn, 1], MOST_LEAD))
        standings[unseen, lead, 0] += 1 + (side * spread > 0) - (side * spread < 0)
        standings[unseen, lead, 1] += 1
