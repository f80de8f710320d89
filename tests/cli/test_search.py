import io
import json

import pytest

from tests.helpers import PUZZLE
from tests.printing.samples import pdf_pages


@pytest.fixture
def puzzle(tmp_path):
    path = tmp_path / "pets.txt"
    path.write_text("c a t\nx o y\ng o d\nContains: CAT, dog, emu\n")
    return path


def test_the_grid_keeps_its_case_and_masks_the_rest(lexmill, puzzle):
    said = lexmill("search", puzzle)
    assert said[:2] == (0, "c a t\n+ + +\ng o d\n")
    assert "not in the grid: 'emu'" in said.err
    assert lexmill("search", puzzle, "--mask", " ").out == "c a t\n\ng o d\n"


def test_the_list_has_places_absent_words_and_leftover(lexmill, puzzle):
    assert lexmill("search", puzzle, "--format", "list").out.splitlines() == [
        "CAT  (0,0) to (2,0)  E",
        "DOG  (2,2) to (0,2)  W",
        "Absent: emu",
        "Leftover: XOY",
    ]


def test_json_and_csv(lexmill, puzzle):
    result = json.loads(lexmill("search", puzzle, "--format", "json").out)
    assert (len(result["occurrences"]), result["absent"], result["leftover"]) == (2, ["emu"], "XOY")
    rows = lexmill("search", puzzle, "--format", "csv").out.splitlines()
    assert rows[2:] == ["0,DOG,dog,2,2,0,2,W,", "0,EMU,emu,,,,,,"]


@pytest.mark.parametrize(
    ("options", "found"),
    [
        (["--words", "cod,tog"], ["COD", "TOG"]),
        (["--words", "?o?", "--directions", "s"], ["AOO"]),
        (["--words", "atc"], []),
        (["--words", "atc", "--wrap"], ["ATC"]),
        (["--words", "coy", "--bends"], ["COY"]),
        (["--directions", "e,s"], ["CAT"]),
    ],
)
def test_options(lexmill, puzzle, options, found):
    result = json.loads(lexmill("search", puzzle, "--format", "json", *options).out)
    assert [one["word"] for one in result["occurrences"]] == found


def test_words_from_another_file(lexmill, puzzle, tmp_path):
    (tmp_path / "fish.txt").write_text("Words to find:\n1. cod\n")
    assert lexmill("search", puzzle, "--words", tmp_path / "fish.txt").out == "c + +\n+ o +\n+ + d\n"
    assert "no such file" in lexmill("search", puzzle, "--words", tmp_path / "lost.txt").err


def test_with_no_list_the_word_list_is_searched(lexmill, tmp_path):
    (tmp_path / "grid.txt").write_text("кот\nабв\n", encoding="utf-8")
    (tmp_path / "ru.txt").write_text("кот\nток\nот\nбав\n", encoding="utf-8")
    said = lexmill(
        "search", tmp_path / "grid.txt", "-w", tmp_path / "ru.txt", "--min-length", 3, "--format", "list"
    )
    assert [line.split()[0] for line in said.out.splitlines()] == ["КОТ", "ТОК", "Leftover:"]


def test_colour_is_for_terminals_or_on_request(lexmill, puzzle):
    assert "\x1b" not in lexmill("search", puzzle).out
    assert lexmill("search", puzzle, "--color", "always").out.count("\x1b[0m") == 6


def test_it_asks_for_the_file(lexmill, puzzle, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"'{puzzle}'\n"))
    said = lexmill("search")
    assert (said.out[:5], said.err[:12]) == ("c a t", "Puzzle file:")
    assert lexmill("search").status == 1


def test_a_broken_file_is_named_with_its_line(lexmill, puzzle):
    puzzle.write_text("ABC\nDEFG\nHIJ\n")
    said = lexmill("search", puzzle)
    assert said[:2] == (1, "")
    assert f"{puzzle}:2: row 2" in said.err


@pytest.mark.parametrize(
    "options", [["--mask", "ab"], ["--directions", "up"], ["--grid-lines", "9-1"], ["--words", ","]]
)
def test_wrong_usage(lexmill, puzzle, options):
    assert lexmill("search", puzzle, *options)[:2] == (2, "")


def test_a_puzzle_is_saved_and_still_printed(lexmill, tmp_path):
    puzzle, saved = tmp_path / "p.txt", tmp_path / "p.pdf"
    puzzle.write_text(PUZZLE)
    assert lexmill("search", puzzle, "-o", tmp_path / "p.docx")[:2] == (2, "")
    assert lexmill("search", puzzle, "-o", saved) == lexmill("search", puzzle)
    assert ["COW A1 S" in page for page in pdf_pages(saved.read_bytes())] == [False, True]
    lexmill("search", puzzle, "-o", saved, "--no-answers")
    assert len(pdf_pages(saved.read_bytes())) == 1
