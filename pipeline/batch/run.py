"""One run, from the scan to the report. docs/architecture.md walks through it."""

import logging
import platform
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl
from polars import col

from pipeline import __version__
from pipeline.batch.batches import batches_of
from pipeline.batch.execute import Casualty, cluster_executor, core_count, execute, local_executor
from pipeline.batch.guards import check_folders, check_losses
from pipeline.batch.indices import check_wordlist, publish_indices
from pipeline.batch.inventory import take_inventory
from pipeline.batch.ledger import Ledger, settle
from pipeline.batch.plan import Holdings, Plan, make_plan, take_stock
from pipeline.batch.records import Receipt, Task
from pipeline.batch.stamps import save_stamps
from pipeline.batch.workers import Pool
from pipeline.errors import counted
from pipeline.lexicon.index import Index
from pipeline.scrabble.warm import are_compiled, load_kernels
from pipeline.settings.folders import Folders
from pipeline.store import publish
from pipeline.store.generated import write_generated
from pipeline.store.linking import link_segments
from pipeline.store.lock import WORK, holding
from pipeline.store.runs import next_run_number, record_run
from pipeline.store.segments import Segment, edit_segments, merge_segments, write_segments
from pipeline.store.snapshots import FORMAT_VERSION, Snapshot, newest_snapshot, snapshot_folders

Progress = Callable[[int, int], None]
"""Told the bytes solved so far, and the bytes to solve."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    folders: Folders
    full: bool = False
    accept_loss: bool = False
    progress: Progress = lambda done, total: None
    pool: Pool = field(default_factory=Pool)


@dataclass(frozen=True)
class Outcome:
    snapshot: Snapshot
    files: pl.DataFrame
    indices: list[tuple[Index, int]]
    figures: dict[str, Any]  # this run's row of `runs`
    report: Path | None = None

    def files_with_errors(self) -> int:
        errors = self.snapshot.scan("problems").filter(severity="error")
        count: int = errors.select(col("source").n_unique()).collect().item()
        return count


def run(request: Request) -> Outcome:
    """If only the report fails, the tables stay published and `figures["error"]` says why."""
    job = request.folders.job
    check_folders(job.inputs, job.out, request.accept_loss)
    publish.claim(job.out)
    with holding(job.out), _logged(job.out, job.inputs) as figures:
        outcome = _update_tables(request, figures)
        if not job.write_report:
            return outcome
        record_run(job.out, figures)
        with _timed(figures, "report_seconds"):
            report = _write_report(request, outcome.snapshot, figures)
        return Outcome(outcome.snapshot, outcome.files, outcome.indices, figures, report)


def _update_tables(request: Request, figures: dict[str, Any]) -> Outcome:
    folders, job = request.folders, request.folders.job
    out, work = job.out, job.out.absolute() / WORK
    with _timed(figures, "scan_seconds"):
        publish.clear_temporaries(work)
        if snapshot := newest_snapshot(out):
            publish.point_at(out, snapshot)
            figures["snapshot"] = snapshot.name
        holdings = take_stock(snapshot)
        inventory = take_inventory(job.inputs, folders, work / "listings")
        if not request.accept_loss:
            check_losses(job.inputs, inventory, holdings.files)
        if holdings.damaged:
            log.warning(
                "%s damaged or missing; rebuilding",
                counted(holdings.damaged, "table file is", "table files are"),
            )
        plan = make_plan(inventory, holdings.files, folders, work, request.full)
    with _timed(figures, "solve_seconds"):
        receipts, casualties = _solve(request, plan, work / "batches", figures)
    with _timed(figures, "publish_seconds"):
        ledger = settle(plan, holdings.files, receipts, casualties, folders)
        indices = publish_indices(out, ledger.files, folders)
        is_news = ledger.new_files.height or ledger.removed or holdings.damaged
        if snapshot is None or is_news or not _is_current(out, snapshot, folders):
            segments = _next_segments(holdings, ledger, receipts, folders, work / "batches")
            snapshot = publish.commit(out, segments, folders.aliases_digest())
        figures |= _counts(ledger) | {
            "outcome": "unchanged" if snapshot.name == figures.get("snapshot") else "published"
        }
        figures["snapshot"] = snapshot.name
        publish.point_at(out, snapshot)
        write_generated(out, snapshot)
        solved = ledger.new_files.filter(
            col("needs").is_not_null(), ~col("source").is_in(ledger.held_over.implode())
        )
        save_stamps(
            work / "stamps.parquet",
            plan.files.update(solved.select("source", "sha256"), on="source"),
            inventory.settled_before,
        )
        shutil.rmtree(work / "batches")
        publish.prune(out, job.keep_snapshots)
        publish.clear_temporaries(work)
    return Outcome(snapshot, ledger.files, indices, figures)


def _solve(
    request: Request, plan: Plan, folder: Path, figures: dict[str, Any]
) -> tuple[list[Receipt], list[Casualty]]:
    job, total = request.folders.job, int(plan.to_solve["size"].sum())
    receipts, casualties, done = list(plan.resumed), [], 0
    figures |= {"solved": plan.to_solve.height, "resumed": sum(len(receipt.files) for receipt in receipts)}
    if plan.to_solve.is_empty():
        request.pool.close()
        return receipts, []
    check_wordlist(request.folders.run_choices())
    if job.scheduler:
        opened = cluster_executor(job.scheduler, job.timeout)
    else:
        opened = local_executor(request.pool, job.workers or core_count(), job.timeout)
        if not are_compiled():
            load_kernels()

    def unfinished(batches: Iterator[list[Task]]) -> Iterator[list[Task]]:
        for tasks in batches:
            if tasks[0].piece and (receipt := plan.finished_pieces.get((tasks[0].source, tasks[0].piece))):
                receipts.append(receipt)
            else:
                yield tasks

    with opened as executor:
        figures["workers"] = executor.workers
        request.progress(0, total)
        for tasks, answer in execute(
            unfinished(batches_of(plan.to_solve, request.folders, executor.workers)), executor, folder
        ):
            receipts.append(answer) if isinstance(answer, Receipt) else casualties.append(answer)
            done += sum(task.size for task in tasks)
            request.progress(done, total)
    request.progress(total, total)
    return receipts, casualties


def _is_current(out: Path, snapshot: Snapshot, folders: Folders) -> bool:
    return (
        snapshot.manifest.aliases == folders.aliases_digest() and snapshot.folder == snapshot_folders(out)[-1]
    )


def _next_segments(
    holdings: Holdings, ledger: Ledger, receipts: list[Receipt], folders: Folders, folder: Path
) -> list[Segment]:
    """The old segments less the rows that are replaced or gone, and the new ones; linked and merged."""
    kept = ledger.files.join(ledger.new_files, "source", "anti")["source"]
    old = [segment for segment in holdings.segments if segment.rows]
    segments = list(write_segments(folder, [("files", ledger.new_files), ("problems", ledger.new_problems)]))
    segments += [segment for receipt in receipts for segment in receipt.segments(folder)]
    for is_ledger, sources in ((True, kept), (False, pl.concat([kept, ledger.held_over]))):
        same = [segment for segment in old if (segment.table == "files") == is_ledger]
        # After damage, rows may be left whose file has no row in `files`.
        before = pl.concat(
            [
                holdings.files["source"],
                *(s.read(["source"])["source"].unique() for s in same if holdings.damaged),
            ]
        )
        gone = before.filter(~before.is_in(sources.implode()))
        segments += edit_segments(folder, same, gone, _without(gone))
    return merge_segments(folder, link_segments(folder, segments, folders.aliases))


def _without(sources: pl.Series) -> Callable[[pl.DataFrame], pl.DataFrame]:
    return lambda rows: rows.filter(~col("source").is_in(sources.implode()))


def _counts(ledger: Ledger) -> dict[str, int]:
    statuses = {"warnings": "warning", "rejected": "rejected", "skipped": "skipped"}
    counts = {column: int((ledger.files["status"] == status).sum()) for column, status in statuses.items()}
    return counts | {
        "files": ledger.files.height,
        "added": ledger.added,
        "changed": ledger.changed,
        "removed": ledger.removed,
    }


def _write_report(request: Request, snapshot: Snapshot, figures: dict[str, Any]) -> Path | None:
    from pipeline.report.publish import write_report  # Jinja and the queries are only needed here

    try:
        return write_report(request.folders.job.out, snapshot, request.folders.job.report)
    except Exception as error:
        figures["error"] = f"the tables are published, but the report failed: {error}"
        return None


@contextmanager
def _logged(out: Path, inputs: Path) -> Iterator[dict[str, Any]]:
    """The run's row is written first as `interrupted`, so that even a killed run leaves one."""
    figures: dict[str, Any] = {
        "run": next_run_number(out),
        "started": datetime.now(UTC),
        "outcome": "interrupted",
        "inputs": str(inputs.resolve()).encode(errors="replace").decode(),
        "lexmill_version": __version__,
        "format_version": FORMAT_VERSION,
        "python_version": platform.python_version(),
        "polars_version": pl.__version__,
    }
    record_run(out, figures)
    try:
        with _timed(figures, "seconds"):
            yield figures
    except Exception as error:
        with suppress(OSError):
            record_run(
                out, figures | {"outcome": "failed", "error": str(error).encode(errors="replace").decode()}
            )
        raise
    record_run(out, figures)


@contextmanager
def _timed(figures: dict[str, Any], column: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    finally:
        figures[column] = time.perf_counter() - start
