from datetime import date

import pytest

from lexmill.kinds.answers.sheet import is_sheet, read_sheet
from lexmill.kinds.registry import document_of
from lexmill.support.errors import InputError
from tests.helpers import POSITION

CLEAN = "solver,puzzle,answer,date\nhookbot,a.cgp,8G CAT,2026-03-14\ntilebot,a.cgp,-AEI,2026-03-02\n"
ROWS = [("hookbot", "a.cgp", "8G CAT", date(2026, 3, 14)), ("tilebot", "a.cgp", "-AEI", date(2026, 3, 2))]


def read(content):
    warnings = []
    document = document_of("s.csv", content if isinstance(content, bytes) else content.encode())
    assert is_sheet(document)
    rows = read_sheet(document, lambda line, code, message: warnings.append((line, code)))
    return rows.select("name", "puzzle", "answer", "date").rows(), warnings


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Week 11,,,\n,,,\n" + CLEAN + ",,,\n",
        CLEAN.replace("solver,puzzle,answer,date", '"Solver", PUZZLE ,Answer:,Timestamp'),
        CLEAN.replace("-AEI", "'-AEI"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("2026-03-14", "3/14/2026 9:05:00").replace("2026-03-02", "3/2/2026"),
        CLEAN.replace("2026-03-14", "14.03.26").replace("2026-03-02", "46083"),
    ],
)
def test_a_sheet_reads_alike_however_it_was_saved(saved):
    assert read(saved) == (ROWS, [])


def test_a_move_with_commas_needs_no_quotes():
    rows, warnings = read("solver,answer,puzzle\nhookbot,(6,7,false,cat),a.cgp\ntilebot,8G,CAT,a.cgp\n")
    assert [row[1:3] for row in rows] == [("a.cgp", "(6,7,false,cat)"), ("a.cgp", "8G,CAT")]
    assert warnings == [(3, "sheet-row")]


def test_dates_that_may_be_read_two_ways_are_left_out_with_a_warning():
    rows, warnings = read(CLEAN.replace("2026-03-02", "3/2/2026"))
    assert [row[3] for row in rows] == [date(2026, 3, 14), None]
    assert warnings == [(3, "date")]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [("solver,puzzle\na,b\n", 1, "no column 'answer'"), (CLEAN + 'a,b,"c\nd,e,f\n', 4, "quote missing")],
)
def test_a_broken_sheet_names_the_line(content, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read(content)
    assert raised.value.line == line


def test_a_table_of_riddles_is_no_sheet():
    assert not is_sheet(document_of("s.csv", b"puzzle,answer\nWhat has keys?,a piano\n"))


def test_microsoft_forms_has_columns_of_its_own_that_may_be_of_no_use():
    heading = "ID,Start time,Completion time,Email,Name,Name2,Puzzle,Answer\n"
    rows = read(heading + "1,3/13/26 23:58:00,3/14/26 0:01:00,anonymous,,hookbot,a.cgp,8G CAT\n")
    assert rows == (ROWS[:1], [])


def test_an_address_will_do_for_a_name_but_a_mistyped_one_is_a_warning():
    _, warnings = read("E-mail,Puzzle,Answer\na@example.org,a.cgp,-\nb@example,a.cgp,-\n")
    assert set(warnings) == {(3, "sheet-row")}


QUERIES = [
    "* from answers",
    "solver, puzzle, answer, verdict, score from answers",
    "source, solver, puzzle, answer from answers",
    "solver, answer, counts from answers",
    "name, puzzle, answer, puzzle_item, score * 2 as doubled from answers",
]
LEADERBOARDS = ["* from solvers", "* from folder_solvers", "* from puzzle_results"]


def test_an_export_among_the_inputs_is_skipped_and_changes_nothing(archive, lexmill):
    archive.write({"a.cgp": POSITION, "sheet.csv": "solver,puzzle,answer\nhookbot,a.cgp,8G CATS\n"}).run()
    before = archive.table("answers")
    for number, query in enumerate(QUERIES + LEADERBOARDS):
        said = lexmill("query", f"select {query}", "--format", "csv", "--out", archive.out)
        archive.write({f"exports/{number}.csv": said.out})
    archive.run()
    reasons = archive.rows("files", "reason", status="skipped")
    assert ["export of the table answers" in reason for reason in reasons] == [True] * 5 + [False] * 3
    assert archive.table("answers").equals(before)
    assert archive.flaws("code") == []


@pytest.mark.parametrize(
    ("headings", "cells"),
    [("Score", "6"), ("score,points", "6,6"), ("Verdict", "best"), ("verdict", "ok"), ("source", "post")],
)
def test_a_sheet_with_its_editors_own_columns_is_a_sheet(headings, cells):
    text = f"solver,puzzle,answer,{headings}\nhookbot,a.cgp,8G CATS,{cells}\n"
    assert is_sheet(document_of("s.csv", text.encode()))
