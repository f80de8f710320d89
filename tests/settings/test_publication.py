"""What the settings say of publishing reaches the table `files`, and a mistake in them withholds."""

import io
import tarfile
from datetime import date

import pytest

from lexmill.support.errors import LexmillError
from tests.helpers import GAME, POSITION, unreadable


def withheld(archive):
    rows = archive.rows("files", "source", "withheld_by")
    return {source: by for source, by in rows if by and not source.endswith(".toml")}


def test_each_key_is_inherited_by_itself(archive):
    archive.set_job("publish = true")
    settings = 'opens = 2026-03-01\n[files]\n"a/p.cgp" = { publish = false }'
    files = {"lexmill.toml": settings, "a/lexmill.toml": "closes = 2026-03-07"}
    archive.write(files | dict.fromkeys(("p.cgp", "a/p.cgp", "a/q.cgp"), POSITION)).run()
    assert archive.rows("files", "source", "publish", "opens", "closes", kind="cgp") == [
        ("a/p.cgp", False, date(2026, 3, 1), date(2026, 3, 7)),
        ("a/q.cgp", True, date(2026, 3, 1), date(2026, 3, 7)),
        ("p.cgp", True, date(2026, 3, 1), None),
    ]
    archive.write({"a/lexmill.toml": ""}).run()
    assert (archive.solved, archive.tables()) == ([], archive.clean_tables())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("publsh = false", "did you mean 'publish'"),
        ('publish = "no"', "Expected `bool`"),
        ("publish false\n\nevent = 'Cup'", "not valid TOML"),
        ("opens = 2026-03-08T18:00:00", "Expected `date`"),
        ("[generate]\npublish = false", "unknown key"),
        ("opens = 2026-03-08\ncloses = 2026-03-01", "closes (2026-03-01) is before opens (2026-03-08)"),
        ("opens = 2026-04-08", "closes (2026-03-31) is before opens (2026-04-08); each is inherited"),
    ],
)
def test_a_mistake_withholds_everything_below_it(settings, cause, archive):
    files = {"lexmill.toml": "closes = 2026-03-31", "a/b/lexmill.toml": "publish = true"}
    archive.write(files | {"a/b/g.gcg": GAME, "ab.cgp": POSITION, "a/lexmill.toml": settings}).run()
    assert withheld(archive) == {"a/b/g.gcg": "a/lexmill.toml"}
    assert cause in " ".join(archive.rows("problems", "message", source="a/lexmill.toml"))
    archive.write({"a/lexmill.toml": ""}).run()
    assert withheld(archive) == {}


def test_reversed_dates_in_the_job_file_stop_the_run(archive):
    archive.set_job("opens = 2026-03-08\ncloses = 2026-03-01")
    with pytest.raises(LexmillError, match="is before opens"):
        archive.write({"p.cgp": POSITION}).run()


def test_files_below_invalid_toml_keep_their_rows_and_new_ones_wait(archive):
    archive.write({"a/lexmill.toml": 'rules = "french"', "a/g.gcg": GAME}).run()
    archive.write({"a/lexmill.toml": "rules = french", "a/new.gcg": GAME}).run()
    assert (archive.solved, archive.rows("games", "source", "rules")) == ([], [("a/g.gcg", "french")])
    archive.write({"a/lexmill.toml": 'rules = "french"'}).run()
    assert archive.tables() == archive.clean_tables()


def test_a_folder_that_cannot_be_read_may_hold_settings(archive, monkeypatch):
    archive.write({"a/lexmill.toml": "publish = false", "a/g.gcg": GAME, "p.cgp": POSITION}).run()
    with unreadable(monkeypatch, "a"):
        archive.run()
    assert withheld(archive) == {"a/g.gcg": "a"}


def test_so_may_the_lost_end_of_an_archive(archive):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as packed:
        for name, text in (("g.gcg", GAME), ("pad.txt", "x" * 9000), ("lexmill.toml", "publish = false")):
            (member := tarfile.TarInfo(name)).size = len(text)
            packed.addfile(member, io.BytesIO(text.encode()))
    archive.write({"a.tar": buffer.getvalue()[:4000]}).run()
    assert withheld(archive)["a.tar/g.gcg"] == "a.tar"


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ('"weeks/wek9.cgp" = { opens = 2999-01-01 }', {"weeks/week9.cgp"}),
        ('"Drafts" = { publish = false }', {"drafts/a.cgp"}),
        ('"week/week9.cgp" = { publish = false }', {"weeks/week9.cgp"}),
        ('"weeks/week88.cgp" = { opens = 2999-01-01 }', set()),  # the closest has dates of its own
        ('"weeks/wek9.cgp" = { round = 9 }', set()),
        ('"unlike-any" = { publish = false }', set()),
    ],
)
def test_a_misspelt_entry_withholds_the_path_that_it_most_likely_means(entry, expected, archive):
    settings = f'publish = true\n[files]\n"weeks/week8.cgp" = {{ closes = 2026-03-01 }}\n{entry}'
    puzzles = dict.fromkeys(("weeks/week8.cgp", "weeks/week9.cgp", "drafts/a.cgp"), POSITION)
    archive.write(puzzles | {"lexmill.toml": settings}).run()
    assert set(withheld(archive)) == expected
