import pytest

from lexmill.kinds.positions.cgp import CgpLines, count_positions, is_cgp, read_positions
from lexmill.scrabble.declared_rules import Declared
from lexmill.support.text import Document

BOARD = "15/15/15/15/15/15/15/6CaT6/15/15/15/15/15/15/15"


def read(text):
    lines, errors = read_positions(Document("p.cgp", text))
    return [CgpLines(*row) for row in zip(*lines, strict=True)], errors


@pytest.mark.parametrize(
    ("rest", "fields"),
    [
        ("DEIORS?/ 0/8 0", ("DEIORS?", "", "0/8", 0)),
        ("ABC/DE/F -5/8/9 2", ("ABC", "DE/F", "-5/8/9", 2)),
        ("ABC/DE 110 32", ("ABC", "DE", "110/32", None)),
        ("/ABC 0/0 0", ("", "ABC", "0/0", 0)),
        ("ABC", ("ABC", None, None, None)),
        ("\tABC/\t–5/8  1  # a comment", ("ABC", "", "-5/8", 1)),
    ],
)
def test_fields(rest, fields):
    (position,), errors = read(f"{BOARD} {rest}")
    assert (position[2:7], errors) == ((BOARD, *fields), [])


@pytest.mark.parametrize(
    "operations",
    [
        "lex NWL23; ld french; bb 35; lm -2; oru; xyz 1;",
        "-lex NWL23 -ld french -bb 35 -lm -2",
        "lex NWL23;ld french;bb 35;lm -2",
    ],
)
def test_operations(operations):
    (position,), _ = read(f"cgp {BOARD} A/ 0/0 0 {operations}")
    assert position.operations[1:3] == ("NWL23", Declared("french", "", 35))
    assert position.operations.text.startswith("lex NWL23; ld french; bb 35; lm -2;")


def test_a_broken_position_keeps_its_item_and_a_title_has_none():
    good = f"{BOARD} A/ 0/0 0"
    text = "\n".join(
        ["My positions", good, "# note", BOARD, "", "stray words", f"{good} var wordsmog;", f'"{good}"']
    )
    positions, errors = read(text)
    assert [(position.item, position.line) for position in positions] == [(0, 2), (3, 8)]
    assert [(error.line, error.code) for error in errors] == [
        (4, "position"),
        (6, "position"),
        (7, "game-type"),
    ]
    assert count_positions(text) == 4


@pytest.mark.parametrize("rest", ["D E I O R S ?/ 0/8 0", "lex NWL23;", "A/ 0/0 0 lex CSW21 bb 35"])
def test_fields_that_run_together_or_apart_are_errors(rest):
    positions, errors = read(f"{BOARD} {rest}")
    assert (positions, [error.line for error in errors]) == ([], [1])


@pytest.mark.parametrize("board", [f"game = {BOARD}", BOARD.replace("/", "\\"), BOARD.replace("/", " ")])
def test_a_broken_first_line_is_no_title(board):
    positions, errors = read(f"Club night, 2026/12/25 19:30\n{board} A/ 0/0 0\n{BOARD} A/ 0/0 0")
    assert ([position.line for position in positions], [error.line for error in errors]) == ([3], [2])


def test_two_positions_on_one_line_are_an_error():
    positions, (error,) = read(f"{BOARD} A/ 0/0 0 lex NWL23;" * 2)
    assert not positions
    assert "line break" in error.message


@pytest.mark.parametrize("space", [" ", "\t"])
@pytest.mark.parametrize("note", ['"game #3"', '"a; bb 5; b"', '"good, -lex is better"'])
def test_an_operand_in_quotes_is_only_text(note, space):
    (position,), _ = read(f'{BOARD}{space}A/ 0/0 0 bb 0; note {note}; ld "french" # a comment')
    assert position.operations[:3] == (f'bb 0; note {note}; ld "french";', "", Declared("french", "", 0))


@pytest.mark.parametrize(
    "line", ["{},A/,0/8,0,lex X;", '"{}","A/","0/8","0","lex X;"', '"{}"\t"A/"\t0/8\t0\t"lex X;"']
)
def test_cells_of_a_spreadsheet(line):
    text = "board,racks,scores\n" + line.format(BOARD)
    (position,), errors = read(text)
    assert (position[2:7], position.operations.lexicon, errors) == ((BOARD, "A", "", "0/8", 0), "X", [])
    assert is_cgp(Document("p.csv", text))


def test_a_position_that_is_commented_out_is_no_item():
    text = "\n".join(f"{mark}{BOARD} A/ 0/0 0" for mark in ("", "//", "#", "// ", "\f"))
    positions, errors = read(text)
    assert ([(position.item, position.line) for position in positions], errors) == ([(0, 1), (1, 5)], [])
    assert count_positions(text) == 2


@pytest.mark.parametrize(
    ("line", "caption"),
    [
        ("load cgp {} AB/ 0/8 0", None),
        ("macondo> load cgp {} AB/ 0/8 0", None),
        ("Round 3 of 1/2/26: {} AB/ 0/8 0", "Round 3 of 1/2/26"),
        ("opening,{} AB/ 0/8 0", "opening"),
        ("{} AB/ 0/8 0,opening", "opening"),
        ("opening;{} AB/ 0/8 0;checked", "opening checked"),
        ('"Game #2, turn 4",7,"{} AB/ 0/8 0"', "Game #2 turn 4 7"),
        ("Żaba\t{}\tAB/\t0/8\t0", "Żaba"),
        ('name {} AB/ 0/8 0 caption "own";', "own"),
    ],
)
def test_what_stands_before_the_board(line, caption):
    text = f"name,position\n{line.format(BOARD)}\n# {BOARD} A/\n{line.format(BOARD)}"
    positions, errors = read(text)
    assert [(each.item, each.board, each.rack, each.scores) for each in positions] == [
        (item, BOARD, "AB", "0/8") for item in (0, 1)
    ]
    assert (positions[0].operations.notes.caption, errors) == (caption, [])
    assert (count_positions(text), is_cgp(Document("p.txt", text))) == (2, True)


@pytest.mark.parametrize("text", ['start = "{} A/ 0/0 0"', '{{\n"cgp": "{} A/ 0/0 0"\n}}'])
def test_a_program_that_quotes_a_position_is_no_cgp(text):
    assert not is_cgp(Document("p.txt", text.format(BOARD)))


@pytest.mark.parametrize(
    ("operations", "lexicon"),
    [("lm -LD; lex A;", "A"), ("-l1 A -l2 B", "A"), ("lex B; l1 A;", "A"), ("-lex A -l2 B", "A")],
)
def test_the_lexicon_is_that_of_the_player_to_move(operations, lexicon):
    (position,), _ = read(f"{BOARD} A/ 0/0 0 {operations}")
    assert position.operations[1:3] == (lexicon, Declared())
    assert operations.startswith("-") or position.operations.text == operations
