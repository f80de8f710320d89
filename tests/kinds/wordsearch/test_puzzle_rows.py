"""Word searches and requests, from a file's text to rows."""

from pathlib import Path

import polars as pl
import pytest

from lexmill.kinds.wordsearch import puzzle_rows
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.settings.context import Context
from lexmill.settings.resolved import ResolvedSettings
from lexmill.support.errors import InputError
from lexmill.support.text import Document, decode
from lexmill.wordsearch.options import GenerateOptions, SearchOptions

SAMPLES = Path(__file__).parents[3] / "inputs" / "puzzles"
PUZZLE = "Pets\n\nC A T\nX O Y\nG O D\n\nContains: Cat, dog, guinea pig\n"
REQUEST = "Words: café, otter, heron, water vole\n"


def run(kind, text, wordlist=None, **choices):
    context = Context(ResolvedSettings(wordlist or open_wordlist(), **choices))
    document = Document("a/p.txt", text)
    assert kind.recognises(document)
    tables = dict(kind.solve([kind.read(document, context)]))
    return tables["puzzles"].row(0, named=True), tables["puzzle_words"], context


def test_a_puzzle_and_its_words():
    puzzle, words, context = run(puzzle_rows.PUZZLE, PUZZLE)
    assert list(puzzle.values())[:8] == ["a/p.txt", 0, 3, 3, "CAT\nXOY\nGOD", False, "Pets", "XOY"]
    assert [puzzle[name] for name in ("lexicon", "text", "difficulty", "message")] == [None, None, 3, None]
    assert words.drop("source", "item").rows() == [
        ("CAT", "Cat", 0, 0, 2, 0, "E", None, False),
        ("DOG", "dog", 2, 2, 0, 2, "W", None, False),
        ("GUINEAPIG", "guinea pig", None, None, None, None, None, None, False),
    ]
    assert list(context.answers) == [("search",)]


def test_search_settings_apply():
    _, words, _ = run(puzzle_rows.PUZZLE, PUZZLE, search=SearchOptions(words=("coy",), bends=True))
    assert words.select("word", "path").rows() == [("COY", "SE E")]


def test_a_grid_alone_is_searched_with_the_word_list(tmp_path):
    (tmp_path / "pets.txt").write_text("newt\ntoad\ncat\n")
    puzzle, words, context = run(
        puzzle_rows.PUZZLE, "N E W T\nC A T O\nQ R S A\nJ K L D\n", open_wordlist(tmp_path / "pets.txt")
    )
    assert words.select("word", "entry", "direction").rows() == [("NEWT", None, "E"), ("TOAD", None, "S")]
    assert puzzle["lexicon"] == "pets"
    assert ("wordlist_for", "") in context.answers


def test_a_request_yields_a_puzzle_whose_text_solves_alike():
    made, placed, context = run(puzzle_rows.REQUEST, REQUEST, generate=GenerateOptions(secret=("newt",)))
    solved, found, _ = run(puzzle_rows.PUZZLE, made["text"])
    assert (made["generated"], made["grid"]) == (True, solved["grid"])
    assert placed.filter("secret")["word"].to_list() == ["NEWT"]
    assert placed.filter(~pl.col("secret")).rows() == found.rows()
    assert [need[0] for need in context.answers] == ["generate", "frozen_unless"]


def test_a_request_is_seeded_by_its_words_and_the_seed_setting():
    saved = [
        REQUEST.encode(),
        REQUEST.replace("\n", "\r\n").encode("utf-16"),
        REQUEST.upper().encode("cp1252"),
    ]
    (grid,) = {run(puzzle_rows.REQUEST, decode(data))[0]["grid"] for data in saved}
    assert grid != run(puzzle_rows.REQUEST, REQUEST, generate=GenerateOptions(seed=1))[0]["grid"]


def test_a_request_that_does_not_fit_is_rejected_when_read():
    context = Context(ResolvedSettings(open_wordlist(), generate=GenerateOptions(size=5)))
    with pytest.raises(InputError, match="'water vole' has 9 letters"):
        puzzle_rows.REQUEST.read(Document("p.txt", REQUEST), context)


@pytest.mark.parametrize("name", ["harbour-counted.txt", "herbs.txt", "night-sky.csv", "river-request.txt"])
def test_the_samples_hold_all_their_words(name):
    kind = puzzle_rows.REQUEST if "request" in name else puzzle_rows.PUZZLE
    _, words, context = run(kind, decode((SAMPLES / name).read_bytes()))
    assert words.height >= 6
    assert (words["x"].null_count(), context.problems) == (0, [])


def test_a_copy_of_a_grid_is_a_warning_for_as_long_as_the_other_is_there(archive):
    sound = PUZZLE.replace(", guinea pig", "")
    archive.write({"a.txt": sound, "b.txt": sound.replace("Contains: Cat,", "Words:").lower()}).run()
    assert archive.flaws("source", "code") == [("b.txt", "same-grid")]
    assert archive.rows("files", "status") == ["ok", "warning"]
    (archive.inputs / "a.txt").unlink()
    archive.run()
    assert (archive.rows("files", "status"), archive.tables()) == (["ok"], archive.clean_tables())
