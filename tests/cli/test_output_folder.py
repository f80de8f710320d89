import shutil
from pathlib import Path

import polars as pl
import pytest

from lexmill.cli.console import show_table
from lexmill.store.lock import output_lock
from lexmill.store.snapshots import open_snapshot
from lexmill.tables.games import TURNS
from tests.helpers import GAME, PUZZLE
from tests.league import GAMES, publish, result

ROOT = Path(__file__).parents[2]


def test_the_sample_archive_with_the_sample_job(archive, lexmill):
    said = lexmill(
        "run", "--job", ROOT / "jobs" / "nightly.toml", "--out", archive.out, "--strict", "--review", "off"
    )
    assert said.status == 0, said.err
    assert set(archive.rows("files", "kind")) == {
        "answers",
        "board",
        "cgp",
        "gcg",
        "plus",
        "racks",
        "puzzle",
        "puzzle_request",
        "settings",
    }
    assert (
        len(
            set(
                archive.rows("scores", "player", turns=0)
                + archive.rows("turns", "player", rack_status="full")
            )
        )
        == 6
    )
    assert archive.rows("games", "source", duplicate_of="league/autumn/game-01.gcg") == [
        "league/autumn/saved-again.gcg"
    ]
    for expected in (
        "stands in for CSW21",
        "Scrabble ratings",
        str(archive.out / "report" / "index.html"),
    ):
        assert expected in said.out
    assert "plays that stood" not in said.out


def test_strict_fails_after_publishing_and_status_says_why(archive, lexmill):
    archive.write({"good.gcg": GAME, "bad.gcg": ""})
    flags = ["run", archive.inputs, "--out", archive.out, "--wordlist", archive.wordlist, "--no-report"]
    assert lexmill(*flags).status == 0
    said = lexmill(*flags, "--strict")
    assert (said.status, said.out.startswith("Nothing new")) == (1, True)
    assert not (archive.out / "report").exists()
    status = lexmill("status", "--out", archive.out).out
    for expected in ("published", "unchanged", "turns ", "error: bad.gcg: the file is empty"):
        assert expected in status


def test_index_builds_into_the_output_folder(archive, lexmill):
    said = lexmill("index", "--wordlist", archive.wordlist, "--out", archive.out)
    summary, folder = said.out.splitlines()
    assert summary == "words: 19 words"
    assert sorted(path.name for path in Path(folder).glob("*.parquet")) == [
        "prefixes.parquet",
        "signatures.parquet",
    ]


def test_fail_on_counts_problems_that_bad_unless_they_are_acknowledged(archive, lexmill):
    def statuses():
        flags = ["run", archive.inputs, "--out", archive.out, "--no-report", "--fail-on"]
        return [lexmill(*flags, severity).status for severity in ("error", "warning")]

    archive.write({"pets.txt": PUZZLE.replace("DOG", "YAK")})
    assert statuses() == [0, 1]
    archive.write({"lexmill.toml": 'acknowledge = ["absent"]'})
    assert statuses() == [0, 0]
    archive.write({"bad.gcg": ""})
    assert statuses() == [1, 1]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("league"), GAMES)


@pytest.fixture
def out(league, tmp_path):
    """A copy, since tests write to it."""
    return shutil.copytree(league.out, tmp_path / "outputs", symlinks=True)


def test_writes_the_report_and_prints_the_leaderboard(lexmill, out):
    said = lexmill("report", "--out", out, "--title", "Hive", "--event", "summer", "--since", "2026-01-01")
    assert (said.status, said.err) == (0, "")
    assert said.out.splitlines()[1:6] == [
        "Scrabble ratings (2 players)",
        "#  Player  Rating  Margin  Games  Won  Lost  Drawn",
        "-  ------  ------  ------  -----  ---  ----  -----",
        "1  Ant       1592    ±420      1    1     0      0",
        "2  Bee       1408    ±420      1    0     1      0",
    ]
    assert f"Report: {out / 'report' / 'index.html'} (to publish)\n" in said.out
    assert f"Private: {out / 'private' / 'index.html'} (has everything" in said.out
    assert "<h1>Hive</h1>" in (out / "report/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["--event", "sumer"], 1, "no event is called 'sumer'; did you mean 'summer'?"),
        (["--player", "Yak"], 1, "no player is called 'Yak'; there are 'Ant', 'Bee', 'Cat', 'Dog'"),
        (["--since", "March"], 2, "expected a date"),
        (["--since", "2026-02-01", "--until", "2026-01-01"], 2, "is after"),
        (["--min-games", "0"], 2, "--min-games"),
    ],
)
def test_mistakes(lexmill, out, arguments, status, says):
    said = lexmill("report", "--out", out, *arguments)
    assert (said.status, said.out) == (status, "")
    assert says in said.err
    assert not (out / "report").exists()


def test_flags_outrank_the_job_file(lexmill, out):
    (out / "job.toml").write_text('out = "."\n[report]\ntitle = "Hive"\nmin_games = 9\nplayers = ["bee"]\n')
    said = lexmill("report", "--job", out / "job.toml", "--min-games", 3)
    assert said.out.splitlines()[4].startswith("2  Bee")
    assert "<h1>Hive</h1>" in (out / "report/index.html").read_text("utf-8")


def test_dates_need_dated_games(lexmill, tmp_path):
    out = publish(tmp_path, {"g.gcg": result("Ant", 1, "Bee", 2)}).out
    assert "no game has a date" in lexmill("report", "--out", out, "--until", "2026-01-01").err


def test_a_mistyped_folder_is_not_made(lexmill, tmp_path):
    said = lexmill("report", "--out", tmp_path / "typo")
    assert (said.status, "holds no tables yet" in said.err) == (1, True)
    assert not (tmp_path / "typo").exists()


def test_a_damaged_table_is_named(lexmill, out):
    open_snapshot(out).paths(TURNS)[0].write_bytes(b"damaged")
    said = lexmill("report", "--out", out)
    assert said.status == 1
    assert "the table turns is damaged" in said.err


def test_gives_way_to_a_run(lexmill, out):
    with output_lock(out):
        said = lexmill("report", "--out", out)
    assert (said.status, "is in use" in said.err) == (1, True)


def test_tables_line_up_wide_characters_and_cut_nothing(capsys):
    show_table(
        pl.DataFrame({"name": ["李白", "a\nb\x1b", None], "n": [1, 200, None], "long": ["x" * 500, "", ""]})
    )
    assert capsys.readouterr().out.splitlines() == [
        "name     n  long",
        "-----  ---  " + "-" * 500,
        "李白     1  " + "x" * 500,
        "a\\nb\ufffd  200",
        "",
    ]


@pytest.mark.parametrize(("written", "asked"), [("O’Bot", "o'bot"), ("O'Bot", "O’Bot")])
def test_a_player_is_found_whichever_apostrophe_is_typed(written, asked, lexmill, tmp_path):
    out = publish(tmp_path, {"g.gcg": result(written, 2, "Bee", 1)}).out
    said = lexmill("report", "--out", out, "--player", asked)
    assert (said.status, written in said.out, "Bee" in said.out) == (0, True, False)
