"""Refusing a run that looks like an accident, before it can cost any results."""

from pathlib import Path

import polars as pl

from lexmill.batch.cluster import can_open, unlike_worker
from lexmill.batch.execute import FailedTask
from lexmill.batch.ledger import Ledger
from lexmill.batch.plan import Published
from lexmill.batch.tasks import Receipt, Task
from lexmill.kinds.registry import TABLES
from lexmill.sources.inventory import Inventory
from lexmill.sources.unsolved import SETTINGS
from lexmill.store.segments import Segment, segments_except
from lexmill.store.snapshots import Snapshot, newest_snapshot
from lexmill.support.errors import LexmillError, counted

SIZEABLE = 20
_ADVICE = "The published results are kept. If this is intended, run with --accept-loss."


def check_folders(inputs: Path, out: Path, accept_loss: bool) -> None:
    if inputs.resolve() == out.resolve():
        raise LexmillError(f"{out} cannot be both the input and the output folder")
    if not inputs.exists() and not accept_loss and not newest_snapshot(out):
        raise LexmillError(
            f"the input folder {inputs} does not exist. To publish empty tables, run with --accept-loss."
        )


def check_inventory(inputs: Path, inventory: Inventory, published: Published) -> None:
    """A disk that failed to mount looks just like a folder that was emptied."""
    judged = [
        verdict
        for verdict in inventory.unsolved.values()
        if (verdict.status != "skipped" or verdict.problems) and verdict.kind != SETTINGS
    ]
    if inventory.files.is_empty() and not judged:
        state = "holds no input files" if inputs.exists() else "does not exist"
        advice = _ADVICE if published.snapshot else "To publish empty tables, run with --accept-loss."
        raise LexmillError(f"the input folder {inputs} {state}. {advice}")


def check_plug_ins(snapshot: Snapshot) -> None:
    """Refuse to drop the table of a plug-in, which may be missing only from this environment."""
    known = {table.name for table in TABLES}
    for table, segments in snapshot.manifest.segments.items():
        if table not in known and any(segments.values()):
            raise LexmillError(f"the table {table} is from a plug-in that is not installed. {_ADVICE}")


def check_view(tasks: list[Task], receipt: Receipt) -> None:
    """A file that opens here and not on another machine is not at fault."""
    for task in tasks:
        if task.source in receipt.verdicts and isinstance(task.content, str) and can_open(task.content):
            raise unlike_worker(f"cannot open {task.content}")


def check_failed_tasks(failed_tasks: list[FailedTask], file_count: int) -> None:
    """One file may be too much for a worker. If most are, the trouble is with the machine."""
    failed = len({failed.task.source for failed in failed_tasks})
    if failed > file_count / 2:
        task, failure = failed_tasks[0]
        count = f"{failed:,} of {counted(file_count, 'file')}"
        raise LexmillError(f"{count} failed, such as {task.source}: {failure.message}. {_ADVICE}")


def check_results(published: Published, ledger: Ledger, segments: list[Segment]) -> None:
    """The manifest has the rows of every table, even one whose files are lost. Moving inputs loses none."""
    listed = published.snapshot.segments(TABLES) if published.snapshot else []
    counts = {
        "games, positions, puzzles and answers": (_results(listed), _results(segments)),
        "files with results": (_fruitful(published.files), _fruitful(ledger.files)),
    }
    for what, (before, now) in counts.items():
        if now < before / 2 and (before >= SIZEABLE or not now):
            raise LexmillError(f"the {what} would fall from {before:,} to {now:,}. {_ADVICE}")


def _results(segments: list[Segment]) -> int:
    """Count the games, puzzles and answers. A table with many rows for each of them counts as one."""
    counted = [segment for segment in segments if segment.table.items_are and segment.rows]
    uncountable = {segment.table for segment in counted if not segment.table.has_row_per_item}
    return sum(segment.rows for segment in segments_except(counted, *uncountable)) + len(uncountable)


def _fruitful(files: pl.DataFrame) -> int:
    return files.filter(pl.col("needs").is_not_null(), pl.col("status").is_in(["ok", "warning"])).height
