import io
import json

import pytest

import lexmill as api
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
def test_wrong_usage_of_search(lexmill, puzzle, options):
    assert lexmill("search", puzzle, *options)[:2] == (2, "")


def test_a_puzzle_is_saved_and_still_printed(lexmill, tmp_path):
    puzzle, saved = tmp_path / "p.txt", tmp_path / "p.pdf"
    puzzle.write_text(PUZZLE)
    assert lexmill("search", puzzle, "-o", tmp_path / "p.docx")[:2] == (2, "")
    assert lexmill("search", puzzle, "-o", saved) == lexmill("search", puzzle)
    assert ["COW A1 S" in page for page in pdf_pages(saved.read_bytes())] == [False, True]
    lexmill("search", puzzle, "-o", saved, "--no-answers")
    assert len(pdf_pages(saved.read_bytes())) == 1


def test_a_spaced_grid_then_the_list(lexmill):
    said = lexmill("generate", "otter", "New Hampshire", "--seed", 1, "--size", "17x15")
    *rows, last = said.out.splitlines()
    assert [len(row.split(" ")) for row in rows] == [17] * 15
    assert (said.status, last, said.err) == (0, "Contains: otter, New Hampshire", "")


def test_search_reads_it_back(lexmill, tmp_path):
    for name in ("p.txt", "p.csv", "p.json"):
        assert lexmill("generate", "кошка,собака", "-s", 1, "-o", tmp_path / name)[:2] == (0, "")
        result = json.loads(lexmill("search", tmp_path / name, "--format", "json").out)
        assert [one["entry"] for one in result["occurrences"]] == ["кошка", "собака"]


def test_without_a_seed_it_tells_the_one_it_drew(lexmill):
    said = lexmill("generate", "otter", "heron")
    assert lexmill("generate", "otter", "heron", "--seed", said.err.split()[-1]).out == said.out


@pytest.mark.parametrize(("name", "start"), [("p.PDF", b"%PDF"), ("p.svg", b"<svg"), ("p.json", b"{")])
def test_the_extension_sets_the_format(lexmill, tmp_path, name, start):
    lexmill("generate", "otter", "-o", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_words_from_a_file(lexmill, tmp_path):
    (tmp_path / "words.txt").write_text("otter\nwater vole\n")
    assert lexmill("generate", "--words-file", tmp_path / "words.txt").out.endswith(
        "Contains: otter, water vole\n"
    )


def test_forbidden_words_from_a_file(lexmill, tmp_path):
    (tmp_path / "rude.txt").write_text("# never\nrat\n")
    assert "forbidden 'RAT'" in lexmill("generate", "pirate", "--forbid-file", tmp_path / "rude.txt").err


def test_a_repeat_is_noted(lexmill):
    said = lexmill("generate", "asdf", "asdf", "ASDF")
    assert said.out.endswith("Contains: asdf\n")
    assert "repeats 'asdf'" in said.err


def test_a_word_that_cannot_fit(lexmill):
    said = lexmill("generate", "ELEPHANT", "--size", "5x5")
    assert said[:2] == (1, "")
    assert "ELEPHANT" in said.err
    assert "5x5" in said.err


@pytest.mark.parametrize(
    "arguments", [[], ["cat", "--size", "big"], ["cat", "--shape", "blob"], ["cat", "--language", "xx"]]
)
def test_wrong_usage_of_generate(lexmill, arguments):
    assert lexmill("generate", *arguments)[:2] == (2, "")


@pytest.mark.parametrize(
    "name", ["a.png", "a.JPEG", "a.webp", "a.docx", "a.html", "a.xlsx", "a.odt", "a.eps"]
)
def test_a_picture_or_document_that_we_cannot_write(lexmill, tmp_path, name):
    said = lexmill("generate", "otter", "-o", tmp_path / name)
    assert (said.status, list(tmp_path.iterdir())) == (2, [])
    assert "expected .txt, .json, .csv, .svg, .pdf" in said.err


@pytest.mark.parametrize("name", ["a.txt", "a", "a.puzzle", "a.md"])
def test_any_other_name_gets_text(lexmill, tmp_path, name):
    lexmill("generate", "otter", "-o", tmp_path / name)
    assert (tmp_path / name).read_text().endswith("Contains: otter\n")


def test_a_stated_format_outranks_any_extension(lexmill, tmp_path):
    lexmill("generate", "otter", "-o", tmp_path / "a.html", "--format", "svg")
    assert (tmp_path / "a.html").read_text().startswith("<svg")


@pytest.mark.parametrize(
    ("filler", "flags", "word", "is_spelt"),
    [
        ("as", [], "ass", False),
        ("as", ["--no-blocklist"], "ass", True),
        ("cul", [], "cul", True),
        ("cul", ["--language", "fr"], "cul", False),
        ("cul", ["--block", "owl,cul"], "cul", False),
        ("cul", ["--no-blocklist", "--block-file", "mine.txt"], "cul", False),
    ],
)
def test_what_the_filler_may_spell(lexmill, tmp_path, monkeypatch, filler, flags, word, is_spelt):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("owl\ncul\n")
    lexmill("generate", "otter", "--size", 8, "--seed", 1, "--filler", filler + "xz", *flags, "-o", "a.txt")
    found = api.solve_word_search(tmp_path / "a.txt", words=[word], on_problem=print)
    assert (word not in found.absent) == is_spelt


def test_the_options_of_a_request_hold_unless_flags_are_given(lexmill, tmp_path):
    (request := tmp_path / "trees.txt").write_text("Seed: 3\nSize: 9\nDirections: W\nWords: oak, elm\n")
    plain = ["generate", "oak", "elm", "--seed", "3", "--size", "9"]
    said = lexmill("generate", "--words-file", request)
    assert (said.out, said.err) == (lexmill(*plain, "--directions", "W").out, "")
    assert (
        lexmill("generate", "--words-file", request, "--difficulty", "hard").out
        == lexmill(*plain).out
        != said.out
    )
