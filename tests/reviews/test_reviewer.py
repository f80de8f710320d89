"""Verdicts on whole games, with the bundled word list, and the classes of mistake."""

from pathlib import Path

import polars as pl
import pytest
from polars import col

import lexmill as api
from lexmill.reviews.reviewer import mistake_by_spread, mistake_by_win_chance
from tests.helpers import HEADER

SAMPLE = Path(__file__).parents[2] / "inputs/league/spring/game-01.gcg"
QUICK = {"iterations": 40, "candidates": 4, "nodes": 2000}
OPENED = HEADER + ">ann: ACEHRST 8G CAT +10 10\n"


def reviewed(log, **options):
    return api.review(log, on_problem=lambda problem: None, **QUICK | options)


def last_turn(log, *columns):
    return reviewed(log).turns.select(columns).row(-1)


@pytest.fixture(scope="module")
def sample():
    return reviewed(SAMPLE)


def test_two_seeds_never_call_noise_a_mistake(sample):
    both = sample.turns.join(reviewed(SAMPLE, seed=1).turns, "turn").filter(method="simulation")
    assert (both["win_chance"] != both["win_chance_right"]).sum() > 15
    assert both.filter(col("win_lost") > 0, col("mistake") == "none").height > 2
    for own, other in (("", "_right"), ("_right", "")):
        mistakes = both.filter(col(f"mistake{own}") != "none")
        assert mistakes.height > 5
        assert (mistakes[f"win_lost{own}"] > mistakes[f"margin{own}"]).all()
        assert (mistakes[f"win_lost{other}"] > 0).all()


def test_the_two_tables_agree(sample):
    best, played = sample.candidates.filter(rank=1), sample.candidates.filter("played")
    assert (
        best.select("turn", "move", "win_chance").rows()
        == sample.turns.select("turn", "best_move", "win_chance").rows()
    )
    assert played["move"].to_list() == sample.turns["played"].to_list()
    lost = (best["win_chance"] - played["win_chance"]).clip(0)
    assert lost.to_list() == pytest.approx(sample.turns["win_lost"].to_list())


def test_an_endgame_has_the_value_of_both_moves(sample):
    """KILT goes out for 8, and twice the Q, S and S."""
    columns = ("method", "exact", "played", "line", "value", "spread_lost", "win_lost", "remark")
    assert sample.turns.filter(turn=24).select(columns).row(0) == (
        "endgame",
        True,
        "J1 KIT",
        "J1 KILT",
        32,
        23,
        0,
        None,
    )
    assert sample.turns.filter(turn=22)["exact"].item() is False


@pytest.mark.parametrize(
    ("total", "remark", "lost"), [(409, "thrown_win", 1), (398, "thrown_win", 0.5), (421, "thrown_draw", 0.5)]
)
def test_a_win_or_a_draw_thrown_away_is_named(total, remark, lost):
    """The same endgame, after a bonus that leaves the player to move behind."""
    before, turn, after = SAMPLE.read_text().partition(">vowel_dumper: LT ")
    log = before + f">zed_zapper: (challenge) +{total - 335} {total}\n" + turn + after.split("\n")[0]
    assert last_turn(log, "remark", "win_lost", "mistake") == (remark, lost, "large")


def test_a_simulation_never_sees_the_opponents_rack():
    one, other = (reviewed(OPENED + f">bob: {rack} 8G ...S +6 6\n") for rack in ("AEINS??", "QSUVVWW"))
    assert one.candidates.filter(turn=1).equals(other.candidates.filter(turn=1))
    assert not one.candidates.equals(other.candidates)


def test_partial_racks_are_left_out():
    found = reviewed(OPENED + ">bob: S 8G ...S +6 6\n")
    assert found.turns["turn"].to_list() == [1]
    assert str(found).splitlines()[3].endswith("not reviewed")


def test_a_phony_that_stood_is_never_the_best_move():
    found = reviewed(HEADER + ">ann: IJQUVXZ 8B JQUVXZI +154 154\n")
    assert found.turns.select("remark", "mistake", "win_lost").row(0) == ("phony", "none", 0)
    assert found.candidates.filter("played").select("rank", "move").row(0) == (2, "8B JQUVXZI")


def test_a_phony_that_came_off_is_weighed_as_a_pass():
    log = HEADER + ">ann: AEINRST 8H STAINRE +66 66\n>ann: AEINRST -- -66 0\n"
    assert last_turn(log, "turn", "played", "remark", "mistake") == (1, "-", "phony", "medium")


def test_a_lost_challenge_is_no_mistake():
    log = OPENED + ">bob: AEINRST - +0 0\n"
    assert last_turn(log, "played", "remark", "mistake", "win_lost") == (None, "lost_challenge", "none", None)


def test_an_exchange_is_the_one_logged_or_else_the_best_of_its_size():
    logs = [HEADER + f">ann: EIRSUVV -{tiles} +0 0\n" for tiles in ("ERS", "3")]
    assert [last_turn(log, "played")[0] for log in logs] == ["-ERS", "-UVV"]


def test_an_opening_play_made_downwards_is_weighed_once():
    found = reviewed(HEADER + ">ann: BEJKOUX H4 JUKEBOX +120 120\n")
    assert found.turns.select("played", "best_move", "remark").row(0) == ("H4 JUKEBOX", "H4 JUKEBOX", None)
    assert found.candidates.select(pl.len()).item() == 4


@pytest.mark.parametrize(
    ("lost", "margin", "expected"),
    [
        (0.0025, 0, "none"),
        (0.003, 0, "small"),
        (0.03, 0.01, "small"),
        (0.07, 0.01, "medium"),
        (0.071, 0.01, "large"),
        (0.2, 0.2, "none"),
    ],
)
def test_by_chance(lost, margin, expected):
    assert mistake_by_win_chance(lost, margin) == expected


@pytest.mark.parametrize(
    ("best", "played", "proved", "estimated"),
    [
        (0, 0, "none", "none"),
        (30, 23, "small", "none"),
        (30, 15, "medium", "medium"),
        (-30, -46, "large", "large"),
        (1, 0, "large", "none"),  # a win thrown away
        (0, -1, "large", "none"),  # a draw
        (114, 100, "small", "small"),  # decided either way
        (-100, -130, "medium", "medium"),
        (113, 99, "medium", "medium"),
    ],
)
def test_by_spread(best, played, proved, estimated):
    assert [mistake_by_spread(best, played, is_exact) for is_exact in (True, False)] == [proved, estimated]
