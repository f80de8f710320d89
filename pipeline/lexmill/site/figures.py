"""The figures at the top of a player's page."""

import polars as pl
from polars import col

from lexmill.leaderboards.leaderboard import Frames
from lexmill.leaderboards.selection import PER_PLAYER
from lexmill.site.columns import COLUMNS
from lexmill.site.markup import Links, escaped
from lexmill.tables.table import without_markdown

_FOR_NOTES = ("rank", "graded_games", "coverage", "lexicon", "judged_games", "judged_turns", "leaves")


def headline_figures(overall: Frames) -> pl.DataFrame:
    """A row for each player."""
    players = overall["standings"]
    for name in ("play", "accuracy", "equity_accuracy", "mistakes"):
        own = overall[name].drop("rank", "qualified_rank", "enough_games")
        players = players.join(own, PER_PLAYER, "full", coalesce=True, suffix=f"_{name}")
    return players.sort(PER_PLAYER)


def figure_cards(players: pl.DataFrame, links: Links) -> pl.DataFrame:
    """The `cards` as HTML, and what the notes on accuracy need."""

    def card(label: str, name: str, *more: pl.Expr) -> pl.Expr:
        """Null where the column is."""
        title = f' title="{without_markdown(COLUMNS[name].description)}"'
        parts = (pl.lit(f"<div><dt{title}>{label}</dt><dd>"), links.linked(name, players.columns), *more)
        return pl.when(col(name).is_not_null()).then(
            pl.concat_str(*parts, pl.lit("</dd></div>"), ignore_nulls=True)
        )

    drawn = pl.when(col("draws") > 0).then(escaped("draws") + " drawn")
    cards = [
        card("Rank", "rank"),
        card("Won–lost", "wins", "–" + escaped("losses"), _small(drawn)),
        card("Spread", "spread"),
        card("Rating", "rating", _small(escaped("rating_margin"))),
        card("Equity lost per turn", "equity_lost_per_turn"),
        card("Best move found", "best_move_rate"),
        card("Mistake index", "mistake_index"),
        card("Average score", "average_for"),
        card("High game", "high_game"),
        card("Best play", "best_play", _small(escaped("best_word"))),
        card("Points per turn", "points_per_turn"),
        card("Bingos per game", "bingos_per_game"),
        card("Share of best score", "share_of_best"),
        card("Points missed per turn", "missed_per_turn"),
        card("Bingos found", "bingo_find_rate"),
    ]
    return players.select(
        *PER_PLAYER, *_FOR_NOTES, "lexicon_equity_accuracy", cards=pl.concat_str(cards, ignore_nulls=True)
    )


def _small(html: pl.Expr) -> pl.Expr:
    return " <small>" + html + "</small>"
