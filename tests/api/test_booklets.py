"""On tables made by hand, so that every column can be set."""

import pytest

from lexmill.api.booklets import choose
from lexmill.printing.choosing import Choice
from lexmill.support.errors import LexmillError

BOARDS = [("b/m.cgp", 0, 4, "bingo blank"), ("b/m.cgp", 1, 1, "bingos"), ("b/m.cgp", 2, None, None)]
SEARCHES = [("Week 10.txt", 0, 2), ("week 9.txt", 0, 3), ("b [old]/#1", 0, 5)]
TABLES = {
    "positions": (("source", "item", "difficulty", "tags"), BOARDS),
    "puzzles": (("source", "item", "difficulty"), SEARCHES),
    "rack_words": (("source", "item"), [("r.racks", 0)] * 2),
}


class Tables:
    def scan(self, table):
        return table.rows_from(*TABLES[table.name]).lazy()


def chosen(**choice):
    return ", ".join(f"{source} {item}" for source, item, _ in choose(Tables(), Choice(**choice)).rows())


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({}, "b/m.cgp 0, b/m.cgp 1, b/m.cgp 2, b [old]/#1 0, r.racks 0, week 9.txt 0, Week 10.txt 0"),
        ({"paths": ("./b/",), "count": 2}, "b/m.cgp 0, b/m.cgp 1"),
        ({"paths": ("*.txt", "b/m.cgp#1")}, "b/m.cgp 1, week 9.txt 0, Week 10.txt 0"),
        ({"paths": ("**/*.cgp#1-9",)}, "b/m.cgp 1, b/m.cgp 2"),
        ({"paths": ("b [old]/#1",)}, "b [old]/#1 0"),
        ({"kind": ("rack",), "count": 10**30}, "r.racks 0"),
        ({"difficulty": 3}, "week 9.txt 0"),
        ({"difficulty": "2-4", "order": "difficulty"}, "Week 10.txt 0, week 9.txt 0, b/m.cgp 0"),
        ({"kind": ("board",), "order": "difficulty"}, "b/m.cgp 1, b/m.cgp 0, b/m.cgp 2"),
        ({"tag": ("Bingo",)}, "b/m.cgp 0"),
    ],
)
def test_selection_and_order(choice, expected):
    assert chosen(**choice) == expected


@pytest.mark.parametrize(
    ("choice", "says"),
    [
        ({"paths": ("b", "inputs/r.racks")}, "no puzzle is at 'inputs/r.racks'; a path .* as 'r.racks' does"),
        ({"paths": ("b/m.cgp#3",)}, "the items run from 0 to 2"),
        ({"paths": ("r.racks",), "kind": ("board",)}, "no board is at 'r.racks'"),
        (
            {"paths": ("b",), "difficulty": "2-3"},
            "among the 3 selected has difficulty 2 to 3; they have 1, 4",
        ),
        ({"tag": ("hook",)}, "has the tag 'hook'; they have bingo, bingos, blank"),
    ],
)
def test_a_selection_of_nothing_says_why(choice, says):
    with pytest.raises(LexmillError, match=says):
        chosen(**choice)
