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

from polars import col

from lexmill.batch.batches import batches_of
from lexmill.batch.execute import Casualty, Executor, cluster_executor, core_count, execute, local_executor
from lexmill.batch.freezing import answered, apply_frozen, freeze_answered
from lexmill.batch.guards import check_casualties, check_folders, check_inventory, check_results, check_view
from lexmill.batch.index_upkeep import check_choices, publish_indices
from lexmill.batch.ledger import Ledger, settle
from lexmill.batch.logbook import Figures, file_counts, logged, timed
from lexmill.batch.plan import Holdings, Plan, make_plan, take_stock
from lexmill.batch.receipts import Batch, Receipt, Task
from lexmill.batch.workers import Pool
from lexmill.lexicon.indices import Index
from lexmill.reviews.carrying import Carried, carry_reviews
from lexmill.reviews.findings import options_digest, saved_files, saved_findings
from lexmill.reviews.kept_reviews import KeptReviews
from lexmill.settings.files import Job
from lexmill.settings.folders import Folders
from lexmill.sources.inventory import Inventory, save_stamps, take_inventory
from lexmill.store import publish
from lexmill.store.frozen_puzzles import freeze
from lexmill.store.generated import write_generated
from lexmill.store.kept_setups import keep_setups
from lexmill.store.lock import HOLDER, holding
from lexmill.store.migrations import FORMAT_VERSION
from lexmill.store.names import BATCHES, FINDINGS, WORK
from lexmill.store.runs import record_run
from lexmill.store.segments import merge_segments
from lexmill.store.snapshots import Snapshot, newest_snapshot, snapshot_folders
from lexmill.support.errors import LexmillError, counted
from lexmill.support.interrupts import uninterrupted

if TYPE_CHECKING:
    from lexmill.site.sites import Written

Progress = Callable[[int, int], None]
"""Told the bytes solved so far, and the bytes to solve."""

_SAMPLE = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    folders: Folders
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
        return self.folders.job.out.absolute() / WORK


@dataclass(frozen=True)
class Outcome:
    snapshot: Snapshot
    indices: list[tuple[Index, int]]
    figures: Figures  # this run's row of `runs`
    before: Snapshot | None  # the newest snapshot when the run began
    sites: "Written | None" = None

    def check(self, job: Job) -> None:
        """Raise if the run counts as failed, though its tables are published."""
        if error := self.figures.get("error"):
            raise LexmillError(error)
        flag = f"--fail-on {job.fail_on}" if job.fail_on else "--strict"
        if (job.strict or job.fail_on) and (faulty := self._files_with("error")):
            rejected = counted(faulty, "file was", "files were")
            raise LexmillError(f"{flag}: {rejected} rejected, in whole or in part")
        if job.fail_on == "warning" and (faulty := self._files_with("warning")):
            raise LexmillError(f"{flag}: {counted(faulty, 'file has', 'files have')} warnings")

    def _files_with(self, severity: str) -> int:
        problems = self.snapshot.scan("problems").filter(~col("acknowledged"), severity=severity)
        return int(problems.select(col("source").n_unique()).collect().item())


class _Solved(NamedTuple):
    """Tonight's tables, ready to be committed."""

    plan: Plan
    ledger: Ledger
    carried: Carried | None  # None: nothing is new


def run(request: Request) -> Outcome:
    """If only the report fails, the tables stay published and `figures["error"]` says why."""
    job = request.folders.job
    check_folders(job.inputs, job.out, request.accept_loss)
    publish.claim(job.out)
    with holding(job.out), logged(job.out, job.inputs) as figures:
        with timed(figures, "scan_seconds"):
            holdings, inventory = _survey(request, figures)
            released = apply_frozen(holdings, inventory, request.folders, request.regenerate)
        solved = _make_tables(request, holdings, inventory, figures)
        if solved.carried and freeze_answered(holdings, solved.carried.segments, request.folders, released):
            # Answers came on the very night that their puzzle changed. The finished batches are reused.
            solved = _make_tables(replace(request, full=False, pool=Pool()), holdings, inventory, figures)
        with timed(figures, "publish_seconds"):
            indices = publish_indices(job.out, solved.ledger.files, request.folders)
            snapshot = _publish(request, holdings, solved, figures)
            keep_setups(job.out, snapshot, request.folders)
            _tidy(request, solved.plan, solved.ledger, snapshot)
        sites = _write_sites(request, snapshot, figures)
        if job.is_reviewing and _review(request, snapshot, figures):
            snapshot = _publish_reviews(request, snapshot, figures)
            sites = _write_sites(request, snapshot, figures)
    return Outcome(snapshot, indices, figures, holdings.snapshot, sites)


def _survey(request: Request, figures: Figures) -> tuple[Holdings, Inventory]:
    job = request.folders.job
    publish.clear_temporaries(request.work)
    if snapshot := newest_snapshot(job.out):
        publish.set_strays_aside(snapshot)
        publish.point_at(job.out, snapshot)
        figures["snapshot"] = snapshot.name
    holdings = take_stock(snapshot)
    if snapshot and snapshot.manifest.format < FORMAT_VERSION:
        log.info("Upgrading %s from format %d to %d.", job.out, snapshot.manifest.format, FORMAT_VERSION)
        KeptReviews(job.out).note_format_2_lists(holdings.segments)
    if holdings.damaged:
        log.warning("rebuilding %s", counted(holdings.damaged, "damaged or missing table file"))
    inventory = take_inventory(job.inputs, request.folders, request.work, holdings.files)
    if not request.accept_loss:
        check_inventory(job.inputs, inventory, holdings)
    return holdings, inventory


def _make_tables(request: Request, holdings: Holdings, inventory: Inventory, figures: Figures) -> _Solved:
    folders, snapshot = request.folders, holdings.snapshot
    with timed(figures, "scan_seconds"):
        plan = make_plan(inventory, holdings.files, folders, request.work, request.full)
    with timed(figures, "solve_seconds"):
        receipts, casualties = _solve(request, plan, figures)
    with timed(figures, "publish_seconds"):
        ledger = settle(plan, holdings.files, receipts, casualties, folders)
        is_news = ledger.new_files.height or ledger.removed or saved_files(request.work / FINDINGS)
        is_newest = snapshot and snapshot.folder == snapshot_folders(folders.job.out)[-1]
        if is_newest and holdings.is_linked_as(folders.scopes) and not is_news:
            return _Solved(plan, ledger, None)
        from lexmill.batch.assemble import assemble  # most nights have no news

        return _Solved(plan, ledger, assemble(holdings, ledger, receipts, folders, request.work))


def _solve(request: Request, plan: Plan, figures: Figures) -> tuple[list[Receipt], list[Casualty]]:
    receipts: list[Receipt] = list(plan.resumed)
    casualties: list[Casualty] = []
    figures |= {"solved": plan.to_solve.height, "resumed": sum(len(receipt.files) for receipt in receipts)}
    if plan.to_solve.is_empty():
        request.pool.close()
        return receipts, casualties
    check_choices(request.folders.run_choices())
    done, total = 0, int(plan.to_solve["size"].sum())
    with _executor(request, request.pool, request.folders.job.timeout, _sample(plan)) as executor:
        figures["workers"] = executor.workers
        request.progress(done, total)
        batches = _unfinished(batches_of(plan.to_solve, request.folders, executor.workers), plan, receipts)
        for tasks, answer in execute(batches, executor, lambda tasks: Batch(tasks, request.work / BATCHES)):
            if isinstance(answer, Receipt):
                if request.folders.job.scheduler:
                    check_view(tasks, answer)
                receipts.append(answer)
            else:
                casualties.append(Casualty(tasks[0], answer))
            done += sum(task.size for task in tasks)
            request.progress(done, total)
    if not request.accept_loss:
        check_casualties(casualties, plan.files.height)
    return receipts, casualties


def _sample(plan: Plan) -> list[str]:
    """Some of the files that workers will open, from all over the input folder."""
    paths = plan.to_solve.filter(col("archive").is_null())["path"]
    return [os.fsdecode(path) for path in paths.gather_every(len(paths) // _SAMPLE + 1)]


def _executor(
    request: Request, pool: Pool, timeout: float | None, inputs: list[str]
) -> AbstractContextManager[Executor]:
    job = request.folders.job
    if job.scheduler:
        pool.close()
        wordlist = request.folders.run_choices().wordlist.path
        return cluster_executor(job.scheduler, [*inputs, wordlist, request.work / HOLDER], timeout)
    from lexmill.batch.warm import load_reviewers, load_search  # most nights solve nothing

    pool.foresee([load_search, load_reviewers] if job.is_reviewing else [load_search])
    return local_executor(pool, job.workers or core_count(), timeout)


def _unfinished(batches: Iterator[list[Task]], plan: Plan, receipts: list[Receipt]) -> Iterator[list[Task]]:
    """Pieces that an interrupted run finished go straight to `receipts`."""
    for tasks in batches:
        if tasks[0].piece and (receipt := plan.finished_pieces.get((tasks[0].source, tasks[0].piece))):
            receipts.append(receipt)
        else:
            yield tasks


def _publish(request: Request, holdings: Holdings, solved: _Solved, figures: Figures) -> Snapshot:
    out, scopes, snapshot = request.folders.job.out, request.folders.scopes, holdings.snapshot
    if not solved.carried:
        assert snapshot
        figures |= {"outcome": "unchanged", **file_counts(solved.ledger, snapshot)}
        write_generated(out, snapshot)
        return snapshot
    if not request.accept_loss:
        check_results(holdings, solved.ledger, solved.carried.segments)
    with uninterrupted():
        solved.carried.set_aside(KeptReviews(out))
        timezone = str(scopes.timezone) if scopes.timezone else None
        snapshot = publish.commit(out, solved.carried.segments, scopes.digest(), timezone)
        publish.point_at(out, snapshot)
        figures |= {"outcome": "published", "snapshot": snapshot.name, **file_counts(solved.ledger, snapshot)}
        write_generated(out, snapshot)
    return snapshot


def _tidy(request: Request, plan: Plan, ledger: Ledger, snapshot: Snapshot) -> None:
    """All of this is done again by the next run, if this one dies first."""
    job = request.folders.job
    solved = ledger.new_files.filter(
        col("needs").is_not_null(), ~col("source").is_in(ledger.held_over.implode())
    )
    save_stamps(request.work, plan.files.update(solved.select("source", "sha256"), on="source"))
    freeze(job.out, snapshot.segments(), answered(snapshot.segments()))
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

    job = request.folders.job
    figures["review_options"] = options_digest(job.reviews)
    waiting = backlog(snapshot, job.reviews, figures["review_options"])
    if waiting.is_empty():
        return False
    record_run(job.out, figures)
    with _executor(request, request.review_pool, None, []) as executor:  # nodes and iterations bound the work
        figures["reviewed_turns"], figures["review_seconds"] = work_through(
            waiting, snapshot, request.folders, executor, request.work / FINDINGS, request.review_progress
        )
    return bool(figures["reviewed_turns"])


def _publish_reviews(request: Request, quick: Snapshot, figures: Figures) -> Snapshot:
    """Nothing is pruned, so the last run's snapshot is still there to compare with."""
    out, folder = request.folders.job.out, request.work / BATCHES
    folder.mkdir()
    carried = carry_reviews(
        folder, quick.segments(), saved_findings(request.work / FINDINGS), KeptReviews(out)
    )
    segments = merge_segments(folder, carried.segments)
    with uninterrupted():
        carried.set_aside(KeptReviews(out))
        snapshot = publish.commit(out, segments, quick.manifest.aliases, quick.manifest.timezone)
        publish.point_at(out, snapshot)
        figures["quick_snapshot"] = quick.name if figures["outcome"] == "published" else None
        figures |= {"outcome": "published", "snapshot": snapshot.name}
    _clear_work(request)
    publish.clear_temporaries(request.work)
    return snapshot


def _write_sites(request: Request, snapshot: Snapshot, figures: Figures) -> "Written | None":
    job = request.folders.job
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
