"""A page for each event."""

from typing import Any

import polars as pl

from lexmill.leaderboards.catalogue import BY_NAME, GameLeaderboards
from lexmill.leaderboards.leaderboard import Frames
from lexmill.leaderboards.selection import PER_EVENT
from lexmill.site import game_lists
from lexmill.site.columns import COLUMNS
from lexmill.site.markup import Links
from lexmill.site.measures import measures, turns_measured
from lexmill.site.owners import in_batches, keys_of, parts_of
from lexmill.site.pages import Pages, for_readers
from lexmill.tables.table import ITEM

STANDINGS = 50  # rows that show at first
GAMES = 30
ROWS = 10

_BINGOS = ("player", "best_bingo", "best_bingo_score", "rack", "played", "score", "opponent", "round")
_FACTS = ("facts", "measure")


def write_event_pages(
    pages: Pages,
    leaderboards: GameLeaderboards,
    events: pl.DataFrame,
    rounds: pl.DataFrame,
    uncounted: pl.DataFrame,
) -> None:
    frames = {
        "facts": events,
        "measure": turns_measured(leaderboards.turn_counts, PER_EVENT),
        **{name: for_readers(frame) for name, frame in leaderboards.per_event.items()},
        "games": rounds,
        "uncounted": uncounted,
        "bingos": leaderboards.per_player["every_missed_bingo"],
    }
    paths, keys = pages.links.events, keys_of("event", frames)
    stale = [event for event in paths if pages.draft.reuse(keys[event]) is None]
    for names, rows in in_batches("event", stale, frames):
        pieces = _pieces(pages.links, rows)
        for event in names:
            parts = parts_of(event, pieces, "facts", "uncounted")
            pages.write(paths[event], "event.html", heading=event, parts=parts)
            pages.draft.remember(keys[event], {paths[event]: None})


def _pieces(links: Links, rows: Frames) -> dict[str, dict[Any, Any]]:
    """By name, and then by variant and event."""
    order = game_lists.unplaced(rows["games"], PER_EVENT)
    rows = rows | {"games": game_lists.pairings(rows["games"]), "bingos": _missed_bingos(rows["bingos"])}
    lengths = {"standings": STANDINGS, "games": GAMES}
    return {
        "facts": game_lists.by_group(rows["facts"], PER_EVENT),
        "measure": measures(rows["measure"], PER_EVENT),
        "order": game_lists.by_group(order, PER_EVENT),
        "not_counted": game_lists.by_group(rows["uncounted"].group_by(PER_EVENT).len(), PER_EVENT),
        **{
            name: links.tables(
                frame,
                PER_EVENT,
                name,
                lengths.get(name, ROWS),
                hidden=[] if name == "uncounted" else ["source"],
                fields=BY_NAME[name].fields if name in BY_NAME else COLUMNS,
            )
            for name, frame in rows.items()
            if name not in _FACTS
        },
    }


def _missed_bingos(turns: pl.DataFrame) -> pl.DataFrame:
    best_first = turns.sort("best_bingo_score", descending=True, maintain_order=True)
    named = best_first.with_columns(round=game_lists.round_name())
    return named.select(*PER_EVENT, *_BINGOS, "turn_number", *ITEM, "turn")
