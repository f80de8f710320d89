"""Find the full racks that their own log speaks against, so that nobody is graded on tiles they never held.

An annotator seldom knows the opponent's tiles. For a play the log then has just the tiles played, but for an
exchange or a pass, Quackle fills in a whole rack.
"""

import numpy as np
import polars as pl
from polars import when

from lexmill.jit.kernels import kernel, step
from lexmill.jit.records import Records
from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.events import GameEvent
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import BLANK, Codes
from lexmill.support import limits


def doubt_racks(rows: pl.DataFrame, events: Records, racks: Codes, written: Codes) -> pl.DataFrame:
    """Mark the racks in doubt as unreliable in the replayed `events`. `written` has each turn's tiles.

    Return `rows` with only a count for each exchange from an unreliable rack, since its tiles are a guess.
    """
    edges = np.append(np.flatnonzero(events["turn"] == 1), len(events))
    _mark_doubts(events, racks, written, edges, np.zeros(limits.GAME_PLAYERS, int), np.zeros(BLANK + 1, int))
    is_guess = (events["kind"] == e.EXCHANGE) & (events["rack_status"] == e.UNRELIABLE)
    count = pl.Series(events["listed"].copy())
    guessed = when(pl.Series(is_guess) & (count > 0)).then(count.cast(pl.String))
    return rows.with_columns(subject=guessed.otherwise("subject"))


@kernel
def _mark_doubts(
    events: Records, racks: Codes, written: Codes, edges: Int64s, blind: Int64s, kept: Int64s
) -> None:
    """Go through each game, whose events lie between two `edges`. The last two arrays are scratch space."""
    for game in range(len(edges) - 1):
        start, end = edges[game], edges[game + 1]
        _mark_filled_in(events[start:end], blind)
        _mark_disproved(events[start:end], racks[start:end], written[start:end], kept)


@step
def _mark_filled_in(game: Records, blind: Int64s) -> None:
    """Mark the exchanges and passes with a full rack, by players whose plays mostly lack one.

    A bingo shows a full rack whoever writes the log, and with an empty bag anyone can work out the racks, so
    neither counts. A rack is spared if the player's next play shows the annotator to know their tiles.
    """
    blind[:] = 0
    for row in range(len(game)):
        event: GameEvent = game[row]
        if _is_turn(event) and event.kind == e.PLAY and event.bag:
            blind[event.seat] += (event.rack_status <= e.PARTIAL) - _shows_known_rack(event)
    for row in range(len(game)):
        event = game[row]
        if _is_turn(event) and event.kind != e.PLAY and event.bag and event.rack_status == e.FULL:
            following = _next_turn(game, row)
            if blind[event.seat] > 0 and not (following and _shows_known_rack(game[following])):
                event.rack_status = e.UNRELIABLE


@step
def _mark_disproved(game: Records, racks: Codes, written: Codes, kept: Int64s) -> None:
    """Mark each full rack whose kept tiles do not fit on the player's next rack."""
    for row in range(len(game)):
        event: GameEvent = game[row]
        was_seen = event.move.tiles_used == event.rack_length  # on the board, even if it came off
        following = _next_turn(game, row) if _is_turn(event) and event.rack_status == e.FULL else 0
        if following and not was_seen and game[following].rack_status in (e.FULL, e.PARTIAL):
            unnamed = _count_kept(event, racks[row], written[row], kept)
            unshown = event.rack_length if event.withdrawn else event.held
            for tile in racks[following]:
                kept[tile] -= 1
                unshown -= tile != 0
            missing = 0
            for tile in racks[row]:
                missing, kept[tile] = missing + max(kept[tile], 0) * (tile != 0), 0
            if missing > unnamed + max(unshown, 0):
                event.rack_status = e.UNRELIABLE


@step
def _count_kept(event: GameEvent, rack: Codes, written: Codes, kept: Int64s) -> int:
    """Count in `kept` the rack's tiles that its turn does not name as gone. Return how many went unnamed."""
    kept[:] = 0
    for tile in rack:
        kept[tile] += 1
    if event.kind == e.EXCHANGE:
        for tile in written[: len(rack)]:
            kept[min(tile, BLANK)] -= 1
        return 0 if written[0] else event.listed or len(rack)
    for offset in range(0 if event.withdrawn else event.move.length):
        kept[min(event.move.tiles[offset], BLANK)] -= event.move.new >> offset & 1
    return 0


@step
def _is_turn(event: GameEvent) -> bool:
    """Say whether an event is a turn, and one for which the board is known."""
    return event.kind <= e.EXCHANGE and event.trusted != 0 and event.kept != 0


@step
def _shows_known_rack(event: GameEvent) -> bool:
    is_full = event.kind == e.PLAY and event.bag > 0 and event.rack_status == e.FULL
    return is_full and event.move.tiles_used < event.rack_length


@step
def _next_turn(game: Records, row: int) -> int:
    """Return the row of the same player's next turn, or 0 if there is none."""
    for later in range(row + 1, len(game)):
        if game[later].seat == game[row].seat and _is_turn(game[later]):
            return later
    return 0
