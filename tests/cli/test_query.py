import json

import duckdb
import pyarrow.ipc
import pytest

from pipeline.cli import query
from tests.league import GAMES, publish, result

BEST = "SELECT DISTINCT player, score FROM scores WHERE score > 110 ORDER BY score DESC"
ODD_TYPES = """SELECT array_agg(player) AS list, 1.5 AS exact, x'ab' AS bytes, INTERVAL '1 day' AS span,
    DATE '2026-03-01' AS day, NULL AS nothing FROM scores WHERE score = 125"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    odd = {"odd.gcg": result("=cmd()", -5, "\x1b\x9b2J", -6)}
    return publish(tmp_path_factory.mktemp("league"), GAMES | odd).out


@pytest.fixture
def ask(lexmill, out):
    return lambda *arguments: lexmill("query", "--out", out, *arguments)


def test_formats(ask):
    assert ask(BEST) == (0, "player  score\n------  -----\nDog       125\nAnt       120\n", "")
    assert ask(BEST, "--format", "csv").out == "player,score\nDog,125\nAnt,120\n"
    assert json.loads(ask(BEST, "--format", "json").out) == [
        {"player": "Dog", "score": 125},
        {"player": "Ant", "score": 120},
    ]


def test_no_rows(ask):
    printed = [
        ask("SELECT seat FROM scores WHERE seat > 9", "--format", f).out for f in ("table", "csv", "json")
    ]
    assert printed == ["seat\n----\n", "seat\n", "[]\n"]


def test_every_type_can_be_printed(ask):
    assert ask(ODD_TYPES).out.splitlines()[2].split() == ['["Dog"]', "1.5", "ab", "1d", "2026-03-01"]
    assert ask(ODD_TYPES, "--format", "csv").out.splitlines()[1] == '"[""Dog""]",1.5,ab,1d,2026-03-01,'
    (row,) = json.loads(ask(ODD_TYPES, "--format", "json").out)
    assert (row["list"], row["exact"], row["bytes"], row["nothing"]) == (["Dog"], 1.5, "ab", None)


def test_text_stays_text(ask):
    sql = "SELECT player, score FROM scores WHERE score < 0 ORDER BY seat"
    assert ask(sql, "--format", "csv").out == "player,score\n'=cmd(),-5\n\ufffd\ufffd2J,-6\n"
    printed = ask(sql, "--format", "json").out
    assert printed.rstrip().isprintable()
    assert [row["player"] for row in json.loads(printed)] == ["=cmd()", "\x1b\x9b2J"]


def test_a_file_as_an_editor_saved_it(ask, tmp_path):
    path = tmp_path / "My Query.SQL"
    path.write_text(
        "-- Dog’s score\r\nSELECT score FROM scores WHERE player = ‘Dog’ AND seat = 1;\r\n", "utf-16"
    )
    assert ask(path, "--format", "csv").out == "score\n125\n"


def test_parameters_are_values_and_never_sql(ask):
    sql = "SELECT count(*) AS n FROM scores WHERE player = $who AND score >= CAST($least AS INT)"
    assert ask(sql, "--param", "who=Ant", "--param", "least=100", "--format", "csv").out == "n\n3\n"
    assert ask(sql, "--param", "who=' OR ''='", "--param", "least=0", "--format", "csv").out == "n\n0\n"


@pytest.mark.parametrize("name", ["best.parquet", "best.csv", "best.json"])
def test_into_a_file(ask, tmp_path, name):
    assert ask(BEST, "--into", tmp_path / name) == (0, "", f"Wrote 2 rows to {tmp_path / name}\n")
    assert duckdb.sql(f"FROM '{tmp_path / name}'").fetchall() == [("Dog", 125), ("Ant", 120)]


def test_only_a_terminal_is_spared_a_flood(ask, monkeypatch):
    monkeypatch.setattr(query, "TERMINAL_ROWS", 1)
    assert len(ask(BEST).out.splitlines()) == 4
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    said = ask(BEST)
    assert (len(said.out.splitlines()), said.err[:21]) == (3, "The first 1 of 2 rows")


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["SELECT * FROM score"], 1, "did you mean 'scores'?"),
        (["absent.sql"], 1, "absent.sql: No such file"),
        ([BEST, "--format", "xml"], 2, "'table', 'csv', 'json'"),
        ([BEST, "--param", "oops"], 2, "expected NAME=VALUE"),
        ([BEST, "--into", "best.xlsx"], 2, ".parquet, .arrow, .csv or .json"),
        ([BEST, "--into", "absent/best.csv"], 1, "absent: no such folder"),
    ],
)
def test_mistakes(ask, arguments, status, says):
    said = ask(*arguments)
    assert (said.status, said.out) == (status, "")
    assert says in said.err


def test_never_writes_among_the_tables(ask, out):
    target = out / "snapshots/000001/scores/mine.parquet"
    assert "among lexmill's own tables" in ask(BEST, "--into", target).err
    assert not target.exists()


def test_into_an_arrow_file(ask, tmp_path):
    assert ask(BEST, "--into", tmp_path / "best.arrow").status == 0
    written = pyarrow.ipc.open_file(tmp_path / "best.arrow").read_all().to_pylist()
    assert written == json.loads(ask(BEST, "--format", "json").out) != []


def test_a_leaderboard_is_a_table(ask):
    sql = "SELECT player, wins FROM event_standings WHERE event = 'spring' AND rank = 1"
    assert ask(sql, "--format", "csv").out == "player,wins\nCat,1\n"
