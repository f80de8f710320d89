"""The upper part of a player's page: their figures, their progress, and where they lose points."""

import polars as pl
from polars import col, when

from lexmill.leaderboards.columns import Field
from lexmill.leaderboards.leaderboard import Frames
from lexmill.leaderboards.losses import PHASES, losses
from lexmill.leaderboards.progress import progress
from lexmill.leaderboards.selection import PER_PLAYER, Selection
from lexmill.site import charts
from lexmill.site.game_lists import by_group
from lexmill.site.markup import COLUMNS, PRACTICE_PAGE, STUDY_PAGE, Links, column_html, person_address
from lexmill.site.page_batches import Batch, Blocks
from lexmill.tables.table import ITEM, without_markdown
from lexmill.tables.verdicts import IS_MISSED_BINGO

_NOTHING = pl.lit(None, pl.String)
_PRACTICE = person_address(PRACTICE_PAGE, "player")
_ALL_ROWS = 20  # no table here has more
_LOSS_FIELDS = {
    "mistake_kind": Field("", "Kind", "name"),
    "phase": losses.columns["phase"]._replace(description=""),
    "mistakes": Field("", "Mistakes"),
    "points_lost": Field("Equity lost by those mistakes; in an endgame, spread", "Points lost"),
    "share": Field("Of all the points that the player’s mistakes lost", "Share", "percent"),
    "judged_turns": Field("The turns of this phase that have a verdict", "Turns judged"),
    "per_turn": Field("Points lost by mistakes, per turn judged", "Per turn", "tenths"),
}
# Each card's label, its column, and the column that counts the games it is from.
_CARDS = (
    ("Equity lost per turn", "equity_lost_per_turn", "judged_games"),
    ("Best move found", "best_move_rate", "judged_games"),
    ("Mistake index", "mistake_index", "reviewed_games"),
    ("Luck per game", "luck_per_game", "luck_games"),
    ("Points per turn", "points_per_turn", "logged_games"),
    ("Bingos per game", "bingos_per_game", "whole_logs"),
    ("Best play", "best_play", "logged_games"),
    ("Share of best score", "share_of_best", "graded_games"),
    ("Bingos found", "bingo_find_rate", "graded_games"),
)


def progress_blocks(links: Links, batch: Batch) -> Blocks:
    """Make what player.html shows of the progress, the mistakes and the challenges of a batch of players."""
    rows = batch.rows
    played = batch.context.selection.shown_seats.group_by(PER_PLAYER).agg(
        col("turns").sum(), logs=col("has_log").sum(), games=pl.len()
    )
    periods = rows["progress"].filter(pl.len().over(PER_PLAYER) > 1)
    counted = col("judged_games", "reviewed_games")
    listed = periods.with_columns(when(counted.sum().over(PER_PLAYER) > 0).then(counted)).reverse()
    kinds, phases = _losses_by("mistake_kind", rows["losses"]), _losses_by("phase", rows["losses"])
    totals = phases.group_by(PER_PLAYER).agg(col("judged_turns", "mistakes").sum())
    costliest = kinds.group_by(PER_PLAYER).agg(
        col("mistake_kind", "share").first(),
        practice=_PRACTICE.first(),
        study=person_address(STUDY_PAGE, "player").filter(IS_MISSED_BINGO).first(),
    )
    turns = played.join(totals, PER_PLAYER).join(costliest, PER_PLAYER, "left")
    return {
        "trend": by_group(rows["trends"], PER_PLAYER),
        "accuracy": charts.line_charts(periods, PER_PLAYER, "equity_lost_per_turn"),
        "results": charts.line_charts(periods, PER_PLAYER, "share_won"),
        "periods": links.tables(listed, PER_PLAYER, "progress", _ALL_ROWS, progress.fields),
        "judged": by_group(turns, PER_PLAYER),
        "kinds": links.tables(
            kinds.drop("judged_turns", "per_turn"), PER_PLAYER, "kinds", _ALL_ROWS, _LOSS_FIELDS
        ),
        "phases": links.tables(phases.drop("share"), PER_PLAYER, "phases", _ALL_ROWS, _LOSS_FIELDS),
        "challenges": by_group(rows["challenges"], PER_PLAYER),
    }


def _losses_by(name: str, rows: pl.DataFrame) -> pl.DataFrame:
    """Sum each player's `losses` by kind, the costliest first, or by phase, in the order of a game."""
    rows = rows.with_columns(mistakes=when(col("mistake_kind").is_not_null()).then("turns"))
    sums = (
        rows.drop_nulls(name)
        .group_by(*PER_PLAYER, name)
        .agg(
            col("mistakes").sum(),
            points_lost=col("points_lost").sum().round(3),
            judged_turns=col("turns").sum(),
        )
    )
    lost = col("points_lost")
    order = col(name).cast(pl.Enum(PHASES)) if name == "phase" else -lost
    return sums.sort(*PER_PLAYER, order, name).with_columns(
        lost.round().cast(pl.Int64),
        share=when(lost > 0).then(lost / lost.sum().over(PER_PLAYER)),
        per_turn=lost / col("judged_turns"),
        **{
            f"{name}_address": when(col("mistakes") > 0).then(
                _PRACTICE + f"&{name.split('_')[-1]}=" + col(name)
            )
        },
    )


def headline_figures(links: Links, selection: Selection, overall: Frames) -> pl.DataFrame:
    """Return a row for each player, with the HTML of their cards and what the notes below those need."""
    ranks = overall["ratings"].select(*PER_PLAYER, "qualified_rank")
    finished = selection.shown_seats.select(*PER_PLAYER, "outcome", "score", "place", *ITEM).drop_nulls(
        "outcome"
    )
    earliest_high = col("score").cast(pl.Int128) * 2**32 - col("place")
    highest = finished.group_by(PER_PLAYER).agg(
        col("score").max().alias("high_game"), col(ITEM).max_by(earliest_high).name.prefix("high_game_")
    )
    players = overall["standings"].join(ranks, PER_PLAYER).join(highest, PER_PLAYER)
    for name in ("play", "accuracy", "equity_accuracy", "mistakes", "luck"):
        figures = overall[name].drop("rank", "qualified_rank", "enough_games", "^high_game.*$")
        players = players.join(figures, PER_PLAYER, "left", suffix=f"_{name}")

    def card(label: str, name: str, below: pl.Expr, more: pl.Expr = _NOTHING) -> pl.Expr:
        opening = f'<div><dt title="{without_markdown(COLUMNS[name].description)}">{label}</dt><dd>'
        html = (links.link(name, players.columns), more, " <small>" + below + "</small>")
        return when(col(name).is_not_null()).then(
            opening + pl.concat_str(html, ignore_nulls=True) + "</dd></div>"
        )

    def of_games(games: str) -> pl.Expr:
        in_all = when(games=1).then(pl.lit("1 game")).otherwise(pl.format("{} games", "games"))
        return (
            when(col(games) < col("games"))
            .then(pl.format("in {} of {}", games, in_all))
            .otherwise("in " + in_all)
        )

    standing = pl.format("no. {}", "qualified_rank").fill_null("provisional")
    drawn = when(col("draws") > 0).then(pl.format("{} drawn, ", "draws")).fill_null("")
    results = [
        card("Rating", "rating", column_html("rating_margin") + ", " + standing),
        card("Won–lost", "wins", drawn + pl.format("no. {} by wins", "rank"), "–" + column_html("losses")),
        card("Spread", "spread", of_games("games")),
        card("Average score", "average_for", of_games("games")),
        card("High game", "high_game", of_games("games")),
    ]
    word = when(col("best_word").is_not_null()).then(column_html("best_word") + ", ").fill_null("")
    play = [
        card(label, name, (word if name == "best_play" else "") + of_games(n)) for label, name, n in _CARDS
    ]
    noted = ("graded_games", "judged_games", "lexicon")
    return players.select(*PER_PLAYER, *noted, cards=pl.concat_str(*results, *play, ignore_nulls=True)).sort(
        PER_PLAYER
    )
