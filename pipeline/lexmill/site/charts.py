"""The geometry of the charts, in percent. They are drawn in HTML, whose text stays legible on a phone."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl
from markupsafe import Markup
from polars import col

from lexmill.leaderboards.leaderboard import first_rows
from lexmill.site.game_lists import ORDER_IN_DOUBT, WON_LOST
from lexmill.site.markup import HtmlByGroup, column_html

MOST_BARS = 24
MOST_TICKS = 6


class Bar(NamedTuple):
    start: int
    end: int
    scores: int
    height: float
    labelled: bool


class RatingInterval(NamedTuple):
    player: str
    rating: int
    margin: int
    left: float
    width: float


class RatingChart(NamedTuple):
    intervals: list[RatingInterval]
    ticks: dict[int, float]


class FormChart(NamedTuple):
    """Players' results at their latest events. It is ready as HTML, since every player's page has one."""

    events: int
    is_dated: bool
    is_vague: bool  # the dates leave the order in doubt
    labels: Markup
    bars: dict[str, Markup]  # by player


def score_chart(scores: pl.Series) -> list[Bar]:
    """Make a histogram of final scores, whose bars are a round number of points wide."""
    low, high = scores.to_numpy().min().item(), scores.to_numpy().max().item()
    step = _round_step(high - low, min(MOST_BARS, 4 + 2 * math.isqrt(len(scores))))
    counts = dict((scores // step).value_counts().iter_rows())
    numbers, tallest = range(low // step, high // step + 1), max(counts.values())
    label_step = max(_round_step(high - low, MOST_TICKS), step)
    bins = ((n * step, counts.get(n, 0)) for n in numbers)
    return [Bar(start, start + step - 1, n, 100 * n / tallest, start % label_step == 0) for start, n in bins]


def rating_chart(standings: pl.DataFrame) -> RatingChart:
    strongest_first = standings.sort("rating", descending=True, maintain_order=True)
    rows = strongest_first["player", "rating", "rating_margin"].rows()
    low = min(rating - margin for _, rating, margin in rows) - 5
    span = max(rating + margin for _, rating, margin in rows) + 5 - low
    step = _round_step(span, MOST_TICKS - 1)
    intervals = [
        RatingInterval(player, rating, margin, 100 * (rating - margin - low) / span, 200 * margin / span)
        for player, rating, margin in rows
    ]
    ticks = range(low + -low % step, low + span + 1, step)
    return RatingChart(intervals, {tick: 100 * (tick - low) / span for tick in ticks})


def latest_events(events: pl.DataFrame, by: Sequence[str], most: int) -> pl.DataFrame:
    """Pick the events for a chart of form, oldest first. Undated ones are left out if two have dates."""
    comparable = events.filter(col("last_day").is_not_null() | (col("last_day").count().over(by) < 2))
    return first_rows(comparable, most, by).reverse()


def rating_lines(history: pl.DataFrame, by: Sequence[str]) -> HtmlByGroup:
    """Draw a chart for each group of rows of `rating_history` that has at least two periods.

    The rows must be in the order of their periods.
    """
    rating, margin, periods = col("rating"), col("rating_margin"), pl.len().over(by)
    low, high = (rating - margin).min().over(by), (rating + margin).max().over(by)
    x = (100 * (pl.int_range(pl.len()).over(by) + 0.5) / periods).round().cast(pl.Int32)

    def point(value: pl.Expr) -> pl.Expr:
        return pl.format("{},{}", x, (100 * (high - value) / (high - low).clip(1)).round().cast(pl.Int32))

    points = history.with_columns(
        middle=point(rating),
        top=point(rating + margin),
        bottom=point(rating - margin),
        label=pl.format("<li><b>{}</b> {}", "rating", "period"),
    ).filter(periods > 1)
    series = (col("top"), col("bottom").reverse(), col("middle"), col("label"))
    lines = points.group_by(by).agg(
        pl.format(
            '<svg class="line" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">'
            '<polygon points="{} {}"/><polyline points="{}"/></svg><ol class="periods">{}</ol>',
            *(each.str.join(" ") for each in series),
        )
    )
    return {tuple(key): Markup(chart) for *key, chart in lines.iter_rows()}


def form_charts(results: pl.DataFrame, by: Sequence[str]) -> dict[tuple[Any, ...], FormChart]:
    """Make a chart for each group of per-event standings, oldest first, that has at least two events."""
    spread = col("spread") / col("games")
    bar = pl.format(
        '<span class="result {}" title="{}, {} a game"><i style="height:{}%"></i><small>{}</small></span>',
        pl.when(spread < 0).then(pl.lit("down")).otherwise(pl.lit("up")),
        WON_LOST,
        spread.round().cast(pl.Int64),
        (50 * spread.abs() / spread.abs().max().over(by).clip(1)).round().cast(pl.Int64),
        WON_LOST,
    )
    rows = (
        results.with_columns(
            key=pl.struct(by),
            bar=bar.fill_null('<span class="result"></span>'),
            label=pl.format('<span class="event">{}</span>', column_html("event")),
        )
        .group_by("key", "player", maintain_order=True)
        .agg(pl.len(), col("last_day").null_count() == 0, ORDER_IN_DOUBT, col("label", "bar").str.join(""))
        .filter(col("len") > 1)
    )
    charts: dict[tuple[Any, ...], FormChart] = {}
    for key, player, events, is_dated, is_vague, labels, bars in rows.iter_rows():
        empty = FormChart(events, is_dated, is_vague, Markup(labels), {})
        charts.setdefault(tuple(key.values()), empty).bars[player] = Markup(bars)
    return charts


def _round_step(span: int, most: int) -> int:
    """Return the smallest of 1, 2, 5, 10, 20... that covers the span in fewer than `most` steps."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(int(step) for step in steps if span < step * most)
