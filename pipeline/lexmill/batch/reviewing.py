"""The last step of a run, which reviews as much of the backlog as the job's minutes allow."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexmill.batch.dispatch import open_runner
from lexmill.batch.execute import BatchRunner, execute, result_of
from lexmill.batch.options import RunOptions
from lexmill.batch.precompile import precompile_analysis, precompile_search
from lexmill.batch.publishing import publish_reviews, publish_sites
from lexmill.batch.workers import WorkerFailure
from lexmill.reviews.backlog import backlog, batches_of_items
from lexmill.reviews.merge import new_review_files, save_new_reviews
from lexmill.reviews.reviewer import options_digest, review_items
from lexmill.reviews.turns import ReviewItem
from lexmill.settings.tree import SettingsTree
from lexmill.store import publish
from lexmill.store.names import NEW_REVIEWS
from lexmill.store.runs import RunRecord, record_run
from lexmill.store.snapshots import Snapshot

if TYPE_CHECKING:
    from lexmill.site.sites import WrittenSites

SAVE_EVERY_SECONDS = 20
PUBLISH_EVERY_SECONDS = 20 * 60  # which leaves time for a long game and a large report within half an hour
GRACE_SECONDS = 15  # for the batches that are running when the time is up; or a twentieth of the time

log = logging.getLogger(__name__)


def review_and_publish(
    options: RunOptions, snapshot: Snapshot, record: RunRecord
) -> "tuple[Snapshot, WrittenSites | None] | None":
    """Review as much of the backlog as the job's minutes allow. Return any last snapshot and its sites."""
    job = options.tree.job
    record["review_options"] = options_digest(job.reviews)
    waiting = backlog(snapshot, job.reviews, record["review_options"])
    if waiting.is_empty():
        return None
    record_run(job.out, record)
    folder, rounds = options.work / NEW_REVIEWS, list[tuple[Snapshot, "WrittenSites | None"]]()

    def publish_saved() -> None:
        newest = publish_reviews(options, rounds[-1][0] if rounds else snapshot, record)
        rounds.append((newest, publish_sites(options, newest, record)))
        if len(rounds) > 2:  # or one long night would crowd out the snapshots of earlier ones
            publish.remove_snapshot(rounds.pop(0)[0].folder)

    def progress(done: int, total: int) -> None:
        options.review_progress(done, total)
        options.uploads.checkpoint()

    # There is no timeout, since a review already limits its nodes and its iterations.
    with open_runner(options, options.review_pool, None, []) as runner:
        record["reviewed_turns"], record["review_seconds"] = _review_backlog(
            waiting, snapshot, options.tree, runner, folder, progress, publish_saved
        )
    if new_review_files(folder):
        publish_saved()
    return rounds[-1] if rounds else None


def _review_backlog(
    waiting: pl.DataFrame,
    snapshot: Snapshot,
    tree: SettingsTree,
    runner: BatchRunner,
    folder: Path,
    progress: Callable[[int, int], None],
    publish_saved: Callable[[], None],
) -> tuple[int, float]:
    """Review waiting items and save the reviews in `folder`. Return the turns done and the seconds.

    In a long review, `publish_saved` is called now and then to publish what is saved.
    """
    job, total = tree.job, int(waiting["turns"].sum())
    progress(0, total)
    for compiling in [runner.submit(load) for load in (precompile_analysis, precompile_search)]:
        result_of(compiling)
    seconds = math.inf if isinstance(job.review, str) else 60 * job.review
    start = saved = published = time.monotonic()
    end = start + seconds + max(GRACE_SECONDS, seconds / 20)
    batches = _until(start + seconds, batches_of_items(waiting, snapshot, tree))
    unsaved, done = [], 0

    def request(items: list[ReviewItem]) -> object:
        return partial(review_items, items, job.reviews)

    try:
        for items, result in execute(batches, runner, request, 1, is_late=lambda: time.monotonic() > end):
            if isinstance(result, WorkerFailure):
                log.warning("%s: not reviewed: %s", items[0].source, result.message)
                continue
            unsaved.append(result)
            done += sum(len(item.turns) for item in items)
            progress(max(done, int(total * (time.monotonic() - start) / seconds)), total)
            if time.monotonic() - saved >= SAVE_EVERY_SECONDS:
                save_new_reviews(folder, pl.concat(unsaved))
                unsaved, saved = [], time.monotonic()
                if saved - published >= PUBLISH_EVERY_SECONDS:
                    publish_saved()
                    published = saved
    finally:  # Ctrl-C too
        if unsaved:
            save_new_reviews(folder, pl.concat(unsaved))
    if not done and time.monotonic() > end:
        advice = "allow more, or lower the [reviews] settings"
        log.warning("no game could be reviewed in the time given; %s", advice)
    return done, time.monotonic() - start


def _until(deadline: float, batches: Iterator[list[ReviewItem]]) -> Iterator[list[ReviewItem]]:
    """Yield batches until the deadline. The first comes in any case, so that every night gains something."""
    for number, batch in enumerate(batches):
        if number and time.monotonic() >= deadline:
            return
        yield batch
