"""The expected figures are worked out on paper from the leaves in league.py."""

import pytest

from lexmill import Results
from tests.leaderboards.test_catalogue import leaderboards, rows
from tests.league import WITH_LEAVES, WITHOUT_LEAVES, game, publish

FIGURES = "rank player equity_lost_per_turn best_move_rate judged_games judged_turns coverage leaves"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("mixed"), WITH_LEAVES | WITHOUT_LEAVES)


def test_only_judged_turns_count(mixed):
    boards = leaderboards(mixed)
    assert rows(boards.overall["equity_accuracy"], FIGURES) == [
        (1, "Ant", 1, 0.5, 1, 2, 0.5, "own"),
        (2, "Bee", 11.5, 0, 1, 2, 1, "own"),
    ]
    assert rows(boards.per_event["equity_accuracy"], "event player coverage") == [
        ("valued", "Ant", 1),
        ("valued", "Bee", 1),
    ]


def test_the_best_move_by_equity_is_a_miss_by_score_alone(mixed):
    boards = leaderboards(mixed)
    for frames in (boards.overall, boards.per_event):
        assert rows(frames["equity_misses"], "player equity_lost rack played leave best_equity") == [
            ("Bee", 15, "ACTUVVW", "H7 CAT", "AUVVW", 0),
            ("Bee", 8, "BDSUVVW", "pass", "BDSUVVW", 8),
            ("Ant", 2, "AEINRST", "8E RETAINS", "", 66),
        ]
    assert ("Ant", "exchange") in rows(boards.overall["missed_plays"], "player played")


def test_filters(mixed):
    assert rows(leaderboards(mixed, players=("Bee",)).overall["equity_accuracy"], "rank") == [(2,)]
    assert leaderboards(mixed, min_games=2).overall["equity_accuracy"].is_empty()
    assert leaderboards(mixed, events=("bare",)).overall["equity_misses"].is_empty()


def test_unfinished_games_and_unknown_racks_give_misses_but_no_ranking(tmp_path):
    passed = "Ant", "BDSUVVW -", 0
    logs = {"valued/g.gcg": game(passed), "valued/h.gcg": game(passed, ("Ant", "-", 0), final={"Ant": 1})}
    boards = leaderboards(publish(tmp_path, WITH_LEAVES | logs))
    assert boards.overall["equity_accuracy"].is_empty()
    assert rows(boards.overall["equity_misses"], "rank equity_lost") == [(1, 8), (1, 8)]


@pytest.mark.parametrize("name", ["equity_accuracy", "event_equity_accuracy", "equity_misses"])
def test_without_leaves_a_query_finds_the_same_columns_and_no_rows(mixed, tmp_path, name):
    full, bare = (
        Results(each.out).table(name).collect() for each in (mixed, publish(tmp_path, WITHOUT_LEAVES))
    )
    assert (bare.schema, bare.height) == (full.schema, 0)
    assert full.height
