"""The columns of every table. docs/tables.md describes them, and a test holds it to this file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl
from polars import Boolean, Date, Float64, Int32, Int64, String

from lexmill.support.errors import Problem

ITEM = ["source", "item"]  # the key of a game, a position, a rack or a puzzle
SEAT = [*ITEM, "seat"]
FOLDER = pl.col("source").str.replace("/?[^/]*$", "")  # what `text.folder_of` gives
IS_TURN = pl.col("kind").is_in(["play", "pass", "exchange"])  # of `turns`: no challenge, bonus or penalty
# Of `turns`: the rack is known, and there are leaves or no need of them.
CAN_REVIEW = pl.col("best_score").is_not_null() & ((pl.col("bag") == 0) | pl.col("best_equity").is_not_null())

_ITEM_COLUMNS = {"source": String, "item": Int32}
_PLACE = {"x": Int32, "y": Int32, "vertical": Boolean}
_SETTING = {"rules": String, "layout": String, "lexicon": String, "declared_lexicon": String}

_COLUMNS: dict[str, dict[str, Any]] = {
    "files": {
        "source": String,
        "kind": String,
        "status": String,
        "sha256": String,
        "size": Int64,
        "row_count": Int64,
        "needs": String,
        "fingerprint": String,
        "reason": String,
        "publish": Boolean,
        "opens": Date,
        "closes": Date,
        "withheld_by": String,
    },
    "problems": {
        "source": String,
        "line": Int32,
        "severity": String,
        "code": String,
        "message": String,
        "acknowledged": Boolean,
    },
    "positions": {
        **_ITEM_COLUMNS,
        "line": Int32,
        "board": String,
        "rack": String,
        "best_score": Int32,
        "best_word": String,
        "best_move": String,
        **_PLACE,
        **_SETTING,
        "other_racks": String,
        "scores": String,
        "scoreless_turns": Int32,
        "operations": String,
        "bag": Int32,
        "best_equity": Float64,
        "best_equity_move": String,
        "leaves": String,
        "review_key": String,
        "difficulty": Int32,
        "best_moves": Int32,
        "next_score": Int32,
        "invalid_words": String,
        "answer": String,
        "origin": String,
        "origin_item": Int32,
        "origin_turn": Int32,
        "tags": String,
        "caption": String,
        "setup_key": String,
    },
    "moves": {
        **_ITEM_COLUMNS,
        "rank": Int32,
        "score": Int32,
        "word": String,
        "move": String,
        **_PLACE,
        "tiles_used": Int32,
        "leave": String,
        "equity": Float64,
    },
    "games": {
        **_ITEM_COLUMNS,
        "variant": String,
        "finished": Boolean,
        "duplicate_of": String,
        "event": String,
        "date": Date,
        **_SETTING,
        "game_type": String,
        "title": String,
        "description": String,
        "game_id": String,
        "note": String,
        "pragmas": String,
        "plays_hash": String,
        "leaves": String,
        "event_id": String,
        "event_name": String,
        "stage": String,
        "round": Int32,
        "year": Int32,
        "month": Int32,
        "logged_date": Date,
        "counts": Boolean,
        "result_from": String,
        "duplicate_item": Int32,
        "tiles_hash": String,
        "review_key": String,
        "setup_key": String,
    },
    "scores": {
        **_ITEM_COLUMNS,
        "seat": Int32,
        "player": String,
        "name": String,
        "nickname": String,
        "score": Int64,
        "outcome": String,
        "spread": Int64,
        "turns": Int32,
        "graded_turns": Int32,
        "opponent": String,
        "opponent_score": Int64,
        "went_first": Boolean,
        "bingos": Int32,
        "blanks": Int32,
        "counts": Boolean,
    },
    "turns": {
        **_ITEM_COLUMNS,
        "turn": Int32,
        "line": Int32,
        "seat": Int32,
        "player": String,
        "kind": String,
        "rack": String,
        "rack_status": String,
        "move": String,
        "word": String,
        **_PLACE,
        "words": String,
        "invalid_words": String,
        "tiles": String,
        "tiles_used": Int32,
        "bingo": Boolean,
        "withdrawn": Boolean,
        "score": Int64,
        "computed_score": Int64,
        "total": Int64,
        "computed_total": Int64,
        "best_score": Int32,
        "best_move": String,
        "points_missed": Int32,
        "best_bingo": String,
        "best_bingo_score": Int32,
        "bingo_missed": Boolean,
        "board": String,
        "note": String,
        "bag": Int32,
        "lead": Int64,
        "leave": String,
        "equity": Float64,
        "best_equity": Float64,
        "best_equity_move": String,
        "equity_lost": Float64,
        "lost_challenge": Boolean,
    },
    "rack_words": {
        **_ITEM_COLUMNS,
        "rack": String,
        "word": String,
        "tiles": String,
        "extra": String,
        "score": Int32,
        "rules": String,
        "lexicon": String,
    },
    "puzzles": {
        **_ITEM_COLUMNS,
        "width": Int32,
        "height": Int32,
        "grid": String,
        "generated": Boolean,
        "title": String,
        "leftover": String,
        "lexicon": String,
        "text": String,
        "difficulty": Int32,
        "message": String,
    },
    "puzzle_words": {
        **_ITEM_COLUMNS,
        "word": String,
        "entry": String,
        "x": Int32,
        "y": Int32,
        "end_x": Int32,
        "end_y": Int32,
        "direction": String,
        "path": String,
        "secret": Boolean,
    },
    "answers": {
        **_ITEM_COLUMNS,
        "line": Int32,
        "solver": String,
        "name": String,
        "date": Date,
        "puzzle": String,
        "stated_item": Int32,
        "puzzle_source": String,
        "puzzle_item": Int32,
        "answer": String,
        "verdict": String,
        "score": Int32,
        "best_score": Int32,
        "reason": String,
        "move": String,
        "counts": Boolean,
        "mark_key": String,
        "time": pl.Datetime("us"),
        "late": Boolean,
        "points": Int64,
        "public_name": String,
        "email": String,
        "utc_time": pl.Datetime("us", "UTC"),
        "likely_time": pl.Datetime("us"),
        "secret_score": Int32,
    },
    "reviews": {
        **_ITEM_COLUMNS,
        "turn": Int32,
        "seat": Int32,
        "method": String,
        "exact": Boolean,
        "played": String,
        "best_move": String,
        "win_chance": Float64,
        "win_lost": Float64,
        "margin": Float64,
        "value": Int32,
        "spread_lost": Int32,
        "line": String,
        "mistake": String,
        "remark": String,
    },
    "candidates": {
        **_ITEM_COLUMNS,
        "turn": Int32,
        "rank": Int32,
        "move": String,
        "played": Boolean,
        "score": Int32,
        "equity": Float64,
        "win_chance": Float64,
        "value": Int32,
        "iterations": Int32,
    },
    "reviewed": {
        **_ITEM_COLUMNS,
        "review_key": String,
        "options": String,
        "reviews": Int32,
        "candidates": Int32,
        "reason": String,
    },
}

TABLES = {table: pl.Schema(columns) for table, columns in _COLUMNS.items()}
"""The tables of a snapshot."""

REVIEW_TABLES = ("reviews", "candidates", "reviewed")
"""Their rows follow a game's or a position's `review_key`, and not its file."""

_RUN_COLUMNS: dict[str, Any] = {
    "run": Int64,
    "started": pl.Datetime("us", "UTC"),
    "outcome": String,
    "error": String,
    "snapshot": String,
    "inputs": String,
    "files": Int64,
    "added": Int64,
    "changed": Int64,
    "removed": Int64,
    "solved": Int64,
    "resumed": Int64,
    "warnings": Int64,
    "rejected": Int64,
    "skipped": Int64,
    "workers": Int32,
    "seconds": Float64,
    "scan_seconds": Float64,
    "solve_seconds": Float64,
    "publish_seconds": Float64,
    "report_seconds": Float64,
    "lexmill_version": String,
    "format_version": Int32,
    "python_version": String,
    "polars_version": String,
    "reviewed_turns": Int64,
    "review_seconds": Float64,
    "review_options": String,
    "quick_snapshot": String,
}
RUNS = pl.Schema(_RUN_COLUMNS)


def rows_of(table: str, columns: Mapping[str, Any] | pl.DataFrame, **shared: Any) -> pl.DataFrame:
    """Columns as a frame with the table's order and types. `shared` hold for every row; the rest are null."""
    schema = TABLES[table]
    names = columns.columns if isinstance(columns, pl.DataFrame) else list(columns)
    if unknown := [name for name in (*names, *shared) if name not in schema]:
        raise ValueError(f"the table {table} has no column {', '.join(unknown)}")
    if not isinstance(columns, pl.DataFrame):
        columns = pl.DataFrame({name: pl.Series(columns[name], dtype=schema[name]) for name in names})
    absent = [
        pl.lit(shared.get(name), kind).alias(name) for name, kind in schema.items() if name not in columns
    ]
    return columns.with_columns(absent).select(schema.names()).cast(schema)


def rows_from(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> pl.DataFrame:
    """The same from rows that have these columns."""
    schema = {name: TABLES[table].get(name, pl.Null) for name in columns}
    return rows_of(table, pl.DataFrame(list(rows), schema, orient="row"))


def problem_rows(problems: Iterable[Sequence[Any]]) -> pl.DataFrame:
    """Each is a source, and then the fields of a Problem."""
    return rows_from("problems", ("source", *Problem._fields), problems).with_columns(acknowledged=False)
