"""Find the full racks that their own log speaks against, so that nobody is graded on tiles they never held.

An annotator seldom knows the opponent's tiles. For a play the log then has just the tiles played, but for an
exchange or a pass, Quackle fills in a whole rack.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col, when

from lexmill.jit.records import Records
from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.events import IS_PLAY
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import BLANK, Codes, TileSet

_SEAT = ("game", "seat")
_IS_FULL = col("rack_status") == e.FULL


def doubt_racks(
    rows: pl.DataFrame, events: Records, racks: Codes, bag: Int64s, tiles: TileSet, apart: Sequence[bool]
) -> pl.DataFrame:
    """Mark the racks in doubt as unreliable in `events`, which have been replayed.

    Return `rows` with only a count for each exchange from an unreliable rack, since its tiles are a guess.
    """
    turns = rows.select(
        *(*_SEAT, "kind", "trusted"),
        **{name: events[name].copy() for name in ("kept", "rack_status", "rack_length")},
        row=np.arange(rows.height),
        tiles_used=events["move"]["tiles_used"].copy(),
        bag=bag,
    ).filter(col("kind") <= e.EXCHANGE, "trusted", col("kept") != 0)
    status = events["rack_status"]
    status[_filled_in(turns)] = e.UNRELIABLE
    pairs = turns.select("row", following=col("row").shift(-1).over(_SEAT)).drop_nulls()
    first, second = (column.to_numpy() for column in pairs)
    was_seen = events["move"]["tiles_used"] == events["rack_length"]  # on the board, even if it came off
    can_compare = (status[first] == e.FULL) & ~was_seen[first] & np.isin(status[second], (e.FULL, e.PARTIAL))
    first, second = first[can_compare], second[can_compare]
    kept, unnamed = _tiles_kept(events[first], racks[first], _exchanged(rows, first, tiles, apart))
    missing = np.maximum(kept - _tile_counts(racks[second]), 0).sum(axis=1)
    held = np.where(events["withdrawn"] != 0, events["rack_length"], events["held"])[first]
    unshown = np.maximum(held - np.count_nonzero(racks[second], axis=1), 0)
    status[first[missing > unnamed + unshown]] = e.UNRELIABLE
    is_guess = (events["kind"] == e.EXCHANGE) & (status == e.UNRELIABLE) & (events["listed"] > 0)
    count = pl.Series(events["listed"].copy()).cast(pl.String)
    return rows.with_columns(subject=when(pl.Series(is_guess)).then(count).otherwise("subject"))


def _filled_in(turns: pl.DataFrame) -> Int64s:
    """Return the rows of the exchanges and passes with a full rack, by players whose plays mostly lack one.

    A bingo shows a full rack whoever writes the log, and with an empty bag anyone can work out the racks, so
    neither counts. A rack is spared if the player's next play shows the annotator to know their tiles.
    """
    is_telling = IS_PLAY & (col("bag") > 0)
    marked = turns.with_columns(
        is_known=is_telling & _IS_FULL & (col("tiles_used") < col("rack_length")),
        is_blind=is_telling & (col("rack_status") <= e.PARTIAL),
    )
    mostly_blind = col("is_blind").sum().over(_SEAT) > col("is_known").sum().over(_SEAT)
    known_next = col("is_known").shift(-1, fill_value=False).over(_SEAT)
    return marked.filter(~IS_PLAY, _IS_FULL, col("bag") > 0, mostly_blind, ~known_next)["row"].to_numpy()


def _exchanged(rows: pl.DataFrame, among: Int64s, tiles: TileSet, apart: Sequence[bool]) -> dict[int, bytes]:
    """Return the tiles that each exchange names, by its place in `among`. A bare count names none."""
    chosen = rows.select("kind", "subject")[among].with_row_index().filter(kind=e.EXCHANGE)
    return {
        place: b"" if written.isdecimal() else tiles.encode(written.upper(), apart=apart[among[place]])
        for place, _, written in chosen.iter_rows()
    }


def _tiles_kept(turns: Records, racks: Codes, exchanged: dict[int, bytes]) -> tuple[NDArray[np.int8], Int64s]:
    """Count the tiles of each rack that its turn does not name as gone, and how many more went unnamed."""
    kept, unnamed, moves = _tile_counts(racks), np.zeros(len(turns), np.int64), turns["move"]
    laid = moves["new"] * ((turns["kind"] == e.PLAY) & (turns["withdrawn"] == 0))
    places, offsets = np.nonzero(laid[:, None] >> np.arange(moves["tiles"].shape[1]) & 1)
    np.subtract.at(kept, (places, np.minimum(moves["tiles"][places, offsets], BLANK)), 1)
    for place, thrown in exchanged.items():
        for tile in thrown[: racks.shape[1]]:
            kept[place, min(tile, BLANK)] -= 1
        unnamed[place] = 0 if thrown else turns["listed"][place] or racks.shape[1]
    return kept, unnamed


def _tile_counts(racks: Codes) -> NDArray[np.int8]:
    """Return how many of each tile each rack has, by the tile's code."""
    counts, rows = np.zeros((len(racks), BLANK + 1), np.int8), np.arange(len(racks))
    for column in racks.T:
        counts[rows, np.minimum(column, BLANK)] += column != 0
    return counts
