import json

import pytest

import lexmill as api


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
def test_wrong_usage(lexmill, arguments):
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
