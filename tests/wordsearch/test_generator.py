"""The generator, held to the finder."""

import re
import string
from collections import Counter
from random import Random
from typing import get_args

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lexmill.support.errors import InputError
from lexmill.support.validation import TextFile
from lexmill.wordsearch.attempt import DIRECTION_CLASSES
from lexmill.wordsearch.finder import Solution, find
from lexmill.wordsearch.generator import generate
from lexmill.wordsearch.grid import DIRECTIONS, Entry
from lexmill.wordsearch.options import GenerateOptions, Shape

ANIMALS = ["otter", "badger", "heron", "lynx", "marten", "stoat"]


def make(words, warn=print, **options):
    return generate(words, GenerateOptions(**options), warn)


def found_in(made):
    return find(made.puzzle.grid, made.puzzle.entries + made.secret)


def free_copies(made):
    """How often each word occurs outside the place of any other."""
    grid = made.puzzle.grid
    places = {answer.word: set(answer.cells(grid)) for answer in made.answers}
    return Counter(
        one.word
        for one in found_in(made)
        if not any(set(one.cells(grid)) <= cells for word, cells in places.items() if word != one.word)
    )


def covers_every_class(made):
    directions = {one.direction for one in found_in(made)}
    return all(directions.intersection(members) for members in DIRECTION_CLASSES)


@example(["AA", "BA", "AC", "AAA"], 0, None, "rectangle")
@given(
    st.lists(st.text("ABCDEÉ", min_size=2, max_size=7), min_size=1, max_size=10, unique=True),
    st.integers(),
    st.none() | st.lists(st.sampled_from(DIRECTIONS), min_size=1).map(tuple),
    st.sampled_from(get_args(Shape)),
)
def test_every_word_is_where_the_answers_say_and_nowhere_else(words, seed, directions, shape):
    made = make(words, seed=seed, directions=directions, shape=shape)
    grid = made.puzzle.grid
    assert free_copies(made) == Counter(words)
    assert ["".join(grid.rows[y][x] for x, y in answer.cells(grid)) for answer in made.answers] == words
    assert {answer.direction for answer in made.answers} <= set(directions or DIRECTIONS)
    if not directions and len(words) >= 4 and any(word != word[::-1] for word in words):
        assert covers_every_class(made)


@pytest.mark.parametrize(("count", "side"), [(20, 15), (20, 12)])
def test_full_grids_are_completed_with_overlaps(count, side):
    random = Random(1)
    for seed in range(15):
        words = ["".join(random.choices("EEEAAIIOTTNSRLDCUMP", k=random.randint(4, 9))) for _ in range(count)]
        made = make(words, seed=seed, size=side)
        assert free_copies(made) == Counter(words)
        assert covers_every_class(made)
        assert sum(Solution(made.puzzle.grid, list(made.answers), []).used()) < sum(map(len, words))


def test_the_seed_decides_the_puzzle():
    assert make(ANIMALS, seed=7) == make(ANIMALS, seed=7)
    assert len({make(ANIMALS, seed=seed).puzzle.rows for seed in (-1, 0, 1, 2)}) == 4


def test_words_inside_other_words_are_all_placed():
    words = ["TIN", "PLATINUM", "ERBIUM", "TERBIUM"]
    for seed in range(20):
        made = make(words, seed=seed)
        assert free_copies(made) == Counter(words)
        assert covers_every_class(made)


def test_palindromes_count_once():
    assert [one.word for one in found_in(make(["eve", "tenet", "madam"]))] == ["EVE", "TENET", "MADAM"]


def test_short_words_occur_once_for_any_seed():
    for seed in range(200):
        assert [one.word for one in found_in(make(["AT", "TO", "CAB"], seed=seed, size=12))] == [
            "AT",
            "TO",
            "CAB",
        ]


def test_a_phrase_is_one_entry_and_keeps_its_spelling():
    made = make(["New Hampshire"])
    assert made.puzzle.entries == (Entry("New Hampshire", "NEWHAMPSHIRE"),)
    assert len(found_in(made)) == 1


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [(["кошка", "собака"], "А", "Я"), (["γατα"], "Α", "Ω"), (["日本", "東京"], "\u4e00", "\u9fff")],
)
def test_the_filler_is_in_the_script_of_the_words(words, first, last):
    letters = set("".join(make(words).puzzle.rows))
    assert len(letters) > 10
    assert all(first <= letter <= last for letter in letters)


def test_the_filler_can_be_given():
    assert set("".join(make(["cat"], filler="xy").puzzle.rows)) == set("CATXY")


def test_sharp_s_takes_one_cell():
    made = make(["Straße"], lowercase=True)
    assert len(made.answers[0].word) == 6
    assert "ß" in "".join(made.puzzle.rows)
    assert len(found_in(made)) == 1


@pytest.mark.parametrize("shape", get_args(Shape))
def test_the_size_is_exact(shape):
    grid = make(ANIMALS, size="17x15", shape=shape).puzzle.grid
    assert [len(row) for row in grid.rows] == [17] * 15
    assert ("." in "".join(grid.rows)) == (shape != "rectangle")


def test_a_drawn_shape_is_followed(tmp_path):
    (tmp_path / "shape.txt").write_text("\n  #####\n  #...#\n  ####\n")
    rows = make(["cat", "dog"], shape_file=TextFile(tmp_path / "shape.txt")).puzzle.rows
    to_marks = str.maketrans(string.ascii_uppercase, "#" * 26)
    assert [row.translate(to_marks) for row in rows] == ["#####", "#...#", "####."]


@pytest.mark.parametrize(("difficulty", "expected"), [("easy", "E S"), ("medium", "E S SE NE")])
def test_difficulty_sets_the_directions(difficulty, expected):
    made = [make(ANIMALS, seed=seed, difficulty=difficulty) for seed in range(10)]
    assert {one.direction for puzzle in made for one in found_in(puzzle)} == set(expected.split())


def test_forbidden_words_occur_in_no_direction():
    for seed in range(30):
        grid = make(["DOG"], seed=seed, forbid=("rat",), filler="RATXYZ", size=12).puzzle.grid
        assert find(grid, [Entry("RAT", "RAT")]) == []


def test_secret_words_are_hidden_but_not_listed():
    made = make(ANIMALS, secret=("weasel",))
    assert [text for text, _ in made.puzzle.entries] == ANIMALS
    assert free_copies(made)["WEASEL"] == 1


@pytest.mark.parametrize("size", [None, 7])
def test_the_leftover_starts_with_the_message(size):
    for seed in range(10):
        made = make(ANIMALS, seed=seed, size=size, message="Well done, my friend!")
        assert Solution(made.puzzle.grid, found_in(made), []).leftover().startswith("WELLDONEMYFRIEND")


def test_repeats_make_one_entry_and_a_note():
    codes = []
    made = make(["asdf", "asdf", "ASDF"], lambda line, code, message: codes.append(code))
    assert (made.puzzle.entries, set(codes)) == ((Entry("asdf", "ASDF"),), {"repeated-word"})


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["ELEPHANT"], {"size": "5x5"}, "'ELEPHANT' has 8 letters.* 5x5"),
        (
            ["ABC", "DEF", "GHI", "JKL"],
            {"size": 3, "difficulty": "easy"},
            r"no room was found for '\w+'.* 3x3",
        ),
        (["ABC", "DEF", "GHI", "JKL"], {"size": "9x2"}, "no room to run SW or NW.*--directions"),
        (["pirate"], {"forbid": ("tar",)}, "'pirate' cannot be hidden.*'TAR'"),
        (["ab"], {"filler": "ab", "size": 5}, "a second 'AB'"),
        (["cat"], {"size": 3, "message": "much too long"}, "11 letters of the message"),
        (["cat", "42"], {}, "'42' cannot be hidden"),
        ([], {}, "no words"),
    ],
)
def test_a_failure_says_which_word_and_why(words, options, message):
    with pytest.raises(InputError, match=message):
        make(words, **options)


@pytest.mark.parametrize(
    "options", [{"size": "5x"}, {"size": 1}, {"size": "9999x9"}, {"directions": ("up",)}, {"message": "123"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=r"expected|no letters"):
        GenerateOptions(**options)


RIVER = ["otter", "badger", "heron", "lynx", "marten", "stoat", "kingfisher", "dragonfly", "newt", "willow"]


def leftover(**options):
    made = generate(RIVER, GenerateOptions(exact_message=True, **options), print)
    return Solution(made.puzzle.grid, find(made.puzzle.grid, made.puzzle.entries), []).leftover()


@pytest.mark.parametrize("shape", ["rectangle", "circle"])
@pytest.mark.parametrize("seed", range(3))
def test_an_exact_message_is_all_that_the_words_leave(shape, seed):
    message = "Still waters run deep and quiet at dawn"
    assert leftover(message=message, shape=shape, seed=seed) == message.upper().replace(" ", "")


@pytest.mark.parametrize("letters", [5, 120])
def test_an_exact_message_that_cannot_fit_is_told_a_length_that_does(letters):
    text = "stillwatersrundeep" * 9
    with pytest.raises(InputError, match=f"the message has {letters} letters") as caught:
        leftover(message=text[:letters], size=11)
    fitting = int(re.search(r"a message of (\d+) letters would fit", str(caught.value))[1])
    assert leftover(message=text[:fitting], size=11) == text[:fitting].upper()
