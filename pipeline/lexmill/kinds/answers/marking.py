"""Marking the rows of `answers` that are new, or whose puzzle has changed."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import polars as pl
from polars import col, when

from lexmill.kinds.answers.sheet import NO_ITEM
from lexmill.kinds.answers.tables import ANSWERS
from lexmill.kinds.kind import AcrossFiles, NextSnapshot
from lexmill.kinds.marks import MARK, QUESTION, UNKNOWN, with_marks
from lexmill.kinds.wordsearch.tables import PUZZLES
from lexmill.store.migrations import scan_segments
from lexmill.store.segments import edit_segments, segments_except, segments_of
from lexmill.support.errors import counted, quoted
from lexmill.support.hashes import short_hash
from lexmill.support.text import folder_of, plain_name, suffix_of
from lexmill.tables.core import FILES, problem_rows

_CODES = ("unknown-puzzle", "which-puzzle")
_MENTION = ["source", "puzzle"]
_WARNINGS = 100  # of one code, for one sheet


def mark_sheets(snapshot: NextSnapshot) -> AcrossFiles:
    sheets = segments_of(snapshot.segments, ANSWERS)
    if not any(segment.rows for segment in sheets):
        return AcrossFiles(snapshot.segments, _CODES, problem_rows([]))
    stored = snapshot.scan(ANSWERS).select(*_MENTION, "puzzle_source", "mark_key").unique().collect()
    sizes = _puzzle_counts(snapshot)
    targets = _targets(stored.select(_MENTION).unique(), sizes, snapshot)
    # A puzzle that cannot be read tonight may have lost its word list too, so its marks stay.
    is_same_target = col("target").eq_missing(col("puzzle_source"))
    is_held = col("target").is_in(snapshot.held_over.implode()) & is_same_target
    is_due = col("mark_key").ne_missing(col("target_key")) & ~is_held.fill_null(False)

    def mark(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.join(targets, _MENTION, "left", maintain_order="left")
        marked = _marked(rows.filter(is_due), snapshot).select(ANSWERS.schema.names())
        return pl.concat([rows.filter(~is_due).select(marked.columns), marked]).sort("source", "item")

    due = stored.join(targets, _MENTION).filter(is_due)["source"].unique()
    sheets = list(edit_segments(snapshot.folder, sheets, due, mark))
    others = segments_except(snapshot.segments, ANSWERS)
    return AcrossFiles(
        others + sheets, _CODES, problem_rows(_warnings(scan_segments(sheets, ANSWERS), sizes))
    )


def _puzzle_counts(snapshot: NextSnapshot) -> pl.DataFrame:
    """Count the `puzzles` of each file that has any."""
    tables = (snapshot.scan(each.tables[0]) for each in snapshot.puzzle_types)
    last_items = (rows.group_by("source").agg(puzzles=col("item").max() + 1) for rows in tables)
    return pl.concat(last_items).collect()


def _targets(mentions: pl.DataFrame, sizes: pl.DataFrame, snapshot: NextSnapshot) -> pl.DataFrame:
    """The file that each mention means, and a key that changes with that file's content and settings."""
    paths = PuzzlePaths(sizes["source"])
    found = [paths.source_of(puzzle, sheet) for sheet, puzzle in mentions.iter_rows()]
    versions = puzzle_versions(snapshot.scan(FILES), snapshot.scan(PUZZLES), set(filter(None, found)))
    keys = {source: short_hash(source, *version) for source, version in versions.items()}
    return mentions.with_columns(
        target=pl.Series(found, dtype=pl.String),
        target_key=pl.Series([keys.get(source or "", "") for source in found], dtype=pl.String),
    )


def _marked(rows: pl.DataFrame, snapshot: NextSnapshot) -> pl.DataFrame:
    rows = rows.with_columns(
        puzzle_source="target",
        puzzle_item=col("stated_item").fill_null(0),
        mark_key="target_key",
        points=pl.lit(None, pl.Int64),  # so that linking works them out again, even for a sheet that is held
    )
    asked = ["puzzle_source", "puzzle_item", "answer"]
    questions = rows.select(asked).rename(dict(zip(asked, QUESTION, strict=True))).drop_nulls().unique()
    parts = (part for each in snapshot.puzzle_types for part in each.mark(questions, snapshot))
    marks = pl.concat([with_marks(questions.clear(), []), *parts])
    rows = rows.drop(MARK.names()).join(marks, left_on=asked, right_on=QUESTION, how="left")
    is_unknown = col("verdict").is_null()
    why = (
        when(col("target").is_null())
        .then(pl.lit("no board, rack or word search has this path"))
        .when(col("puzzle_item") == NO_ITEM)
        .then(pl.lit("its item is no number"))
        .otherwise(pl.format("the file has no puzzle as item {}; they count from 0", "puzzle_item"))
    )
    return rows.with_columns(
        col("verdict").fill_null(UNKNOWN),
        col("score", "secret_score").fill_null(0),
        reason=when(is_unknown)
        .then(why)
        .when(answer="")
        .then(pl.lit("the answer is empty"))
        .otherwise("reason"),
    )


def _warnings(answers: pl.LazyFrame, sizes: pl.DataFrame) -> Iterator[tuple[object, ...]]:
    def by_puzzle(rows: pl.LazyFrame, detail: str) -> Iterator[tuple[str, str, str, int, int]]:
        groups = rows.group_by(*_MENTION, detail).agg(col("line").min(), pl.len()).sort("source", "line")
        return groups.filter(pl.int_range(pl.len()).over("source") < _WARNINGS).collect().iter_rows()

    unknown = answers.filter(col("verdict") == UNKNOWN, col("stated_item").ne_missing(NO_ITEM))
    for source, puzzle, reason, line, rows in by_puzzle(unknown, "reason"):
        cause = f"{counted(rows, 'answer')} to {quoted(puzzle, 120)} cannot be marked: {reason}"
        yield source, line, "warning", "unknown-puzzle", cause, None
    several = sizes.lazy().filter(col("puzzles") > 1).rename({"source": "puzzle_source"})
    vague = answers.filter(col("stated_item").is_null()).join(several, "puzzle_source")
    for source, puzzle, count, line, rows in by_puzzle(vague, "puzzles"):
        those = counted(rows, "answer")
        cause = f"{quoted(puzzle, 120)} has {count:,} puzzles; {those} with no item went to the first"
        yield source, line, "warning", "which-puzzle", cause, None


class PuzzlePaths:
    """Finds the source that a sheet's column `puzzle` means."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._sources = set(sources)

    def source_of(self, written: str, sheet: str) -> str | None:
        """From the sheet's folder, else from the top. Case and extension may be off, if one file fits."""
        typed = written.replace("\\", "/")
        paths = [posixpath.normpath(posixpath.join(top, typed)).lstrip("/") for top in (folder_of(sheet), "")]
        for path in paths:
            if path in self._sources:
                return path
        fitting = (self._by_loose_name.get(_loosely(path), []) for path in paths)
        found = next(filter(None, fitting), [])
        return found[0] if len(found) == 1 else None

    @cached_property
    def _by_loose_name(self) -> dict[str, list[str]]:
        sources = defaultdict(list)
        for source in self._sources:
            name = _loosely(source)
            for spelling in {name, name.removesuffix(suffix_of(name))}:
                sources[spelling].append(source)
        return sources


def _loosely(path: str) -> str:
    return plain_name(path).casefold()


class PuzzleVersion(NamedTuple):
    """What the marks of a file's puzzles depend on."""

    sha256: str | None
    fingerprint: str | None
    generated_grid: str | None  # a puzzle can be generated anew from the same file and settings


def puzzle_versions(
    files: pl.LazyFrame, puzzles: pl.LazyFrame, sources: Collection[str]
) -> dict[str, PuzzleVersion]:
    """Return the version of each of the sources that the table `files` has."""
    is_wanted = pl.col("source").is_in(pl.Series(list(sources), dtype=pl.String).implode())
    grids = puzzles.filter(is_wanted, "generated").select("source", "grid")
    rows = files.filter(is_wanted).select("source", "sha256", "fingerprint").join(grids, "source", "left")
    return {source: PuzzleVersion(*version) for source, *version in rows.collect().iter_rows()}
