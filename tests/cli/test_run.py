from pathlib import Path

from tests.helpers import GAME, PUZZLE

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
        "letterpress stands in for CSW21",
        "Scrabble standings",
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
