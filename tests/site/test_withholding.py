"""The public site has what is released, and nothing else. The private one has everything."""

from datetime import date

import polars as pl
import pytest

from lexmill.kinds.registry import TABLES
from lexmill.kinds.wordsearch.tables import PUZZLES
from lexmill.leaderboards.exports import read_leaderboard
from lexmill.settings.files import ReportOptions
from lexmill.site.sites import write_sites
from lexmill.site.withholding import PublicSnapshot
from lexmill.tables.reviews import CANDIDATES
from lexmill.tables.table import Column
from tests.helpers import QUICK_REVIEW, add_column
from tests.league import BOARD, EMPTY_BOARD, OTHERS, League, publish, result
from tests.site.reading import found_in

DAY = date(2026, 3, 10)
MINED = 'answer "8D JUKEBOX"; caption "Sly Droid at bay"; tags "telltale"; origin "games/mined.gcg";'
COLUMN = {
    "week/board.cgp": f"{EMPTY_BOARD} BEJKOUX/ 0/0 0 {MINED}\n",
    "week/rack.racks": "EEQSUZ\n",
    "week/search.txt": "Title: Hedgerow\nSecret: albatross\nMessage: well spied\nWords: robin, wren, heron\n",
    "answers.csv": "solver,puzzle,answer\nKeen Droid,week/board.cgp,8D JUKEBOX\n"
    "Keen Droid,week/rack.racks,wrongly\n",
}
THE_PUZZLES = ["week/", "BEJKOUX", "EEQSUZ", "Hedgerow", "heron"]
THE_ANSWERS = ["JUKEBOX", "Sly Droid", "telltale", "SQUEEZE", "albatross", "spied", "wrongly"]


def sites(league, day=DAY, **options):
    written = write_sites(league.out, league.snapshot, ReportOptions(**options), day)
    return written.public.parent, written.private.parent


@pytest.fixture(scope="module")
def column(tmp_path_factory):
    league = League(tmp_path_factory.mktemp("column"))
    league.set_job(f'review = "all"\n{QUICK_REVIEW}')
    return league.publish(COLUMN)


@pytest.mark.parametrize(
    ("settings", "has_puzzles", "has_answers", "is_ranked"),
    [
        ("", False, False, True),
        ("publish = true", True, True, True),
        ("opens = 2026-03-11", False, False, False),
        ("opens = 2026-03-11\npublish = true", False, False, False),
        ("opens = 2026-03-10", True, False, False),
        ("closes = 2026-03-10\npublish = true", True, False, False),
        ("opens = 2026-03-01\ncloses = 2026-03-09", True, True, True),
        ("closes = 2026-03-09\npublish = false", False, False, False),
        ("publish = true\nopns = 2026-03-11", False, False, False),
    ],
)
def test_each_setting_releases_just_so_much(settings, has_puzzles, has_answers, is_ranked, column):
    (column.out / "report/index.html").unlink(missing_ok=True)  # so that no mistake leaves the last in place
    public, private = sites(column.publish({"week/lexmill.toml": settings}))
    assert found_in(public, *THE_PUZZLES) == THE_PUZZLES * has_puzzles
    assert found_in(public, *THE_ANSWERS) == THE_ANSWERS * has_answers
    assert read_leaderboard(public, "puzzle_results").height == 2 * has_answers
    assert read_leaderboard(public, "folder_solvers").height == has_answers
    assert bool(found_in(public, "Keen Droid")) == is_ranked
    assert found_in(private, *THE_PUZZLES, *THE_ANSWERS) == THE_PUZZLES + THE_ANSWERS


def test_an_answer_with_personal_details_is_withheld_with_its_reason(tmp_path):
    typed = ["hooky@example.org A1", "/home/hooky/notes A1", "ring 555 0199", "ruby A4 E"]
    sheet = "solver,puzzle,answer\n" + "".join(f"Bot {n},s.txt,{text}\n" for n, text in enumerate(typed))
    files = {"lexmill.toml": "publish = true", "s.txt": OTHERS["fine.txt"], "a.csv": sheet}
    public, private = sites(publish(tmp_path, files))
    personal, harmless = ["hookyexample", "hooky", "555 0199"], ["ruby A4 E", "'RUBY' is not there"]
    assert found_in(public, *personal, *harmless) == harmless
    assert found_in(private, *personal, *harmless) == personal + harmless


def test_an_open_puzzle_has_no_row_that_hints_at_its_answer(column):
    column.publish({"week/lexmill.toml": "opens = 2026-03-01"})
    public = PublicSnapshot(column.snapshot.folder, column.snapshot.manifest, DAY, False)
    rows = {table.name: public.scan(table).collect() for table in TABLES}
    assert column.snapshot.row_count(CANDIDATES) > 0
    assert {table: own.height for table, own in rows.items() if own.height} == {
        "files": 4,
        "positions": 1,
        "rack_words": 1,
        "puzzles": 1,
        "puzzle_words": 3,
    }
    assert rows["puzzle_words"].select("word", "x", "direction").unique().rows() == [(None, None, None)]


NOTED = result("Hook Bot", 30, "Tile Bot", 20) + "#note Ring 555-0100, or write to hooky@example.org\n"
HEADED = "#title Saved as C:\\Users\\Hook Bot\\one.gcg\n#description Flat 4, Tile Street\n"


def test_notes_problems_addresses_and_paths_stay_private(tmp_path):
    files = {
        "noted.gcg": HEADED + NOTED,
        "from mailer@example.org/g.gcg": result("bagbot@example.org", 31, "Hook Bot <hb@example.org>", 20),
        "torn/lexmill.toml": 'wordlist = "gone.txt"',
        "p/lexmill.toml": "publish = true",
        "p/p.cgp": f'{BOARD} S/ 0/0 0 caption "Sent by setter@example.org";\n',
        "p/flawed.txt": "R U B Y\nU W Q Z\nB X J H\nY M F D\nContains: ruby, perl\n",
        "p/s.csv": "solver,puzzle,answer\nsolver@example.org,p.cgp,call 555-0199\n",
    }
    league = publish(tmp_path, files)
    notes, never = (
        ["555-0100", "Tile Street"],
        ["@example", "one.gcg", str(tmp_path), "gone.txt", "'perl' is not"],
    )
    public, private = sites(league, title=f"By editor@example.org from {tmp_path}")
    assert found_in(public, *notes, *never, "555-0199") == []
    assert found_in(private, *notes, *never) == notes + never
    assert set(read_leaderboard(public, "standings")["player"]) == {
        "Hook Bot",
        "Hook Bot (2)",
        "Player 1",
        "Tile Bot",
    }
    assert read_leaderboard(public, "solvers")["solver"].to_list() == ["Solver 1"]
    assert "from private/g.gcg" in read_leaderboard(public, "top_plays")["source"]
    assert read_leaderboard(public, "word_searches").is_empty()
    assert found_in(sites(league, notes=True)[0], *notes, *never) == notes


def test_a_withheld_game_is_as_if_it_were_not_there(tmp_path):
    shown = {"b/copy.gcg": result("Ant", 30, "Bee", 20), "c/copy.gcg": result("Ant", 30, "Bee", 20) + "\n"}
    shown |= {"b/g.gcg": result("Ant", 1, "Cat", 50), "lexmill.toml": "publish = true"}
    mined = f'{BOARD} S/ 0/0 0 origin "a/shy.gcg"; caption "Shy Droid against Ant";\n'
    hidden = {"a/lexmill.toml": "publish = false", "a/shy.gcg": result("Shy Droid", 900, "Ant", 2)}
    hidden |= {"a/original.gcg": shown["b/copy.gcg"]}
    public, private = sites(publish(tmp_path / "all", shown | hidden | {"p.cgp": mined}))
    without, _ = sites(publish(tmp_path / "some", shown | {"p.cgp": f"{BOARD} S/ 0/0 0\n"}))
    assert found_in(public, "Shy", "original.gcg") == []
    assert "Shy Droid" in read_leaderboard(private, "standings")["player"]
    for path in [
        *without.glob("leaderboards/**/*.csv"),
        *without.glob("games/*"),
        *without.glob("players/*"),
    ]:
        assert (public / path.relative_to(without)).read_bytes() == path.read_bytes(), path.name


def test_the_player_filter_holds_for_solvers_too(tmp_path):
    sheet = "solver,puzzle,answer\nAnt,r.racks,CAT\nOther Droid,r.racks,OAT\nq@example.org,r.racks,ACT\n"
    files = {"lexmill.toml": "publish = true", "g.gcg": result("Ant", 1, "Bee", 2), "r.racks": "COT\n"}
    league = publish(tmp_path, files | {"s.csv": sheet})
    public, _ = sites(league, players=("ant", "q@example.org"))
    assert read_leaderboard(public, "solvers")["solver"].to_list() == ["Ant", "Solver 1"]
    assert found_in(public, "Other Droid", "@example") == []


def test_a_new_column_of_text_is_withheld_until_it_is_declared_public(column, monkeypatch):
    column.publish({"week/lexmill.toml": "publish = true"})
    add_column(monkeypatch, PUZZLES, "novelty", Column(pl.String, "Text that declares nothing"))
    public = PublicSnapshot(column.snapshot.folder, column.snapshot.manifest, DAY, False)
    rows = column.snapshot.scan(PUZZLES).with_columns(novelty=pl.lit("secret"))
    assert public.visible(PUZZLES, rows).select("title", "novelty").collect().rows() == [("Hedgerow", None)]
