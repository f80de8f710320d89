"""A page for each player."""

from typing import Any

import polars as pl
from polars import col, when

from pipeline.leaderboards.catalogue import Frames, Leaderboards
from pipeline.leaderboards.selection import PER_EVENT, PER_PLAYER, VARIANTS
from pipeline.site import captions, charts, game_lists
from pipeline.site.figures import figure_cards, headline_figures
from pipeline.site.markup import Links, Pieces
from pipeline.site.measures import measures, turns_measured
from pipeline.site.pages import Pages

TABLES = {"games": 15, "opponents": 10, "events": 12}  # and how many rows of each show at first
BOARDS = 4

_RESULTS = ("rank", "games", "wins", "losses", "draws", "spread", "average_for")


def write_player_pages(
    pages: Pages, boards: Leaderboards, events: pl.DataFrame, rounds: pl.DataFrame
) -> None:
    selection, own = pages.selection, boards.per_player
    results = events.select(*PER_EVENT, "first_day", "last_day", when=game_lists.WHEN).join(
        boards.per_event["standings"].select(*PER_EVENT, "player", *_RESULTS),
        PER_EVENT,
        maintain_order="left",
    )
    frames = {
        "measure": turns_measured(boards.turn_counts, PER_PLAYER),
        "figures": headline_figures(boards.overall),
        "order": game_lists.unplaced(rounds, PER_PLAYER),
        "games": game_lists.career_lists(rounds),
        "opponents": own["head_to_head"],
        "events": results,
        "ratings": own["rating_history"],
        "bingos": captions.with_boards(own["missed_bingos"], boards.turn_boards, selection),
        "misses": captions.with_boards(own["other_misses"], boards.turn_boards, selection),
    }
    for players, rows in pages.outdated("player", pages.links.players, frames):
        pieces = _pieces(pages.links, rows)
        for player in players:
            keys = [(variant, player) for variant in VARIANTS if (variant, player) in pieces["measure"]]
            parts = {key[0]: {name: each.get(key) for name, each in pieces.items()} for key in keys}
            pages.write(pages.links.players[player], "player.html", heading=player, parts=parts)


def _pieces(links: Links, rows: Frames) -> dict[str, dict[Any, Any]]:
    """By name, and then by variant and player."""
    charted = charts.latest_events(rows["events"], PER_PLAYER, TABLES["events"])
    bingo = captions.caption(links, rows["bingos"].columns, "best_bingo", named=False)
    return {
        "measure": measures(rows["measure"], PER_PLAYER),
        "figures": game_lists.by_group(figure_cards(rows["figures"], links), PER_PLAYER),
        "order": game_lists.by_group(rows["order"], PER_PLAYER),
        "events_order": game_lists.by_group(
            game_lists.order_of_events(rows["events"], PER_PLAYER), PER_PLAYER
        ),
        "form": charts.form_charts(charted, PER_PLAYER),
        "ratings": charts.rating_lines(rows["ratings"], PER_PLAYER),
        "bingos": captions.galleries(rows["bingos"], PER_PLAYER, col("best_bingo"), bingo, BOARDS),
        "misses": _misses(links, rows["misses"]),
        **{
            name: links.tables(rows[name], PER_PLAYER, name, shown, hidden=["source"])
            for name, shown in TABLES.items()
        },
    }


def _misses(links: Links, misses: pl.DataFrame) -> Pieces:
    by_equity, by_score = (
        captions.caption(links, misses.columns, move, named=False)
        for move in ("best_equity_move", "best_move")
    )
    is_judged = col("equity_lost").is_not_null()
    move = when(is_judged).then("best_equity_move").otherwise("best_move")
    return captions.galleries(
        misses, PER_PLAYER, move, when(is_judged).then(by_equity).otherwise(by_score), BOARDS
    )
