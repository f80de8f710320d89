"""The geometry of the charts, in percent. The templates draw them in HTML, whose text stays legible on a phone."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

MOST_BARS = 24
MOST_TICKS = 6


class Bar(NamedTuple):
    start: int
    end: int
    scores: int
    height: float
    labelled: bool


class Interval(NamedTuple):
    player: str
    rating: int
    margin: int
    left: float
    width: float


class Ratings(NamedTuple):
    intervals: list[Interval]
    ticks: dict[int, float]


class Result(NamedTuple):
    """One player at one event. `height` is the spread per game, against the largest in the chart."""

    record: str
    spread: float
    height: float


class Form(NamedTuple):
    events: Sequence[str]
    results: dict[str, list[Result | None]]  # by player


def score_chart(scores: pl.Series) -> list[Bar]:
    low, high = scores.to_numpy().min().item(), scores.to_numpy().max().item()
    step = _round_step(high - low, MOST_BARS)
    counts = dict((scores // step).value_counts().iter_rows())
    numbers, tallest = range(low // step, high // step + 1), max(counts.values())
    label_step = max(_round_step(high - low, MOST_TICKS), step)
    return [
        Bar(
            n * step,
            (n + 1) * step - 1,
            counts.get(n, 0),
            100 * counts.get(n, 0) / tallest,
            n * step % label_step == 0,
        )
        for n in numbers
    ]


def rating_chart(standings: pl.DataFrame) -> Ratings:
    rows = (
        standings.sort("rating", descending=True, maintain_order=True)
        .select("player", "rating", "rating_margin")
        .rows()
    )
    low = min(rating - margin for _, rating, margin in rows) - 5
    span = max(rating + margin for _, rating, margin in rows) + 5 - low
    step = _round_step(span, MOST_TICKS - 1)
    return Ratings(
        [
            Interval(player, rating, margin, 100 * (rating - margin - low) / span, 200 * margin / span)
            for player, rating, margin in rows
        ],
        {tick: 100 * (tick - low) / span for tick in range(low + -low % step, low + span + 1, step)},
    )


def form_chart(
    players: Iterable[str], events: Sequence[str], rows: Iterable[Mapping[str, Any]]
) -> Form | None:
    """From rows of the standings per event. One event is no form."""
    if len(events) < 2:
        return None
    played = {(row["player"], row["event"]): row for row in rows}
    largest = max([1, *(abs(row["spread"]) / row["games"] for row in played.values())])

    def result(row: Mapping[str, Any] | None) -> Result | None:
        if row is None:
            return None
        record = f"{row['wins']}–{row['losses']}" + (f"–{row['draws']}" if row["draws"] else "")
        spread = row["spread"] / row["games"]
        return Result(record, spread, 100 * abs(spread) / largest)

    return Form(
        events, {player: [result(played.get((player, event))) for event in events] for player in players}
    )


def _round_step(span: int, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20... that covers the span in fewer than `most` steps."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(int(step) for step in steps if span < step * most)
