"""The figures at the top of a player's page."""

from typing import Any

import polars as pl
from polars import col

from pipeline.leaderboards.catalogue import Frames
from pipeline.leaderboards.selection import PER_PLAYER
from pipeline.site.markup import escaped


def headline_figures(overall: Frames) -> dict[tuple[str, str], dict[str, Any]]:
    """By variant and player: the `rank`, the `cards` as HTML, and what the notes on accuracy need."""
    players = overall["standings"]
    for name in ("play", "accuracy", "equity_accuracy"):
        players = players.join(overall[name], PER_PLAYER, "full", coalesce=True, suffix=f"_{name}")
    drawn = pl.when(col("draws") > 0).then(escaped("draws") + " drawn")
    cards = [
        _card("Rank", "rank"),
        _card("Won–lost", "wins", "–" + escaped("losses"), _small(drawn)),
        _card("Spread", "spread"),
        _card("Rating", "rating", _small(escaped("rating_margin"))),
        _card("Equity lost per turn", "equity_lost_per_turn"),
        _card("Best move found", "best_move_rate"),
        _card("Average score", "average_for"),
        _card("High game", "high_game"),
        _card("Best play", "best_play", _small(escaped("best_word"))),
        _card("Points per turn", "points_per_turn"),
        _card("Bingos per game", "bingos_per_game"),
        _card("Share of best score", "share_of_best"),
        _card("Points missed per turn", "missed_per_turn"),
        _card("Bingos found", "bingo_find_rate"),
    ]
    figures = players.select(
        *PER_PLAYER,
        "rank",
        "graded_games",
        "coverage",
        "lexicon",
        "judged_games",
        "judged_turns",
        "leaves",
        "lexicon_equity_accuracy",
        cards=pl.concat_str(cards, ignore_nulls=True),
    )
    return figures.rows_by_key(PER_PLAYER, named=True, unique=True)


def _card(label: str, name: str, *more: pl.Expr) -> pl.Expr:
    """Null where the column is."""
    parts = (pl.lit(f"<div><dt>{label}</dt><dd>"), escaped(name), *more, pl.lit("</dd></div>"))
    return pl.when(col(name).is_not_null()).then(pl.concat_str(parts, ignore_nulls=True))


def _small(html: pl.Expr) -> pl.Expr:
    return " <small>" + html + "</small>"
