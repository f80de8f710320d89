"""Each change redoes exactly what it affects, and ends where a clean run does."""

import os
import shutil
import time
from dataclasses import replace

import pytest

from lexmill.kinds.registry import KINDS
from lexmill.sources import inventory, stamps
from tests.helpers import BOARD, GAME, PLUS, POSITION, PUZZLE, Archive

FILES = {
    "a/board.txt": BOARD,
    "a/game.gcg": GAME,
    "b/game.gcg": "#lexicon OWN\n" + GAME.replace("Bob", "Rob"),
    "b/p.cgp": POSITION,
    "plus.txt": PLUS,
    "puzzle.txt": PUZZLE,
    "r.rack": "CAT",
    "request.txt": "Words: OAK, ELM",
}


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("solved"))
    (archive.root / "own.txt").write_text("cat")
    archive.set_job('lexicons.OWN = "own.txt"')
    archive.write(FILES).run()
    return archive


@pytest.fixture
def solved(archive, first_night):
    return archive.copy_from(first_night)


@pytest.mark.parametrize(
    ("path", "addition", "redone"),
    [
        ("in/a/game.gcg", ">bob: ACEHRST - +0 67\n", ["a/game.gcg"]),
        ("in/new.cgp", POSITION, ["new.cgp"]),
        ("words.txt", " hers", ["a/board.txt", "a/game.gcg", "b/p.cgp", "r.rack"]),
        ("own.txt", " hers", ["a/game.gcg", "b/game.gcg"]),  # a log that names no list considers this one
        ("job.toml", "\ntop = 2", ["a/board.txt", "b/p.cgp"]),
        ("job.toml", '\naliases.Rob = "Bob"', []),
        ("in/b/lexmill.toml", 'aliases.Rob = "Bob"', []),
        ("in/b/lexmill.toml", 'rules = "french"', ["b/game.gcg", "b/p.cgp"]),
        ("in/b/lexmill.toml", 'rules = "standard"', []),
        ("in/lexmill.toml", "date = 2026-01-01", []),
        ("in/lexmill.toml", 'files."a/game.gcg".result = "Ann"', ["a/game.gcg"]),
        ("in/lexmill.toml", 'acknowledge = ["unfinished"]', []),
        (
            "in/a/lexmill.toml",
            'date = 2012\nyears.2010-2014.wordlist = "../../own.txt"',
            ["a/board.txt", "a/game.gcg"],
        ),
        ("in/lexmill.toml", "generate.seed = 1", ["request.txt"]),
    ],
)
def test_a_change_redoes_what_it_affects(path, addition, redone, solved):
    before = solved.tables()
    with (solved.root / path).open("a") as file:
        file.write(addition)
    solved.run()
    assert solved.solved == redone
    assert before != solved.tables() == solved.clean_tables()


def test_a_changed_rack_regrades_that_game(solved):
    solved.write({"a/game.gcg": GAME.replace("ACEHRST", "ACLNRTU")}).run()
    assert solved.solved == ["a/game.gcg"]
    assert solved.rows("turns", "best_score", source="a/game.gcg", turn=1) == [10]


def test_a_new_solver_version_redoes_its_kind(solved, monkeypatch):
    monkeypatch.setitem(KINDS, "cgp", replace(KINDS["cgp"], version=99))
    solved.run()
    assert solved.solved == ["b/p.cgp"]


def test_nothing_new_makes_no_snapshot_even_after_a_touch(solved):
    os.utime(solved.inputs / "a/game.gcg")
    outcome = solved.run()
    assert (outcome.snapshot.name, outcome.record["outcome"], solved.solved) == ("000001", "unchanged", [])


def test_full_redoes_everything(solved):
    before = solved.tables()
    solved.run(full=True)
    assert (solved.solved, solved.tables()) == (sorted(FILES), before)


def test_deleted_and_moved_files_leave_no_rows_or_puzzles(solved):
    (generated,) = (solved.out / "generated").iterdir()
    assert generated.read_text() == solved.rows("puzzles", "text", generated=True)[0]
    shutil.move(solved.inputs / "a", solved.inputs / "c")
    (solved.inputs / "request.txt").unlink()
    record = solved.run().record
    assert (record["added"], record["removed"], generated.exists()) == (2, 3, False)
    assert solved.tables() == solved.clean_tables()


def test_settled_files_are_not_read_again_but_a_disguised_edit_shows(solved, monkeypatch):
    monkeypatch.setattr(inventory, "_SETTLE_NS", 0)
    solved.run()
    read, sha256_of = [], stamps.sha256_of
    monkeypatch.setattr(stamps, "sha256_of", lambda path: read.append(os.fsdecode(path)) or sha256_of(path))
    path = solved.inputs / "r.rack"
    status = path.stat()
    time.sleep(0.02)  # a tick of the file system's clock
    path.write_text("ACE")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    solved.run()
    assert (read, solved.solved) == ([str(path.resolve())], ["r.rack"])


@pytest.mark.parametrize(
    ("pattern", "redone"),
    [
        ("latest/turns/*", ["a/game.gcg", "b/game.gcg", "plus.txt"]),
        ("latest/files/*", sorted(FILES)),
        ("latest/problems/*", ["a/game.gcg", "b/game.gcg"]),
        ("latest/manifest.json", sorted(FILES)),
        ("indices/*/prefixes.parquet", []),
        (".work/stamps.parquet", []),
    ],
)
def test_damage_is_noticed_and_rebuilt(pattern, redone, solved, monkeypatch):
    monkeypatch.setattr(inventory, "_SETTLE_NS", 0)
    solved.run()
    before = solved.tables()
    for path in solved.out.glob(pattern):
        path.write_bytes(b"rubbish")
    assert b"rubbish" in [path.read_bytes() for path in solved.out.glob(pattern)]
    solved.run()
    assert (solved.solved, solved.tables()) == (redone, before)
    assert b"rubbish" not in [path.read_bytes() for path in solved.out.glob(pattern)]
