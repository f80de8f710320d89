"""Refuse a run that looks like an accident, before it can cost any results."""

from contextlib import suppress
from pathlib import Path

import polars as pl

from lexmill.batch.assemble import FileChanges
from lexmill.batch.cluster import can_open, worker_mismatch
from lexmill.batch.plan import PublishedState
from lexmill.batch.receipts import Receipt
from lexmill.batch.solve import FailedTask, Task
from lexmill.buckets.files import exists
from lexmill.kinds.registry import TABLES
from lexmill.lexicon.indices import cached_index
from lexmill.lexicon.wordlist import WrongAlphabetError, open_wordlist
from lexmill.scrabble.leaves.leave_files import OtherTilesError, load_leaves
from lexmill.scrabble.rules import shipped_rules
from lexmill.settings.files import Job
from lexmill.settings.resolved import ResolvedSettings
from lexmill.sources.inventory import Inventory
from lexmill.sources.unsolved import SETTINGS
from lexmill.store.runs import last_inputs
from lexmill.store.segments import Segment, segments_except
from lexmill.store.snapshots import Snapshot, newest_snapshot
from lexmill.support.addresses import address_of
from lexmill.support.errors import LexmillError, counted
from lexmill.tables.core import PROBLEMS

_FEWEST_TO_GUARD = 20  # a smaller archive may lose half of its results, though not all
_IS_SOLVED = pl.col("needs").is_not_null() & pl.col("status").is_in(["ok", "warning"])
_FIRST_ADVICE = "To publish empty tables, run with --accept-loss."
_ADVICE = "The published results are kept. If this is intended, run with --accept-loss."


def check_folders(inputs: Path, out: Path, accept_loss: bool) -> None:
    if (address_of(inputs) or inputs.resolve()) == (address_of(out) or out.resolve()):
        raise LexmillError(f"{out} cannot be both the input and the output folder")
    if not accept_loss and not newest_snapshot(out) and not exists(inputs):
        raise LexmillError(f"the input folder {inputs} does not exist. {_FIRST_ADVICE}")


def check_inventory(inputs: Path, inventory: Inventory, published: PublishedState) -> None:
    """Refuse an input folder without inputs: a disk that failed to mount looks like an emptied folder."""
    inputs_seen = (file for file in inventory.unsolved.values() if file.status != "skipped" or file.problems)
    if inventory.files.is_empty() and all(file.kind == SETTINGS for file in inputs_seen):
        state = "holds no input files" if exists(inputs) else "does not exist"
        advice = _ADVICE if published.snapshot else _FIRST_ADVICE
        raise LexmillError(f"the input folder {inputs} {state}. {advice}")


def check_plug_ins(snapshot: Snapshot) -> None:
    """Refuse to drop the table of a plug-in, which may be missing only from this environment."""
    known = {table.name for table in TABLES}
    for table, segments in snapshot.manifest.segments.items():
        if table not in known and any(segments.values()):
            raise LexmillError(f"the table {table} is from a plug-in that is not installed. {_ADVICE}")


def check_settings(settings: ResolvedSettings) -> None:
    """Stop the run if its own word list or leaves are unusable, rather than reject every file."""
    rules = settings.rules or shipped_rules("standard")
    if settings.wordlist != open_wordlist():  # the bundled list is sound, and the run may not need it
        with suppress(WrongAlphabetError):  # folders may have other rules
            cached_index(settings.wordlist, rules.tiles)
    if settings.leaves:
        with suppress(OtherTilesError):
            load_leaves(settings.leaves, rules)


def check_worker_access(tasks: list[Task], receipt: Receipt) -> None:
    """Stop if a Dask worker could not open a file that opens here, since the file is not at fault."""
    for task in tasks:
        if task.source in receipt.unsolved and isinstance(task.content, str) and can_open(task.content):
            raise worker_mismatch(f"cannot open {task.content}")


def check_failed_tasks(failed_tasks: list[FailedTask], file_count: int) -> None:
    """Stop if most files failed. One failure may be the file's fault, but so many are the machine's."""
    failed = len({failed.task.source for failed in failed_tasks})
    if failed > file_count / 2:
        task, failure = failed_tasks[0]
        count = f"{failed:,} of {counted(file_count, 'file')}"
        raise LexmillError(f"{count} failed, such as {task.source}: {failure.message}. {_ADVICE}")


def check_same_archive(inputs: str, published: PublishedState, changes: FileChanges) -> None:
    """Refuse to replace one archive's results with another's. `inputs` is as the log of runs has it.

    An archive that was only moved still has some file of the same name or content.
    """
    before = published.snapshot and last_inputs(published.snapshot.out)
    if not before or before == inputs or (old := published.files.filter(_IS_SOLVED)).is_empty():
        return
    new = changes.files.select("source", "sha256").collect()
    if not any(old[name].is_in(new[name].implode()).any() for name in new.columns):
        cause = f"the output folder holds the results of {before}, and {inputs} has none of its files"
        raise LexmillError(f"{cause}. Give each archive its own --out, or replace them with --accept-loss.")


def check_results(published: PublishedState, changes: FileChanges, segments: list[Segment]) -> None:
    """Refuse to publish `segments` if more than half of the results would go. Moving inputs loses none."""
    # The manifest has the row counts of every table, even of one whose files are lost.
    listed = published.snapshot.segments(TABLES) if published.snapshot else []
    counts = {
        "games, positions, puzzles and answers": (_count_results(listed), _count_results(segments)),
        "files with results": (_count_solved(published.files.lazy()), _count_solved(changes.files)),
    }
    for what, (before, now) in counts.items():
        if now < before / 2 and (before >= _FEWEST_TO_GUARD or not now):
            raise LexmillError(f"the {what} would fall from {before:,} to {now:,}. {_ADVICE}")


def forbidden_problems(job: Job, snapshot: Snapshot) -> str | None:
    """Say why a run counts as failed under `fail_on` or `strict`, if it does."""

    def files_with(severity: str) -> int:
        problems = snapshot.scan(PROBLEMS).filter(acknowledged=False, severity=severity)
        return int(problems.select(pl.col("source").n_unique()).collect().item())

    flag = f"--fail-on {job.fail_on}" if job.fail_on else "--strict"
    if (job.strict or job.fail_on) and (faulty := files_with("error")):
        return f"{flag}: {counted(faulty, 'file was', 'files were')} rejected, in whole or in part"
    if job.fail_on == "warning" and (faulty := files_with("warning")):
        return f"{flag}: {counted(faulty, 'file has', 'files have')} warnings"
    return None


def _count_results(segments: list[Segment]) -> int:
    """Count the games, puzzles and answers. A table with several rows for each item adds just 1."""
    of_items = [segment for segment in segments if segment.table.items_are and segment.rows]
    uncountable = {segment.table for segment in of_items if not segment.table.has_row_per_item}
    return sum(segment.rows for segment in segments_except(of_items, *uncountable)) + len(uncountable)


def _count_solved(files: pl.LazyFrame) -> int:
    return int(files.select(_IS_SOLVED.sum()).collect().item())
