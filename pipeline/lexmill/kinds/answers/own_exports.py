"""Telling an export of the table `answers` from a sheet to which its editor has added columns."""

import re

from lexmill.store.schemas import TABLES

# Nobody would think of these headings for a column of their own.
_OUR_HEADINGS = {"puzzle_source", "puzzle_item", "stated_item", "mark_key", "public_name", "secret_score"}
# An editor might use these, so their cells must be as lexmill writes them too.
_OUR_CELLS = {
    "source": r".+\.\w{3,4}(/.+)?",
    "verdict": "best|valid|invalid|unknown_puzzle",
    "best_score": r"\d*",
    "counts": "true|false",
    "late": "true|false",
}


def is_export(headings: list[str], rows: list[list[str]]) -> bool:
    """`rows` are the first few, each with a cell for every heading."""
    if not _OUR_HEADINGS.isdisjoint(headings):
        return True
    if not rows or not set(headings) <= set(TABLES["answers"]):
        return False
    return any(
        any(cells) and all(re.fullmatch(_OUR_CELLS[heading], cell) for cell in cells)
        for heading, *cells in zip(headings, *rows, strict=True)
        if heading in _OUR_CELLS
    )
