"""The second stage of a run: reviewing as much of the backlog as the minutes allow."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from lexmill.batch.execute import Executor, answer_of, execute
from lexmill.batch.precompile import precompile_analysis, precompile_search
from lexmill.batch.workers import Failure
from lexmill.reviews.backlog import batches_of_items
from lexmill.reviews.merge import save_new_reviews
from lexmill.reviews.reviewer import review_items
from lexmill.reviews.turns import ReviewItem
from lexmill.settings.tree import SettingsTree
from lexmill.store.snapshots import Snapshot

SAVE_EVERY_SECONDS = 20
GRACE_SECONDS = 15  # for the batches that are running when the time is up; or a twentieth of the time

log = logging.getLogger(__name__)


def work_through(
    waiting: pl.DataFrame,
    snapshot: Snapshot,
    tree: SettingsTree,
    executor: Executor,
    folder: Path,
    progress: Callable[[int, int], None],
) -> tuple[int, float]:
    """Save findings in the folder. Returns the turns that they cover, and the seconds that they took."""
    job, total = tree.job, int(waiting["turns"].sum())
    progress(0, total)
    for loading in [executor.submit(load) for load in (precompile_analysis, precompile_search)]:
        answer_of(loading)
    seconds = math.inf if isinstance(job.review, str) else 60 * job.review
    start = saved = time.monotonic()
    end = start + seconds + max(GRACE_SECONDS, seconds / 20)
    batches = _until(start + seconds, batches_of_items(waiting, snapshot, tree))
    unsaved, done = [], 0
    try:
        for subjects, answer in execute(
            batches,
            executor,
            lambda subjects: partial(review_items, subjects, job.reviews),
            ahead=1,
            is_late=lambda: time.monotonic() > end,
        ):
            if isinstance(answer, Failure):
                log.warning("%s: not reviewed: %s", subjects[0].source, answer.message)
                continue
            unsaved.append(answer)
            done += sum(len(subject.turns) for subject in subjects)
            progress(max(done, int(total * (time.monotonic() - start) / seconds)), total)
            if time.monotonic() - saved >= SAVE_EVERY_SECONDS:
                save_new_reviews(folder, pl.concat(unsaved))
                unsaved, saved = [], time.monotonic()
    finally:  # Ctrl-C too
        if unsaved:
            save_new_reviews(folder, pl.concat(unsaved))
    if not done and time.monotonic() > end:
        log.warning(
            "no game could be reviewed in the time given; allow more, or lower the [reviews] settings"
        )
    return done, time.monotonic() - start


def _until(deadline: float, batches: Iterator[list[ReviewItem]]) -> Iterator[list[ReviewItem]]:
    """The first batch comes in any case, so that every night gains something."""
    for number, batch in enumerate(batches):
        if number and time.monotonic() >= deadline:
            return
        yield batch
