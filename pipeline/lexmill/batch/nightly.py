"""The steps of one run, from the scan of the inputs to the report. docs/architecture.md walks through it."""

import logging
import os
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from polars import col

from lexmill.batch import guards
from lexmill.batch.assemble import FileChanges, assemble, find_changes
from lexmill.batch.execute import BatchRunner, cluster_runner, core_count, execute, local_runner
from lexmill.batch.own_queries import without_wrong_queries
from lexmill.batch.plan import Plan, PublishedState, make_plan, verify_snapshot
from lexmill.batch.precompile import precompile_analysis, precompile_search
from lexmill.batch.receipts import Receipt
from lexmill.batch.solve import Batch, FailedTask, RemoteBatch, Task, solve_remotely
from lexmill.batch.workers import Pool
from lexmill.buckets.output.folders import Uploads, for_writing
from lexmill.kinds.kind import RunStart
from lexmill.kinds.registry import HOOKS, TABLES
from lexmill.lexicon.indices import Index
from lexmill.reviews.format_2 import note_format_2
from lexmill.reviews.kept_reviews import KeptReviews
from lexmill.reviews.merge import MergedReviews, merge_reviews, new_review_files, read_new_reviews
from lexmill.settings.files import Job
from lexmill.settings.tree import SettingsTree
from lexmill.sources.inventory import Inventory, take_inventory
from lexmill.sources.stamps import save_stamps, with_hashes
from lexmill.store import publish
from lexmill.store.indices import publish_indices
from lexmill.store.lock import output_lock
from lexmill.store.migrations import FORMAT_VERSION
from lexmill.store.names import BATCHES, NEW_REVIEWS, WORK
from lexmill.store.runs import RunRecord, record_run, recording_run, timed
from lexmill.store.segments import Segment, merge_segments
from lexmill.store.setups import keep_setups
from lexmill.store.snapshots import Snapshot, newest_snapshot, snapshot_folders
from lexmill.support.errors import LexmillError, counted
from lexmill.support.interrupts import uninterrupted

if TYPE_CHECKING:
    from lexmill.site.sites import WrittenSites

Progress = Callable[[int, int], None]
"""A callback that is given the amount of work done so far, and the total."""

_SAMPLE_FILES = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunOptions:
    tree: SettingsTree
    full: bool = False
    accept_loss: bool = False
    uploads: Uploads = field(default_factory=Uploads)  # `run` sets it
    progress: Progress = lambda done, total: None  # in bytes
    pool: Pool = field(default_factory=Pool)
    review_progress: Progress = lambda done, total: None  # in turns
    review_pool: Pool = field(default_factory=Pool)
    today: date | None = None  # the day that the sites are written for
    regenerate: tuple[str, ...] = ()  # paths of generated puzzles that are to be made anew
    record: RunRecord = field(default_factory=dict)  # the run fills it in, also if it fails

    @property
    def work(self) -> Path:
        return self.tree.job.out.absolute() / WORK


@dataclass(frozen=True)
class Outcome:
    job: Job
    snapshot: Snapshot
    indices: list[tuple[Index, int]]  # each index in use, with its number of files
    record: RunRecord
    before: Snapshot | None  # the newest snapshot when the run began
    sites: "WrittenSites | None"

    def check(self) -> None:
        """Raise if the run counts as failed, though its tables are published."""
        if error := self.record.get("error"):
            raise LexmillError(error)


def run(options: RunOptions) -> Outcome:
    """Do a whole run. If only the report fails, the tables stay published and `record["error"]` says why."""
    with for_writing(options.tree.job.out) as uploads:
        return _run(replace(options, uploads=uploads))


def _run(options: RunOptions) -> Outcome:
    job = options.tree.job
    guards.check_folders(job.inputs, job.out, options.accept_loss)
    publish.claim(job.out)
    with output_lock(job.out), recording_run(job.out, job.inputs, options.record) as record:
        with timed(record, "scan_seconds"):
            published, inventory = _scan(options, record)
            start = _run_start(options, published, inventory)
            for hooks in HOOKS:
                hooks.before_solving(start)
        changes, merged = _make_tables(options, published, inventory, record)
        if merged and sum(hooks.must_solve_again(start, merged.segments) for hooks in HOOKS):
            # Say, answers came on the very night that their puzzle changed. Finished batches are reused.
            again = replace(options, full=False, pool=Pool())
            changes, merged = _make_tables(again, published, inventory, record)
        with timed(record, "publish_seconds"):
            indices = publish_indices(job.out, changes.files, options.tree)
            snapshot = _publish_tables(options, published, changes, merged, record)
            for hooks in HOOKS:
                hooks.after_commit(snapshot)
            keep_setups(job.out, snapshot, options.tree)
            _clean_up(options, snapshot)
        sites = _write_sites(options, snapshot, record)
        if job.is_reviewing:
            snapshot, sites = _review(options, snapshot, record) or (snapshot, sites)
        record["error"] = record.get("error") or guards.forbidden_problems(job, snapshot)
    return Outcome(job, snapshot, indices, record, published.snapshot, sites)


def _scan(options: RunOptions, record: RunRecord) -> tuple[PublishedState, Inventory]:
    """Repair and verify the output folder, and list the inputs."""
    job = options.tree.job
    publish.clear_temporaries(options.work)
    if snapshot := newest_snapshot(job.out):
        publish.set_strays_aside(snapshot)
        publish.point_at(job.out, snapshot)
        record["snapshot"] = snapshot.name
        if not options.accept_loss:
            guards.check_plug_ins(snapshot)
    options.uploads.push()  # the log has this run, and the scan finds the marker if it meets this folder
    published = verify_snapshot(snapshot)
    if snapshot and snapshot.manifest.format < FORMAT_VERSION:
        log.info("Upgrading %s from format %d to %d.", job.out, snapshot.manifest.format, FORMAT_VERSION)
        note_format_2(job.out, published.segments)
    if published.damaged:
        log.warning("rebuilding %s", counted(published.damaged, "damaged or missing table file"))
    inventory = take_inventory(job.inputs, options.tree, options.work, published.files)
    if not options.accept_loss:
        guards.check_inventory(job.inputs, inventory, published)
    return published, inventory


def _run_start(options: RunOptions, published: PublishedState, inventory: Inventory) -> RunStart:
    def hashed(files: pl.DataFrame) -> pl.DataFrame:
        return with_hashes(Inventory(files, {}), options.work, files.select("source", "size"))

    before = (published.snapshot, published.segments, published.files)
    return RunStart(options.tree, *before, inventory.files, hashed, options.regenerate)


def _make_tables(
    options: RunOptions, published: PublishedState, inventory: Inventory, record: RunRecord
) -> tuple[FileChanges, MergedReviews | None]:
    """Solve what is due, and assemble the segments of the next snapshot, which are None if nothing is new."""
    tree, snapshot = options.tree, published.snapshot
    changes = _solve_changes(options, published, inventory, record)
    with timed(record, "publish_seconds"):
        has_changes = changes.new_segments or changes.removed or new_review_files(options.work / NEW_REVIEWS)
        is_newest = snapshot and snapshot.folder == snapshot_folders(tree.job.out)[-1]
        if is_newest and published.is_linked_with(tree.annotations) and not has_changes:
            return changes, None
        return changes, assemble(published, changes, tree, options.work)


def _solve_changes(
    options: RunOptions, published: PublishedState, inventory: Inventory, record: RunRecord
) -> FileChanges:
    """Plan, solve, and save the inputs' hashes. The plan is then freed, since linking needs the memory."""
    with timed(record, "scan_seconds"):
        plan = make_plan(inventory, published.files, options.tree, options.work, options.full)
    with timed(record, "solve_seconds"):
        receipts, failed = _solve(options, plan, record)
    with timed(record, "publish_seconds"):
        changes = find_changes(plan, published.files, receipts, failed, options.tree, options.work / BATCHES)
        save_stamps(options.work, plan.files.update(changes.new_hashes(), on="source"))
    return changes


def _solve(options: RunOptions, plan: Plan, record: RunRecord) -> tuple[list[Receipt], list[FailedTask]]:
    """Have workers solve the planned files. The receipts include those of an interrupted run."""
    tree, receipts, failed_tasks = options.tree, list(plan.resumed), list[FailedTask]()
    record |= {"solved": plan.to_solve.height, "resumed": sum(receipt.whole_files() for receipt in receipts)}
    if plan.to_solve.is_empty():
        options.pool.close()
        return receipts, failed_tasks
    guards.check_settings(tree.for_run())
    done, total, folder = 0, int(plan.to_solve["size"].sum()), options.work / BATCHES

    def request(tasks: list[Task]) -> object:
        return partial(solve_remotely, tasks) if tree.job.scheduler else Batch(tasks, folder)

    with _open_runner(options, options.pool, tree.job.timeout, _sample_paths(plan)) as runner:
        record["workers"] = runner.workers
        options.progress(done, total)
        batches = plan.unfinished_batches(tree, runner.workers, on_finished=receipts.append)
        for tasks, result in execute(batches, runner, request):
            if isinstance(result, RemoteBatch):
                guards.check_worker_access(tasks, result.receipt)
                receipts.append(result.save(folder).with_only_pieces())
            elif isinstance(result, Receipt):
                receipts.append(result.with_only_pieces())
            else:
                failed_tasks.append(FailedTask(tasks[0], result))
            done += sum(task.size for task in tasks)
            options.progress(done, total)
            options.uploads.checkpoint()
    if not options.accept_loss:
        guards.check_failed_tasks(failed_tasks, plan.files.height)
    return receipts, failed_tasks


def _sample_paths(plan: Plan) -> list[str]:
    """Pick some of the files that workers will open, from all over the input folder."""
    paths = plan.to_solve.filter(col("archive").is_null())["path"]
    return [os.fsdecode(path) for path in paths.gather_every(len(paths) // _SAMPLE_FILES + 1)]


def _open_runner(
    options: RunOptions, pool: Pool, timeout: float | None, inputs: list[str]
) -> AbstractContextManager[BatchRunner]:
    """Use the job's Dask scheduler, whose workers must be able to open `inputs`, or else the local pool."""
    job = options.tree.job
    if job.scheduler:
        pool.close()
        wordlist = options.tree.for_run().wordlist.path
        return cluster_runner(job.scheduler, [*inputs, wordlist], timeout)
    pool.precompile([precompile_search, precompile_analysis] if job.is_reviewing else [precompile_search])
    return local_runner(pool, job.workers or core_count(), timeout)


def _publish_tables(
    options: RunOptions,
    published: PublishedState,
    changes: FileChanges,
    merged: MergedReviews | None,
    record: RunRecord,
) -> Snapshot:
    """Commit the merged segments, if anything is new, and return the snapshot that is then current."""
    out, annotations, snapshot = options.tree.job.out, options.tree.annotations, published.snapshot
    if merged and not options.accept_loss:
        guards.check_same_archive(record["inputs"], published, changes)
        guards.check_results(published, changes, merged.segments)
    with uninterrupted():
        if merged:
            merged.set_aside(KeptReviews(out))
            timezone = str(annotations.timezone) if annotations.timezone else None
            snapshot = _commit(options, merged.segments, annotations.digest(), timezone)
        assert snapshot
        outcome = "published" if merged else "unchanged"
        record |= {"outcome": outcome, "snapshot": snapshot.name, **changes.counts(snapshot)}
    return snapshot


def _commit(options: RunOptions, segments: list[Segment], digest: str, timezone: str | None) -> Snapshot:
    out = options.tree.job.out
    snapshot = publish.commit(out, TABLES, segments, digest, timezone, options.uploads.reserve())
    publish.point_at(out, snapshot)
    options.uploads.push()
    return snapshot


def _clean_up(options: RunOptions, snapshot: Snapshot) -> None:
    """Delete expired reviews, work files and old snapshots. If this run dies first, the next one does it."""
    job = options.tree.job
    KeptReviews(job.out).drop_expired(snapshot)
    _clear_work(options.work)
    publish.prune(job.out, job.keep_snapshots)


def _clear_work(work: Path) -> None:
    for folder in (BATCHES, NEW_REVIEWS):
        shutil.rmtree(work / folder, ignore_errors=True)
    publish.clear_temporaries(work)


def _review(
    options: RunOptions, snapshot: Snapshot, record: RunRecord
) -> "tuple[Snapshot, WrittenSites | None] | None":
    """Review as much of the backlog as the job's minutes allow. Return any last snapshot and its sites."""
    from lexmill.batch.reviewing import review_backlog  # like the report, it is slow to import
    from lexmill.reviews.backlog import backlog
    from lexmill.reviews.reviewer import options_digest

    job = options.tree.job
    record["review_options"] = options_digest(job.reviews)
    waiting = backlog(snapshot, job.reviews, record["review_options"])
    if waiting.is_empty():
        return None
    record_run(job.out, record)
    folder, rounds = options.work / NEW_REVIEWS, list[tuple[Snapshot, "WrittenSites | None"]]()

    def publish_saved() -> None:
        newest = _publish_reviews(options, rounds[-1][0] if rounds else snapshot, record)
        rounds.append((newest, _write_sites(options, newest, record)))
        if len(rounds) > 2:  # or one long night would crowd out the snapshots of earlier ones
            publish.remove_snapshot(rounds.pop(0)[0].folder)

    def progress(done: int, total: int) -> None:
        options.review_progress(done, total)
        options.uploads.checkpoint()

    # There is no timeout, since a review already limits its nodes and its iterations.
    with _open_runner(options, options.review_pool, None, []) as runner:
        record["reviewed_turns"], record["review_seconds"] = review_backlog(
            waiting, snapshot, options.tree, runner, folder, progress, publish_saved
        )
    if new_review_files(folder):
        publish_saved()
    return rounds[-1] if rounds else None


def _publish_reviews(options: RunOptions, before: Snapshot, record: RunRecord) -> Snapshot:
    """Commit a snapshot with the new reviews. Nothing is pruned, so the last run's stays to compare with."""
    out, folder = options.tree.job.out, options.work / BATCHES
    folder.mkdir()
    new_reviews, kept = read_new_reviews(options.work / NEW_REVIEWS), KeptReviews(out)
    merged = merge_reviews(folder, before.segments(TABLES), new_reviews, kept)
    segments = merge_segments(folder, merged.segments)
    with uninterrupted():
        merged.set_aside(kept)
        snapshot = _commit(options, segments, before.manifest.annotations, before.manifest.timezone)
        record.setdefault("quick_snapshot", before.name if record["outcome"] == "published" else None)
        record |= {"outcome": "published", "snapshot": snapshot.name}
    _clear_work(options.work)
    return snapshot


def _write_sites(options: RunOptions, snapshot: Snapshot, record: RunRecord) -> "WrittenSites | None":
    job = options.tree.job
    if not job.write_report:
        return None
    from lexmill.site.sites import write_sites  # Jinja and the queries are only needed here

    record_run(job.out, record)  # the report says what this run changed
    try:
        with timed(record, "report_seconds"):
            report = without_wrong_queries(job.report, snapshot)
            written = write_sites(job.out, snapshot, report, options.today)
            options.uploads.push(*written.folders)
    except Exception as error:
        record["error"] = f"the tables are published, but the report failed: {error}"
        return None
    if written.refusal:
        record["error"] = f"the tables are published, but {written.refusal}"
    return written
