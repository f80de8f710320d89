"""The table of answers, and the table of the cells of forms that answer no puzzle."""

from dataclasses import replace
from functools import partial

import polars as pl
from polars import Boolean, Date, Datetime, Int32, Int64, String, col, when

from lexmill.support.text import EMAIL_ADDRESS
from lexmill.tables.states import RELEASED, UNSET, FileStates
from lexmill.tables.table import Column, Table

_FULL_POINTS = pl.max_horizontal("best_score", 1)
_NUMBER_OF_ADDRESS = when(col("solver").str.contains(EMAIL_ADDRESS)).then("solver").rank("dense")
_PERSONAL = rf"{EMAIL_ADDRESS}|\S[/\\]\S|(?:\d[ ().-]*){{7}}"  # an address, a path or a telephone number
_ADDED_IN_FORMAT_3 = {
    "late": pl.lit(False),
    "points": when("counts", verdict="best")
    .then(_FULL_POINTS)
    .when("counts")
    .then(pl.min_horizontal("score", _FULL_POINTS - 1))
    .otherwise(0),
    "public_name": pl.format("Solver {}", _NUMBER_OF_ADDRESS).fill_null(col("solver")),
    "secret_score": pl.lit(0),
}


def _public_answers(
    answers: pl.LazyFrame, states: FileStates, puzzle_states: tuple[str, ...] = (RELEASED,)
) -> pl.LazyFrame:
    shown = answers.filter(states.is_shown(), states.is_in_state(*puzzle_states, column="puzzle_source"))
    # A reason may quote an address without its punctuation, where scrubbing would not find it.
    is_quotable = states.is_in_state(RELEASED, column="puzzle_source") & ~col("answer").str.contains(
        _PERSONAL
    )
    return shown.with_columns(when(is_quotable).then(col("answer", "reason")), solver="public_name")


ANSWERS = Table(
    "answers",
    "One row per row of an answer sheet, or per cell of a form that answers a puzzle.",
    {
        "line": Column(Int32, "Where the row starts in its file"),
        "solver": Column(String, "The name after aliases, with the e-mail address if two share it", "typed"),
        "name": Column(String, "The name as the sheet has it"),
        "date": Column(Date, "The date as the sheet has it, not converted to the job's time zone"),
        "puzzle": Column(String, "The puzzle as the sheet names it, in a cell or in a heading"),
        "stated_item": Column(Int32, "The sheet's `item`; -1 if that is no number"),
        "puzzle_source": Column(String, "The `source` of the puzzle; null if no file fits", "path"),
        "puzzle_item": Column(Int32, "The `item` of the puzzle"),
        "answer": Column(String, "The answer as the sheet has it", "typed"),
        "verdict": Column(String, "`best`, `valid`, `invalid` or `unknown_puzzle`", "plain"),
        "score": Column(Int32, "The answer's score; 0 unless it is best or valid"),
        "best_score": Column(Int32, "The most that the puzzle allows, with the secret words that were found"),
        "reason": Column(String, "What is wrong with the answer", "typed"),
        "move": Column(String, "A valid move or rack word, as lexmill writes it", "plain"),
        "counts": Column(Boolean, "It is the solver's first answer to this puzzle, and not late"),
        "mark_key": Column(String, "A hash of the puzzle; the row is marked again when it changes"),
        "time": Column(Datetime("us"), "When it was given, in the job's time zone"),
        "late": Column(Boolean, "It was given after the puzzle's `closes` day"),
        "points": Column(Int64, "The points that it earns; 0 unless it counts"),
        "public_name": Column(String, "The solver's name on the public site, which has no e-mail address"),
        "email": Column(String, "The e-mail address as the sheet has it"),
        "utc_time": Column(Datetime("us", "UTC"), "When it was given, if the sheet states a time zone"),
        "likely_time": Column(Datetime("us"), "The likelier reading of a date that may be read two ways"),
        "secret_score": Column(Int32, "The part of `score` that comes from secret words"),
        "heading_line": Column(Int32, "In a form, the line of the heading; null in any other sheet"),
        "from_settings": Column(Boolean, "In a form, `puzzle` and `stated_item` are from the settings"),
    },
    items_are="answers",
    has_row_per_item=True,
    row_noun="answer",
    public_rows=_public_answers,
    people=("solver", "public_name"),
    migrations={3: _ADDED_IN_FORMAT_3},
)

RANKED_ANSWERS = replace(ANSWERS, public_rows=partial(_public_answers, puzzle_states=(RELEASED, UNSET)))
"""The table as the public ranking of solvers reads it: answers to a puzzle with no settings count too."""

_READ = "line heading_line puzzle stated_item from_settings answer name email date time utc_time likely_time"

FORM_CELLS = Table(
    "form_cells",
    "One row per filled cell of a [form](puzzle-desk.md#forms) whose column fits no puzzle. "
    "It moves to `answers` once one fits.",
    {name: ANSWERS.columns[name] for name in _READ.split()},
    items_are=None,
    public_rows=lambda rows, states: rows.clear(),
)


def as_form_cells(rows: pl.DataFrame) -> pl.DataFrame:
    """Make rows of `form_cells`. Linking works out `time` from any `utc_time`, so it is left out there."""
    cells = FORM_CELLS.rows(rows.select(FORM_CELLS.schema.names()))
    return cells.with_columns(time=when(col("utc_time").is_null()).then("time"))
