"""The steps by which a run publishes its tables, its reviews and its sites, and tidies up after them."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from lexmill.batch import guards
from lexmill.batch.assemble import FileChanges
from lexmill.batch.options import RunOptions
from lexmill.batch.own_queries import without_wrong_queries
from lexmill.batch.plan import PublishedState
from lexmill.kinds.registry import TABLES
from lexmill.reviews.kept_reviews import KeptReviews
from lexmill.reviews.merge import MergedReviews, merge_reviews, read_new_reviews
from lexmill.store import publish
from lexmill.store.names import BATCHES, NEW_REVIEWS
from lexmill.store.runs import RunRecord, record_run, timed
from lexmill.store.segments import Segment, merge_segments
from lexmill.store.snapshots import Snapshot
from lexmill.support.interrupts import uninterrupted

if TYPE_CHECKING:
    from lexmill.site.sites import WrittenSites


def publish_tables(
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


def clean_up(options: RunOptions, snapshot: Snapshot) -> None:
    """Delete expired reviews, work files and old snapshots. If this run dies first, the next one does it."""
    job = options.tree.job
    KeptReviews(job.out).drop_expired(snapshot)
    _clear_work(options.work)
    publish.prune(job.out, job.keep_snapshots)


def _clear_work(work: Path) -> None:
    for folder in (BATCHES, NEW_REVIEWS):
        shutil.rmtree(work / folder, ignore_errors=True)
    publish.clear_temporaries(work)


def publish_reviews(options: RunOptions, before: Snapshot, record: RunRecord) -> Snapshot:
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


def publish_sites(options: RunOptions, snapshot: Snapshot, record: RunRecord) -> "WrittenSites | None":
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
