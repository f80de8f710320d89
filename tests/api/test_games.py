import pytest

import lexmill
from tests.api.test_moves import marked
from tests.helpers import GAME, HEADER, PLUS


def test_a_game_has_the_turns_of_a_run(archive):
    archive.write({"g.gcg": GAME}).run()
    game = lexmill.read_game(archive.inputs / "g.gcg", archive.wordlist)
    assert (game.variant, game.players, game.scores, game.finished) == (
        "gcg",
        ["Ann", "Bob"],
        [24, 67],
        False,
    )
    assert game.turns.equals(archive.table("turns"))


def test_the_board_after_each_turn(archive):
    game = lexmill.read_game(GAME + ">ann: EHLNRSU -- -14 10\n", archive.wordlist)
    assert [marked(game.picture(turn)) for turn in (1, 2, 3)] == ["CAT", "EDItORS", ""]
    assert game._repr_svg_() == game.picture(4)


def test_scrabble_plus_has_no_board():
    game = lexmill.read_game(PLUS)
    assert (game.scores, game._repr_svg_()) == ([15, 3, -8, 0], None)
    with pytest.raises(lexmill.LexmillError, match="no board"):
        game.picture()


def test_joined_logs_are_several_games(archive):
    games = lexmill.read_games(GAME + HEADER, archive.wordlist)
    assert [game.turns.height for game in games] == [3, 0]
    with pytest.raises(lexmill.InputError, match="found 2; use read_games"):
        lexmill.read_game(GAME + HEADER, archive.wordlist)
