"""The steps of one run, from the scan of the inputs to the report. docs/architecture.md walks through it."""

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import polars as pl

from lexmill.batch import guards
from lexmill.batch.assemble import FileChanges, assemble, find_changes
from lexmill.batch.dispatch import solve_plan
from lexmill.batch.options import RunOptions
from lexmill.batch.plan import PublishedState, make_plan, verify_snapshot
from lexmill.batch.publishing import clean_up, publish_sites, publish_tables
from lexmill.batch.workers import Pool
from lexmill.buckets.output.folders import for_writing
from lexmill.kinds.kind import RunStart
from lexmill.kinds.registry import HOOKS
from lexmill.lexicon.indices import Index
from lexmill.reviews.format_2 import note_format_2
from lexmill.reviews.merge import MergedReviews, new_review_files
from lexmill.settings.files import Job
from lexmill.sources.inventory import Inventory, take_inventory
from lexmill.sources.stamps import save_stamps, with_hashes
from lexmill.store import publish
from lexmill.store.indices import publish_indices
from lexmill.store.lock import output_lock
from lexmill.store.migrations import FORMAT_VERSION
from lexmill.store.names import BATCHES, NEW_REVIEWS
from lexmill.store.runs import RunRecord, recording_run, timed
from lexmill.store.setups import keep_setups
from lexmill.store.snapshots import Snapshot, newest_snapshot, snapshot_folders
from lexmill.support.errors import LexmillError, counted

if TYPE_CHECKING:
    from lexmill.site.sites import WrittenSites

log = logging.getLogger(__name__)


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
            snapshot = publish_tables(options, published, changes, merged, record)
            for hooks in HOOKS:
                hooks.after_commit(snapshot)
            keep_setups(job.out, snapshot, options.tree)
            clean_up(options, snapshot)
        sites = publish_sites(options, snapshot, record)
        if job.is_reviewing:
            from lexmill.batch.reviewing import review_and_publish  # like the report, it is slow to import

            snapshot, sites = review_and_publish(options, snapshot, record) or (snapshot, sites)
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
        receipts, failed = solve_plan(options, plan, record)
    with timed(record, "publish_seconds"):
        changes = find_changes(plan, published.files, receipts, failed, options.tree, options.work / BATCHES)
        save_stamps(options.work, plan.files.update(changes.new_hashes(), on="source"))
    return changes
