import pytest

from lexmill.kinds.positions.board_file import is_board, read_board
from lexmill.support.errors import InputError
from lexmill.support.text import Document

ROWS = ["-------", "---c---", "--tab--", "---t---", "-------", "-------", "-------"]
RACK = "so?"


def laid(cell_separator="", empty="-", label=lambda n: ""):
    return [
        label(n) + cell_separator.join(c.replace("-", empty) for c in row) for n, row in enumerate(ROWS, 1)
    ]


def read(lines):
    document, warnings = Document("b.txt", "\n".join(lines)), []
    file = read_board(document, lambda line, code, message: warnings.append(code))
    return ["".join(cell or "-" for cell in row.cells).lower() for row in file.rows], file.rack, warnings


VARIANTS = {
    "clean": [*ROWS, RACK],
    "capitals": [*map(str.upper, ROWS), RACK.upper()],
    "dots": [*laid(empty="."), RACK],
    "underscores": [*laid(empty="_"), RACK],
    "ellipses": [*(row.replace("...", "…") for row in laid(empty=".")), RACK],
    "spaces": [*laid(" "), "s o ?"],
    "tabs": [*laid("\t"), "s\to\t?"],
    "commas": [*laid(","), RACK + ",,,,,,"],
    "semicolons": [*laid(";"), RACK],
    "empty cells": [*laid(",", ""), RACK + ",,,,,,"],
    "empty cells in tabs": [*laid("\t", ""), RACK],
    "quoted cells": [*(f'"{row}"' for row in laid('","')), f'"{RACK}"'],
    "labels": ["   A B C D E F G", *laid(" ", ".", lambda n: f"{n:2} "), f"Rack: {RACK}"],
    "packed labels": ["  ABCDEFG", *laid(label=lambda n: f"{n - 1} "), RACK],
    "labels in cells": [",A,B,C,D,E,F,G", *laid(",", label=lambda n: f"{n},"), f"Rack:,{RACK}"],
    "lettered rows": ["  1 2 3 4 5 6 7", *laid(" ", label=lambda n: f"{chr(64 + n)} "), RACK],
    "frame": ["  +-------+", *(f"{n} |{row}|" for n, row in enumerate(ROWS, 1)), "  +-------+", RACK],
    "title": ["Club night - board 3", "", "# a comment", *ROWS, "", "", RACK + "  "],
    "trailing comments": [ROWS[0] + " # top row", *ROWS[1:], RACK + "  # my rack"],
    "fenced": ["```text", *ROWS, RACK, "```"],
    "title as wide": ["Tuesday", *ROWS, f"My rack: {RACK}"],
    "underlined title": ["Club night", "-------", *ROWS, RACK],
    "rack first": [f"Rack: {RACK}", *ROWS],
    "dashes for pairs": [*(row.replace("--", "—") for row in ROWS), RACK],
    "dashes for each": [*(row.replace("-", "–") for row in ROWS), RACK],
}


@pytest.mark.parametrize("name", VARIANTS)
def test_ordinary_variations_read_alike(name):
    assert is_board(Document("b.txt", "\n".join(VARIANTS[name])))
    assert read(VARIANTS[name]) == (ROWS, "SO?", [])


def test_mixed_case_and_odd_shapes_warn():
    assert read([ROWS[0], ROWS[1].upper(), *ROWS[2:], RACK])[2] == ["mixed-case"]
    assert read([*ROWS[:-1], RACK])[2] == ["board-shape"]


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ([*ROWS[:2], "--tab-", *ROWS[3:], RACK], 3, "row 3 has 6 squares; expected 7"),
        (["------", *ROWS[1:], RACK], 1, "row 1 has 6 squares"),
        ([*ROWS, "what a rack"], 8, "expected the rack"),
        (["Rack: quiz", *ROWS, f"Rack: {RACK}"], 9, "a second rack; the first is on line 1"),
        (ROWS, 7, "expected the rack"),
        ([*laid(" ", label=lambda n: f"{n + (n > 3)} "), RACK], 4, "numbered 5; expected 4"),
    ],
)
def test_a_broken_board_is_recognised_and_located(lines, line, message):
    assert is_board(Document("b.txt", "\n".join(lines)))
    with pytest.raises(InputError, match=message) as raised:
        read(lines)
    assert raised.value.problem.line == line
