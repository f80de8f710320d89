"""Two things that logs write in more than one sense: `_` on a rack, and a bare `LL`."""

from collections import Counter

import polars as pl
from polars import col

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.gcg_log import EventLine, GameLog
from lexmill.lexicon.tiles import TileSet
from lexmill.scrabble.rules import Rules
from lexmill.support.errors import Warn

_UNKNOWN_TILE = "_"


def settle_underscores(log: GameLog, warn: Warn) -> None:
    """No engine takes `_` for a blank. It is one only in a log that plays it as one, and has no `?`."""
    racks = [
        (line, rack, subject if kind == e.PLAY else "")
        for line, _, kind, rack, _, _, _, subject, _, _ in log.events
    ]
    doubtful = [(line, word) for line, rack, word in racks if _UNKNOWN_TILE in rack]
    plays_blank = any(word not in (word.upper(), word.lower()) for _, word in doubtful)
    if plays_blank and not any("?" in rack for _, rack, _ in racks):
        log.events = list(map(_with_blanks, log.events))
    elif doubtful:
        cause = "'_' on a rack is taken as an unknown tile, so such turns are not graded; a blank is '?'"
        warn(doubtful[0][0], "rack", cause)


def _with_blanks(event: EventLine) -> EventLine:
    line, seat, kind, rack, x, y, vertical, subject, score, total = event
    return line, seat, kind, rack.replace("_", "?"), x, y, vertical, subject.replace("_", "?"), score, total


def are_apart(events: pl.DataFrame, rules: Rules) -> list[bool]:
    """Whether a bare `LL` that each plays or exchanges is two tiles.

    It always is to the engines, which write the one tile as `[LL]`. Older logs have no brackets.
    """
    if not rules.tiles.has_long_tiles:
        return [False] * events.height
    has_brackets = (col("rack") + col("subject")).str.contains("[", literal=True).any().over("game")
    written = events.select(has_brackets.alias("has_brackets"), "rack", "subject").iter_rows()
    return [is_sure or _rack_holds_both(rack, tiles, rules) for is_sure, rack, tiles in written]


def racks_to_replay(racks: pl.Series, plays: list[str], apart: list[bool], tiles: TileSet) -> list[str]:
    """One with an unknown tile is empty, so that no play is held to it."""
    known = racks.set(has_unknown_tile(racks), "").to_list()
    if not tiles.has_long_tiles:
        return known
    each = zip(known, plays, apart, strict=True)
    return [rack if is_apart else _rack_beside(play, rack, tiles) for rack, play, is_apart in each]


def has_unknown_tile(racks: pl.Series) -> pl.Series:
    return racks.str.contains(_UNKNOWN_TILE, literal=True)


def _rack_beside(play: str, rack: str, tiles: TileSet) -> str:
    """With brackets, if the play has a bare `LL` as one tile: the rack then has it as one too."""
    if len(tiles.encode(play)) == len(tiles.encode(play, apart=True)):
        return rack
    return tiles.decode(tiles.encode(rack.upper()))


def _rack_holds_both(rack: str, written: str, rules: Rules) -> bool:
    """A rack that is full when its letters are counted one by one has no room for the one tile."""
    held = rules.tiles.encode(rack.upper(), apart=True)
    apart, joined = (Counter(rules.tiles.encode(written, apart=each)) for each in (True, False))
    return len(held) == rules.rack_size and apart - joined <= Counter(held)
