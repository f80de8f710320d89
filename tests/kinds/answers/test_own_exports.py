import pytest

from lexmill.kinds.answers.sheet import is_sheet
from lexmill.kinds.registry import document_of
from tests.helpers import POSITION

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
