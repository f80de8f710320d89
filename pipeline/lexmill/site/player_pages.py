"""A page for each player.

Its figures move with anyone's games, since ranks and ratings do. The *career* below them changes only with
the player's own, and is most of the work, so an unchanged one is copied from the published page.
"""

from collections.abc import Iterator
from typing import Any

import polars as pl
from polars import col, when

from lexmill.leaderboards.catalogue import GameLeaderboards
from lexmill.leaderboards.leaderboard import Frames
from lexmill.leaderboards.selection import PER_EVENT, PER_PLAYER
from lexmill.site import captions, charts, game_lists
from lexmill.site.figures import figure_cards, headline_figures
from lexmill.site.markup import Links, Pieces
from lexmill.site.measures import measures, turns_measured
from lexmill.site.owners import in_batches, keys_of, parts_of
from lexmill.site.pages import Pages, encoded

LISTS = {"games": 15, "opponents": 10, "events": 12}  # and how many rows of each show at first
BOARDS = 4

_MARK = b"<!--career-->"  # before and after each, in player.html. No user's text can look like it.
_RESULTS = ("rank", "games", "wins", "losses", "draws", "spread", "average_for")


def write_player_pages(
    pages: Pages, leaderboards: GameLeaderboards, events: pl.DataFrame, rounds: pl.DataFrame
) -> None:
    measured = turns_measured(leaderboards.turn_counts, PER_PLAYER)
    tops: dict[str, dict[Any, Any]] = {
        "measure": measures(measured, PER_PLAYER),
        "figures": game_lists.by_group(
            figure_cards(headline_figures(leaderboards.overall), pages.links), PER_PLAYER
        ),
        "ratings": charts.rating_lines(leaderboards.per_player["rating_history"], PER_PLAYER),
    }
    frames = {"measure": measured, **_career_rows(leaderboards, events, rounds)}
    for player, careers in _careers(pages, frames):
        parts = parts_of(player, tops, "measure")
        pieces = encoded(pages.render("player.html", heading=player, parts=parts)).split(_MARK)
        pieces[1::2] = careers
        pages.draft.put(pages.links.players[player], _MARK.join(pieces))


def _career_rows(leaderboards: GameLeaderboards, events: pl.DataFrame, rounds: pl.DataFrame) -> Frames:
    results = leaderboards.per_event["standings"].select(*PER_EVENT, "player", *_RESULTS)
    dates = events.select(*PER_EVENT, "first_day", "last_day", when=game_lists.WHEN)
    return {
        "rounds": rounds,
        "opponents": leaderboards.per_player["head_to_head"],
        "events": dates.join(results, PER_EVENT, maintain_order="left"),
        "bingos": leaderboards.with_boards["missed_bingos"],
        "misses": leaderboards.with_boards["other_misses"],
    }


def _careers(pages: Pages, frames: Frames) -> Iterator[tuple[str, list[bytes]]]:
    """Each player's, one for each variant."""
    keys, stale = keys_of("player", frames), []
    for player, path in pages.links.players.items():
        pages.draft.remember(keys[player], {path: None})
        if page := pages.draft.recall(keys[player], path):
            yield player, page.split(_MARK)[1::2]
        else:
            stale.append(player)
    for players, rows in in_batches("player", stale, frames):
        pieces = _pieces(pages.links, rows)
        for player in players:
            parts = parts_of(player, pieces, "measure").values()
            yield player, [encoded(pages.render("career.html", part=part)) for part in parts]


def _pieces(links: Links, rows: Frames) -> dict[str, dict[Any, Any]]:
    """By name, and then by variant and player."""
    drawn = {name: captions.drawable(rows[name], rows["rounds"]) for name in ("bingos", "misses")}
    rows = rows | drawn | {"games": game_lists.career_lists(rows["rounds"])}
    charted = charts.latest_events(rows["events"], PER_PLAYER, LISTS["events"])
    bingo = captions.caption(links, rows["bingos"].columns, "best_bingo", named=False)
    return {
        "measure": measures(rows["measure"], PER_PLAYER),
        "order": game_lists.by_group(game_lists.unplaced(rows["rounds"], PER_PLAYER), PER_PLAYER),
        "events_order": game_lists.by_group(
            game_lists.order_of_events(rows["events"], PER_PLAYER), PER_PLAYER
        ),
        "form": charts.form_charts(charted, PER_PLAYER),
        "bingos": captions.galleries(rows["bingos"], PER_PLAYER, col("best_bingo"), bingo, BOARDS),
        "misses": _misses(links, rows["misses"]),
        **{
            name: links.tables(rows[name], PER_PLAYER, name, shown, hidden=["source"])
            for name, shown in LISTS.items()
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
