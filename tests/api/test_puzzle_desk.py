"""Choosing puzzles and warning of their problems, on tables made by hand so that any column can be set."""

from types import SimpleNamespace

import pytest

from lexmill.api.puzzle_desk import BookletFilter, problem_warnings, select_puzzles
from lexmill.support.errors import LexmillError
from tests.printing.samples import board, search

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


def chosen(**filters):
    return ", ".join(
        f"{source} {item}" for source, item, _ in select_puzzles(Tables(), BookletFilter(**filters)).rows()
    )


@pytest.mark.parametrize(
    ("filters", "expected"),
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
def test_selection_and_order(filters, expected):
    assert chosen(**filters) == expected


@pytest.mark.parametrize(
    ("filters", "says"),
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
def test_a_selection_of_nothing_says_why(filters, says):
    with pytest.raises(LexmillError, match=says):
        chosen(**filters)


def warnings_of(printed, *problems):
    columns = ("source", "line", "code", "message", "acknowledged", "item")
    snapshot = SimpleNamespace(scan=lambda table: table.rows_from(columns, problems).lazy())
    return list(problem_warnings(snapshot, printed))


def test_each_code_of_a_file_is_told_once_unless_it_is_acknowledged():
    assert warnings_of(
        [search(source=source, item=item) for item, source in enumerate("aabac")],
        ("a", 9, "absent", "no emu", False, None),
        ("a", 4, "absent", "no elk", None, None),
        ("a", None, "obscenity", "rude", False, None),
        ("b", 1, "absent", "no owl", True, None),
        ("unprinted", 1, "absent", "no eel", False, None),
    ) == ["puzzles 1-2, 4: a:4: no elk (and 1 more like it)", "puzzles 1-2, 4: a: rude"]


def test_a_problem_with_an_item_is_that_puzzles_alone():
    assert warnings_of(
        [board(source="m.cgp", item=item) for item in (0, 2)],
        ("m.cgp", 2, "no-rack", "of a board that is not printed", False, 1),
        ("m.cgp", 3, "detached", "apart", False, 2),
    ) == ["puzzle 2: m.cgp:3: apart"]
