"""From receipts and verdicts to tonight's rows of `files` and `problems`, and to what they replace."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

import msgspec
import polars as pl
from polars import col

from lexmill.batch.execute import FailedTask
from lexmill.batch.plan import Plan
from lexmill.batch.tasks import FileResult, Receipt
from lexmill.kinds.registry import version_of
from lexmill.settings.needs import fingerprint, needs_text
from lexmill.settings.tree import SettingsTree
from lexmill.sources.unsolved import OTHER, UNREADABLE, WORKER, Status, UnsolvedFile, refused_file
from lexmill.support.errors import Problem
from lexmill.support.text import folder_of, suffix_of
from lexmill.tables.core import FILES, problem_rows

Row = tuple[Any, ...]

_COLUMNS = ("source", "kind", "status", "sha256", "size", "row_count", "needs", "fingerprint", "reason")
_HELD_OVER = "held over"  # the fingerprint of a file whose rows date from when it could last be solved
_OLD_ROWS = "its rows are from an earlier run"
_RETRY = "retry"  # no settings give this fingerprint, so the next run tries the file again


@dataclass(frozen=True)
class Ledger:
    files: pl.DataFrame  # every row of the new `files` table
    new_files: pl.DataFrame  # those that the snapshot does not have yet
    new_problems: pl.DataFrame  # all but those in the batches' own segments
    held_over: pl.Series  # sources that keep their old rows, and get a new one in `files`
    added: int
    changed: int
    removed: int

    @property
    def out_of_reach(self) -> pl.Series:
        """The sources that are held over, since tonight or longer."""
        return self.files.filter(fingerprint=_HELD_OVER)["source"]


def settle(
    plan: Plan,
    published: pl.DataFrame,
    receipts: list[Receipt],
    failed_tasks: list[FailedTask],
    tree: SettingsTree,
) -> Ledger:
    """`published` is the `files` table as it stands."""
    with_rows = published.filter(col("needs").is_not_null(), col("fingerprint").is_not_null())
    verdicts, results, problems = _gather(plan, receipts, failed_tasks, with_rows["source"])
    kept = _held_over(with_rows, verdicts)
    newly_kept = _newly_held_over(kept)
    problems += [(source, *_why_held_over(verdicts.get(source))) for source in newly_kept["source"]]
    judged = _frame(starmap(_verdict_row, verdicts.items())).join(kept, "source", "anti")
    newly_judged = judged.join(published, ["source", "fingerprint"], "anti")
    problems += [
        (source, *problem) for source in newly_judged["source"] for problem in verdicts[source].problems
    ]
    solved = _frame(map(_result_row, _whole_files(results, tree)))
    new_files = pl.concat([solved, newly_judged, newly_kept])
    present = pl.concat([frame.select("source") for frame in (plan.files, judged, kept)])
    unchanged = published.join(present, "source", "semi").join(new_files, "source", "anti")
    files = pl.concat([unchanged, new_files])
    added = new_files.join(published, "source", "anti").height
    same = new_files.join(published, ["source", "sha256", "fingerprint"], "semi", nulls_equal=True).height
    return Ledger(
        files=files,
        new_files=new_files,
        new_problems=problem_rows(problems),
        held_over=newly_kept["source"],
        added=added,
        changed=new_files.height - added - same,
        removed=published.height + added - files.height,
    )


def _held_over(with_rows: pl.DataFrame, verdicts: dict[str, UnsolvedFile]) -> pl.DataFrame:
    """Those that cannot be read or solved now, or lie in a folder or an archive that cannot be read."""
    closed = {source for source, verdict in verdicts.items() if verdict.is_machine_fault}
    if not closed:
        return with_rows.clear()

    def is_closed(source: str) -> bool:
        return source in closed or (bool(source) and is_closed(folder_of(source)))

    return with_rows.filter(pl.Series(map(is_closed, with_rows["source"]), dtype=pl.Boolean))


def _why_held_over(verdict: UnsolvedFile | None) -> Problem:
    if verdict and (problem := verdict.problems[0]).code.startswith(WORKER):
        return problem._replace(message=f"{problem.message}; {_OLD_ROWS}")
    return Problem(None, "warning", UNREADABLE, f"cannot be read now; {_OLD_ROWS}")


def _gather(
    plan: Plan, receipts: list[Receipt], failed_tasks: list[FailedTask], with_rows: pl.Series
) -> tuple[dict[str, UnsolvedFile], list[FileResult], list[Row]]:
    """What became of each file, and rows of `problems` for the pieces that no worker could finish.

    A file that has rows keeps them all, rather than have some of its pieces in their place.
    """
    verdicts = plan.verdicts | {source: v for receipt in receipts for source, v in receipt.verdicts.items()}
    results = [result for receipt in receipts for result in receipt.files]
    problems: list[Row] = []
    for task, failure in failed_tasks:
        source, code = task.source, WORKER + failure.kind
        if (piece := task.piece) and source not in with_rows:
            message = f"{piece.lines:,} lines from here: {failure.message}"
            problems.append((source, piece.first_line, "error", code, message, None))
            results.append(
                FileResult(source, piece.kind, piece.sha256, piece.size, "[]", _RETRY, piece, errors=1)
            )
        else:
            problem = Problem(None, "error", code, failure.message)
            verdicts[source] = UnsolvedFile(refused_file(source, problem).kind, "rejected", (problem,))
    return verdicts, [result for result in results if result.source not in verdicts], problems


def _newly_held_over(kept: pl.DataFrame) -> pl.DataFrame:
    """New rows of `files` for those that could still be solved last time. Each gains one problem."""
    return kept.filter(col("fingerprint") != _HELD_OVER).with_columns(
        status=pl.when(col("status") == "ok").then(pl.lit("warning")).otherwise("status"),
        row_count=col("row_count") + 1,
        fingerprint=pl.lit(_HELD_OVER),
    )


def _frame(rows: Iterable[Row]) -> pl.DataFrame:
    return FILES.rows_from(_COLUMNS, rows)


def _verdict_row(source: str, verdict: UnsolvedFile) -> Row:
    kind, status, problems, sha256, size, reason = msgspec.structs.astuple(verdict)
    return source, kind, status, sha256, size, len(problems), None, verdict.fingerprint, reason


def _whole_files(results: list[FileResult], tree: SettingsTree) -> Iterator[FileResult]:
    """One result for each file: those of its pieces are added up."""
    pieces: dict[str, list[FileResult]] = defaultdict(list)
    for result in results:
        if result.piece:
            pieces[result.source].append(result)
        else:
            yield result
    for source, parts in pieces.items():
        needs = needs_text(frozenset(tuple(need) for part in parts for need in json.loads(part.needs)))
        mark = fingerprint(tree.for_file(source), needs, version_of(parts[0].kind, suffix_of(source)))
        whole = FileResult(source, parts[0].kind, parts[0].sha256, parts[0].size, needs, mark)
        for part in parts:
            whole.data_rows += part.data_rows
            whole.warnings += part.warnings
            whole.errors += part.errors
            whole.fingerprint = _RETRY if part.fingerprint == _RETRY else whole.fingerprint
        yield whole


def _result_row(result: FileResult) -> Row:
    rows = result.data_rows + result.warnings + result.errors
    source, kind, sha256, size, needs, mark, *_ = msgspec.structs.astuple(result)
    return source, kind, _status(result), sha256, size, rows, needs, mark, result.reason


def _status(result: FileResult) -> Status:
    if result.errors and not result.data_rows:
        return "rejected"
    if result.errors or result.warnings:
        return "warning"
    return "skipped" if result.kind == OTHER else "ok"
