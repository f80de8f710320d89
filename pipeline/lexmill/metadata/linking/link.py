"""Link a snapshot's segments. Only those with a row that changes are written again."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
from polars import col

from lexmill.metadata.linking.acknowledgements import Warnings, apply_acknowledgements
from lexmill.metadata.linking.duplicates import mark_duplicates
from lexmill.metadata.linking.events import EVENT_COLUMNS, assign_events, may_move
from lexmill.metadata.linking.players import Alias, assign_players, with_opponents
from lexmill.settings.annotations import AnnotationTree
from lexmill.settings.publication import Schedule, is_scheduled, schedule_of
from lexmill.store.migrations import scan_segments
from lexmill.store.segments import (
    Segment,
    drop_sources,
    edit_segments,
    segments_except,
    segments_of,
    span_of,
    write_segments,
)
from lexmill.tables.core import FILES, PROBLEMS
from lexmill.tables.games import GAMES, SCORES, SEAT, TURNS
from lexmill.tables.table import FOLDER, ITEM, Table

_GAME_FACTS = ("variant", "finished", "result_from", "plays_hash", "tiles_hash", "game_id")
_HEADER = ("title", "description", "logged_date")
_SEAT_FACTS = ("name", "nickname", "score", "spread", "outcome", "turns", "graded_turns")
_OF_GAMES = (*EVENT_COLUMNS, "duplicate_of", "duplicate_item", "counts")
_OF_FILES = ("status", "row_count", *Schedule._fields)
_OF_SEATS = ("player", "opponent", "counts")


class Update(NamedTuple):
    """New values for some columns of the rows of a table that have these keys."""

    table: Table
    key: list[str]
    rows: pl.DataFrame


Linker = Callable[[list[Segment], pl.Series, AnnotationTree, pl.Series], tuple[Update, set[Alias]]]
"""Links a kind's own table, given the segments, the players, the annotations and the sources held over.

It also returns the aliases that it used, so that they are not reported as matching nobody.
"""


def link_segments(
    folder: Path,
    segments: list[Segment],
    annotations: AnnotationTree,
    held_over: pl.Series,
    changed: pl.Series | None,
    warnings: Warnings,
    linkers: Iterable[Linker],
) -> list[Segment]:
    """Return the segments with their players, events, duplicates, schedules and acknowledgements filled in.

    The settings of the sources that are `held_over` may be unreadable tonight, so what they once said stays.
    `changed` has the sources that came, changed or went since the last linking; None assigns all events anew.
    """

    def read(table: Table, *columns: str) -> pl.DataFrame:
        return scan_segments(segments, table).select(columns).collect()

    is_held_over = col("source").is_in(held_over.implode())
    stored_games = read(GAMES, *ITEM, *_GAME_FACTS, *_HEADER, *_OF_GAMES)
    stored_seats = read(SCORES, *SEAT, *_SEAT_FACTS, *_OF_SEATS)
    seats, unmatched = assign_players(stored_seats, stored_games, annotations)
    seats = seats.update(stored_seats.filter(is_held_over).select(*SEAT, "player"), on=SEAT)
    is_due = ~is_held_over & (changed is None or may_move(stored_games, changed, annotations))
    games = pl.concat([assign_events(stored_games.filter(is_due), annotations), stored_games.filter(~is_due)])
    games = mark_duplicates(games, seats)
    seats = with_opponents(seats).drop("counts").join(games.select(*ITEM, "counts"), ITEM)
    updates = [
        update_of(GAMES, stored_games, games, ITEM, _OF_GAMES),
        update_of(SCORES, stored_seats, seats, SEAT, _OF_SEATS),
        update_of(TURNS, stored_seats, seats, SEAT, ("player",)),
    ]
    for linker in linkers:
        update, matched = linker(segments, seats["player"], annotations, held_over)
        updates.append(update)
        unmatched = [alias for alias in unmatched if alias not in matched]
    tables = (scan_segments(segments, FILES), scan_segments(segments, PROBLEMS))
    changes = apply_acknowledgements(*tables, warnings, unmatched, annotations, is_held_over)
    stored_files = read(FILES, "source", *_OF_FILES)
    files = stored_files.update(_schedules(stored_files, annotations), on="source", include_nulls=True)
    files = files.update(changes.files, on="source")
    updates.append(update_of(FILES, stored_files, files, ["source"], _OF_FILES))
    return [
        *segments_except(segments, PROBLEMS, *(update.table for update in updates)),
        *(segment for update in updates for segment in _apply_update(folder, segments, update)),
        # Problems have no key, so all those of a file are replaced together.
        *drop_sources(folder, segments_of(segments, PROBLEMS), changes.sources),
        *write_segments(folder, [(PROBLEMS, changes.problems)]),
    ]


def update_of(
    table: Table, stored: pl.DataFrame, linked: pl.DataFrame, key: list[str], columns: tuple[str, ...]
) -> Update:
    """Find the rows of `linked` that differ from `stored` in any of the columns."""
    wanted = [*key, *columns]
    differing = linked.select(wanted).join(stored.select(wanted), wanted, "anti", nulls_equal=True)
    return Update(table, key, differing)


def _apply_update(folder: Path, segments: list[Segment], update: Update) -> Iterator[Segment]:
    changed = update.rows.sort("source")

    def edit(rows: pl.DataFrame) -> pl.DataFrame:
        own = changed[span_of(rows["source"], changed["source"])]
        return rows.update(own, on=update.key, include_nulls=True, maintain_order="left")

    return edit_segments(folder, segments_of(segments, update.table), changed["source"].unique(), edit)


def _schedules(files: pl.DataFrame, annotations: AnnotationTree) -> pl.DataFrame:
    """Return the columns of `files` that say what may be published when, so that a report needs no settings.

    The settings are asked once for each folder, unless some of them single out a file.
    """
    by_file = any(node.entry is not None and is_scheduled(node) for node in annotations.nodes)
    by_file |= any(not path.endswith("/") for path in annotations.faults)
    samples = files.select("source", sample=col("source") if by_file else FOLDER + "/")
    schema = FILES.schema_of(Schedule._fields)
    asked = samples.select("sample").unique()
    schedules = pl.DataFrame(
        [schedule_of(each, annotations) for each in asked["sample"]], schema, orient="row"
    )
    return samples.join(asked.hstack(schedules), "sample")
