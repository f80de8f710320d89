"""Link a snapshot's segments. Only those with a row that changes are written again.

The games and their seats stay in their stored order throughout, and `game` is a game's place in that order.
So each step reads only the columns that it needs, and adds its own without copying the rest.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
from polars import col, when

from lexmill.metadata.linking.acknowledgements import Warnings, apply_acknowledgements
from lexmill.metadata.linking.duplicates import mark_duplicate_byes, mark_duplicates
from lexmill.metadata.linking.events import assign_events, may_move
from lexmill.metadata.linking.players import Alias, assign_players, with_opponents
from lexmill.metadata.linking.result_events import assign_result_events
from lexmill.metadata.linking.results import RESULT_DIFFERS, link_results, without_taken_results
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
from lexmill.support.frames import is_one_of
from lexmill.tables.core import FILES, PROBLEMS
from lexmill.tables.games import BYES, EVENT_COLUMNS, GAMES, LOGGED_COLUMNS, SCORES, SEAT, TURNS
from lexmill.tables.table import FOLDER, ITEM, Table

_GAME_FACTS = ("variant", "has_log", "plays_hash", "tiles_hash", "game_id", "title", "description")
_LOGGED = ("logged_date", *LOGGED_COLUMNS)
_SEAT_FACTS = ("name", "nickname", "turns", "graded_turns")
_OF_GAMES = (
    *EVENT_COLUMNS,
    "duplicate_of",
    "duplicate_item",
    "counts",
    "finished",
    "result_from",
    "results_file",
)
_OF_BYES = (*EVENT_COLUMNS, "player", "counts")
_OF_FILES = ("status", "row_count", *Schedule._fields)
_OF_SEATS = ("player", "opponent", "counts", "score", "opponent_score", "spread", "outcome", "logged_score")


class Update(NamedTuple):
    """New values for some columns of the rows of a table that have these keys."""

    table: Table
    key: list[str]
    rows: pl.DataFrame


class _LinkedGames(NamedTuple):
    updates: list[Update]
    players: pl.Series  # of the seats
    unmatched: list[Alias]
    differences: pl.DataFrame  # warnings of the logs that differ from their results
    settled: pl.DataFrame  # the unfinished logs that took a result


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
    is_held_over = is_one_of("source", held_over)
    updates, players, unmatched, differences, settled = _link_games(
        segments, annotations, is_held_over, changed
    )
    for linker in linkers:
        update, matched = linker(segments, players, annotations, held_over)
        updates.append(update)
        unmatched = [alias for alias in unmatched if alias not in matched]
    tables = (scan_segments(segments, FILES), scan_segments(segments, PROBLEMS))
    warnings = warnings | {(RESULT_DIFFERS,): differences}
    changes = apply_acknowledgements(*tables, warnings, unmatched, settled, annotations, is_held_over)
    stored_files = _read(segments, FILES, "source", *_OF_FILES)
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


def _read(segments: list[Segment], table: Table, *columns: str) -> pl.DataFrame:
    return scan_segments(segments, table).select(columns).collect()


def _link_games(
    segments: list[Segment], annotations: AnnotationTree, is_held_over: pl.Expr, changed: pl.Series | None
) -> _LinkedGames:
    """Find the updates of the tables of games. What was read is freed before any segment is rewritten."""
    stored_games = _read(segments, GAMES, *ITEM, *_GAME_FACTS, *_LOGGED, *_OF_GAMES).with_row_index("game")
    stored_seats = _read(segments, SCORES, *SEAT, *_SEAT_FACTS, *_OF_SEATS)
    numbers = stored_seats[ITEM].join(stored_games[*ITEM, "game"], ITEM, "left", maintain_order="left")
    stored_seats = stored_seats.with_columns(numbers["game"])
    stored_byes = _read(segments, BYES, *ITEM, "name", *_LOGGED, *_OF_BYES)
    # A bye is linked as the only seat of a game that no file has.
    stored_byes = stored_byes.with_row_index("game", stored_games.height)
    games, seats = without_taken_results(stored_games, stored_seats)
    seats, byes, unmatched = _assign_players(games, seats, stored_byes, annotations, is_held_over)
    # A log that joined the event of its result must find its own again, in case that result is gone.
    joined = stored_games.drop_nulls("results_file")["source"]
    games = games.with_columns(
        is_due=changed is None or may_move(games, pl.concat([changed, joined]), annotations)
    )
    games, byes = _assign_events(games, byes, annotations, is_held_over)
    games, seats, differences = link_results(mark_duplicates(games, seats), seats, annotations)
    seats = with_opponents(seats).with_columns(games["counts"].gather(seats["game"]))
    in_logs = seats.select(*SEAT, "player").with_columns(
        when(games["has_log"].gather(seats["game"])).then("player").otherwise(stored_seats["player"])
    )
    updates = [
        update_of(GAMES, stored_games, games, ITEM, _OF_GAMES),
        update_of(SCORES, stored_seats, seats, SEAT, _OF_SEATS),
        update_of(TURNS, stored_seats, in_logs, SEAT, ("player",)),
        update_of(BYES, stored_byes, mark_duplicate_byes(byes, games).sort("game"), ITEM, _OF_BYES),
    ]
    settled = games.filter("has_log", result_from="results").select(ITEM)
    return _LinkedGames(updates, seats["player"], unmatched, differences, settled)


def _assign_players(
    games: pl.DataFrame,
    seats: pl.DataFrame,
    byes: pl.DataFrame,
    annotations: AnnotationTree,
    is_held_over: pl.Expr,
) -> tuple[pl.DataFrame, pl.DataFrame, list[Alias]]:
    """Name the players of seats and byes together, so that both spell a name alike."""
    of_byes = byes.select("game", "source", "name", "player", seat=pl.lit(1, pl.Int32))
    stored = pl.concat([seats.select(*of_byes.columns, "nickname"), of_byes], how="diagonal")
    named, unmatched = assign_players(stored, games, annotations)
    named = stored.select(when(is_held_over).then("player").otherwise(named)).to_series()
    return seats.with_columns(named[: seats.height]), byes.with_columns(named[seats.height :]), unmatched


def _assign_events(
    games: pl.DataFrame, byes: pl.DataFrame, annotations: AnnotationTree, is_held_over: pl.Expr
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Give events to all results and byes, and to the logs that are marked as `is_due`."""
    schema = games["game", *EVENT_COLUMNS].schema
    parts = [schema.to_frame(), *assign_events(games.filter("has_log", "is_due", ~is_held_over), annotations)]
    if (results := pl.concat([games.filter(~col("has_log")), byes], how="diagonal")).height:
        assigned = assign_result_events(results, annotations).filter(~is_held_over)
        parts.append(assigned.select(schema.names()).cast(schema))
    fresh = pl.concat(parts)
    return _updated(games, fresh, ["game"]), _updated(byes, fresh, ["game"])


def update_of(
    table: Table, stored: pl.DataFrame, linked: pl.DataFrame, key: list[str], columns: tuple[str, ...]
) -> Update:
    """Find the rows of `linked` that differ in any of the columns from `stored`, whose order they have."""
    differs = pl.any_horizontal(col(name).ne_missing(stored[name]) for name in columns)
    return Update(table, key, linked.select(*key, *columns).filter(differs))


def _apply_update(folder: Path, segments: list[Segment], update: Update) -> Iterator[Segment]:
    order = update.rows["source"].arg_sort()  # to sort the rows themselves would copy them all
    sources = update.rows["source"].gather(order)

    def edit(rows: pl.DataFrame) -> pl.DataFrame:
        own = update.rows[order[span_of(rows["source"], sources)]]
        return _updated(rows, own, update.key)

    return edit_segments(folder, segments_of(segments, update.table), sources.rle().struct[1], edit)


def _updated(rows: pl.DataFrame, new: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    """Put new values into some rows. The other columns stay out of the join, which would copy them."""
    if rows.is_empty() or new.is_empty():
        return rows
    updated = rows.select(new.columns).update(new, on=key, include_nulls=True, maintain_order="left")
    return rows.with_columns(updated.drop(key))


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
