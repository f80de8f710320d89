"""The geometry of the charts, in percent. They are drawn in HTML, whose text stays legible on a phone."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from markupsafe import Markup
from polars import col

from lexmill.leaderboards.leaderboard import first_rows
from lexmill.site.game_lists import WON_LOST
from lexmill.site.markup import HtmlByGroup, column_html

MOST_BARS = 24
MOST_TICKS = 6
FORM_EVENTS = 8
_LEAST_SPAN = 0.25  # of a chart over time, as a share of its highest value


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


def score_chart(scores: pl.Series) -> list[Bar]:
    """Make a histogram of final scores, whose bars are a round number of points wide."""
    low, high = scores.to_numpy().min().item(), scores.to_numpy().max().item()
    step = _round_step(high - low, min(MOST_BARS, 4 + 2 * math.isqrt(len(scores))))
    counts = dict((scores // step).value_counts().iter_rows())
    numbers, tallest = range(low // step, high // step + 1), max(counts.values())
    label_step = max(_round_step(high - low, MOST_TICKS), step)
    bins = ((n * step, counts.get(n, 0)) for n in numbers)
    return [Bar(start, start + step - 1, n, 100 * n / tallest, start % label_step == 0) for start, n in bins]


def rating_chart(ratings: pl.DataFrame) -> RatingChart:
    rows = ratings["player", "rating", "rating_margin"].rows()
    low = min(rating - margin for _, rating, margin in rows) - 5
    span = max(rating + margin for _, rating, margin in rows) + 5 - low
    step = _round_step(span, MOST_TICKS - 2)
    intervals = [
        RatingInterval(player, rating, margin, 100 * (rating - margin - low) / span, 200 * margin / span)
        for player, rating, margin in rows
    ]
    ticks = range(low + -low % step, low + span + 1, step)
    return RatingChart(intervals, {tick: 100 * (tick - low) / span for tick in ticks})


def line_charts(rows: pl.DataFrame, by: Sequence[str], name: str, margin: str | None = None) -> HtmlByGroup:
    """Draw a column over time, for each group with two periods that have it. The rows must be in order.

    Only the first and the last period are labelled, so that no labels can collide. A table has the others.
    """
    value, reach = col(name), col(margin) if margin else pl.lit(0)
    rows = rows.drop_nulls(name).filter(pl.len().over(by) > 1)
    if rows.is_empty():
        return {}
    low, high = (value - reach).min().over(by), (value + reach).max().over(by)
    # A scale that fitted the values exactly would make the slightest change look as large as any.
    span = pl.max_horizontal(high - low, _LEAST_SPAN * high.abs(), 1e-9)
    days = col("until").cast(pl.Int32)
    x = (100 * (days - days.min().over(by)) / (days.max() - days.min()).over(by)).round().cast(pl.Int32)

    def point(height: pl.Expr) -> pl.Expr:
        return pl.format("{},{}", x, (50 + 100 * ((high + low) / 2 - height) / span).round().cast(pl.Int32))

    points = rows.with_columns(
        middle=point(value),
        top=point(value + reach),
        bottom=point(value - reach),
        label=pl.format("<span><b>{}</b> {}</span>", column_html(name), "period"),
    )
    band = pl.format(
        '<polygon points="{} {}"/>', col("top").str.join(" "), col("bottom").reverse().str.join(" ")
    )
    lines = points.group_by(by).agg(
        pl.format(
            '<svg class="line" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">'
            '{}<polyline points="{}"/><path d="M{}h0"/></svg><p class="ends">{} {}</p>',
            band if margin else pl.lit(""),
            *(col("middle").str.join(glue) for glue in (" ", "h0M")),
            *(col("label").first(), col("label").last()),
        )
    )
    return {tuple(key): Markup(chart) for *key, chart in lines.iter_rows()}


def form_charts(results: pl.DataFrame, by: Sequence[str]) -> HtmlByGroup:
    """Draw a bar for each of a group's first few events, if it has two. Dated ones come first."""
    comparable = results.filter(col("last_day").is_not_null() | (col("last_day").count().over(by) < 2))
    rows = first_rows(comparable.filter(col("games") > 0), FORM_EVENTS, by).filter(pl.len().over(by) > 1)
    spread = col("spread") / col("games")
    bar = pl.format(
        '<span>{}</span><span class="track {}"><i style="width:{}%"></i></span>'
        "<span>{}</span><span>{}</span>",
        column_html("event"),
        pl.when(spread < 0).then(pl.lit("down")).otherwise(pl.lit("up")),
        (50 * spread.abs() / spread.abs().max().over(by).clip(1)).round().cast(pl.Int64),
        pl.when(spread >= 0.5).then(pl.lit("+")).fill_null("")
        + spread.round().cast(pl.Int64).cast(pl.String),
        WON_LOST,
    )
    charts = rows.with_columns(bar=bar).group_by(by).agg(col("bar").str.join(""))
    return {tuple(key): Markup(f'<div class="form">{bars}</div>') for *key, bars in charts.iter_rows()}


def _round_step(span: int, most: int) -> int:
    """Return the smallest of 1, 2, 5, 10, 20... that covers the span in fewer than `most` steps."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(int(step) for step in steps if span < step * most)
