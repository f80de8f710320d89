import pytest

from lexmill.wordsearch.finder import Solution, find
from lexmill.wordsearch.grid import Entry, Grid
from lexmill.wordsearch.options import SearchOptions
from lexmill.wordsearch.proofreading import proofread


def defects(rows, words, **options):
    grid, entries = Grid(tuple(rows.split())), [Entry(word, word) for word in words.split()]
    found = find(grid, entries)
    absent = [entry for entry in entries if entry.word not in {each.word for each in found}]
    return [
        defect[1:] for defect in proofread(Solution(grid, found, absent), entries, SearchOptions(**options))
    ]


@pytest.mark.parametrize("typo", ["ORANGF", "ORNAGE", "ORAXNGE", "ORNGE"])
def test_an_absent_word_is_given_with_its_near_miss(typo):
    assert defects(f"QQQQQQQQ Q{typo:Q<7}", "ORANGE") == [
        ("absent", f"'ORANGE' is not in the grid; it has {typo} from B2, running E")
    ]


def test_a_short_word_has_no_near_miss_since_any_grid_has_one():
    assert defects(" ".join(["QCAXQQQQQQ"] * 10), "CAT") == [("absent", "'CAT' is not in the grid")]


def test_a_copy_inside_another_word_is_no_second_place_nor_a_first():
    assert defects("PLATINUM QQTINQQQ", "PLATINUM TIN") == []
    assert defects("PLATINUM QQQQQQQQ", "PLATINUM TIN NIT") == [
        ("only-inside", f"'{word}' has no place of its own; it is only in 'PLATINUM'")
        for word in ("TIN", "NIT")
    ]
    assert [code for code, _ in defects("TINQNIT", "TIN")] == ["found-twice"]
    assert defects("QLEVELQ", "LEVEL") == []


def test_a_strong_obscenity_is_reported_masked_unless_the_list_accounts_for_it():
    assert defects("QTIHSQ QCATQQ", "CAT") == [("obscenity", "the grid spells S**T from E1, running W")]
    assert defects("PEACOCK", "PEACOCK") == defects("QASSQ QCATQ", "CAT") == []


def test_obscenities_are_those_of_one_language_and_the_users():
    assert defects("QMERDEQ QCHATQQ", "CHAT") == []
    assert len(defects("QMERDEQ QCHATQQ", "CHAT", language="fr")) == 1
    assert len(defects("QMERDEQ QCHATQQ", "CHAT", block=("merde",))) == 1
