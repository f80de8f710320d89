"""The expected figures are worked out on paper from the league in league.py."""

import datetime
import random
from types import SimpleNamespace

import pytest
from polars.testing import assert_frame_equal
from pytest import approx  # noqa: PT013

from lexmill.kinds.registry import LEADERBOARDS
from lexmill.leaderboards.catalogue import BY_NAME
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.selection import OVERALL, PER_EVENT
from lexmill.settings.files import ReportOptions
from lexmill.tables.games import TURNS
from tests.league import League, game, publish, result


@pytest.fixture(scope="module")
def boards(whole_league):
    return leaderboards(whole_league)


class OnDemand(dict):
    """The leaderboards of one scope by name. Each is worked out when a test first asks for it."""

    def __init__(self, context, scope):
        self.context, self.scope = context, scope

    def __missing__(self, name):
        self[name] = BY_NAME[name].declared_columns(BY_NAME[name].rows(self.context, self.scope))
        return self[name]


def leaderboards(league, **options):
    context = QueryContext(league.snapshot, ReportOptions(**options))
    return SimpleNamespace(overall=OnDemand(context, OVERALL), per_event=OnDemand(context, PER_EVENT))


def rows(frame, columns, variant="gcg"):
    return frame.filter(variant=variant).select(columns.split()).rows()


def test_standings_leave_out_unfinished_and_duplicate_games(boards):
    columns = "rank player games wins losses draws spread average_for average_against"
    assert rows(boards.overall["standings"], columns) == [
        (1, "Ant", 3, 2, 1, 0, 149, approx(260 / 3), 37),
        (2, "Cat", 2, 1, 0, 1, 1, 55.5, 55),
        (3, "Bee", 3, 0, 2, 1, -150, approx(140 / 3), approx(290 / 3)),
    ]


def test_scrabble_plus_stands_apart_and_rates_by_finishing_order(boards):
    standings = boards.overall["standings"]
    assert rows(standings, "rank player wins spread average_against", "plus") == [
        (1, "Cat", 1, 1, 21),
        (2, "Ant", 0, -1, 22),
        (3, "Dog", 0, -13, 22),
        (4, "Bee", 0, -19, 22),
    ]
    cat, ant, dog, bee = standings.filter(variant="plus")["rating"]
    assert cat > ant > 1500 > dog > bee
    assert cat - 1500 == 1500 - bee


def test_standings_per_event(boards):
    assert rows(boards.per_event["standings"], "event rank player wins draws spread") == [
        ("spring", 1, "Cat", 1, 1, 1),
        ("spring", 2, "Ant", 1, 0, 49),
        ("spring", 3, "Bee", 0, 1, -50),
        ("summer", None, "Ant", 1, 0, 100),  # only Ant's games are there
        ("summer", None, "Bee", 0, 0, -100),
    ]


def test_one_win_gives_the_rating_that_solves_the_equation(boards):
    # 1 - p(2s) = 2 p(s) - 1, with p the logistic function, holds at s = 0.52805: 91.7 points. The margin is
    # 1.96 * 173.72 / sqrt(p(2s) q(2s) + 2 p(s) q(s)) = 340.49 / sqrt(0.19146 + 0.46671).
    summer = boards.per_event["standings"].filter(event="summer")
    assert rows(summer, "rating rating_margin") == [(1592, 420), (1408, 420)]


def test_play_counts_nothing_for_a_withdrawn_bingo(boards):
    columns = "player points_per_turn bingos bingos_per_game high_game best_play best_word"
    assert rows(boards.overall["play"], f"{columns} exchanges withdrawn invalid_words") == [
        ("Ant", 198 / 4, 2, approx(2 / 3), 120, 120, "JUKEBOX", 0, 0, 0),
        ("Cat", 112 / 4, 1, 0.5, 70, 66, "NASTIER", 0, 0, 2),
        ("Bee", 30 / 5, 0, 0, 70, 13, "ZOO", 1, 1, 1),
    ]


def test_a_log_that_stops_halfway_does_not_lower_the_bingos_per_game(tmp_path):
    bingo = ("Ant", "AEINRST 8H RETAINS", 66)
    files = {
        "whole.gcg": game(bingo, ("Bee", "-", 0), final={"Ant": 70, "Bee": 5}),
        "half.gcg": game(("Ant", "ACT 8H CAT", 10), ("Bee", "-", 0)),
        "lexmill.toml": '[files."half.gcg"]\nresult = [400, 300]\n',
    }
    play = leaderboards(publish(tmp_path, files)).overall["play"].filter(player="Ant")
    assert rows(play, "logged_games whole_logs bingos_per_game") == [(2, 1, 1)]


def test_what_scrabble_plus_cannot_know_is_null(boards):
    columns = "player points_per_turn bingos bingos_per_game exchanges invalid_words"
    assert rows(boards.overall["play"], columns, "plus")[0] == ("Cat", 25, None, None, None, None)
    assert rows(boards.overall["accuracy"], "player", "plus") == []


def test_accuracy_leaves_out_the_player_whose_only_known_rack_is_a_bingo(boards):
    columns = "player share_of_best missed_per_turn bingo_find_rate bingo_chances graded_games graded_turns"
    assert rows(boards.overall["accuracy"], f"{columns} coverage lexicon") == [
        ("Ant", approx(196 / 198), approx(2 / 3), 1, 2, 2, 3, approx(2 / 3), "tiny"),
        ("Bee", approx(29 / 225), approx(196 / 5), 0, 2, 3, 5, 1, "tiny"),
    ]


def test_accuracy_takes_nine_known_racks_in_ten(tmp_path):
    def passes(player, full, partial):
        return [(player, f"{rack} -", 0) for rack in ["ACTUVVW"] * full + ["ACT"] * partial]

    # Each full rack could open with CAT for 10, which Ant does at last.
    events = *passes("Bee", 8, 2), *passes("Ant", 8, 1), ("Ant", "ACTUVVW 8H CAT", 10)
    found = leaderboards(publish(tmp_path, {"g.gcg": game(*events, final={"Ant": 9, "Bee": 0})}))
    assert rows(found.overall["accuracy"], "player share_of_best") == [("Ant", approx(10 / 90))]


def test_records_of_plays(boards):
    assert rows(boards.overall["top_plays"], "rank player score word source")[:6] == [
        (1, "Ant", 120, "JUKEBOX", "2/g4.gcg"),
        (1, "Dog", 120, "SQUEEZE", "2/g5.gcg"),
        (3, "Cat", 66, "NASTIER", "1/g2.gcg"),
        (4, "Ant", 64, "RETAINS", "1/g1.gcg"),
        (5, "Cat", 24, "ZOO", "1/g3.gcg"),
        (6, "Cat", 22, "JO", "1/g3.gcg"),
    ]
    assert rows(boards.overall["missed_plays"], "player points_missed played score") == [
        ("Bee", 120, "exchange", 0),
        ("Bee", 66, "8H STAINRE (withdrawn)", 0),
        ("Bee", 10, "I6 ZOO", 13),
        ("Ant", 5, "C5 CATS", 7),
        ("Ant", 2, "8E RETAINS", 64),
    ]
    assert rows(boards.overall["missed_bingos"], "player rank best_bingo_score") == [
        ("Bee", 1, 120),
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
        ("1/g2.gcg", "Bee", 0),
        ("1/g3.gcg", "Cat", 1),
        ("1/g1.gcg", "Ant", 50),
        ("2/g4.gcg", "Ant", 100),
    ]
    assert rows(boards.overall["closest_games"], columns, "plus") == [(1, "Cat", 22, "Ant", 21)]


def test_head_to_head(boards):
    ant = boards.overall["head_to_head"].filter(player="Ant")
    assert rows(ant, "opponent games wins losses draws spread") == [
        ("Bee", 2, 2, 0, 0, 150),
        ("Cat", 1, 0, 1, 0, -1),
    ]
    assert rows(ant, "opponent wins spread", "plus") == [("Bee", 1, 18), ("Cat", 0, -1), ("Dog", 1, 12)]


def test_puzzles(whole_league):
    boards = {
        each.name: each.rows(QueryContext(whole_league.snapshot, ReportOptions())) for each in LEADERBOARDS
    }
    assert boards["top_positions"].select("rank", "best_score", "item").rows() == [
        (1, 17, 2),
        (2, 6, 0),
        (2, 6, 3),
    ]
    assert boards["top_racks"].select("rank", "word").rows() == [(1, "QI"), (2, "ACT")]
    assert boards["word_searches"].rows() == [("flawed.txt", 0, "LISP PERL", "RUBY")]


def test_ties_share_a_rank(tmp_path):
    results = result("Bee", 9, "Cat", 5), result("Ant", 9, "Dog", 5), result("Eel", 9, "Fox", 6)
    games = {f"{number}.gcg": log for number, log in enumerate(results)}
    standings = leaderboards(publish(tmp_path, games)).overall["standings"]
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
def test_filters(whole_league, options, expected):
    assert rows(leaderboards(whole_league, **options).overall["standings"], "rank player games") == expected


def test_hiding_players_changes_no_rating_and_the_minimum_spares_events(whole_league, boards):
    found = leaderboards(whole_league, min_games=3, players=("Bee",))
    assert found.overall["standings"]["rating"].item() == boards.overall["standings"]["rating"][2]
    assert rows(found.per_event["standings"], "event games") == [("spring", 2), ("summer", 1)]
    assert set(found.overall["top_plays"]["player"]) == {"Bee"}


def test_records_beyond_the_limit_match_a_plain_sort_in_any_row_order(tmp_path):
    chance = random.Random(1)
    moves = ["8H AX", *(f"8H {'.' * length}S" for length in range(2, 7))]
    games, plays = {}, []
    for number in range(80):
        source, scores = f"{number:03}.gcg", [chance.randint(1, 40) for _ in moves]
        final = {"Ant": number // 9, "Bee": 10 + number % 9}  # many ties, and no duplicates
        games[source] = game(*zip(("Ant", "Bee") * 3, moves, scores, strict=True), final=final)
        plays += [(-score, source, turn % 2, turn + 1) for turn, score in enumerate(scores)]
    at_once = publish(tmp_path / "a", games)
    found = leaderboards(at_once)
    expected = [(-score, source, turn) for score, source, _, turn in sorted(plays)]
    assert rows(found.overall["top_plays"], "score source turn") == expected[:100]
    assert rows(found.per_event["top_plays"], "score source turn") == expected[:5]

    # Files that arrive on different nights leave their rows in another order.
    by_night, shuffled = League(tmp_path / "b"), chance.sample(list(games.items()), len(games))
    for night in range(3):
        by_night.publish(dict(shuffled[night::3]))
    one, other = (each.snapshot.scan(TURNS).collect()["source"].to_list() for each in (at_once, by_night))
    assert one != other
    nightly = leaderboards(by_night).overall
    for name in BY_NAME:
        frame = nightly[name]
        assert_frame_equal(frame, found.overall[name])
