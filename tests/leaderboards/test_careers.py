import pytest

from lexmill import Results
from tests.keeper import bot_game
from tests.league import GAMES, game, publish, result


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    return Results(publish(tmp_path_factory.mktemp("league"), GAMES).out)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (
            "event, opponent, wins, losses, running_spread, bingos, bingos_against FROM rounds "
            "WHERE player = 'Ant' AND variant = 'gcg'",
            [
                ("spring", "Bee", 1, 0, 50, 1, 0),
                ("spring", "Cat", 1, 1, 49, 0, 0),
                ("summer", "Bee", 1, 0, 100, 1, 0),
                ("summer", "Dog", 1, 0, 100, 0, 1),
            ],
        ),
        (
            "player, phony_words, challenged_off FROM phonies",
            [("Bee", "STAINRE", True), ("Cat", "JO OZ", False)],
        ),
        ("player, best_bingo_score FROM every_missed_bingo", [("Bee", 66), ("Bee", 120)]),
        ("word, games FROM missed_words", [("JUKEBOX", 1), ("NASTIER", 1)]),
        ("year, player FROM ratings_by_year WHERE rank = 1 AND variant = 'gcg'", [(2026, "Ant")]),
        (
            "avg(CAST(outcome = 'win' AS INT)) FROM scores WHERE counts AND went_first AND blanks = 0",
            [(0.5,)],
        ),
    ],
)
def test_the_league_on_paper(query, expected, league):
    assert league.sql(f"SELECT {query}").rows() == expected


def test_rounds_are_in_the_order_of_play(tmp_path):
    sources = ["Cup/Rd 2.gcg", "Cup/Rd 10.gcg", "Cup/sf/g1.gcg", "Cup/finals/g1.gcg"]
    out = publish(tmp_path, {source: bot_game(n, "Ant", "Bee") for n, source in enumerate(sources)}).out
    assert Results(out).sql("SELECT source FROM rounds WHERE player = 'Ant'")["source"].to_list() == sources


def test_a_one_game_player_does_not_lead(tmp_path):
    games = {f"{n}.gcg": bot_game(n, "Ant", "Bee") for n in range(4)}
    games["lucky.gcg"] = game(("Cat", "8D JUKEBOX", 120), ("Ant", "-", 0), final={"Cat": 120, "Ant": 0})
    found = Results(publish(tmp_path, games).out).sql(
        "SELECT player, rank, qualified_rank, enough_games FROM play"
    )
    assert found.rows() == [("Ant", 2, 1, 3), ("Bee", 3, 2, 3), ("Cat", 1, None, 3)]


def test_a_comeback_and_a_lost_challenge(tmp_path):
    turns = (("Ant", "ACT 8H CAT", 120), ("Bee", "AEINRST -", 0), ("Ant", "-", 0))
    results = Results(publish(tmp_path, {"g.gcg": game(*turns, final={"Ant": 120, "Bee": 121})}).out)
    assert results.sql("SELECT player, deficit FROM comebacks").rows() == [("Bee", 120)]
    assert results.sql("SELECT bingo_missed FROM turns WHERE lost_challenge").rows() == [(True,)]
    for name in ("missed_plays", "equity_misses", "missed_bingos", "every_missed_bingo", "missed_words"):
        assert results.table(name).collect().is_empty()


@pytest.mark.parametrize(
    ("dates", "periods"),
    [
        (["2026-03-01", "2026-03-08"], ["2026-03-01", "2026-03-08"]),
        (["2024", "2025", "2026-03-08"], ["2024", "2025", "2026"]),
        ([f"2026-{month:02}-{day:02}" for month in (2, 3) for day in range(1, 10)], ["Feb 2026", "Mar 2026"]),
        ([str(year) for year in range(2000, 2018)], [f"{year}–{year + 1}" for year in range(2000, 2018, 2)]),
    ],
)
def test_rating_history_takes_the_shortest_periods_that_the_dates_allow(tmp_path, dates, periods):
    files = {f"{n}/g.gcg": result("Ant", 99, "Bee", n) for n in range(len(dates))}
    files |= {f"{n}/lexmill.toml": f'date = "{date}"' for n, date in enumerate(dates)}
    results = Results(publish(tmp_path, files).out)
    history = results.table("rating_history").filter(player="Ant").collect()
    assert history["period"].to_list() == periods
    assert history["rating"].diff().min() > 0  # Ant wins every game
    assert history["rating"][-1] == results.table("standings").collect()["rating"][0]
