import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexmill.leaderboards.ratings import Pairings, rate


def pairings(*meetings):
    """From (one, other, games, wins of one)."""
    one, other, games, wins = np.array(meetings, float).reshape(-1, 4).T
    return Pairings(one.astype(int), other.astype(int), games, wins)


def zermelo(meetings, players):
    """The classic iteration: slow, and with nothing in common with the code under test."""
    odds = [1.0] * players
    for _ in range(1500):
        for player in range(players):
            wins, weight = 1, 2 / (odds[player] + 1)
            for one, other, games, won in meetings:
                if player in (one, other):
                    wins += won if player == one else games - won
                    weight += games / (odds[one] + odds[other])
            odds[player] = wins / weight
    return [1500 + 400 * math.log10(each) for each in odds]


@st.composite
def meeting(draw):
    one, other, *_ = draw(st.permutations(range(5)))
    games = draw(st.integers(1, 8))
    return one, other, games, draw(st.integers(0, 2 * games)) / 2


@settings(max_examples=25)
@given(st.lists(meeting(), max_size=8))
def test_agrees_with_zermelos_iteration(meetings):
    assert rate(pairings(*meetings), 5)[0] == pytest.approx(zermelo(meetings, 5), abs=0.1)


def test_ten_to_one_is_400_points():
    (strong, weak), margins = rate(pairings((0, 1, 110_000, 100_000)), 2)
    assert strong - weak == pytest.approx(400, abs=0.1)
    assert margins == pytest.approx(1.96 * 400 / math.log(10) / math.sqrt(110_000 * 10 / 121), abs=0.01)


def test_a_ladder_of_unbeaten_players_stays_finite_and_in_order():
    ratings, margins = rate(pairings(*((n, n + 1, 10_000, 10_000) for n in range(30))), 31)
    assert np.isfinite([ratings, margins]).all()
    assert (np.diff(ratings) < 0).all()
    assert ratings[15] == pytest.approx(1500, abs=0.5)
