"""Text, JSON and CSV."""

import csv
import io
import json
import re
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from lexmill.kinds.wordsearch.read import read_puzzles
from lexmill.kinds.wordsearch.recognise import is_puzzle
from lexmill.support.text import Document
from lexmill.wordsearch.export import puzzle_csv, puzzle_json, puzzle_text
from lexmill.wordsearch.finder import DEFAULT_OPTIONS
from lexmill.wordsearch.generator import generate
from lexmill.wordsearch.options import GenerateOptions, Shape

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
    assert read_puzzles(document, DEFAULT_OPTIONS, lambda *warning: warnings.append(warning)) == [made.puzzle]
    assert is_puzzle(document)
    assert warnings == []


def test_secrets_are_given_only_with_the_answers():
    made = make(["cat"], secret=("weasel",), message="bravo")
    for write in (puzzle_text, puzzle_json, puzzle_csv):
        assert not re.search("(?i)weasel|bravo", write(made, False))
        assert len(set(re.findall("weasel|bravo", write(made, True).lower()))) == 2
    assert json.loads(puzzle_json(made, True))["answers"][1]["word"] == "WEASEL"


def test_no_csv_cell_is_a_formula():
    sheet = puzzle_csv(make(["=sum(a)", "@home", "＝max(b)"]), True)
    cells = [cell for row in csv.reader(io.StringIO(sheet)) for cell in row]
    assert "'=sum(a)" in cells
    assert not any(cell.startswith(("=", "@", "＝")) for cell in cells)
