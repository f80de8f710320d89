"""One run, from the scan to the report. docs/architecture.md walks through it."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl
from polars import col

from lexmill.batch.execute import Executor, FailedTask, cluster_executor, core_count, execute, local_executor
from lexmill.batch.guards import (
    check_failed_tasks,
    check_folders,
    check_inventory,
    check_plug_ins,
    check_results,
    check_view,
)
from lexmill.batch.indices import check_settings, publish_indices
from lexmill.batch.ledger import Ledger, settle
from lexmill.batch.plan import Plan, Published, make_plan, verify_snapshot
from lexmill.batch.run_log import Figures, file_counts, logged, timed
from lexmill.batch.tasks import Batch, Receipt, Task, batches_of
from lexmill.batch.workers import Pool
from lexmill.kinds.kind import RunStart
from lexmill.kinds.registry import HOOKS, TABLES
from lexmill.lexicon.indices import Index
from lexmill.reviews.kept_reviews import KeptReviews
from lexmill.reviews.merge import MergedReviews, merge_reviews, new_review_files, read_new_reviews
from lexmill.settings.files import Job
from lexmill.settings.tree import SettingsTree
from lexmill.sources.inventory import Inventory, save_stamps, take_inventory, with_hashes
from lexmill.store import publish
from lexmill.store.kept_setups import keep_setups
from lexmill.store.lock import HOLDER, holding
from lexmill.store.migrations import FORMAT_VERSION
from lexmill.store.names import BATCHES, FINDINGS, WORK
from lexmill.store.runs import record_run
from lexmill.store.segments import merge_segments
from lexmill.store.snapshots import Snapshot, newest_snapshot, snapshot_folders
from lexmill.support.errors import LexmillError, counted
from lexmill.support.interrupts import uninterrupted
from lexmill.tables.core import PROBLEMS

if TYPE_CHECKING:
    from lexmill.site.sites import Written

Progress = Callable[[int, int], None]
"""Told the bytes solved so far, and the bytes to solve."""

_SAMPLE = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    tree: SettingsTree
    full: bool = False
    accept_loss: bool = False
    progress: Progress = lambda done, total: None
    pool: Pool = field(default_factory=Pool)
    review_progress: Progress = lambda done, total: None  # in turns
    review_pool: Pool = field(default_factory=Pool)
    today: date | None = None  # the day that the sites are written for
    regenerate: tuple[str, ...] = ()  # paths of generated puzzles that are to be made anew

    @property
    def work(self) -> Path:
        return self.tree.job.out.absolute() / WORK


@dataclass(frozen=True)
class Outcome:
    job: Job
    snapshot: Snapshot
    indices: list[tuple[Index, int]]
    figures: Figures  # this run's row of `runs`
    before: Snapshot | None  # the newest snapshot when the run began
    sites: "Written | None" = None

    def check(self) -> None:
        """Raise if the run counts as failed, though its tables are published."""
        if error := self.figures.get("error"):
            raise LexmillError(error)
        job = self.job
        flag = f"--fail-on {job.fail_on}" if job.fail_on else "--strict"
        if (job.strict or job.fail_on) and (faulty := self._files_with("error")):
            rejected = counted(faulty, "file was", "files were")
            raise LexmillError(f"{flag}: {rejected} rejected, in whole or in part")
        if job.fail_on == "warning" and (faulty := self._files_with("warning")):
            raise LexmillError(f"{flag}: {counted(faulty, 'file has', 'files have')} warnings")

    def _files_with(self, severity: str) -> int:
        problems = self.snapshot.scan(PROBLEMS).filter(~col("acknowledged"), severity=severity)
        return int(problems.select(col("source").n_unique()).collect().item())


class _Solved(NamedTuple):
    """Tonight's tables, ready to be committed."""

    plan: Plan
    ledger: Ledger
    merged: MergedReviews | None  # None: nothing is new


def run(request: Request) -> Outcome:
    """If only the report fails, the tables stay published and `figures["error"]` says why."""
    job = request.tree.job
    check_folders(job.inputs, job.out, request.accept_loss)
    publish.claim(job.out)
    with holding(job.out), logged(job.out, job.inputs) as figures:
        with timed(figures, "scan_seconds"):
            published, inventory = _survey(request, figures)
            start = _run_start(request, published, inventory)
            for hooks in HOOKS:
                hooks.before_solving(start)
        solved = _make_tables(request, published, inventory, figures)
        merged = solved.merged
        if merged and sum(hooks.must_solve_again(start, merged.segments) for hooks in HOOKS):
            # Say, answers came on the very night that their puzzle changed. Finished batches are reused.
            solved = _make_tables(replace(request, full=False, pool=Pool()), published, inventory, figures)
        with timed(figures, "publish_seconds"):
            indices = publish_indices(job.out, solved.ledger.files, request.tree)
            snapshot = _publish(request, published, solved, figures)
            for hooks in HOOKS:
                hooks.after_commit(snapshot)
            keep_setups(job.out, snapshot, request.tree)
            _tidy(request, solved.plan, solved.ledger, snapshot)
        sites = _write_sites(request, snapshot, figures)
        if job.is_reviewing and _review(request, snapshot, figures):
            snapshot = _publish_reviews(request, snapshot, figures)
            sites = _write_sites(request, snapshot, figures)
    return Outcome(job, snapshot, indices, figures, published.snapshot, sites)


def _survey(request: Request, figures: Figures) -> tuple[Published, Inventory]:
    job = request.tree.job
    publish.clear_temporaries(request.work)
    if snapshot := newest_snapshot(job.out):
        publish.set_strays_aside(snapshot)
        publish.point_at(job.out, snapshot)
        figures["snapshot"] = snapshot.name
        if not request.accept_loss:
            check_plug_ins(snapshot)
    published = verify_snapshot(snapshot)
    if snapshot and snapshot.manifest.format < FORMAT_VERSION:
        log.info("Upgrading %s from format %d to %d.", job.out, snapshot.manifest.format, FORMAT_VERSION)
        KeptReviews(job.out).note_format_2_lists(published.segments)
    if published.damaged:
        log.warning("rebuilding %s", counted(published.damaged, "damaged or missing table file"))
    inventory = take_inventory(job.inputs, request.tree, request.work, published.files)
    if not request.accept_loss:
        check_inventory(job.inputs, inventory, published)
    return published, inventory


def _run_start(request: Request, published: Published, inventory: Inventory) -> RunStart:
    def hashed(files: pl.DataFrame) -> pl.DataFrame:
        return with_hashes(Inventory(files, {}), request.work, files.select("source", "size"))

    before = (published.snapshot, published.segments, published.files)
    return RunStart(request.tree, *before, inventory.files, hashed, request.regenerate)


def _make_tables(request: Request, published: Published, inventory: Inventory, figures: Figures) -> _Solved:
    tree, snapshot = request.tree, published.snapshot
    with timed(figures, "scan_seconds"):
        plan = make_plan(inventory, published.files, tree, request.work, request.full)
    with timed(figures, "solve_seconds"):
        receipts, failed_tasks = _solve(request, plan, figures)
    with timed(figures, "publish_seconds"):
        ledger = settle(plan, published.files, receipts, failed_tasks, tree)
        is_news = ledger.new_files.height or ledger.removed or new_review_files(request.work / FINDINGS)
        is_newest = snapshot and snapshot.folder == snapshot_folders(tree.job.out)[-1]
        if is_newest and published.is_linked_as(tree.scopes) and not is_news:
            return _Solved(plan, ledger, None)
        from lexmill.batch.assemble import assemble  # most nights have no news

        return _Solved(plan, ledger, assemble(published, ledger, receipts, tree, request.work))


def _solve(request: Request, plan: Plan, figures: Figures) -> tuple[list[Receipt], list[FailedTask]]:
    receipts: list[Receipt] = list(plan.resumed)
    failed_tasks: list[FailedTask] = []
    figures |= {"solved": plan.to_solve.height, "resumed": sum(len(receipt.files) for receipt in receipts)}
    if plan.to_solve.is_empty():
        request.pool.close()
        return receipts, failed_tasks
    check_settings(request.tree.for_run())
    done, total = 0, int(plan.to_solve["size"].sum())
    with _executor(request, request.pool, request.tree.job.timeout, _sample(plan)) as executor:
        figures["workers"] = executor.workers
        request.progress(done, total)
        batches = _unfinished(batches_of(plan.to_solve, request.tree, executor.workers), plan, receipts)
        for tasks, answer in execute(batches, executor, lambda tasks: Batch(tasks, request.work / BATCHES)):
            if isinstance(answer, Receipt):
                if request.tree.job.scheduler:
                    check_view(tasks, answer)
                receipts.append(answer)
            else:
                failed_tasks.append(FailedTask(tasks[0], answer))
            done += sum(task.size for task in tasks)
            request.progress(done, total)
    if not request.accept_loss:
        check_failed_tasks(failed_tasks, plan.files.height)
    return receipts, failed_tasks


def _sample(plan: Plan) -> list[str]:
    """Some of the files that workers will open, from all over the input folder."""
    paths = plan.to_solve.filter(col("archive").is_null())["path"]
    return [os.fsdecode(path) for path in paths.gather_every(len(paths) // _SAMPLE + 1)]


def _executor(
    request: Request, pool: Pool, timeout: float | None, inputs: list[str]
) -> AbstractContextManager[Executor]:
    job = request.tree.job
    if job.scheduler:
        pool.close()
        wordlist = request.tree.for_run().wordlist.path
        return cluster_executor(job.scheduler, [*inputs, wordlist, request.work / HOLDER], timeout)
    # Most nights solve nothing, and need not import the solvers.
    from lexmill.batch.precompile import precompile_analysis, precompile_search

    pool.precompile([precompile_search, precompile_analysis] if job.is_reviewing else [precompile_search])
    return local_executor(pool, job.workers or core_count(), timeout)


def _unfinished(batches: Iterator[list[Task]], plan: Plan, receipts: list[Receipt]) -> Iterator[list[Task]]:
    """Pieces that an interrupted run finished go straight to `receipts`."""
    for tasks in batches:
        if tasks[0].piece and (receipt := plan.finished_pieces.get((tasks[0].source, tasks[0].piece))):
            receipts.append(receipt)
        else:
            yield tasks


def _publish(request: Request, published: Published, solved: _Solved, figures: Figures) -> Snapshot:
    out, scopes, snapshot = request.tree.job.out, request.tree.scopes, published.snapshot
    if not solved.merged:
        assert snapshot
        figures |= {"outcome": "unchanged", **file_counts(solved.ledger, snapshot)}
        return snapshot
    if not request.accept_loss:
        check_results(published, solved.ledger, solved.merged.segments)
    with uninterrupted():
        solved.merged.set_aside(KeptReviews(out))
        timezone = str(scopes.timezone) if scopes.timezone else None
        snapshot = publish.commit(out, TABLES, solved.merged.segments, scopes.digest(), timezone)
        publish.point_at(out, snapshot)
        figures |= {"outcome": "published", "snapshot": snapshot.name, **file_counts(solved.ledger, snapshot)}
    return snapshot


def _tidy(request: Request, plan: Plan, ledger: Ledger, snapshot: Snapshot) -> None:
    """All of this is done again by the next run, if this one dies first."""
    job = request.tree.job
    solved = ledger.new_files.filter(
        col("needs").is_not_null(), ~col("source").is_in(ledger.held_over.implode())
    )
    save_stamps(request.work, plan.files.update(solved.select("source", "sha256"), on="source"))
    KeptReviews(job.out).drop_expired(snapshot)
    _clear_work(request)
    publish.prune(job.out, job.keep_snapshots)
    publish.clear_temporaries(request.work)


def _clear_work(request: Request) -> None:
    for folder in (BATCHES, FINDINGS):
        shutil.rmtree(request.work / folder, ignore_errors=True)


def _review(request: Request, snapshot: Snapshot, figures: Figures) -> bool:
    """Whether there are new findings."""
    from lexmill.batch.reviewing import work_through  # like the report, it is slow to import
    from lexmill.reviews.backlog import backlog
    from lexmill.reviews.reviewer import options_digest

    job = request.tree.job
    figures["review_options"] = options_digest(job.reviews)
    waiting = backlog(snapshot, job.reviews, figures["review_options"])
    if waiting.is_empty():
        return False
    record_run(job.out, figures)
    with _executor(request, request.review_pool, None, []) as executor:  # nodes and iterations bound the work
        figures["reviewed_turns"], figures["review_seconds"] = work_through(
            waiting, snapshot, request.tree, executor, request.work / FINDINGS, request.review_progress
        )
    return bool(figures["reviewed_turns"])


def _publish_reviews(request: Request, quick: Snapshot, figures: Figures) -> Snapshot:
    """Nothing is pruned, so the last run's snapshot is still there to compare with."""
    out, folder = request.tree.job.out, request.work / BATCHES
    folder.mkdir()
    merged = merge_reviews(
        folder, quick.segments(TABLES), read_new_reviews(request.work / FINDINGS), KeptReviews(out)
    )
    segments = merge_segments(folder, merged.segments)
    with uninterrupted():
        merged.set_aside(KeptReviews(out))
        snapshot = publish.commit(out, TABLES, segments, quick.manifest.aliases, quick.manifest.timezone)
        publish.point_at(out, snapshot)
        figures["quick_snapshot"] = quick.name if figures["outcome"] == "published" else None
        figures |= {"outcome": "published", "snapshot": snapshot.name}
    _clear_work(request)
    publish.clear_temporaries(request.work)
    return snapshot


def _write_sites(request: Request, snapshot: Snapshot, figures: Figures) -> "Written | None":
    job = request.tree.job
    if not job.write_report:
        return None
    from lexmill.site.sites import write_sites  # Jinja and the queries are only needed here

    record_run(job.out, figures)  # the report says what this run changed
    try:
        with timed(figures, "report_seconds"):
            written = write_sites(job.out, snapshot, job.report, request.today)
    except Exception as error:
        figures["error"] = f"the tables are published, but the report failed: {error}"
        return None
    if written.refusal:
        figures["error"] = f"the tables are published, but {written.refusal}"
    return written
