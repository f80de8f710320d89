"""The simulation's elimination and margin, on playouts whose results are made up."""

import statistics

import numpy as np
import pytest

from lexmill.scrabble.analysis.candidates import CandidateSet, Situation
from lexmill.scrabble.analysis.simulation import DEALS_PER_ROUND, simulate
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.leaves.win_probabilities import CERTAIN
from lexmill.scrabble.move import MoveRecord

ITERATIONS = 200
NOISE = 625  # so the mean of the first round has a standard error of 100


def steady(level, noise=0, fresh_level=None, fresh_noise=None):
    """Return a candidate's win probability by deal. It is `noise` above and below its level in turn."""
    first = level, noise
    fresh = level if fresh_level is None else fresh_level, noise if fresh_noise is None else fresh_noise
    return [mean + swing * (-1) ** deal for mean, swing in (first, fresh) for deal in range(ITERATIONS)]


class ScriptedPlayouts:
    def __init__(self, wins, spreads):
        self.wins = np.array(wins)
        self.spreads = np.zeros_like(self.wins) + POINT * np.array(spreads)[:, None]

    def play(self, candidates, chosen, seed, deals, plies):
        return self.wins[chosen][:, deals], self.spreads[chosen][:, deals]


def simulated(*wins, played=None, is_phony=False, spreads=(0,)):
    """Return the candidates' numbers, deals and win probabilities, the best first; and the margin."""
    moves = np.zeros(len(wins), MoveRecord.dtype)
    moves["score"] = range(len(wins))
    situation = Situation(np.zeros((3, 3), np.uint8), b"\1", b"\2", 0)
    candidates = CandidateSet(situation, moves, np.zeros(len(wins)), played, is_phony)
    analysis = simulate(ScriptedPlayouts(wins, spreads), candidates, 2, ITERATIONS, 0)
    ranked = [(each.move.score, each.iterations, round(each.win_probability, 6)) for each in analysis.ranked]
    return ranked, analysis.margin


def test_a_candidate_is_eliminated_once_it_trails_by_more_than_the_noise_explains():
    ranked, _ = simulated(steady(5000 - 245, NOISE), steady(5000 - 235, NOISE), steady(5000))
    assert ranked == [(2, ITERATIONS, 0.5), (1, 2 * DEALS_PER_ROUND, 0.4765), (0, DEALS_PER_ROUND, 0.4755)]


def test_a_close_candidate_plays_every_deal():
    ranked, _ = simulated(steady(4950, NOISE), steady(5000))
    assert ranked == [(1, ITERATIONS, 0.5), (0, ITERATIONS, 0.495)]


def test_luck_that_all_candidates_share_hides_no_gap():
    ranked, _ = simulated(steady(5000, 4000), steady(4990, 4000))
    assert ranked == [(0, ITERATIONS, 0.5), (1, DEALS_PER_ROUND, 0.499)]


def test_a_slow_starter_within_the_noise_can_still_win():
    late = steady(4900, NOISE)[:DEALS_PER_ROUND] + steady(6000, NOISE)[DEALS_PER_ROUND:]
    ranked, _ = simulated(steady(5000), late)
    assert [number for number, *_ in ranked] == [1, 0]


def test_spread_decides_a_game_that_is_won_anyway():
    ranked, _ = simulated(steady(CERTAIN), steady(CERTAIN), spreads=(30, 31))
    assert ranked == [(1, ITERATIONS, 1), (0, DEALS_PER_ROUND, 1)]


def test_a_phony_eliminates_nothing_and_is_never_best():
    wins = steady(9000), steady(4950, NOISE), steady(5000)
    ranked, _ = simulated(*wins, played=0, is_phony=True)
    assert ranked == [
        (2, 2 * ITERATIONS, 0.5),
        (0, DEALS_PER_ROUND + ITERATIONS, 0.9),
        (1, ITERATIONS, 0.495),
    ]


def test_the_loss_and_its_margin_come_from_fresh_deals():
    best, played = steady(7000, 0, 6000, 2000), steady(4000, 0, 5500, 1200)
    ranked, margin = simulated(best, played, played=1)
    deals = DEALS_PER_ROUND + ITERATIONS  # the contest stops when only the winner is left
    assert ranked == [(0, deals, 0.6), (1, deals, 0.55)]
    losses = [(one - other) / CERTAIN for one, other in zip(best, played, strict=True)][ITERATIONS:]
    standard_error = statistics.stdev(losses) / len(losses) ** 0.5
    assert margin == pytest.approx(2.58 * standard_error)  # for 99%


def test_a_played_move_that_does_better_on_fresh_deals_is_best():
    ranked, _ = simulated(steady(7000, 0, 5000), steady(4000, 0, 5100), played=1)
    assert [(number, probability) for number, _, probability in ranked] == [(1, 0.51), (0, 0.5)]


@pytest.mark.parametrize(("played", "expected"), [(0, 0), (None, None)])
def test_without_a_loss_there_is_no_margin_to_measure(played, expected):
    ranked, margin = simulated(steady(6000, NOISE), steady(4000), played=played)
    assert (ranked[0], margin) == ((0, ITERATIONS, 0.6), expected)
