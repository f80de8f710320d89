"""The lists of games, events and problems: that they are whole, in order, and honest about their order."""

import base64
import re
import zlib
from urllib.parse import parse_qs

import pytest

from lexmill.kinds.positions.tables import POSITIONS
from lexmill.kinds.racks.tables import RACK_WORDS
from lexmill.kinds.wordsearch.tables import PUZZLES
from lexmill.tables import games
from lexmill.tables.games import TURNS
from tests.league import GAMES, WITHOUT_LEAVES, game, publish, result
from tests.site.test_contents import Page, report
from tests.site.test_measures import text


def unpacked(path):
    """A page with the rest of its tables."""
    html = path.read_text("utf-8")
    rests = re.findall('data-rest="(.*?)"', html)
    return Page(html + "".join(zlib.decompress(base64.b64decode(rest)).decode() for rest in rests))


def test_an_event_lists_its_games_with_records_and_says_what_is_not_counted(league_site):
    spring, summer = text(league_site, "events/spring"), text(league_site, "events/summer")
    assert (
        "1 Ant 100–50 Bee 1–0 0–1 2026-03-01 2 Bee 70–70 Cat 0–1–1 0–0–1 2026-03-01 3 Cat 41–40 Ant" in spring
    )
    assert "Bee 8D JUKEBOX 120 BEJKOUX exchange 0 Cat 2 1" in spring
    assert "not counted" not in spring
    assert "2 games not counted" in summer
    assert "2/g5.gcg Dog, Ant 5 unfinished 2/saved-again.gcg Ant, Bee the same game as 2/g4.gcg" in summer


def test_a_player_has_every_game_the_latest_first_and_misses_that_are_no_bingos(league_site):
    ant, bee = text(league_site, "players/ant"), text(league_site, "players/bee")
    assert re.search(
        "Dog Unfinished 7–125 .* Bee Won 120–20 .* Cat Lost 40–41 .* Bee Won 100–50 spring 1", ant
    )
    assert "Other misses" in bee
    assert re.search(
        r"Held OUVVWWZ and played I6 ZOO for 13. A \w+ mistake .{,30} Turn 2 against Ant , summer",
        bee,
    )


def test_a_challenge_is_no_turn(league_site):
    assert re.search(r"played C5 CATS for 7. A .{,50}. Turn 2 against Dog", text(league_site, "players/ant"))
    assert "../game.html#source=2/g5.gcg&at=3" in Page(next(league_site.glob("events/summer*"))).links


def test_without_leaves_only_the_list_that_names_its_measure_has_misses(tmp_path):
    folder = report(publish(tmp_path, WITHOUT_LEAVES))
    assert "Held ACTUVVW" not in text(folder, "players/ant")
    assert "8F ACT 5 Ant held ACTUVVW and passed. Turn 1 against Cat , bare ." in text(folder, "records")


def test_every_link_to_a_viewer_names_a_real_game_turn_or_puzzle(whole_league, league_site):
    def keys(table, *more):
        return set(whole_league.snapshot.scan(table).select("source", "item", *more).collect().rows())

    real = {
        "game.html": keys(games.GAMES) | keys(TURNS, "turn"),
        "puzzle.html": keys(POSITIONS) | keys(PUZZLES) | keys(RACK_WORDS),
    }
    found = {page: set() for page in real}
    for link in (
        link
        for path in league_site.rglob("*.html")
        for link in unpacked(path).links
        if re.search("(game|puzzle).html#", link)
    ):
        page, _, fragment = link.removeprefix("../").partition("#")
        said = {name: value for name, (value,) in parse_qs(fragment).items()}
        found[page].add(
            (said["source"], int(said.get("item", 0)), *([int(said["at"])] if "at" in said else []))
        )
    assert keys(games.GAMES) < found["game.html"] <= real["game.html"]
    assert found["puzzle.html"] == real["puzzle.html"]


def test_every_problem_is_listed_and_leads_to_its_own_game(tmp_path):
    logs = [game(("Ant", "ACT 8H CAT", n), final={"Ant": n}) for n in range(11, 31)]
    front = unpacked(report(publish(tmp_path, {"all.gcg": "".join(logs)})) / "index.html")
    assert all(f"the recorded score is {n};" in front.text for n in range(11, 31))
    rows = re.findall(
        'href="game.html#source=all.gcg(?:&item=(\\d+))?&at=1">all.gcg.*recorded score is (\\d+);', front.html
    )
    assert {(int(item or 0) + 11, int(score)) for item, score in rows} == {(n, n) for n in range(11, 31)}


@pytest.mark.parametrize(
    ("folders", "order", "says"),
    [
        (["Zoo 2019", "Ark 2021", "Mid 2020"], "Ark Mid Zoo", "The latest first. Form."),
        (["Zoo 2019", "Ark 2021", "Mid"], "Ark Zoo", "Those without a date come last"),
        (["Zoo 2019", "Ark 2019", "Mid 2020"], "Mid Zoo Ark", "the order within it is not"),
        (["Zoo", "Ark", "Mid"], "Zoo Mid Ark", "their order is not known; they go by name."),
    ],
)
def test_form_goes_by_date_and_says_when_it_cannot(tmp_path, folders, order, says):
    site = report(
        publish(tmp_path, {f"{name}/a.gcg": result("Ant", n, "Bee", 9) for n, name in enumerate(folders)})
    )
    chart = re.findall(
        r'<span>(\w+)[^<]*</span><span class="track', next(site.glob("players/ant*")).read_text("utf-8")
    )
    assert chart == order.split()
    assert says in text(site, "players/ant")


def test_rating_over_time_ends_at_todays(league_site):
    page = text(league_site, "players/ant")
    assert re.search(r"Rating (\d+) .* margin\. (?!\1)\d+ 2026-03-01 \1 2026-06-01", page)


def test_a_filtered_report_holds_no_other_games(tmp_path):
    site = report(publish(tmp_path, GAMES), players=("Dog",))
    shards = (path.read_text().split('"')[1] for path in site.glob("games/*"))
    data = "".join(zlib.decompress(base64.b64decode(shard)).decode() for shard in shards)
    assert set(re.findall(r'"(\d/[\w.-]+)"', data)) == {"2/g5.gcg", "2/plus.json"}
