import subprocess
import sys

import pytest

from lexmill import ex1
from lexmill.kinds.plus.scoring import IllegalTurnError, play_out

EXAMPLE = (["seta", "peeks", "deter"], ["reo", "pumas"], ["xx", "xx"], ["frs", "bern"])


def test_the_founding_example():
    assert ex1(*EXAMPLE, 5, 40) == [21, 3, 23, 9]


def test_hands_refill_while_tiles_last():
    turns = play_out([["ox", "mill"], ["rye"], ["a"], ["oat"]], 4, 19).turns
    assert [(turn.hands, turn.bag) for turn in turns[:3]] == [
        ((4, 4, 4, 4), 1),
        ((4, 2, 4, 4), 0),
        ((4, 2, 3, 4), 0),
    ]
    assert turns[-1].totals == (15, 6, 1, 3)


def test_a_log_that_stops_early_keeps_its_running_totals():
    result = play_out([["quiz"], ["a"], [], []], 8, 130)
    assert (result.finished, result.scores) == (False, [22, 1, 0, 0])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([["a"], ["toolong"], [], []], "player 2, turn 1: 'toolong' needs 7 tiles; the hand has 5"),
        ([*EXAMPLE[:2], ["xx", "xx", "a"], EXAMPLE[3]], "player 3, turn 3: 'a' is played after the end"),
        ([["a1"], [], [], []], "player 1, turn 1: 'a1' has '1'"),
    ],
)
def test_impossible_words_name_player_and_turn(words, message):
    with pytest.raises(IllegalTurnError, match=message):
        ex1(*words, 5, 40)


def test_ex1_imports_only_the_standard_library():
    program = (
        "import sys; before = set(sys.modules); from lexmill import ex1;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["lexmill"]
