"""The expected figures are worked out by hand from the league in league.py."""

import datetime
import random

import pytest
from polars.testing import assert_frame_equal
from pytest import approx  # noqa: PT013

from pipeline.leaderboards.catalogue import make_leaderboards
from pipeline.leaderboards.selection import select_games
from pipeline.settings.files import ReportOptions
from tests.league import LEAGUE, game, publish, result, turn


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("out"), *LEAGUE)


@pytest.fixture(scope="module")
def boards(league):
    return leaderboards(league)


def leaderboards(snapshot, **options):
    return make_leaderboards(select_games(snapshot, ReportOptions(**options)))


def rows(frame, columns, variant="gcg"):
    return frame.filter(variant=variant).select(columns.split()).rows()


def test_standings_leave_out_unfinished_and_duplicate_games(boards):
    columns = "rank player games wins losses draws spread average_for average_against"
    assert rows(boards.overall["standings"], columns) == [
        (1, "Ant", 3, 2, 1, 0, 149, approx(260 / 3), 37),
        (2, "Cat", 2, 1, 0, 1, 1, 50.5, 50),
        (3, "Bee", 3, 0, 2, 1, -150, approx(130 / 3), approx(280 / 3)),
    ]


def test_scrabble_plus_stands_apart_and_rates_by_finishing_order(boards):
    standings = boards.overall["standings"]
    assert rows(standings, "rank player wins spread average_against", "plus") == [
        (1, "Cat", 1, 2, 21),
        (2, "Ant", 0, -2, 23),
        (3, "Dog", 0, -14, 23),
        (4, "Bee", 0, -20, 23),
    ]
    cat, ant, dog, bee = standings.filter(variant="plus")["rating"]
    assert cat > ant > 1500 > dog > bee
    assert cat - 1500 == 1500 - bee


def test_standings_per_event(boards):
    assert rows(boards.per_event["standings"], "event rank player wins draws spread") == [
        ("spring", 1, "Cat", 1, 1, 1),
        ("spring", 2, "Ant", 1, 0, 49),
        ("spring", 3, "Bee", 0, 1, -50),
        ("summer", 1, "Ant", 1, 0, 100),
        ("summer", 2, "Bee", 0, 0, -100),
    ]


def test_one_win_gives_the_rating_that_solves_the_equation(boards):
    # 1 - p(2s) = 2 p(s) - 1, with p the logistic function, holds at s = 0.52805: 91.7 points. The margin is
    # 1.96 * 173.72 / sqrt(p(2s) q(2s) + 2 p(s) q(s)) = 340.49 / sqrt(0.19146 + 0.46671).
    summer = boards.per_event["standings"].filter(event="summer")
    assert rows(summer, "rating rating_margin") == [(1592, 420), (1408, 420)]


def test_play_counts_nothing_for_a_withdrawn_bingo(boards):
    columns = "player points_per_turn bingos bingos_per_game high_game best_play best_word"
    assert rows(boards.overall["play"], f"{columns} exchanges withdrawn invalid_words") == [
        ("Ant", 256 / 4, 2, approx(2 / 3), 120, 120, "QUIXOTIC", 0, 0, 0),
        ("Cat", approx(101 / 3), 1, 0.5, 60, 60, "NASTIER", 0, 0, 1),
        ("Bee", 130 / 5, 0, 0, 60, 60, "ZOO", 1, 1, 2),
    ]


def test_what_scrabble_plus_cannot_know_is_null(boards):
    columns = "player points_per_turn bingos bingos_per_game exchanges invalid_words"
    assert rows(boards.overall["play"], columns, "plus")[0] == ("Cat", 23, None, None, None, None)
    assert rows(boards.overall["accuracy"], "player", "plus") == []


def test_accuracy_leaves_out_the_player_whose_only_known_rack_is_a_bingo(boards):
    columns = "player share_of_best missed_per_turn bingo_find_rate bingo_chances graded_games graded_turns"
    assert rows(boards.overall["accuracy"], f"{columns} coverage lexicon") == [
        ("Ant", approx(216 / 230), approx(14 / 3), 1, 2, 2, 3, approx(2 / 3), "tiny"),
        ("Bee", approx(130 / 271), 141 / 5, 0, 2, 3, 5, 1, "tiny"),
    ]


def test_accuracy_takes_nine_known_racks_in_ten(tmp_path):
    def turns(player, graded):
        return [turn(player, 5, best=10 if number < graded else None) for number in range(10)]

    found = leaderboards(publish(tmp_path, game("g", *turns("Ant", 9), *turns("Bee", 8))))
    assert rows(found.overall["accuracy"], "player share_of_best") == [("Ant", 0.5)]


def test_records_of_plays(boards):
    assert rows(boards.overall["top_plays"], "rank player score word source")[:6] == [
        (1, "Dog", 200, "OXAZEPAM", "g5.gcg"),
        (2, "Ant", 120, "QUIXOTIC", "g4.gcg"),
        (3, "Ant", 70, "RETAINS", "g1.gcg"),
        (4, "Bee", 60, "ZOO", "g2.gcg"),
        (4, "Cat", 60, "NASTIER", "g2.gcg"),
        (6, "Bee", 50, "QAT", "g1.gcg"),
    ]
    assert rows(boards.overall["missed_plays"], "player points_missed played score") == [
        ("Bee", 75, "exchange", 0),
        ("Bee", 66, "8H STAINRE (withdrawn)", 0),
        ("Ant", 40, "8H CATS", 10),
        ("Ant", 10, "8H RETAINS", 70),
        ("Ant", 4, "8H AX", 26),
    ]
    assert rows(boards.per_player["missed_bingos"], "player rank best_bingo_score") == [
        ("Bee", 1, 75),
        ("Bee", 2, 66),
    ]


def test_records_of_games(boards):
    columns = "rank player score opponent opponent_score"
    assert rows(boards.overall["high_games"], columns)[:2] == [
        (1, "Ant", 120, "Bee", 20),
        (2, "Ant", 100, "Bee", 50),
    ]
    assert rows(boards.overall["low_games"], columns)[:2] == [
        (1, "Bee", 20, "Ant", 120),
        (2, "Ant", 40, "Cat", 41),
    ]
    assert rows(boards.overall["closest_games"], "source player spread") == [
        ("g2.gcg", "Bee", 0),
        ("g3.gcg", "Cat", 1),
        ("g1.gcg", "Ant", 50),
        ("g4.gcg", "Ant", 100),
    ]
    assert rows(boards.overall["closest_games"], columns, "plus") == [(1, "Cat", 23, "Ant", 21)]


def test_head_to_head(boards):
    ant = boards.per_player["head_to_head"].filter(player="Ant")
    assert rows(ant, "opponent games wins losses draws spread") == [
        ("Bee", 2, 2, 0, 0, 150),
        ("Cat", 1, 0, 1, 0, -1),
    ]
    assert rows(ant, "opponent wins spread", "plus") == [("Bee", 1, 18), ("Cat", 0, -2), ("Dog", 1, 12)]


def test_puzzles(boards):
    assert boards.puzzles["top_positions"].select("rank", "best_score", "item").rows() == [
        (1, 30, 2),
        (2, 6, 0),
        (2, 6, 3),
    ]
    assert boards.puzzles["top_racks"].select("rank", "word").rows() == [(1, "QI"), (2, "CAT")]
    assert boards.puzzles["word_searches"].rows() == [("flawed.txt", 0, "LISP PERL", "RUBY")]


def test_ties_share_a_rank(tmp_path):
    games = result("1", "Bee", 9, "Cat", 5), result("2", "Ant", 9, "Dog", 5), result("3", "Eel", 9, "Fox", 6)
    standings = leaderboards(publish(tmp_path, *games)).overall["standings"]
    assert rows(standings, "rank player") == [
        (1, "Ant"),
        (1, "Bee"),
        (3, "Eel"),
        (4, "Fox"),
        (5, "Cat"),
        (5, "Dog"),
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"events": ("SUMMER",)}, [(1, "Ant", 1), (2, "Bee", 1)]),
        ({"since": datetime.date(2026, 6, 1)}, [(1, "Ant", 1), (2, "Bee", 1)]),
        ({"until": datetime.date(2026, 3, 1)}, [(1, "Cat", 2), (2, "Ant", 2), (3, "Bee", 2)]),
        ({"min_games": 3}, [(1, "Ant", 3), (2, "Bee", 3)]),
        ({"players": ("b_ee", "cat")}, [(2, "Cat", 2), (3, "Bee", 3)]),
        ({"events": ("winter",)}, []),
    ],
)
def test_filters(league, options, expected):
    assert rows(leaderboards(league, **options).overall["standings"], "rank player games") == expected


def test_hiding_players_changes_no_rating_and_the_minimum_spares_events(league, boards):
    found = leaderboards(league, min_games=3, players=("Bee",))
    assert found.overall["standings"]["rating"].item() == boards.overall["standings"]["rating"][2]
    assert rows(found.per_event["standings"], "event games") == [("spring", 2), ("summer", 1)]
    assert set(found.overall["top_plays"]["player"]) == {"Bee"}


def test_records_beyond_the_limit_match_a_plain_sort_in_any_row_order(tmp_path):
    chance = random.Random(1)
    games = [
        game(
            f"{number:03}", *(turn(player, chance.randint(1, 40)) for player in ("Ant", "Bee") * 3), event="e"
        )
        for number in range(80)
    ]
    plays = sorted((-t["score"], t["source"], t["seat"], t["turn"]) for one in games for t in one["turns"])
    found = leaderboards(publish(tmp_path / "a", *games))
    expected = [(-score, source, number) for score, source, _, number in plays]
    assert rows(found.overall["top_plays"], "score source turn") == expected[:100]
    assert rows(found.per_event["top_plays"], "score source turn") == expected[:5]

    shuffled = [
        {table: rows[::-1] for table, rows in one.items()} for one in chance.sample(games, len(games))
    ]
    for name, frame in leaderboards(publish(tmp_path / "b", *shuffled)).overall.items():
        assert_frame_equal(frame, found.overall[name])
