"""The finder, held to a search that tries every path."""

import string
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexmill.lexicon.wordlist import open_wordlist
from lexmill.support import limits
from lexmill.support.errors import InputError
from lexmill.wordsearch import finder, trie_search
from lexmill.wordsearch.finder import DEFAULT_OPTIONS, find, solve, solve_with_wordlist
from lexmill.wordsearch.grid import DIRECTIONS, STEPS, Entry, Grid
from lexmill.wordsearch.options import SearchOptions


def entries(*words):
    return [Entry(word, word) for word in words]


def grid(text):
    return Grid(tuple(text.split("/")))


def paths(rows, length, options):
    width, height = len(rows[0]), len(rows)
    growing = [([(x, y)], None) for y in range(height) for x in range(width)]
    for _ in range(length - 1):
        longer = []
        for cells, way in growing:
            for direction in options.allowed_directions() if options.bends or not way else [way]:
                x, y = cells[-1][0] + STEPS[direction][0], cells[-1][1] + STEPS[direction][1]
                x, y = (x % width, y % height) if options.wrap else (x, y)
                if 0 <= x < width and 0 <= y < height and (x, y) not in cells:
                    longer.append(([*cells, (x, y)], direction))
        growing = longer
    return [cells for cells, _ in growing]


def reading(pattern, word, cells):
    return pattern, word, tuple(min(cells, cells[::-1]) if word == word[::-1] else cells)


def naive(rows, patterns, options):
    readings = set()
    for pattern in patterns:
        for cells in paths(rows, len(pattern), options):
            word = "".join(rows[y][x] for x, y in cells)
            if "." not in word and all(want in ("?", got) for want, got in zip(pattern, word, strict=True)):
                readings.add(reading(pattern, word, cells))
    return sorted(readings)


def readings(found, grid):
    return sorted(reading(one.entry or one.word, one.word, one.cells(grid)) for one in found)


def grids(side, letters="AABBЖ."):
    def rows(width):
        row = st.lists(st.sampled_from(letters), min_size=width, max_size=width).map("".join)
        return st.lists(row, min_size=1, max_size=side)

    return st.integers(1, side).flatmap(rows).map(lambda rows: Grid(tuple(rows)))


def words(letters, longest=4):
    return st.lists(st.text(letters, min_size=1, max_size=longest), min_size=1, max_size=6, unique=True)


some_directions = st.none() | st.lists(st.sampled_from(DIRECTIONS), min_size=1).map(tuple)
any_options = st.builds(SearchOptions, directions=some_directions, wrap=st.booleans(), bends=st.booleans())


@given(grids(7), words("ABЖ"), some_directions)
def test_straight_words_match_the_naive_search(grid, words, directions):
    options = SearchOptions(directions=directions)
    assert readings(find(grid, entries(*words), options), grid) == naive(grid.rows, words, options)


@given(grids(4), words("ABЖZ?"), any_options)
def test_wildcards_wrapping_and_bends_match_the_naive_search(grid, words, options):
    assert readings(find(grid, entries(*words), options), grid) == naive(grid.rows, words, options)


@given(grids(5), words("AB"), any_options)
def test_ends_and_leftover_follow_from_the_cells(grid, words, options):
    solution = solve(grid, entries(*words), options, print)
    used = {cell for one in solution.occurrences for cell in one.cells(grid)}
    unused = [c for y, row in enumerate(grid.rows) for x, c in enumerate(row) if (x, y) not in used]
    assert solution.leftover() == "".join(unused).replace(".", "")
    assert all(one.end(grid) == one.cells(grid)[-1] for one in solution.occurrences)


@pytest.fixture(scope="module")
def small_list(tmp_path_factory):
    words = ["A", "AB", "ABA", "ABBA", "BAA", "BAЖ", "ЖAB", "ЖЖЖ", "ABAB", "CAB"]
    path = tmp_path_factory.mktemp("list") / "small.txt"
    path.write_text("\n".join(words).lower(), encoding="utf-8")
    return open_wordlist(path), words


@given(grid=grids(4, "AABBЖZ."), wrap=st.booleans(), bends=st.booleans(), shortest=st.integers(1, 4))
def test_a_word_list_matches_the_naive_search(small_list, grid, wrap, bends, shortest):
    wordlist, words = small_list
    options = SearchOptions(wrap=wrap, bends=bends, min_length=shortest)
    found = solve_with_wordlist(grid, wordlist, options, print).occurrences
    assert readings(found, grid) == naive(grid.rows, [w for w in words if len(w) >= shortest], options)


@pytest.mark.parametrize("bends", [False, True])
def test_the_batch_size_changes_nothing(monkeypatch, bends):
    random = Random(1)
    letters = Grid(tuple("".join(random.choices("ABC", k=9)) for _ in range(8)))
    listed, options = entries("A?C", "ABCA", "CC"), SearchOptions(bends=bends)
    whole = find(letters, listed, options)
    monkeypatch.setattr(trie_search, "_BATCH", 7)
    assert readings(find(letters, listed, options), letters) == readings(whole, letters) != []


def test_a_long_list_is_walked_with_the_same_result(monkeypatch):
    random = Random(2)
    letters = Grid(tuple("".join(random.choices(string.ascii_uppercase, k=200)) for _ in range(200)))
    listed = entries(*sorted({"".join(random.choices(string.ascii_uppercase, k=3)) for _ in range(400)}))
    scanned = find(letters, listed[:200]) + find(letters, listed[200:])
    walked = []
    monkeypatch.setattr(
        finder, "trie_of_entries", lambda e, real=finder.trie_of_entries: walked.append(e) or real(e)
    )
    assert find(letters, listed) == scanned
    assert walked


def test_lines_are_straight():
    assert find(grid("ABC/DEF"), entries("AEF", "CED", "CD")) == []


def test_a_palindrome_counts_once_and_forwards():
    assert [one[2:5] for one in find(grid("EVE/XXX"), entries("EVE"))] == [(0, 0, "E")]


def test_a_bent_word_has_its_path():
    (found,) = find(grid("AB/DC"), entries("ABCD"), SearchOptions(bends=True))
    assert (found.direction, found.path) == ("E", "E S W")


def test_accents_that_the_grid_lacks_are_dropped_with_a_warning():
    codes = []
    solution = solve(
        grid("CAFEXXX/STRASSE"),
        entries("CAFÉ", "STRAẞE", "THÉ"),
        DEFAULT_OPTIONS,
        lambda *w: codes.append(w[1]),
    )
    assert [one.word for one in solution.occurrences] == ["CAFE", "STRASSE"]
    assert (solution.absent, codes) == (entries("THÉ"), ["accents"])


def test_entries_that_differ_only_in_accents_are_both_found():
    solution = solve(grid("COTE/XXXX"), entries("CÔTÉ", "CÔTE"), DEFAULT_OPTIONS, print)
    assert [(one.entry, one.word) for one in solution.occurrences] == [("CÔTÉ", "COTE"), ("CÔTE", "COTE")]


def test_accents_count_where_the_grid_has_them():
    assert solve(grid("ANO/ÑXX"), entries("AÑO"), DEFAULT_OPTIONS, print).occurrences == []


def test_the_work_of_bending_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_STEPS", 100_000)
    with pytest.raises(InputError, match=r"given up after .* steps"):
        find(Grid(("A" * 9,) * 9), entries("A" * 40 + "B"), SearchOptions(bends=True))


@pytest.mark.parametrize("word", ["AA", "A?"])
def test_occurrences_are_bounded(monkeypatch, word):
    monkeypatch.setattr(limits, "PUZZLE_OCCURRENCES", 100)
    with pytest.raises(InputError, match="more than 100 occurrences"):
        find(Grid(("A" * 9,) * 9), entries(word))
