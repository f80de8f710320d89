"""An answer sheet as spreadsheets save it: any delimiter, a title above the heading, columns in any order."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import polars as pl
from polars import col, when

from pipeline.errors import InputError, Warn, quoted
from pipeline.kinds.answers.sheet_dates import read_dates
from pipeline.text import Document, is_comment

NO_ITEM = -1  # in `stated_item`: the cell holds no number

# Each column, and what its heading may be, the likeliest first.
_NEEDED = {"name": ("solver", "player", "name"), "puzzle": ("puzzle",), "answer": ("answer",)}
_HEADINGS = _NEEDED | {"stated_item": ("item",), "date": ("date", "timestamp")}
_LINES_ABOVE = 30
_ROWS_AT_A_TIME = 100_000
_CURLY_QUOTED = re.compile(r"(?<![^,;\t\n]) *[“„]([^“”\"\n]*)[”“] *(?![^,;\t\n])")


class _Heading(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]  # where each of ours is


def is_sheet(document: Document) -> bool:
    return _heading_of(document) is not None


def read_sheet(document: Document, warn: Warn) -> pl.DataFrame:
    """Those columns of `answers` that the sheet alone decides."""
    heading = _heading_of(document)
    assert heading
    if lacking := [names[0] for column, names in _NEEDED.items() if column not in heading.columns]:
        cause = f"the sheet has no column '{lacking[0]}'; expected solver, puzzle and answer"
        raise InputError(heading.line, "sheet", cause)
    schema = {"line": pl.Int32} | dict.fromkeys(heading.columns, pl.String)
    found, parts = _rows(document.text, heading, warn), [pl.DataFrame(schema=schema)]
    while some := list(islice(found, _ROWS_AT_A_TIME)):
        parts.append(pl.DataFrame(some, schema, orient="row"))
    rows = pl.concat(parts).with_columns(pl.lit("").alias(name) for name in _HEADINGS if name not in schema)
    # An apostrophe is how a spreadsheet is told that -AEI is no formula.
    rows = rows.with_columns(col(*_HEADINGS).str.strip_chars().str.replace(r"^'([-=+@])", "$1"))
    number = (
        col("stated_item").str.normalize("NFKC").str.extract(r"^#?([0-9]{1,9})(?:[.,]0*)?$").cast(pl.Int32)
    )
    for line, written in rows.filter(col("stated_item") != "", number.is_null())[
        "line", "stated_item"
    ].rows():
        warn(line, "sheet-row", f"the item is {quoted(written)}; expected a number from 0")
    for line in rows.filter(name="")["line"]:
        warn(line, "sheet-row", "this row names no solver, so it counts for nobody")
    return rows.with_columns(
        item=pl.int_range(pl.len()),
        name=when(col("name") != "").then("name"),
        stated_item=when(col("stated_item") != "").then(number.fill_null(NO_ITEM)),
        date=read_dates(rows["date"], rows["line"], warn),
    )


def _heading_of(document: Document) -> _Heading | None:
    """One that lacks a column is still a sheet's, if it has `solver` and another."""
    for number, line in enumerate(document.head.split("\n", _LINES_ABOVE)[:_LINES_ABOVE], 1):
        if "answer" not in line.lower() and "puzzle" not in line.lower():
            continue
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = [cell.strip(" \t*_:#'“”").lower() for cell in cells]
            columns = {
                column: names.index(name)
                for column, known in _HEADINGS.items()
                if (name := next((each for each in known if each in names), None))
            }
            if len(columns.keys() & _NEEDED) + ("solver" in names) >= len(_NEEDED):
                return _Heading(number, delimiter, cells, columns)
    return None


def _rows(text: str, heading: _Heading, warn: Warn) -> Iterator[tuple[object, ...]]:
    """Each with its line. Empty rows, comments and repeats of the heading are none."""
    body = "".join(text.split("\n", heading.line)[heading.line :])
    body = body if body.isascii() else _CURLY_QUOTED.sub(r'"\1"', body)
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(body))
    reader = csv.reader(lines, delimiter=heading.delimiter, skipinitialspace=True, strict=True)
    places, width, line = list(heading.columns.values()), len(heading.cells), heading.line + 1
    try:
        for cells in reader:
            if cells != heading.cells and not _is_no_row(cells):
                cells = cells if len(cells) == width else _fitted(cells, heading, line, warn)
                yield line, *map(cells.__getitem__, places)
            line = heading.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(line, "sheet", f"this row is not valid CSV ({error}); is a quote missing?") from None


def _is_no_row(cells: list[str]) -> bool:
    return not "".join(cells).strip(" \t-:=`") or (is_comment(cells[0]) and not any(cells[1:]))


def _fitted(cells: list[str], heading: _Heading, line: int, warn: Warn) -> list[str]:
    """Typed by hand, an answer such as (7,7,false,cat) has no quotes round it."""
    width, at = len(heading.cells), heading.columns["answer"]
    while len(cells) > width and not cells[-1].strip():
        cells = cells[:-1]
    end = at + len(cells) - width + 1
    if end <= at + 1:
        return cells + [""] * (width - len(cells))
    if not ("(" in cells[at] and ")" in cells[end - 1]):
        cause = f"this row has {len(cells)} cells, and the heading {width}; took the rest for the answer's"
        warn(line, "sheet-row", cause)
    return [*cells[:at], heading.delimiter.join(cells[at:end]), *cells[end:]]
