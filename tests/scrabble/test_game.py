"""Random games, played and taken back inside kernels."""

import random
from collections import Counter

import numpy as np
import pytest

from lexmill.jit.kernels import kernel
from lexmill.lexicon.indices import load_lexicon
from lexmill.lexicon.tiles import BLANK
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble import game as rules_of_play
from lexmill.scrabble.game import GameState, Undo, outcomes
from lexmill.scrabble.move import EXCHANGE, MoveRecord
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rule_tables import rule_tables
from lexmill.scrabble.rules import shipped_rules

RULES = shipped_rules("standard")
start, play, take_back, score_of, is_connected, is_over = (
    kernel(getattr(rules_of_play, name))
    for name in ("start", "play", "take_back", "score_of", "is_connected", "is_over")
)


def dealt(players, tiles):
    game = GameState.zeroed()
    game.rules = rule_tables(RULES)
    start(game, players, np.array(list(tiles), np.uint8))
    return game


def state(game):
    bag = game.bag[game.drawn : game.bagged].tolist()
    return (
        game.board.tolist(),
        game.racks.tobytes(),
        bag,
        game.scores.tolist(),
        game.to_move,
        game.scoreless,
        game.on_board,
    )


def every_tile(game):
    everywhere = [game.board.ravel(), game.racks["tiles"].ravel(), game.bag[game.drawn : game.bagged]]
    return Counter(min(tile, BLANK) for tile in np.concatenate(everywhere).tolist() if tile)


def exchange(tiles):
    move = MoveRecord.zeroed()
    move.kind, move.length, move.tiles_used, move.new = EXCHANGE, len(tiles), len(tiles), 2 ** len(tiles) - 1
    move.tiles[: len(tiles)] = list(tiles)
    return move


def some_move(game, chance):
    rack, lexicon = game.racks["tiles"][game.to_move, :7], load_lexicon(open_wordlist(), RULES.tiles)
    if game.bagged - game.drawn >= 7 and chance.random() < 0.15:
        return exchange(chance.sample(rack.tolist(), chance.randint(1, 7)))
    position = Positions(game.board[None, 1:16, 1:16].copy(), rack[None].copy())
    found = next(find_moves(RULES, lexicon, position, 30))
    plays = unpack_moves(found.moves, found.positions, position, lexicon).view(np.recarray)
    assert all(score_of(game, each) == each.score and is_connected(game, each) for each in plays)
    return chance.choice(plays) if len(plays) and chance.random() < 0.95 else MoveRecord.zeroed()


@pytest.mark.parametrize(("seed", "players"), [(1, 2), (2, 2), (3, 3), (4, 4)])
def test_no_tile_is_lost_and_every_move_can_be_taken_back(seed, players):
    chance, tiles = random.Random(seed), list(RULES.tiles.all_tiles())
    chance.shuffle(tiles)
    game, history, totals = dealt(players, tiles), [], [0] * players
    while not is_over(game):
        move, undo = some_move(game, chance), Undo.zeroed()
        totals[len(history) % players] += move.score
        history.append((state(game), move, undo))
        play(game, move, undo)
        assert (every_tile(game), game.scores[:players].tolist()) == (Counter(tiles), totals)
        assert game.drawn == game.bagged or set(game.racks["length"][:players]) == {7}
    assert (len(history) > 15, game.drawn) == (True, game.bagged)
    for before, move, undo in reversed(history):
        take_back(game, move, undo)
        assert state(game) == before


def test_an_exchange_draws_before_it_returns_its_tiles():
    game = dealt(2, range(1, 22))
    play(game, exchange([1, 2]), Undo.zeroed())
    assert sorted(game.racks["tiles"][0, :7]) == [3, 4, 5, 6, 7, 15, 16]
    assert state(game)[2] == [17, 18, 19, 20, 21, 1, 2]


def test_six_scoreless_turns_end_the_game():
    game, over = dealt(2, range(1, 22)), []
    for _ in range(6):
        play(game, MoveRecord.zeroed(), Undo.zeroed())
        over.append(is_over(game))
    assert over == [False] * 5 + [True]


@pytest.mark.parametrize(
    ("scores", "finished", "expected"),
    [
        ([5, 9, 7], True, [(-4, "loss"), (2, "win"), (-2, "loss")]),
        ([9, 9, 7], True, [(0, "draw"), (0, "draw"), (-2, "loss")]),
        ([5, 9], False, [(-4, None), (4, None)]),
        ([5], True, [(None, None)]),
    ],
)
def test_who_won(scores, finished, expected):
    assert list(outcomes(scores, finished)) == expected
