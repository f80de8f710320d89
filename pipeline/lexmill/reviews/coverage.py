"""How much of an archive is reviewed, in words."""

from collections.abc import Iterator

import polars as pl
from polars import col

from lexmill.reviews.backlog import all_subjects
from lexmill.reviews.kept_reviews import KeptReviews, counted_subjects
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import counted
from lexmill.tables.core import REVIEWED

_USUAL_SECONDS = 0.15  # for a turn, on one core, until a run has shown its own pace


def coverage_lines(snapshot: Snapshot, runs: pl.DataFrame, cores: int) -> Iterator[str]:
    """What counts as reviewed goes by the options of the last run that reviewed."""
    options = runs.select(col("review_options").drop_nulls().last()).item()
    subjects = all_subjects(snapshot, options)
    shares = [
        f"{own['is_done'].sum():,} of {counted(own.height, noun)}"
        for noun, is_game in (("game", True), ("position", False))
        if (own := subjects.filter(is_game=is_game)).height
    ]
    if waiting := KeptReviews(snapshot.out).waiting(snapshot):
        yield f"the reviews of {counted_subjects(waiting)} are set aside, in case those come back"
    if not shares:
        return
    turns = int(subjects.filter(~col("is_done")).unique("review_key")["turns"].sum())
    timed = runs.filter(col("reviewed_turns") > 0, col("review_options").eq_missing(options)).tail(5)
    pace = timed.select(col("review_seconds").sum() / col("reviewed_turns").sum()).item()
    rest = _duration(turns * (pace if timed.height else _USUAL_SECONDS / cores))
    yield " and ".join(shares) + (f"; the rest takes about {rest}" if turns else "")
    if earlier := subjects.filter("has_review", ~col("is_done")).height:
        yield f"meanwhile, earlier reviews stand for {counted_subjects(earlier)}"
    reasons = snapshot.scan(REVIEWED).drop_nulls("reason").group_by("reason")
    for reason, count, first in reasons.agg(pl.len(), col("source").min()).sort("reason").collect().rows():
        yield f"turns are left out of {count:,}, such as {first}: {reason}"


def _duration(seconds: float) -> str:
    return (
        f"{seconds / 3600:,.1f} hours" if seconds >= 3600 else counted(max(round(seconds / 60), 1), "minute")
    )
