"""The files of a report, read as their users' programs would read them."""

import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import polars as pl
import pytest
from markdown_it import MarkdownIt

from lexmill.kinds.registry import LEADERBOARDS
from lexmill.leaderboards import catalogue
from lexmill.leaderboards.catalogue import GAME_LEADERBOARDS
from lexmill.leaderboards.columns import Field, fields
from lexmill.leaderboards.leaderboard import leaderboard
from lexmill.settings.files import ReportOptions
from lexmill.site import topic_pages
from lexmill.site.sites import write_sites
from lexmill.support.errors import LexmillError
from lexmill.tables.games import SCORES
from tests.league import GAMES, SPRING, SUMMER, League, game, publish, result

NASTY = [
    "<script>alert(1)</script>",
    '"><img src=x>',
    "=1+1",
    "@SUM(A1)",
    "a|b *c* [d](e) `f` &amp;",
    "../../up",
    "CON",
    "con!",
    "{{ 7 * 7 }} {}",
    "李",
    "Zoë",
    "Zoe",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.ids, self.texts = [], [], set(), []
        self.html = html.read_text("utf-8") if isinstance(html, Path) else html
        self.feed(self.html)
        self.text = " ".join(" ".join(self.texts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.ids |= {value for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.texts.append(data.strip())


def report(league, **options):
    """The private site, which has everything."""
    return write_sites(league.out, league.snapshot, ReportOptions(**options)).private.parent


@pytest.fixture(scope="module")
def nasty(tmp_path_factory):
    """Each name as a player, an event, a word list, a file, a rack and a word."""
    league = League(tmp_path_factory.mktemp("a [folder] *"))
    league.set_job("[lexicons]\n" + "".join(f'{json.dumps(name)} = "tiny.txt"\n' for name in NASTY))
    files = {f"{NASTY[1]}.gcg": f">{NASTY[0]}\n"}
    for number, name in enumerate(NASTY):
        token, final = name.replace(" ", "/"), {name: 9, "Ant": 5}
        ant = "Ant", "ACT 8H CAT", 10
        logs = (
            f"#lexicon {name}\n" + game((name, "AEINRST -", 0), ant, final=final),
            # Only a game that is not replayed keeps a word that no tiles can spell.
            "#game-type house\n" + game((name, f"{token} 8H {token}", 99 - number), ant, final=final),
        )
        for n, log in enumerate(logs, 1):
            files[f"{number}-{n}/lexmill.toml"] = f"event = {json.dumps(name * n)}"
            files[f"{number}-{n}/by {name.replace('/', '-')}.gcg"] = log
    return report(league.publish(files), title=NASTY[0])


PARTS = {
    "index": [
        "6 games (1 unfinished) · 4 players · 2 events",
        "1 Cat 1573 ±356 1 0 2 Ant 1541 ±318 2 1",
        "Who is in form?",
        "Cat D W Ant W L W Bee L D L",
        "found 15 new files",
        "Event Date Ant 120–20 Bee summer 2026-06-01 Cat 41–40 Ant",  # and not the unfinished game
        "Best of the week From 2 games in the seven days up to the last one, on 1 June 2026.",
        "8D JUKEBOX 120 Ant",
        "torn.gcg the file is empty; expected the content of a .gcg file rejected "
        "1/g1.gcg 6 the recorded score is 6; the computed one is 5 warning",
    ],
    "standings": [
        "By rating",
        "1 Ant 1541 2 1 +149 0 3 86.7 37.0",
        "Scrabble+ standings",
        "1 unfinished game",
        "1 duplicate game",
    ],
    "play": [
        "The highest-scoring move is not always the strongest",
        "1 Ant 99.0% 0.7 100.0% 2 2 3 66.7% tiny",
    ],
    "puzzles": ["flawed.txt 1 LISP PERL RUBY"],
}


@pytest.mark.parametrize("name", PARTS)
def test_each_page_has_its_parts_in_order(league_site, name):
    assert sorted(PARTS[name], key=Page(league_site / f"{name}.html").text.index) == PARTS[name]


def test_the_dates_of_an_archive_take_in_games_known_only_by_their_year(tmp_path):
    site = report(publish(tmp_path, SPRING | {"Cup 2019/g.gcg": result("Ant", 1, "Bee", 2)}))
    assert "2 events · 2019 to 2026" in Page(site / "index.html").text


def test_a_players_page(league_site):
    (path,) = league_site.glob("players/bee-*.html")
    page = Page(path)
    for part in (
        "Won–lost 0–2 1 drawn, no. 3 by wins",
        "Finding bingos. Such mistakes make up 63% of the points lost. That is from only 5 mistakes",
        "missed bingo 2 192 63.0% exchange 3 113 37.0%",
        "Ant 2 0 2 0 -150",
        "8D JUKEBOX 120 Held BEJKOUX and exchanged.",
    ):
        assert part in page.text


def test_an_event_of_several_days_is_dated_by_the_first_and_the_last(tmp_path):
    days = {f"2026-03-{day}/g.gcg": result("Ant", day, "Bee", 2) for day in (15, 22)}
    (path,) = report(publish(tmp_path, days | {"lexmill.toml": 'event = "club"'})).glob("events/club-*.html")
    assert "2 games · 2 players · 15 March 2026 to 22 March 2026." in Page(path).text


def test_an_events_page(league_site):
    (path,) = league_site.glob("events/spring-*.html")
    assert re.search("3 games · 3 players · 1 March 2026.* 1 Cat 2 1 0 1 [+]1 55.5", Page(path).text)
    (path,) = league_site.glob("events/summer-*.html")
    assert "1 Cat 25 FIZZ" in Page(path).text  # Scrabble+ has words, but no moves


@pytest.mark.parametrize("which", ["league_site", "nasty"])
def test_every_link_leads_somewhere_and_nothing_is_remote(which, request):
    for path in request.getfixturevalue(which).rglob("*.html"):
        page = Page(path)
        assert not re.search(r"https?:(?!//www.w3.org/2000/svg)|url\(|@import", page.html)
        for link in set(page.links) - {"data:,"}:
            file, _, anchor = link.partition("#")
            assert (path.parent / file).is_file() if file else anchor in page.ids, link


def test_names_stay_text_on_pages(nasty):
    for path in nasty.rglob("*.html"):
        tags, is_viewer = Page(path).tags, "viewer" in Page(path).ids
        assert (tags.count("script"), tags.count("img")) == (1 + is_viewer, 0)
    assert set(NASTY) <= set(Page(nasty / "standings.html").texts)
    rack, word = "<SCRIPT>ALERT(1)</SCRIPT>", "<SCRIPT>ALERT1</SCRIPT>"
    assert {rack, word} <= {*Page(nasty / "records.html").texts, *Page(nasty / "play.html").texts}
    assert f"{NASTY[1]}.gcg 1 cannot read '>{NASTY[0]}'" in Page(nasty / "index.html").text


def test_every_name_gets_a_plain_file_name_of_its_own(nasty):
    names = [path.name for path in (nasty / "players").iterdir()]
    assert len(names) == len(NASTY) + 1
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]+\.html", name) for name in names)


def test_names_stay_text_in_markdown(nasty):
    for name in ("standings", "events/standings"):
        text = (nasty / "leaderboards" / f"{name}.md").read_text("utf-8")
        page = Page(MarkdownIt("commonmark").enable("table").render(text))
        assert set(page.tags) <= {"h1", "h2", "h3", "table", "thead", "tbody", "tr", "th", "td"}
        assert set(NASTY) <= set(page.texts)


def test_formulas_are_harmless_in_csv_and_exact_in_parquet(nasty):
    with (nasty / "leaderboards/standings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["player"]: row for row in csv.DictReader(file)}
    assert set(rows) == {*NASTY, "Ant", "'=1+1", "'@SUM(A1)"} - {"=1+1", "@SUM(A1)"}
    assert rows["Ant"]["spread"] == "-96"
    assert set(pl.read_parquet((nasty / "leaderboards/standings.parquet").read_bytes())["player"]) == {
        *NASTY,
        "Ant",
    }


def test_every_file_has_the_columns_that_its_leaderboard_declares(league_site):
    declared = {each.name: set(each.fields) for each in (*GAME_LEADERBOARDS, *LEADERBOARDS)}
    files = league_site / "leaderboards"
    assert {path.stem for path in files.glob("*.parquet")} == declared.keys()
    for name, columns in declared.items():
        path = files / "events" / f"{name}.parquet"
        path = path if path.exists() else files / f"{name}.parquet"
        assert set(pl.read_parquet_schema(path)) == columns, name
        assert {f"lexmill.column.{each}" for each in columns} < pl.read_parquet_metadata(path).keys()


@pytest.mark.parametrize(
    ("files", "options", "says"),
    [
        ({}, {}, "There are no games to show"),
        ({"g.gcg": SUMMER["2/g5.gcg"]}, {}, "No player has 1 finished game yet"),
        (GAMES, {"min_games": 9}, "No player has 9 finished games yet"),
        (GAMES, {"players": ("Yak",)}, "There are no games to show"),
        (GAMES, {"players": ("Bee",), "events": ("summer",)}, "Only Bee, in games at summer."),
    ],
)
def test_thin_archives(tmp_path, files, options, says):
    assert says in Page(report(publish(tmp_path, files), **options) / "index.html").text


def test_long_tables_go_on_in_a_page_of_their_own(tmp_path, monkeypatch):
    monkeypatch.setattr(topic_pages, "STANDINGS", 2)
    folder = report(publish(tmp_path, GAMES))
    assert "The first 2 of 3. See the rest" in Page(folder / "standings.html").text
    assert re.search("3 Bee [0-9]+ 0 2 -150 1 3 ", Page(folder / "gcg-standings.html").text)


def test_events_without_dates_are_in_natural_order(tmp_path):
    games = {f"round {n}/g.gcg": result("Ant", 1, "Bee", n) for n in (9, 10, 2)}
    listed = re.findall(r"round \d+", Page(report(publish(tmp_path, games)) / "events.html").text)
    assert listed == ["round 10", "round 9", "round 2"]


def test_what_changed_follows_the_last_run(tmp_path):
    def changes():
        return re.findall("Lately (The last.*?) Latest events", Page(report(league) / "index.html").text)[0]

    league = publish(tmp_path, SPRING)
    before = league.snapshot
    league.publish({source: SUMMER[source] for source in ("2/g4.gcg", "2/saved-again.gcg")})
    told = changes()
    assert "found 2 new files, 0 changed and 0 gone. 1 game came into the leaderboards." in told
    assert (
        "1 Ant +1 +1 +1 +100 2 Cat -1 0 0 0 3 Bee 0 +1 0 -100" in Page(report(league) / "standings.html").text
    )

    damaged = before.paths(SCORES)[0]
    damaged.unlink()  # the new snapshot may be linked to the same file
    damaged.write_bytes(b"damaged")
    (league.out / "private/index.html").unlink()
    told = changes()
    assert told.endswith("found 2 new files, 0 changed and 0 gone.")

    league.run()
    assert changes() == told

    league.wordlist.write_text("")
    with pytest.raises(LexmillError, match=r"tiny\.txt"):
        league.run()
    assert "did not finish" in changes()


def test_joining_two_names_is_no_new_game(tmp_path):
    league = publish(tmp_path, SPRING | {"3/g.gcg": result("Aunt", 9, "Bee", 2)})
    site = report(league.publish({"lexmill.toml": '[aliases]\nAnt = ["Aunt"]\n'}))
    told = Page(site / "index.html").text
    assert "The games of 1 player were joined under one name, or renamed. Nobody’s results changed." in told
    assert "came into" not in told


def test_a_new_leaderboard_of_games_needs_only_its_definition_and_its_place_in_the_list(
    tmp_path, monkeypatch
):
    columns = fields("variant player", move=Field("Any text", "Motto", "text"))

    @leaderboard("Mottoes", "One for each player.", columns, has_events=True)
    def mottoes(context, scope):
        players = context.selection.shown_seats.select(*scope, "player").drop_nulls().unique()
        return players.sort(pl.all()).with_columns(move=pl.lit("Onward"))

    monkeypatch.setitem(catalogue.BY_NAME, "mottoes", mottoes)
    folder = report(publish(tmp_path, GAMES))
    for path in (folder / "records.html", *folder.glob("events/*.html")):
        assert "Mottoes Player Motto Ant Onward" in Page(path).text
    assert len(list(folder.glob("leaderboards/**/mottoes.*"))) == 6
