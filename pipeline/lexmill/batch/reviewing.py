"""The last step of a run, which reviews as much of the backlog as the job's minutes allow."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from lexmill.batch.execute import BatchRunner, execute, result_of
from lexmill.batch.precompile import precompile_analysis, precompile_search
from lexmill.batch.workers import WorkerFailure
from lexmill.reviews.backlog import batches_of_items
from lexmill.reviews.merge import save_new_reviews
from lexmill.reviews.reviewer import review_items
from lexmill.reviews.turns import ReviewItem
from lexmill.settings.tree import SettingsTree
from lexmill.store.snapshots import Snapshot

SAVE_EVERY_SECONDS = 20
PUBLISH_EVERY_SECONDS = 20 * 60  # which leaves time for a long game and a large report within half an hour
GRACE_SECONDS = 15  # for the batches that are running when the time is up; or a twentieth of the time

log = logging.getLogger(__name__)


def review_backlog(
    waiting: pl.DataFrame,
    snapshot: Snapshot,
    tree: SettingsTree,
    runner: BatchRunner,
    folder: Path,
    progress: Callable[[int, int], None],
    publish: Callable[[], None],
) -> tuple[int, float]:
    """Review waiting items and save the reviews in `folder`. Return the turns done and the seconds.

    In a long review, `publish` is called now and then to publish what is saved.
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
                    publish()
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
