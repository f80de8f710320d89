from itertools import combinations

from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.selection import PER_EVENT
from lexmill.leaderboards.standings import event_list, standings
from lexmill.settings.files import ReportOptions
from lexmill.store.snapshots import open_snapshot
from tests.keeper import bot_game
from tests.league import publish
from tests.site.test_contents import report
from tests.site.test_measures import text

EVENTS = {
    "whole": list(combinations(["Ant", "Bee", "Cat", "Dog"], 2)),
    "match": [("Ant", "Bee")] * 2,
    "club": [*combinations(["Ant", "Bee", "Cat", "Dog", "Eel", "Fox", "Gnu"], 2)]
    + [(f"Guest Bot {n}", f"Visitor Bot {n}") for n in range(4)],
    "own": [("Ant", "Bee"), ("Ant", "Cat")],
    "two": [(keeper, f"{keeper} Bot {n}") for keeper in ("Ant", "Bee") for n in range(3)],
}
GAMES = {f"{event}/g{n}.gcg": pair for event, pairs in EVENTS.items() for n, pair in enumerate(pairs, 1)}
GAMES["late/Rd 7.gcg"] = ("Ant", "Bee")
FILES = {source: bot_game(n, *pair) for n, (source, pair) in enumerate(GAMES.items())}


def test_only_a_whole_field_has_places_and_a_leader(archive):
    archive.write(FILES).run()
    context = QueryContext(open_snapshot(archive.out), ReportOptions())
    rows = standings.rows(context, PER_EVENT)
    assert set(rows["event", "rank", "complete"].filter(rows["player"] == "Ant").rows()) == {
        *((event, 1, True) for event in ("whole", "match", "club")),
        *((event, None, False) for event in ("own", "two", "late")),
    }
    leaders = event_list(context.selection, rows)["event", "leader"].drop_nulls()
    assert dict(leaders.rows()) == {"whole": "Ant", "match": "Ant", "club": "Ant"}


def test_the_page_of_an_incomplete_event_says_why_it_has_no_places(tmp_path):
    site = report(publish(tmp_path, FILES))
    assert "no places are given" in text(site, "events/own")
    assert "no places are given" not in text(site, "events/whole")
