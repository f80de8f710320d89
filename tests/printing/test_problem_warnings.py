from types import SimpleNamespace

from lexmill.printing.problem_warnings import problem_warnings
from tests.printing.samples import board, search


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
