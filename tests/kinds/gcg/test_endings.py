from pathlib import Path

import polars as pl
import pytest

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.turn_rows import with_lost_challenges
from tests.helpers import HEADER, OPEN

WHOLE = (Path(__file__).parents[3] / "inputs/league/spring/game-01.gcg").read_text()
RESULT = ("score", "outcome")
PASSES = ">bob: DEIORSQ - +0 0\n>ann: AEHRSTV - +0 10\n" * 3  # worth 17 and 13


def test_a_game_played_out_needs_no_end_rack_line(archive):
    *lines, last = WHOLE.strip().splitlines()
    assert "(" in last
    archive.write({"a.gcg": WHOLE, "b.gcg": "\n".join(lines), "c.gcg": "\n".join(lines[:-1])}).run()
    assert archive.rows("games", "result_from", "counts") == [
        ("log", True),
        ("inferred", False),
        (None, False),
    ]
    assert archive.rows("scores", *RESULT, source="b.gcg") == archive.rows("scores", *RESULT, source="a.gcg")
    assert archive.rows("problems", "source", "code") == [("c.gcg", "unfinished")]


@pytest.mark.parametrize("penalty", ["", ">bob: DEIORSQ (DEIORSQ) -17 -17", ">ann: AEHRSTV (AEHRSTV) -13 -3"])
def test_after_six_passes_both_racks_are_deducted(penalty, archive):
    archive.write({"g.gcg": HEADER + OPEN + PASSES + penalty}).solve()
    assert archive.rows("scores", *RESULT) == [(-3, "win"), (-17, "loss")]
    assert archive.rows("games", "result_from") == ["inferred"]


def test_an_unknown_rack_is_not_guessed(archive):
    archive.write({"g.gcg": HEADER + OPEN + PASSES.replace("DEIORSQ", "")}).solve()
    assert archive.rows("scores", *RESULT) == [(10, None), (0, None)]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ('"bob"', [(10, "loss"), (0, "win")]),
        ('"draw"', [(10, "draw"), (0, "draw")]),
        ("[380, 402]", [(380, "loss"), (402, "win")]),
        ('{0 = "Ann"}', [(10, "win"), (0, "loss")]),
    ],
)
def test_settings_state_a_result(result, expected, archive):
    archive.write({"g.gcg": HEADER + OPEN, "lexmill.toml": f'files."g.gcg".result = {result}'}).run()
    assert archive.rows("scores", *RESULT) == expected
    assert archive.rows("games", "result_from", "finished", "counts") == [("settings", True, True)]
    assert archive.rows("problems", "code") == []


@pytest.mark.parametrize(
    ("events", "is_lost"),
    [
        (">bob: DEIORST - +0 0", True),
        (">bob: - +0 0\n#note Challenged CAT", True),
        (">bob: IIUUVVW - +0 0", False),
        (">bob: IIUUVVW -W +0 0\n>ann: DEIORST - +0 10", False),
    ],
)
def test_a_needless_pass_after_a_play_is_a_lost_challenge(events, is_lost, archive):
    archive.write({"g.gcg": HEADER + OPEN + events}).solve()
    assert archive.rows("turns", "lost_challenge", kind="pass") == [is_lost]


@pytest.mark.parametrize(
    ("before", "best", "is_lost"), [(e.PLAY, 4, True), (e.PLAY, 0, False), (e.PASS, 4, False)]
)
def test_with_an_empty_bag_a_pass_that_answers_a_play_is_a_lost_challenge(before, best, is_lost):
    turns = pl.DataFrame({"seat": [0, 1], "kind": [before, e.PASS], "best_score": [20, best]})
    turns = turns.with_columns(game=0, bag=0, withdrawn=False, note=pl.lit(""))
    assert with_lost_challenges(turns)["lost_challenge"].to_list() == [False, is_lost]
