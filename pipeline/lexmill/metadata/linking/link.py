"""Linking a snapshot's segments. Only those with a row that changes are written again."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
from polars import col

from lexmill.metadata.linking.answers import linked_answers
from lexmill.metadata.linking.copies import with_originals
from lexmill.metadata.linking.heeding import Remarked, Warnings, heeded
from lexmill.metadata.linking.placing import OCCASION_COLUMNS, may_move, placed
from lexmill.metadata.linking.players import named, with_opponents
from lexmill.metadata.linking.schedules import with_schedules
from lexmill.settings.publication import Schedule
from lexmill.settings.scopes import Scopes
from lexmill.store.schemas import ITEM, SEAT
from lexmill.store.segments import Segment, edit_segments, span_of, write_segments
from lexmill.store.snapshots import scan_segments

_GAME_FACTS = ("variant", "finished", "result_from", "plays_hash", "tiles_hash", "game_id")
_HEADER = ("title", "description", "logged_date")
_SEAT_FACTS = ("name", "nickname", "score", "spread", "outcome", "turns", "graded_turns")
_ANSWER_FACTS = ("name", "email", "date", "utc_time", "likely_time", "puzzle_source", "puzzle_item")
_MARKS = ("answer", "verdict", "score", "best_score", "secret_score")
_OF_ANSWERS = ("solver", "public_name", "time", "late", "counts", "points")
_OF_GAMES = (*OCCASION_COLUMNS, "duplicate_of", "duplicate_item", "counts")
_OF_FILES = ("status", "row_count", *Schedule._fields)
_OF_SEATS = ("player", "opponent", "counts")


def link_segments(
    folder: Path,
    segments: list[Segment],
    scopes: Scopes,
    held: pl.Series,
    changed: pl.Series | None,
    found: Warnings,
) -> list[Segment]:
    """The settings of the sources in `held` may be out of reach tonight, so what they once said stays.

    `changed` are the sources that came, changed or went since the last linking; None places every game again.
    """

    def read(table: str, *columns: str) -> pl.DataFrame:
        return scan_segments(segments, table).select(columns).collect()

    is_held = col("source").is_in(held.implode())
    stored_games = read("games", *ITEM, *_GAME_FACTS, *_HEADER, *_OF_GAMES)
    stored_seats = read("scores", *SEAT, *_SEAT_FACTS, *_OF_SEATS)
    seats, unmatched = named(stored_seats, stored_games, scopes)
    seats = seats.update(stored_seats.filter(is_held).select(*SEAT, "player"), on=SEAT)
    is_open = ~is_held if changed is None else ~is_held & may_move(stored_games, changed, scopes)
    games = pl.concat([placed(stored_games.filter(is_open), scopes), stored_games.filter(~is_open)])
    games = with_originals(games, seats)
    seats = with_opponents(seats).drop("counts").join(games.select(*ITEM, "counts"), ITEM)
    stored_answers = read("answers", *ITEM, *_ANSWER_FACTS, *_MARKS, *_OF_ANSWERS)
    answers, matched = linked_answers(stored_answers, seats["player"], scopes, held)
    unmatched = [alias for alias in unmatched if alias not in matched]
    changes = {
        "answers": (ITEM, _changed(stored_answers, answers, ITEM, _OF_ANSWERS)),
        "games": (ITEM, _changed(stored_games, games, ITEM, _OF_GAMES)),
        "scores": (SEAT, _changed(stored_seats, seats, SEAT, _OF_SEATS)),
        "turns": (SEAT, _changed(stored_seats, seats, SEAT, ("player",))),
    }
    remarked = heeded(
        scan_segments(segments, "files"),
        scan_segments(segments, "problems"),
        found,
        unmatched,
        scopes,
        is_held,
    )
    stored_files = read("files", "source", *_OF_FILES)
    files = stored_files.update(with_schedules(stored_files, scopes), on="source", include_nulls=True)
    files = files.update(remarked.files, on="source")
    changes["files"] = (["source"], _changed(stored_files, files, ["source"], _OF_FILES))
    linked = [segment for segment in segments if segment.table not in (*changes, "problems")]
    for table, (key, rows) in changes.items():
        linked += _updated(folder, [each for each in segments if each.table == table], key, rows)
    return [
        *linked,
        *_with_problems(folder, [each for each in segments if each.table == "problems"], remarked),
    ]


def _changed(
    stored: pl.DataFrame, linked: pl.DataFrame, key: list[str], columns: tuple[str, ...]
) -> pl.DataFrame:
    wanted = [*key, *columns]
    return linked.select(wanted).join(stored.select(wanted), wanted, "anti", nulls_equal=True)


def _updated(
    folder: Path, segments: list[Segment], key: list[str], changed: pl.DataFrame
) -> Iterator[Segment]:
    changed = changed.sort("source")

    def update(rows: pl.DataFrame) -> pl.DataFrame:
        own = changed[span_of(rows["source"], changed["source"])]
        return rows.update(own, on=key, include_nulls=True, maintain_order="left")

    return edit_segments(folder, segments, changed["source"].unique(), update)


def _with_problems(folder: Path, segments: list[Segment], remarked: Remarked) -> Iterator[Segment]:
    """Problems have no key, so all those of a file are replaced together."""
    others = ~col("source").is_in(remarked.sources.implode())
    yield from edit_segments(folder, segments, remarked.sources, lambda rows: rows.filter(others))
    yield from write_segments(folder, [("problems", remarked.problems)])
