"""Verdicts on whole games, with the bundled word list."""

from pathlib import Path

import polars as pl
import pytest
from polars import col

import lexmill as api
from lexmill.reviews.reviewer import options_digest
from lexmill.scrabble.analysis.effort import PRESETS
from lexmill.settings.files import ReviewOptions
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


def test_anagrams_and_other_letters_for_a_blank_take_one_place():
    found = reviewed(HEADER + ">ann: ?AEINRS - +0 0\n", candidates=7).candidates.filter(~col("played"))
    assert found.select(col("move").str.split(" ").list.first(), "leave").n_unique() == found.height == 7


def test_the_pass_that_ends_the_game_is_weighed():
    log = (
        HEADER
        + ">ann: AEINRST 8B RETAINS +66 66\n"
        + ">bob: -7 +0 0\n>ann: -7 +0 66\n" * 2
        + ">bob: -7 +0 0\n"
    )
    found = reviewed(log + ">ann: ADEGLOS B8 .OD +5 71\n").candidates.filter(turn=7)
    assert found.select("win_chance", "score").row(0) == (1, 0)
    longer = reviewed(
        log + ">ann: -7 +0 66\n>bob: -7 +0 0\n>ann: ADEGLOS B8 .OD +5 71\n"
    )  # under other rules
    assert longer.turns["win_chance"][-1] < 1


def test_and_so_is_it_with_an_empty_bag():
    """A sixth scoreless turn leaves the player with Q, S and S against an L and a T."""
    board = api.read_game(SAMPLE).turns.filter(turn=24)["board"].item()
    before, last = (reviewed(f"{board} QSS/ 0/0 {zeros}").turns.row(0, named=True) for zeros in (4, 5))
    assert before["best_move"] != "-"
    assert last["value"] == max(before["value"], 2 - 12)


def test_a_decided_game_is_judged_by_spread():
    log = HEADER + ">ann: AEIQUYZ 8E QUIZ +44 44\n>ann: (challenge) +500 544\n>bob: AEINRST -AEINRST +0 0\n"
    lost, spread, mistake = last_turn(log, "win_lost", "mean_spread_lost", "mistake")
    assert (lost < 0.005, spread > 30, mistake) == (True, True, "large")


def test_a_games_sums_leave_out_noise(sample):
    own = sample.turns.filter(seat=1)
    counted = own.filter(col("mistake") != "none")["win_lost"].sum()
    assert counted < own["win_lost"].sum()
    assert f"; lost {counted:.1%} of win chance" in str(sample).splitlines()[-2]


def test_presets_give_what_is_not_set():
    assert ReviewOptions(preset="quick", plies=3).effort == PRESETS["quick"]._replace(plies=3)
    assert options_digest(ReviewOptions(iterations=500)) == options_digest(ReviewOptions())
    assert (
        len({options_digest(ReviewOptions(**each)) for each in ({}, {"reads": False}, {"preset": "deep"})})
        == 3
    )


def test_a_pre_endgame_says_which_draws_win_and_what_beats_the_others():
    turn = api.read_game(SAMPLE.with_name("game-02.gcg")).turns.filter(turn=25).row(0, named=True)
    found = reviewed(f"{turn['board']} {turn['rack']}/ 0/20 0", nodes=10_000)
    wins, others = found.draws.filter(outcome="win"), found.draws.filter(outcome="loss")
    assert 0 < wins["chance"].sum() <= found.turns["win_chance"].item() < 1
    assert f"{wins['move'][0]} wins with {' '.join(wins['tiles'])}; " in str(found)
    assert all(f" to {reply}" in str(found) for reply in others["reply"])
