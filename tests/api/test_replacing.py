"""No command or function replaces a user's file by accident."""

import gzip
import os
from pathlib import Path
from string import ascii_uppercase

import pytest

import lexmill as api
from lexmill.api.replacing import check_output
from lexmill.scrabble.leaves.leave_files import SHIPPED
from lexmill.support.errors import LexmillError
from tests.graph_files import kwg
from tests.helpers import BOARD, GAME, PLUS, POSITION, PUZZLE, WORDS

SHEET = "solver,puzzle,answer\nHook Bot,p.cgp,8G CATS\n"
INPUTS = {"g.gcg": GAME, "p.cgp": POSITION, "w.txt": PUZZLE, "b.txt": BOARD, "s.csv": SHEET}
QUICK = ["--iterations", 20, "--candidates", 2, "--nodes", 200]
WRITERS = {  # each command up to the file that it writes, and an extension that it takes
    "mine": (["mine", "--out", "out", "--margin", 0, "--into"], ".cgp"),
    "booklet": (["booklet", "--out", "out", "--output"], ".pdf"),
    "query": (["query", "SELECT word FROM signatures", "--out", "out", "--into"], ".csv"),
    "generate": (["generate", "oak", "elm", "--output"], ".txt"),
    "search": (["search", "in/w.txt", "--output"], ".svg"),
    "best-move": (["best-move", "in/b.txt", "-w", "words.txt", "--output"], ".pdf"),
    "review": (["review", "in/g.gcg", "-w", "words.txt", *QUICK, "--output"], ".gcg"),
}


@pytest.fixture
def club(archive, monkeypatch):
    archive.write(INPUTS).run()
    monkeypatch.chdir(archive.root)
    return archive


@pytest.mark.parametrize("name", WRITERS)
def test_a_command_replaces_its_own_output_and_no_file_of_the_user(name, club, lexmill):
    words, extension = WRITERS[name]
    assert [lexmill(*words, f"new{extension}").status for _ in range(2)] == [0, 0]
    assert Path(f"new{extension}").stat().st_size
    other_game = GAME.replace("Ann", "Cy")
    Path(f"log{extension}").write_text(other_game)
    Path(f"list{extension}").write_text("oak\nelm\nash\n")
    Path(f"link{extension}").symlink_to("in/p.cgp")
    for stem in ("log", "list", "link"):
        before = Path(stem + extension).read_bytes()
        said = lexmill(*words, stem + extension)
        assert (said.status, "--force" in said.err) == (1, True), stem
        assert Path(stem + extension).read_bytes() == before
    assert lexmill(*words, f"log{extension}", "--force").status == 0
    assert Path(f"log{extension}").read_bytes() != other_game.encode()


@pytest.mark.parametrize(
    "words",
    [
        ["generate", "--words-file", "own.pdf", "-o"],
        ["generate", "oak", "--forbid-file", "own.pdf", "-o"],
        ["search", "in/w.txt", "--words", "own.pdf", "-o"],
        ["search", "own.pdf", "-o"],
        ["best-move", "in/b.txt", "-w", "own.pdf", "-o"],
        ["review", "in/g.gcg", "--leaves", "own.pdf", "--output"],
        ["booklet", "--out", "out", "--font", "own.pdf", "-o"],
        ["learn", "--wordlist", "own.pdf", "--output"],
    ],
)
def test_a_file_that_the_command_reads_under_any_name(words, archive, lexmill, monkeypatch):
    monkeypatch.chdir(archive.write(INPUTS).root)
    if "--out" in words:
        archive.run()
    Path("own.pdf").write_text("ox")
    os.link("own.pdf", "same.pdf")
    said = lexmill(*words, "same.pdf")
    assert (said.status, "this command reads" in said.err, Path("same.pdf").read_text()) == (1, True, "ox")


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (GAME.encode("utf-16"), "game log"),
        (gzip.compress(GAME.encode(), mtime=0), "game log"),
        (PLUS.encode(), "game log"),
        (WORDS.encode(), "word list"),
        (b"Words: oak, elm\n", "word list"),
        (b"AA\trough lava [n -S]\nAB\ta muscle [n -S]\n", "word list"),
        (kwg(["CAT", "AT"], ascii_uppercase), "word list"),
        (b"leave,value\n?,25.5\nERS,11\n", "leaves"),
        (SHIPPED.read_bytes()[:4096], "leaves"),
    ],
    ids=range(9),
)
def test_content_tells_whatever_the_name(content, says, tmp_path):
    (tmp_path / "x").write_bytes(content)
    with pytest.raises(LexmillError, match=says):
        check_output(tmp_path / "x", False)


@pytest.mark.parametrize("format", ["text", "csv", "json", "svg", "pdf"])
def test_a_generated_puzzle_is_no_word_list(format, tmp_path):
    made = api.generate_word_search(WORDS.split()[2:], seed=1, title="Cats and other words")
    (tmp_path / "x").write_bytes(made.render(format, answers=True))
    check_output(tmp_path / "x", False)


def test_inputs_of_the_archive(club, lexmill, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere") / "linked.cgp"
    elsewhere.write_text(POSITION)
    (club.inputs / "link.cgp").symlink_to(elsewhere)
    club.write({"broken.cgp": "15/15/ oops"}).run()
    club.write({"since the run.cgp": POSITION})
    for path in ("in/p.cgp", "in/broken.cgp", "in/since the run.cgp", elsewhere):
        with pytest.raises(LexmillError, match="an input of the archive"):
            api.mine("out", path)
    assert "an input of the archive" in lexmill("query", "SELECT 1", "--out", "out", "--into", "in/s.csv").err
    assert "an input of the archive" in lexmill("generate", "oak", "-o", "in/w.txt").err
    api.booklet("out", "in/week.pdf")
    club.run()
    api.booklet("out", "in/week.pdf")  # a run skips it


def test_with_nothing_to_write_the_file_stays_as_it_was(club, lexmill):
    Path("old.cgp").write_text(POSITION)
    for name in ("old.cgp", "in/p.cgp", "new.cgp"):
        said = lexmill("mine", "--out", "out", "--margin", 900, "--force", "--into", name)
        assert (said.status, "nothing was written" in said.err) == (0, True)
    assert Path("old.cgp").read_text() == Path("in/p.cgp").read_text() == POSITION
    assert not Path("new.cgp").exists()


def test_functions_take_force(club):
    solved = api.solve_word_search(PUZZLE)
    calls = (
        lambda **force: solved.save("x.pdf", **force),
        lambda **force: api.save([solved], "x.pdf", **force),
        lambda **force: api.booklet("out", "x.pdf", **force),
        lambda **force: api.mine("out", "x.pdf", margin=0, **force),
    )
    for call in calls:
        Path("x.pdf").write_text(GAME)
        with pytest.raises(LexmillError, match="game log"):
            call()
        call(force=True)
        assert Path("x.pdf").read_bytes().startswith(b"%PDF")
