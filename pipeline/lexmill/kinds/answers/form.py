"""Read a form into a row for each cell under a question. Marking finds which of those are answers."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import polars as pl
from polars import col, when

from lexmill.kinds.answers.form_layout import QUESTIONS, form_rows
from lexmill.kinds.answers.puzzle_names import words_of
from lexmill.kinds.answers.sheet import Layout, pick_column, with_names_and_times
from lexmill.support import limits
from lexmill.support.errors import InputError, Problem, Warn, first_few
from lexmill.support.sheets import cells_frame
from lexmill.support.text import Document

_MOST_WARNINGS = 3  # of one code, since the sheet may prove to be about no puzzle


class CitedPuzzle(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    puzzle: str
    item: Annotated[int, msgspec.Meta(ge=0, lt=10**9)] | None = None


class FormOptions(msgspec.Struct, frozen=True):
    """The section `[forms]` of the settings, which names columns by their headings."""

    name: str | None = None
    ignore: tuple[str, ...] = ()
    puzzles: dict[str, str | CitedPuzzle] = msgspec.field(default_factory=dict)


def read_form(document: Document, layout: Layout, options: FormOptions, warn: Warn) -> pl.DataFrame:
    """Read the columns of the table `form_cells`."""
    cited = _cited_puzzles(layout, options)
    layout = _apply_options(layout, options, set(cited))
    headings, questions = layout.heading.cells, layout.columns[QUESTIONS]
    heading_line = document.first_line + layout.heading.line - 1 - "".join(headings).count("\n")
    warnings = list[Problem]()

    def hold_warning(line: int | None, code: str, message: str) -> None:
        warnings.append(Problem(line, "warning", code, message))

    cells = cells_frame(_wanted_cells(document, layout, hold_warning), map(str, layout.places))
    cells = cells.filter(pl.any_horizontal(False, *(col(str(at)) != "" for at in questions)))
    own = {role: pick_column(role, cells, layout) for role in ("email", "date", "time")}
    rows = cells.select("line", name=_full_name(cells, layout), **own)
    is_signed = rows.is_empty() or any((rows[each] != "").any() for each in ("name", "email"))
    rows = with_names_and_times(rows, hold_warning)
    if not is_signed:
        cause = "no column holds the solvers' names, so the rows count for nobody; set name under [forms]"
        warnings = [each for each in warnings if each.code != "sheet-row"]
        hold_warning(heading_line, "sheet-row", cause)
    for warning in first_few(warnings, _MOST_WARNINGS):
        warn(warning.line, warning.code, warning.message)
    asked = [
        (at, *msgspec.structs.astuple(cited.get(at, CitedPuzzle(headings[at].strip())))) for at in questions
    ]
    columns = pl.DataFrame(
        asked, {"at": pl.Int64, "puzzle": pl.String, "stated_item": pl.Int32}, orient="row"
    )
    answers = cells.select("line", *map(str, questions)).unpivot(index="line", value_name="answer")
    answers = answers.select("line", col("answer").cast(pl.String), at=col("variable").cast(pl.Int64))
    return (
        answers.filter(col("answer") != "")
        .join(columns, "at")
        .join(rows, "line")
        .sort("line", "at")
        .with_columns(item=pl.int_range(pl.len()), heading_line=heading_line)
        .with_columns(from_settings=col("at").is_in(list(cited)))
        .drop("at")
    )


def _places_of(written: str | None, layout: Layout) -> list[int]:
    """Find the columns that the settings mean by a heading. Case and punctuation do not matter."""
    key = written and (words_of(written) or written.strip())
    return [
        at for at, each in enumerate(layout.heading.cells) if key and key in (words_of(each), each.strip())
    ]


def _cited_puzzles(layout: Layout, options: FormOptions) -> dict[int, CitedPuzzle]:
    return {
        at: CitedPuzzle(cited) if isinstance(cited, str) else cited
        for heading, cited in options.puzzles.items()
        for at in _places_of(heading, layout)
    }


def _apply_options(layout: Layout, options: FormOptions, cited: set[int]) -> Layout:
    named = _places_of(options.name, layout)
    ignored = {at for heading in options.ignore for at in _places_of(heading, layout)}
    stated = cited.union(named, ignored)
    columns = {role: [at for at in places if at not in stated] for role, places in layout.columns.items()}
    columns |= {"name": named, "first_name": [], "last_name": []} if named else {}
    columns |= {QUESTIONS: sorted({*columns[QUESTIONS], *cited - ignored}), "other": []}
    return Layout(layout.heading, columns)


def _full_name(cells: pl.DataFrame, layout: Layout) -> pl.Expr:
    """Join the parts of a name. Beside only one of them, a column such as Nom or Nombre is the other."""
    name, first, last = (pick_column(role, cells, layout) for role in ("name", "first_name", "last_name"))
    parts = (
        when(first != "").then(first).otherwise(name),
        when(last != "").then(last).when(first != "").then(name),
    )
    return pl.concat_str(parts, separator=" ", ignore_nulls=True).str.strip_chars()


def _wanted_cells(document: Document, layout: Layout, warn: Warn) -> Iterator[tuple[object, ...]]:
    """Yield each row's line number, and its cells in the columns of the layout."""
    heading, places = layout.heading, layout.places
    width = len(heading.cells)
    for count, (line, cells) in enumerate(form_rows(document, heading), 1):
        if count * width > limits.FORM_CELLS:
            raise InputError(line, "too-large", f"the form has more than {limits.FORM_CELLS:,} cells")
        if any(map(str.strip, cells[width:])):
            cause = f"this row has {len(cells)} cells, and the heading {width}, so it is left out"
            warn(line, "sheet-row", f"{cause}; put quotes around a cell with {heading.delimiter!r} in it")
        else:
            cells += [""] * (width - len(cells))
            yield line, *map(cells.__getitem__, places)
