"""Ratings from the games of a selection: as they stand, and as they stood over time."""

import polars as pl
from polars import col

from lexmill.leaderboards.rating import Pairings, rate
from lexmill.leaderboards.selection import (
    FIRST_DAY,
    LAST_DAY,
    MERIT,
    OVERALL,
    PER_PLAYER,
    VARIANTS,
    Scope,
    Selection,
)

MOST_PERIODS = 16
_WELL_DATED = 0.5  # the share of games that must be known to lie within one period

_START, _END = col("start").dt, col("end").dt
_YEARS = _START.to_string("%Y–") + _END.to_string("%Y")
_PERIODS = {
    "1d": _START.to_string("%Y-%m-%d"),
    "1mo": _START.to_string("%b %Y"),
    "1q": _START.to_string("%b–") + _END.to_string("%b %Y"),
    "1y": _START.to_string("%Y"),
    **dict.fromkeys(("2y", "5y", "10y", "1000y"), _YEARS),
}


def ratings(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Of all players, those not shown included. Tables share no games, so one fit serves them all."""
    players, seats = _numbered(selection.decided(scope), scope)
    return _rated(players, _pairs(seats))


def rating_history(selection: Selection) -> pl.DataFrame:
    """After each period in which a player played: the rating from all dated games up to its end."""
    dated = selection.games.filter("finished").select("game", "variant", earliest=FIRST_DAY, latest=LAST_DAY)
    games = pl.concat(_in_periods(dated.drop_nulls().filter(variant=variant)) for variant in VARIANTS)
    players, seats = _numbered(selection.decided(OVERALL).join(games, "game", maintain_order="left"), OVERALL)
    pairs = _pairs(seats).join(games, "game", maintain_order="left")
    played = seats.group_by("period", "until", "number").agg(games=pl.len())

    def rated(rows: pl.DataFrame) -> pl.DataFrame:
        so_far = pairs.filter(col("until") <= rows["until"].max()) if rows.height else pairs.clear()
        return rows.hstack(_rated(players, so_far)[rows["number"]])

    history = pl.concat(map(rated, played.partition_by("until") or [played]))
    history = history.select(*PER_PLAYER, "period", "until", "games", "rating", "rating_margin")
    return selection.chosen(history.sort(*PER_PLAYER, "until"))


def _in_periods(games: pl.DataFrame) -> pl.DataFrame:
    """Each game's `period`, and its last day. They are the shortest that are few enough."""
    days = games.group_by("earliest", "latest").len()

    def suits(length: str) -> bool:
        start = col("latest").dt.truncate(length)
        within = col("len").filter(col("earliest") >= start).sum() >= _WELL_DATED * col("len").sum()
        return bool(days.select(within & (start.n_unique() <= MOST_PERIODS)).item())

    length = next(filter(suits, _PERIODS))
    periods = (
        days.select(col("latest").unique())
        .with_columns(start=col("latest").dt.truncate(length))
        .with_columns(end=_START.offset_by(length).dt.offset_by("-1d"))
        .select("latest", period=_PERIODS[length], until="end")
    )
    return games.join(periods, "latest").select("game", "period", "until")


def _numbered(seats: pl.DataFrame, scope: Scope) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The players, and the seats with the `number` of their player's row."""
    players = seats.select(*scope, "player").unique(maintain_order=True)
    return players, seats.join(players.with_row_index("number"), players.columns, maintain_order="left")


def _rated(players: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    pairings = Pairings._make(pairs[name].to_numpy() for name in ("number", "number_other", "weight", "wins"))
    rating, margin = rate(pairings, players.height)
    return players.with_columns(rating=rating.round().astype(int), rating_margin=margin.round().astype(int))


def _pairs(seats: pl.DataFrame) -> pl.DataFrame:
    """A game of four is six pairings of a third each, so that it weighs one game for each player."""
    sides = seats.lazy().select("game", "number", merit=MERIT, weight=1 / (pl.len().over("game") - 1))
    won = ((col("merit") - col("merit_other")).sign() + 1) / 2
    return (
        sides.join(sides, "game", suffix="_other", maintain_order="left_right")
        .filter(col("number") < col("number_other"))
        .select("game", col("number", "number_other").cast(pl.Int64), "weight", wins=won * col("weight"))
        .collect()
    )
