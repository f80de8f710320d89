"""Read a sheet as spreadsheets save it: CSV with any delimiter, and perhaps a title above the heading."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from lexmill.support.errors import InputError
from lexmill.support.text import Document, is_comment

if TYPE_CHECKING:
    import polars as pl

_DELIMITERS = ",;\t|"
_LINES_ABOVE = 30
_JSON_START = re.compile(r"""\s*(?:[\[{]\s*)+["'“]""")
_KEY_AND_LIST = re.compile(r"\s*\w[\w ]{0,30}[:=] *[^\s,;|][^:=]*$")  # `Q1: Name,Q2: Pond` has two keys
_CURLY_QUOTED = re.compile(r"(?<![^,;\t\n]) *[“„]([^“”\"\n]*)[”“] *(?![^,;\t\n])")


class Heading(NamedTuple):
    """The row of a sheet that names its columns."""

    line: int  # within the document's own text, from 1
    delimiter: str
    cells: list[str]


def possible_headings(document: Document, telltale: re.Pattern[str]) -> Iterator[Heading]:
    """Yield each of the first lines that matches `telltale`, split by each delimiter that it has.

    A list may hold any word. So JSON has no heading, and nor has a line such as `Words: solver, puzzle`.
    """
    if _JSON_START.match(document.text):
        return
    for number, line in enumerate(document.head.split("\n", _LINES_ABOVE)[:_LINES_ABOVE], 1):
        for delimiter in _DELIMITERS if telltale.search(line) and not _KEY_AND_LIST.match(line) else ():
            if delimiter in line:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                yield Heading(number, delimiter, cells)


def first_rows(document: Document, heading: Heading) -> list[list[str]]:
    """Return the whole rows at the start of the file, which is all that recognising it may read."""
    lines = document.head.split("\n")[heading.line :]
    lines = lines if document.head == document.text else lines[:-1]
    rows = csv.reader(lines, delimiter=heading.delimiter, skipinitialspace=True)
    return [cells for cells in rows if len(cells) == len(heading.cells)]


def read_rows(document: Document, heading: Heading) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row below the heading.

    Empty rows, rules, comments and repeated headings are left out. A row may have any number of cells.
    """
    body = "".join(document.text.split("\n", heading.line)[heading.line :])
    body = body if body.isascii() else _CURLY_QUOTED.sub(r'"\1"', body)
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(body))
    reader = csv.reader(lines, delimiter=heading.delimiter, skipinitialspace=True, strict=True)
    line = first_line = document.first_line + heading.line
    try:
        for cells in reader:
            if cells != heading.cells and not _is_filler(cells):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(line, "sheet", f"this row is not valid CSV ({error}); is a quote missing?") from None


def cells_frame(rows: Iterator[tuple[object, ...]], names: Iterable[str]) -> "pl.DataFrame":
    """Gather rows that each have a line's number, and then a cell for each of the names."""
    import polars as pl  # slow to import, and commands on one file need none of it

    from lexmill.support.frames import frame_of

    cells = frame_of(rows, {"line": pl.Int32} | dict.fromkeys(names, pl.String))
    # An apostrophe is how a spreadsheet is told that -AEI is no formula.
    return cells.with_columns(pl.col(pl.String).str.strip_chars().str.replace(r"^'([-=+@])", "$1"))


def _is_filler(cells: list[str]) -> bool:
    return not "".join(cells).strip(" \t-:=`") or (is_comment(cells[0]) and not any(cells[1:]))
