"""Text, JSON, CSV, SVG and PDF."""

import csv
import io
import json
import re
import shutil
import subprocess
from typing import get_args
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import LexmillError
from pipeline.kinds.puzzles.read import read_puzzles
from pipeline.kinds.puzzles.recognise import is_puzzle
from pipeline.text import Document
from pipeline.wordsearch.export import puzzle_csv, puzzle_json, puzzle_text
from pipeline.wordsearch.finder import USUAL
from pipeline.wordsearch.generator import generate
from pipeline.wordsearch.options import GenerateOptions, Shape
from pipeline.wordsearch.paper import lay_out
from pipeline.wordsearch.pdf import puzzle_pdf
from pipeline.wordsearch.svg import puzzle_svg

WORDS = ["кошка", "Crème brûlée", "New Hampshire", "rock 'n' roll", "AT", "key", "Words", "x-ray", "Straße"]


def make(words, **options):
    return generate(words, GenerateOptions(**options), print)


@given(
    st.lists(st.sampled_from(WORDS), min_size=1, unique=True),
    st.builds(
        GenerateOptions,
        seed=st.integers(),
        shape=st.sampled_from(get_args(Shape)),
        title=st.sampled_from(["", "Animals", "A B C", "15"]),
        message=st.sampled_from(["", "hello there"]),
        lowercase=st.booleans(),
    ),
    st.sampled_from([puzzle_text, puzzle_json, puzzle_csv]),
    st.booleans(),
)
def test_a_puzzle_reads_back_unchanged(words, options, write, answers):
    made, warnings = generate(words, options, print), []
    document = Document("puzzle", write(made, answers))
    assert read_puzzles(document, USUAL, lambda *warning: warnings.append(warning)) == [made.puzzle]
    assert is_puzzle(document)
    assert warnings == []


def test_secrets_are_given_only_with_the_answers():
    made = make(["cat"], secret=("weasel",), message="bravo")
    for write in (puzzle_text, puzzle_json, puzzle_csv):
        assert not re.search("(?i)weasel|bravo", write(made, False))
        assert len(set(re.findall("weasel|bravo", write(made, True).lower()))) == 2
    assert json.loads(puzzle_json(made, True))["answers"][1]["word"] == "WEASEL"


def test_no_csv_cell_is_a_formula():
    cells = [
        cell for row in csv.reader(io.StringIO(puzzle_csv(make(["=sum(a)", "@home"]), True))) for cell in row
    ]
    assert "'=sum(a)" in cells
    assert not any(cell.startswith(("=", "@")) for cell in cells)


def test_svg_keeps_text_as_text():
    made = make(["<script>x</script>", "R&B"], title="a < b\x07")
    root = ElementTree.fromstring(puzzle_svg(made))
    texts = [node.text for node in root.findall("{*}text")]
    assert texts == ["a < b", *"".join(made.puzzle.rows), "<script>x</script>", "R&B"]


@pytest.mark.parametrize("count", [1, 30, 300])
def test_every_entry_is_on_a_page_and_within_it(count):
    words = [f"{a}{b}word" for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmno"][:count]
    pages = lay_out(make(words), "letter", answers=False)
    assert [text.text for page in pages for text in page.texts if not text.centred] == words
    assert all(0 < t.x < page.width and 0 < t.y < page.height - 10 for page in pages for t in page.texts)


def test_the_pdf_has_an_answer_page_and_is_reproducible():
    made = make(WORDS)
    pdf = puzzle_pdf(made)
    assert pdf == puzzle_pdf(made)
    assert b"/FontFile2" in pdf
    assert [len(re.findall(rb"/Type /Page\b", one)) for one in (pdf, puzzle_pdf(made, answers=False))] == [
        2,
        1,
    ]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_the_pdf_holds_accented_and_cyrillic_text():
    pdf = puzzle_pdf(make(WORDS, title="Żółw"))
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert all(word in text for word in ("Żółw: answers", "кошка", "Crème brûlée"))


def test_a_letter_that_the_font_lacks_names_the_option():
    with pytest.raises(LexmillError, match=r"cannot print .*--font"):
        puzzle_pdf(make(["日本"]))
