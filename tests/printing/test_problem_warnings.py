from types import SimpleNamespace

from lexmill.printing.problem_warnings import problem_warnings
from tests.printing.samples import board, search


def warnings_of(printed, *problems):
    tables = {
        "positions": (("source", "item", "line"), [("m.cgp", item, item + 1) for item in range(3)]),
        "problems": (("source", "line", "code", "message", "acknowledged"), problems),
    }
    snapshot = SimpleNamespace(scan=lambda table: rows_from(table, *tables[table]).lazy())
    return list(problem_warnings(snapshot, printed))


def test_each_code_of_a_file_is_told_once_unless_it_is_acknowledged():
    assert warnings_of(
        [search(source=source, item=item) for item, source in enumerate("aabac")],
        ("a", 9, "absent", "no emu", False),
        ("a", 4, "absent", "no elk", None),
        ("a", None, "obscenity", "rude", False),
        ("b", 1, "absent", "no owl", True),
        ("unprinted", 1, "absent", "no eel", False),
    ) == ["puzzles 1-2, 4: a:4: no elk (and 1 more like it)", "puzzles 1-2, 4: a: rude"]


def test_a_fault_on_the_line_of_a_position_is_that_positions_alone():
    assert warnings_of(
        [board(source="m.cgp", item=item) for item in (0, 2)],
        ("m.cgp", 2, "no-rack", "of a board that is not printed", False),
        ("m.cgp", 3, "detached", "apart", False),
    ) == ["puzzle 2: m.cgp:3: apart"]
