import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow.ipc
import pytest

import lexmill as api
from lexmill.cli import query
from tests.league import GAMES, publish, result

BEST = "SELECT DISTINCT player, score FROM scores WHERE score > 110 ORDER BY score DESC"
ODD_TYPES = """SELECT array_agg(player) AS list, 1.5 AS exact, x'ab' AS bytes, INTERVAL '1 day' AS span,
    DATE '2026-03-01' AS day, NULL AS nothing FROM scores WHERE score = 125"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    odd = {"odd.gcg": result("=cmd()", -5, "\x1b\x9b2J", -6)}
    return publish(tmp_path_factory.mktemp("league"), GAMES | odd).out


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    """An output folder with a report, which is not the one that is asked."""
    folder = publish(tmp_path_factory.mktemp("other"), GAMES).out
    api.report(folder)
    return folder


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
        ([BEST, "--into", "absent/best.csv"], 1, "there is no folder absent"),
        ([BEST, "--bom"], 2, "only for CSV"),
    ],
)
def test_mistakes(ask, arguments, status, says):
    said = ask(*arguments)
    assert (said.status, said.out) == (status, "")
    assert says in said.err


@pytest.mark.parametrize(
    "name",
    [
        *(
            "snapshots/000001/scores/mine.parquet",
            "latest/manifest.json",
            "lexmill-store.json",
            "LEXMILL-STORE.json",
        ),
        *(
            "runs/runs.parquet",
            ".work/a.json",
            "report/lexmill-report.json",
            "report/leaderboards/standings.csv",
        ),
    ],
)
@pytest.mark.parametrize("through_a_link", [False, True])
def test_never_writes_over_the_stores_own_files(other, ask, tmp_path, name, through_a_link):
    target = other / name
    before = target.exists() and target.read_bytes()
    if through_a_link:
        (target := tmp_path / "link.csv").symlink_to(other / name)
    said = ask(BEST, "--into", target)
    assert (said.status, "is lexmill's own" in said.err) == (1, True)
    assert (target.exists() and target.read_bytes()) == before


@pytest.mark.parametrize("folder", ["report", "generated"])
def test_a_file_may_lie_where_runs_keep_a_users_files(lexmill, tmp_path, folder):
    out = publish(tmp_path, GAMES).out
    (out / "generated").mkdir(exist_ok=True)
    for _ in range(2):
        assert lexmill("report", "--out", out).status == 0
        assert lexmill("query", "--out", out, BEST, "--into", out / folder / "best.csv").status == 0


def test_csv_for_a_spreadsheet(ask, tmp_path):
    sql = """SELECT 'é' AS "=cmd", 2 AS "'=cmd", 3 AS "a,b" """
    assert ask(sql, "--into", tmp_path / "a.csv", "--bom").status == 0
    assert (tmp_path / "a.csv").read_text("utf-8") == """\ufeff'=cmd,'=cmd,"a,b"\né,2,3\n"""


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_no_name_turns_the_text_around(ask, format):
    printed = ask("SELECT 'a\u202eb' AS \"c\u2067d\"", "--format", format).out
    assert ("b" in printed, printed.replace("\n", "").isprintable()) == (True, True)


def test_redirected_output_is_utf_8_in_any_locale(out):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [Path(sys.executable).with_name("lexmill"), "query", "--out", out, "-", "--format", "csv"]
    done = subprocess.run(command, input="SELECT 'Żaba' AS n".encode(), env=environment, capture_output=True)
    assert done.stdout == "n\nŻaba\n".encode()


def test_into_an_arrow_file(ask, tmp_path):
    assert ask(BEST, "--into", tmp_path / "best.arrow").status == 0
    written = pyarrow.ipc.open_file(tmp_path / "best.arrow").read_all().to_pylist()
    assert written == json.loads(ask(BEST, "--format", "json").out) != []


def test_a_leaderboard_is_a_table(ask):
    sql = "SELECT player, wins FROM event_standings WHERE event = 'spring' AND rank = 1"
    assert ask(sql, "--format", "csv").out == "player,wins\nCat,1\n"
