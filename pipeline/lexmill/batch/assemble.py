"""Assemble the next snapshot from the workers' receipts and the published segments.

`find_changes` works out the new table `files`, and `assemble` then makes the segments of every table.
A file that has rows but cannot be read or solved tonight is *held over*: it keeps them, and gains a problem.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from polars import col

from lexmill.batch.own_queries import with_query_errors
from lexmill.batch.plan import Plan, PublishedState
from lexmill.batch.receipts import FILE_COLUMNS, FileResult, Receipt, file_rows
from lexmill.batch.solve import FailedTask
from lexmill.kinds.kind import NextSnapshot
from lexmill.kinds.registry import HOOKS, PUZZLE_TYPES, TABLES
from lexmill.metadata.linking.link import link_segments
from lexmill.reviews.kept_reviews import KeptReviews
from lexmill.reviews.merge import MergedReviews, merge_reviews, read_new_reviews
from lexmill.settings.needs import needs_text
from lexmill.settings.tree import SettingsTree
from lexmill.sources.unsolved import UNREADABLE, WORKER, UnsolvedFile, refused_file
from lexmill.store.migrations import scan_segments, upgrade_segments
from lexmill.store.names import BATCHES, NEW_REVIEWS
from lexmill.store.segments import (
    Segment,
    drop_sources,
    merge_segments,
    segments_except,
    segments_of,
    write_segments,
)
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import Problem
from lexmill.support.frames import is_one_of
from lexmill.support.text import folder_of
from lexmill.tables.core import FILES, PROBLEMS, problem_rows
from lexmill.tables.reviews import REVIEW_TABLES

_Row = tuple[Any, ...]

_HELD_OVER = "held over"  # the fingerprint of a file that is held over
_OLD_ROWS = "its rows are from an earlier run"
_RETRY = "retry"  # no settings give this fingerprint, so the next run tries the file again


@dataclass(frozen=True)
class FileChanges:
    """The table `files` after tonight's solving, and how it differs from the published one."""

    files: pl.LazyFrame  # every row of the new table
    new_files: pl.LazyFrame  # the rows that the snapshot lacks; they wait on disk to save memory
    new_segments: list[Segment]  # of the batches, and with the new rows of `files` and `problems`
    unchanged: pl.Series  # sources that keep their row in `files`
    newly_held_over: pl.Series  # sources that keep their old rows, but get a new one in `files`
    total: int
    added: int
    changed: int
    removed: int

    def new_hashes(self) -> pl.DataFrame:
        """Return the `source` and `sha256` of the files that were solved tonight."""
        is_solved = col("needs").is_not_null() & ~is_one_of("source", self.newly_held_over)
        return self.new_files.filter(is_solved).select("source", "sha256").collect()

    def counts(self, snapshot: Snapshot) -> dict[str, int]:
        """Count the files for the log of runs. The statuses are the snapshot's, as linking changes some."""
        statuses = {"warnings": "warning", "rejected": "rejected", "skipped": "skipped"}
        sums = {column: (col("status") == status).sum() for column, status in statuses.items()}
        counts = snapshot.scan(FILES).select(**sums).collect().row(0, named=True)
        return dict(counts, files=self.total, added=self.added, changed=self.changed, removed=self.removed)


def find_changes(
    plan: Plan,
    published: pl.DataFrame,
    receipts: list[Receipt],
    failed: list[FailedTask],
    tree: SettingsTree,
    folder: Path,
) -> FileChanges:
    """Work out the new table `files` from the `published` one and from what became of each file.

    The receipts list only pieces, since their segments have the rows of the whole files.
    """
    with_rows = published.drop_nulls(["needs", "fingerprint"])
    unsolved, pieces, problems = _collect_results(plan, receipts, failed, with_rows["source"])
    held_over = _files_to_hold_over(with_rows, unsolved)
    newly_held_over = held_over.filter(col("fingerprint") != _HELD_OVER).with_columns(
        status=col("status").replace("ok", "warning"),
        row_count=col("row_count") + 1,  # for the problem that says why
        fingerprint=pl.lit(_HELD_OVER),
    )
    problems += [(source, *_why_held_over(unsolved.get(source))) for source in newly_held_over["source"]]
    refused = FILES.rows_from(FILE_COLUMNS, starmap(_unsolved_row, unsolved.items()))
    refused = refused.join(held_over, "source", "anti")
    newly_refused = refused.join(published, ["source", "fingerprint"], "anti")
    problems += [(source, *each) for source in newly_refused["source"] for each in unsolved[source].problems]
    other_files = pl.concat([file_rows(_join_pieces(pieces, tree)), newly_refused, newly_held_over])
    segments = list(write_segments(folder, [(FILES, other_files), (PROBLEMS, problem_rows(problems))]))
    unwanted = set(held_over["source"])  # some pieces of a file that is held over may have finished
    wanted = (each for each in receipts if unwanted.isdisjoint(result.source for result in each.files))
    segments += [segment for receipt in wanted for segment in receipt.segments(folder)]
    present = pl.concat([frame.select("source") for frame in (plan.files, refused, held_over)])
    return _compare_files(published, present, segments, newly_held_over["source"])


def _compare_files(
    published: pl.DataFrame, present: pl.DataFrame, new_segments: list[Segment], newly_held_over: pl.Series
) -> FileChanges:
    """Join the new rows of `files` with the published rows of the other sources that are `present`."""
    new_files = scan_segments(new_segments, FILES)
    versions = new_files.select("source", "sha256", "fingerprint").collect()
    unchanged = published.join(present, "source", "semi").join(versions, "source", "anti")
    files, total = pl.concat([unchanged.lazy(), new_files]), unchanged.height + versions.height
    added = versions.join(published, "source", "anti").height
    same = versions.join(published, versions.columns, "semi", nulls_equal=True).height
    changed, removed = versions.height - added - same, published.height + added - total
    counts = (total, added, changed, removed)
    return FileChanges(files, new_files, new_segments, unchanged["source"], newly_held_over, *counts)


def _collect_results(
    plan: Plan, receipts: list[Receipt], failed: list[FailedTask], with_rows: pl.Series
) -> tuple[dict[str, UnsolvedFile], list[FileResult], list[_Row]]:
    """Return the unsolved files, the results of the others' pieces, and a problem for each piece that failed.

    If a piece fails of a file in `with_rows`, the whole file is unsolved, so that it keeps all its old rows.
    """
    unsolved = plan.unsolved | {source: why for each in receipts for source, why in each.unsolved.items()}
    results = [result for receipt in receipts for result in receipt.files]
    problems: list[_Row] = []
    for task, failure in failed:
        source, code = task.source, WORKER + failure.kind
        if (piece := task.piece) and source not in with_rows:
            message = f"{piece.lines:,} lines from here: {failure.message}"
            problems.append((source, piece.first_line, "error", code, message, None))
            results.append(
                FileResult(source, piece.kind, piece.sha256, piece.size, "[]", _RETRY, piece, errors=1)
            )
        else:
            problem = Problem(None, "error", code, failure.message)
            unsolved[source] = UnsolvedFile(refused_file(source, problem).kind, "rejected", (problem,))
    return unsolved, [result for result in results if result.source not in unsolved], problems


def _files_to_hold_over(with_rows: pl.DataFrame, unsolved: dict[str, UnsolvedFile]) -> pl.DataFrame:
    """Select the files that the machine failed to read or solve, or whose folder or archive it failed on."""
    failed = {source for source, file in unsolved.items() if file.is_machine_fault}
    if not failed:
        return with_rows.clear()

    def has_failed(source: str) -> bool:
        return source in failed or (bool(source) and has_failed(folder_of(source)))

    return with_rows.filter(pl.Series(map(has_failed, with_rows["source"]), dtype=pl.Boolean))


def _why_held_over(file: UnsolvedFile | None) -> Problem:
    if file and (problem := file.problems[0]).code.startswith(WORKER):
        return problem._replace(message=f"{problem.message}; {_OLD_ROWS}")
    return Problem(None, "warning", UNREADABLE, f"cannot be read now; {_OLD_ROWS}")


def _join_pieces(results: list[FileResult], tree: SettingsTree) -> Iterator[FileResult]:
    """Yield one result for each long file, adding up the results of its pieces."""
    pieces: dict[str, list[FileResult]] = defaultdict(list)
    for result in results:
        pieces[result.source].append(result)
    for source, parts in pieces.items():
        needs = needs_text(frozenset(tuple(need) for part in parts for need in json.loads(part.needs)))
        whole = FileResult(source, parts[0].kind, parts[0].sha256, parts[0].size, needs, _RETRY)
        if all(part.fingerprint != _RETRY for part in parts):
            whole.fingerprint = whole.fingerprint_under(tree.for_file(source))
        for part in parts:
            whole.data_rows += part.data_rows
            whole.warnings += part.warnings
            whole.errors += part.errors
        yield whole


def _unsolved_row(source: str, file: UnsolvedFile) -> _Row:
    kind, status, problems, sha256, size, reason = msgspec.structs.astuple(file)
    return source, kind, status, sha256, size, len(problems), None, file.fingerprint, reason


def assemble(
    published: PublishedState, changes: FileChanges, tree: SettingsTree, work: Path
) -> MergedReviews:
    """Join the new segments with what remains of the old ones, merge the small ones, and link them all."""
    folder = work / BATCHES
    held_over = _sources(changes.files.filter(fingerprint=_HELD_OVER))
    segments = [*changes.new_segments, *_remaining_segments(published, changes, folder)]
    new_reviews, kept_reviews = read_new_reviews(work / NEW_REVIEWS), KeptReviews(tree.job.out)
    merged = merge_reviews(folder, segments, new_reviews, kept_reviews, published.damaged > 0)
    segments, warnings = merged.segments, {}
    for across_files in filter(None, (hooks.across_files for hooks in HOOKS)):
        segments, codes, rows = across_files(NextSnapshot(segments, tree, held_over, folder, PUZZLE_TYPES))
        warnings[codes] = rows
    removed = published.files.lazy().join(changes.files, "source", "anti")
    is_linked = published.is_linked_with(tree.annotations)
    changed = _sources(pl.concat([changes.new_files, removed])) if is_linked else None
    segments = merge_segments(folder, segments)  # first, so that linking rewrites few segments, not many
    linkers = filter(None, (hooks.link for hooks in HOOKS))
    segments = link_segments(folder, segments, tree.annotations, held_over, changed, warnings, linkers)
    return merged._replace(segments=with_query_errors(segments, tree.job))


def _remaining_segments(published: PublishedState, changes: FileChanges, folder: Path) -> Iterable[Segment]:
    """Return the published segments, with today's columns and without the rows of changed or lost files."""

    def keep(sources: pl.Series, segments: list[Segment]) -> Iterator[Segment]:
        present = published.files["source"]
        if published.damaged:  # rows may then be left whose file has no row in `files`
            present = pl.concat([present, *(each.read(["source"])["source"].unique() for each in segments)])
        return drop_sources(folder, segments, present.filter(~present.is_in(sources.implode())))

    unchanged = changes.unchanged
    old = [segment for segment in published.segments if segment.rows]
    old = [
        *keep(unchanged, segments_of(old, FILES)),
        *keep(pl.concat([unchanged, changes.newly_held_over]), segments_except(old, FILES, *REVIEW_TABLES)),
        *segments_of(old, *REVIEW_TABLES),
    ]
    if (snapshot := published.snapshot) and not snapshot.is_current(TABLES):
        return upgrade_segments(folder, old, snapshot.manifest.format)
    return old


def _sources(files: pl.LazyFrame) -> pl.Series:
    return files.select("source").collect().to_series()
