import pickle
import traceback
from xml.etree import ElementTree

import pytest

import lexmill
from tests.helpers import BOARD, POSITION


def marked(picture):
    return "".join(
        text.text or "" for text in ElementTree.fromstring(picture).findall("{*}g[@class='new']/{*}text")
    )


def test_a_move_is_a_value(archive):
    (move,) = lexmill.best_moves(POSITION, wordlist=archive.wordlist)
    assert {move, pickle.loads(pickle.dumps(move))} == set(
        lexmill.best_moves(POSITION, wordlist=archive.wordlist)
    )
    assert pickle.loads(pickle.dumps(move)).explain() == move.explain()


def test_the_moves_are_those_of_a_run(archive):
    archive.write({"p.cgp": POSITION}).run(top="all")
    moves = lexmill.best_moves(archive.inputs / "p.cgp", "all", wordlist=archive.wordlist)
    rows = archive.rows("moves", "score", "word", "move", "x", "y", "vertical", "tiles_used")
    assert [(m.score, m.word, str(m), m.x, m.y, m.vertical, len(m.tiles)) for m in moves] == rows != []


def test_text_is_tidied_as_a_file_is(archive):
    typed = "\ufeff" + BOARD.replace("\n", "\u00a0\r\n")
    assert list(map(str, lexmill.best_moves(typed, wordlist=archive.wordlist))) == ["3A SCAT"]
    assert lexmill.best_moves(BOARD.replace("sto", "q"), wordlist=archive.wordlist) == []


def test_a_notebook_gets_the_board_with_the_new_tiles_marked(archive):
    (position,) = lexmill.solve_positions(BOARD, wordlist=archive.wordlist)
    assert (marked(position._repr_svg_()), marked(position.moves[0]._repr_svg_())) == ("", "S")


def test_a_flaw_is_a_warning_at_the_callers_line(archive):
    with pytest.warns(lexmill.InputWarning, match="line 3: CAX is on the board") as caught:
        lexmill.best_moves(BOARD.replace("cat", "cax"), wordlist=archive.wordlist)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("arguments", "line", "code"),
    [
        ({"text": BOARD.replace("cat", "c7t")}, 3, "board"),
        ({"text": POSITION + POSITION.replace("6CAT6", "6CAT7")}, 2, "board"),
        ({"text": POSITION * 2}, None, "several"),
        ({"text": "\0\1\2"}, None, "binary"),
        ({"text": BOARD, "top": 0}, None, "settings"),
        ({"text": BOARD, "rank": "beauty"}, None, "settings"),
        ({"text": BOARD, "rules": "frnech"}, None, "rules"),
    ],
)
def test_bad_input_has_its_line_and_code(arguments, line, code, archive):
    with pytest.raises(lexmill.InputError) as raised:
        lexmill.best_moves(wordlist=archive.wordlist, **arguments)
    assert (raised.value.line, raised.value.code) == (line, code)


def test_a_files_name_given_as_text_gets_a_hint(archive):
    with pytest.raises(lexmill.InputError) as raised:
        lexmill.best_moves(str(archive.write({"b.txt": BOARD}).inputs / "b.txt"))
    assert "pass a pathlib.Path" in "".join(traceback.format_exception(raised.value))
