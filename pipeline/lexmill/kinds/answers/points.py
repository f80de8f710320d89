"""Work out which answers count, and the points that they earn."""

import datetime
from zoneinfo import ZoneInfo

import polars as pl
from polars import col, when

from lexmill.kinds.answers.solvers import with_solvers
from lexmill.kinds.answers.tables import ANSWERS
from lexmill.kinds.marks import UNKNOWN
from lexmill.metadata.linking.link import Update, update_of
from lexmill.metadata.linking.players import Alias
from lexmill.settings.annotations import AnnotationTree
from lexmill.store.migrations import scan_segments
from lexmill.store.segments import Segment
from lexmill.tables.table import ITEM

# The machine's time zone cannot be asked about every year.
_ZONE_YEARS = datetime.datetime(1971, 1, 1), datetime.datetime(2999, 1, 1)
_FACTS = ("name", "email", "date", "utc_time", "likely_time", "puzzle_source", "puzzle_item")
_MARKS = ("answer", "verdict", "score", "best_score", "secret_score")
_LINKED = ("solver", "public_name", "time", "late", "counts", "points")


def link_answers(
    segments: list[Segment], players: pl.Series, annotations: AnnotationTree, held_over: pl.Series
) -> tuple[Update, set[Alias]]:
    """Work out each answer's solver and points. Return the rows that changed, and the aliases used."""
    stored = scan_segments(segments, ANSWERS).select(*ITEM, *_FACTS, *_MARKS, *_LINKED).collect()
    answers, matched = _link_rows(stored.with_row_index("stored_at"), players, annotations, held_over)
    return update_of(ANSWERS, stored, answers.sort("stored_at"), ITEM, _LINKED), matched


def _link_rows(
    answers: pl.DataFrame, players: pl.Series, annotations: AnnotationTree, held_over: pl.Series
) -> tuple[pl.DataFrame, set[Alias]]:
    """Fill in `time`, `solver`, `public_name`, `late`, `counts` and `points`. Also return the aliases used.

    The settings of the sources in `held_over` may be out of reach, so answers in or to them stay as they are.
    """
    if answers.is_empty():
        return answers, set()
    is_held = col("source").is_in(held_over.implode())
    answers, matched = with_solvers(
        _sort_by_time(answers, annotations.timezone), players, annotations, is_held
    )
    is_kept = (is_held | col("puzzle_source").is_in(held_over.implode())) & col("points").is_not_null()
    answers = _with_settings(answers, annotations).with_columns(is_kept=is_kept.fill_null(False))
    answers = answers.with_columns(late=when("is_kept").then("late").otherwise(_is_late()))
    answers = answers.with_columns(counts=_first_attempts(answers))
    points = when(~col("counts")).then(0).when("is_kept").then("points").otherwise(_points())
    return answers.with_columns(points=points), matched


def _sort_by_time(answers: pl.DataFrame, zone: ZoneInfo | None) -> pl.DataFrame:
    """Sort the answers from first to last, and give each its `time` and `day` in the job's time zone."""
    moment = pl.coalesce("time", "likely_time")
    if answers["utc_time"].count():
        utc = answers["utc_time"].dt.replace_time_zone(None)
        answers = answers.with_columns(time=pl.coalesce(utc + _utc_offsets(utc, zone, are_utc=True), "time"))
        # When the clocks go back, an hour comes twice, and only UTC tells its answers apart.
        local = answers.select(moment).to_series()
        moment = pl.coalesce(utc, local - _utc_offsets(local, zone, are_utc=False))
    answers = answers.with_columns(day=pl.coalesce(col("time").dt.date(), "date"))
    return answers.sort(pl.coalesce("day", col("likely_time").dt.date()), moment, *ITEM, nulls_last=True)


def _utc_offsets(times: pl.Series, zone: ZoneInfo | None, are_utc: bool) -> pl.Series:
    """Return how far the zone is ahead of UTC at each time. Polars does not know the machine's zone."""
    quarters = times.dt.truncate("15m").clip(*_ZONE_YEARS)
    distinct = quarters.drop_nulls().unique()
    clock = datetime.UTC if are_utc else zone
    offsets = [each.replace(tzinfo=clock).astimezone(zone).utcoffset() for each in distinct]
    return quarters.replace_strict(distinct, pl.Series(offsets, dtype=pl.Duration("us")), default=None)


def _with_settings(answers: pl.DataFrame, annotations: AnnotationTree) -> pl.DataFrame:
    """Add the puzzle's settings `closes` and `points`, the second as `worth`."""
    rows = [
        (source, annotations.setting(source, "closes"), annotations.setting(source, "points"))
        for source in answers["puzzle_source"].drop_nulls().unique()
    ]
    schema = {"puzzle_source": pl.String, "closes": pl.Date, "worth": pl.Int64}
    settings = pl.DataFrame(rows, schema, orient="row")
    return answers.join(settings, "puzzle_source", "left", maintain_order="left")


def _is_late() -> pl.Expr:
    """Tell which answers are late. If the day or the month may come first, it must be late both ways."""
    likely = col("likely_time").dt
    earliest = pl.min_horizontal(likely.date(), pl.date(likely.year(), likely.day(), likely.month()))
    return (pl.coalesce("day", earliest) > col("closes")).fill_null(False)


def _first_attempts(answers: pl.DataFrame) -> pl.Series:
    """Tell which answers are a solver's first to a puzzle. A held-over answer that counted still does."""
    is_attempt = (col("verdict") != UNKNOWN) & (col("answer") != "") & col("solver").is_not_null()
    may_count = when("is_kept").then("counts").otherwise(is_attempt & ~col("late"))
    attempts = answers.lazy().with_row_index().filter(may_count)
    if answers["is_kept"].any():
        attempts = attempts.sort("is_kept", descending=True, maintain_order=True)
    firsts = attempts.group_by("solver", "puzzle_source", "puzzle_item").agg(col("index").first()).collect()
    return pl.repeat(False, answers.height, eager=True).scatter(firsts["index"], True)


def _points() -> pl.Expr:
    """Compute the points: the puzzle's worth for a best answer, else less. Secret words are a bonus."""
    score, secret = col("score").cast(pl.Int64), col("secret_score").cast(pl.Int64)
    full = pl.max_horizontal(col("best_score") - secret, 1)  # a pass may be the best, and it must still win
    worth = pl.coalesce("worth", full)
    bonus = (secret * worth + full - 1) // full  # rounded up, so that a secret word is never worth nothing
    return (
        when(verdict="best")
        .then(worth + bonus)
        .otherwise(pl.min_horizontal(score * worth // full, worth - 1))
    )
