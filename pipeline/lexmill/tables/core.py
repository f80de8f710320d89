"""The tables that every output folder has, whatever its inputs: files, problems, runs and indices."""

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl
from polars import Boolean, Date, Datetime, Float64, Int32, Int64, String

from lexmill.support.errors import Problem
from lexmill.tables.table import Column, Table

FILES = Table(
    "files",
    "One row per input file, archive and archive member.",
    {
        "source": Column(String, "Path below the input folder", "path"),
        "kind": Column(String, "Its [kind](inputs.md), or `archive`, `settings` or `other`", "plain"),
        "status": Column(
            String,
            "`ok`, `warning` (solved, with open problems), `rejected` or `skipped` (not an input)",
            "plain",
        ),
        "sha256": Column(String, "The hash of its content; null if the file was not read", "plain"),
        "size": Column(Int64, "Its size in bytes"),
        "row_count": Column(Int64, "The rows that solving it gave; a run uses this to notice lost rows"),
        "needs": Column(String, "The settings that its result depends on"),
        "fingerprint": Column(
            String, "A hash of the settings in `needs`, and of the kind's version", "plain"
        ),
        "reason": Column(String, "Why the file is skipped"),
        "publish": Column(Boolean, "Its [setting](publishing.md) `publish`; null if none holds"),
        "opens": Column(Date, "Its setting `opens`; null if none holds"),
        "closes": Column(Date, "Its setting `closes`; null if none holds"),
        "withheld_by": Column(String, "The settings file, folder or archive whose fault keeps it private"),
    },
    has_items=False,
    items_are=None,
    public_rows=lambda rows, states: rows.filter(states.is_shown()),
)

PROBLEMS = Table(
    "problems",
    "One row per warning or error.",
    {
        "source": Column(String, "The file that has the problem"),
        "line": Column(Int32, "From 1; null if the problem is with the file as a whole"),
        "severity": Column(String, "`warning` (worked round) or `error` (the line or file is not solved)"),
        "code": Column(String, "A short, stable name for the cause, such as `score-differs`"),
        "message": Column(String, "The cause, and what was expected"),
        "acknowledged": Column(
            Boolean, "The settings say that this warning is known, or a result settles it"
        ),
        "item": Column(Int32, "The game, position or puzzle that has it; null if it is not about one"),
    },
    has_items=False,
    items_are=None,
    public_rows=lambda rows, states: rows.clear(),
    migrations={2: {"acknowledged": pl.lit(False)}},
)

RUNS = Table(
    "runs",
    "One row per run. It is kept apart from the snapshots, at `OUT/runs/runs.parquet`.",
    {
        "run": Column(Int64, "The run's number, from 1"),
        "started": Column(Datetime("us", "UTC"), "When it started, in UTC"),
        "outcome": Column(
            String, "`published`, `unchanged`, `failed` or `interrupted` (or killed, or running)"
        ),
        "error": Column(String, "Why the run, or its report, failed; also under `--fail-on`"),
        "snapshot": Column(String, "The snapshot that was current when it ended"),
        "inputs": Column(String, "The input folder"),
        "files": Column(Int64, "Rows in `files`"),
        "added": Column(Int64, "Files that the previous snapshot did not have"),
        "changed": Column(Int64, "Files whose content or settings changed"),
        "removed": Column(Int64, "Files that are gone"),
        "solved": Column(Int64, "Files that this run read and solved"),
        "resumed": Column(Int64, "Files taken over from the finished batches of an interrupted run"),
        "warnings": Column(Int64, "Files with the status `warning`"),
        "rejected": Column(Int64, "Files with the status `rejected`"),
        "skipped": Column(Int64, "Files with the status `skipped`"),
        "workers": Column(Int32, "How many batches were solved at a time"),
        "seconds": Column(Float64, "How long the whole run took"),
        "scan_seconds": Column(Float64, "The time spent finding out what changed"),
        "solve_seconds": Column(Float64, "The time spent solving"),
        "publish_seconds": Column(Float64, "The time spent writing the snapshot"),
        "report_seconds": Column(Float64, "The time spent writing the report"),
        "lexmill_version": Column(String, "The version of lexmill"),
        "format_version": Column(Int32, "The format of the output folder"),
        "python_version": Column(String, "The version of Python"),
        "polars_version": Column(String, "The version of Polars, which wrote the tables"),
        "reviewed_turns": Column(Int64, "Turns and positions that this run reviewed"),
        "review_seconds": Column(Float64, "The time spent reviewing"),
        "review_options": Column(String, "A hash of the review's settings; null with review off"),
        "quick_snapshot": Column(String, "The snapshot published before the review, if others followed"),
    },
    has_items=False,
)

SIGNATURES = Table(
    "signatures",
    "One row per word of an index, at `OUT/indices/<index>/signatures.parquet`.",
    {
        "word": Column(String, "The word"),
        "signature": Column(String, "Its tiles in alphabetical order; anagrams share it"),
        "length": Column(Int32, "How many tiles it has"),
        "value": Column(Int32, "The face value of its tiles"),
        "spellings": Column(Int32, "How many entries of the list spell it (`Al` and `al` are two)"),
        "probability_rank": Column(
            Int32, "Its place among the words of its length, from 1, by the chance of drawing it"
        ),
        "definition": Column(String, "What the word list says that it means, if anything"),
    },
    has_items=False,
)

PREFIXES = Table(
    "prefixes",
    "The prefix tree of an index, shortest prefixes first, at `OUT/indices/<index>/prefixes.parquet`.",
    {
        "prefix": Column(String, "The start of at least one word; the first row is the empty prefix"),
        "is_word": Column(Boolean, "The prefix is a word itself"),
        "next_letters": Column(Int64, "Bit n is set if the tile set's nth letter, from 1, can follow"),
        "first_child": Column(Int64, "The row, from 0, of the first longer prefix; the others follow it"),
    },
    has_items=False,
)

INDEX_TABLES = (SIGNATURES, PREFIXES)


def problem_rows(problems: Iterable[Sequence[Any]]) -> pl.DataFrame:
    """Make rows of `problems` from tuples, each of a source and then the fields of a Problem."""
    return PROBLEMS.rows_from(("source", *Problem._fields), problems).with_columns(acknowledged=False)
