"""Who sat where, as written; and what the evidence says of it."""

from collections import defaultdict
from typing import NamedTuple

import polars as pl

from lexmill.metadata.suggest.names import Name, parsed
from lexmill.store.snapshots import Snapshot
from lexmill.tables.games import GAMES, SCORES
from lexmill.tables.table import ITEM


class Seat(NamedTuple):
    source: str
    item: int
    seat: int
    written: str
    nickname: str | None
    player: str  # as the tables have it now
    score: int

    @property
    def name(self) -> Name:
        return parsed(self.written)

    @property
    def is_told_apart(self) -> bool:
        """Its name is several people's, so that nothing can be said of the name."""
        return (
            self.player.endswith(")")
            and parsed(self.player).key.startswith(self.name.key + "(")
            and bool(
                self.nickname and parsed(self.nickname).key in parsed(self.player).key[len(self.name.key) :]
            )
        )


class Pairing(NamedTuple):
    """A game's seats."""

    seats: tuple[Seat, ...]
    event_id: str
    event_name: str
    original: tuple[str, int] | None  # of which it is a copy


class Finding(NamedTuple):
    """Who somebody is, and why that is thought."""

    name: str
    evidence: str
    is_general: bool = False  # it may be said of the name anywhere, if no seat disagrees


class Doubt(NamedTuple):
    written: str
    name: str
    evidence: str


Findings = dict[Seat, Finding]


def read_pairings(snapshot: Snapshot, most: int | None = None) -> list[Pairing]:
    """With `most`, those that come last by source, which keeps the games of an event together."""
    games = snapshot.scan(GAMES).select(*ITEM, "event_id", "event_name", "duplicate_of", "duplicate_item")
    chosen = (games.top_k(most, by=ITEM) if most else games).sort(ITEM).collect()
    rows = snapshot.scan(SCORES).join(chosen.lazy(), ITEM, "semi").sort("seat")
    seats: dict[tuple[str, int], list[Seat]] = defaultdict(list)
    for row in rows.select(*ITEM, "seat", "name", "nickname", "player", "score").collect().iter_rows():
        seats[row[:2]].append(Seat(*row))
    return [
        Pairing(tuple(seats[source, item]), event_id, event_name, original and (original, original_item or 0))
        for source, item, event_id, event_name, original, original_item in chosen.with_columns(
            pl.col("event_id", "event_name").fill_null("")
        ).iter_rows()
    ]
