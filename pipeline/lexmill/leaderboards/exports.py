"""Leaderboards as files. Parquet is exact; in CSV and Markdown a user's text can only ever be text."""

import functools
import hashlib
import io
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs
from numpy.typing import NDArray

from lexmill.leaderboards.columns import Field, Fields, format_column, headed_columns
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.leaderboards.selection import VARIANTS
from lexmill.store.names import LEADERBOARDS
from lexmill.store.segments import parquet_bytes
from lexmill.support.hashes import short_hash
from lexmill.support.text import DIRECTION_MARKS, FORMULA_START
from lexmill.tables.table import parquet_metadata

_CONTROL = rf"[\p{{Cc}}{DIRECTION_MARKS}&&[^\t\n]]"
# Markdown's own characters, and `:` and `@`, which would make a link or an emoji of what they join.
_MARKUP = r"[\\`*_{}\[\]<>|#!~&$@:]"
_IS_RISKY = cs.string().str.contains(f"{_CONTROL}|{FORMULA_START}").any()
_NOT_FOR_CELLS = (pl.Binary, pl.Duration, pl.Categorical, pl.Enum)
ROWS_PER_PART = 10_000  # on average


class Part(NamedTuple):
    """A stretch of a file, which need not be made if one with the same `key` is at hand."""

    key: str
    make: Callable[[], bytes]


def leaderboard_files(leaderboard: Leaderboard, rows: pl.DataFrame) -> dict[str, list[Part]]:
    """Return the parts of each of a leaderboard's files, by the file's name."""
    described = {name: leaderboard.fields[name].description for name in rows.columns}
    metadata = parquet_metadata(leaderboard.description, described)
    hashes = _row_hashes(rows)
    # Unless the rows are in one chunk, the bytes of a Parquet file depend on how they were put together.
    parquet = Part(_key(rows.schema, hashes), lambda: parquet_bytes(rows.rechunk(), metadata))
    headings = Part(repr(rows.columns), lambda: flatten(rows.clear()).write_csv().encode("utf-8-sig"))
    files = {
        "parquet": [parquet],
        "csv": [headings, *_parts(rows, hashes, functools.partial(_csv_rows, float_precision=4))],
    }
    if not leaderboard.is_per_player:
        files["md"] = list(_markdown(leaderboard, rows))
    return {f"{leaderboard.name}.{suffix}": parts for suffix, parts in files.items()}


def _parts(
    rows: pl.DataFrame, hashes: NDArray[np.uint64], write: Callable[[pl.DataFrame], bytes]
) -> Iterator[Part]:
    """Cut rows into parts. A row's own hash says if it starts one, so a new row moves no other boundary."""
    bounds = sorted({0, *np.flatnonzero(hashes % ROWS_PER_PART == 0).tolist(), rows.height})
    for start, end in itertools.pairwise(bounds):
        yield Part(_key(rows.schema, hashes[start:end]), functools.partial(write, rows[start:end]))


def _text_part(text: str) -> Part:
    return Part(text, text.encode)


def _row_hashes(rows: pl.DataFrame) -> NDArray[np.uint64]:
    return rows.hash_rows().to_numpy() if rows.height else np.empty(0, np.uint64)


def _key(schema: pl.Schema, hashes: NDArray[np.uint64]) -> str:
    return short_hash(schema.names(), schema.dtypes(), hashlib.sha256(hashes.tobytes()).hexdigest())


def read_leaderboard(report: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet((report / LEADERBOARDS / f"{name}.parquet").read_bytes())


def as_csv(frame: pl.DataFrame, bom: bool) -> bytes:
    """Write the result of a query as CSV. Without the byte-order mark (`bom`), Excel garbles accents."""
    # Headings are written as a row, since two may be alike once they are made safe.
    headings = pl.DataFrame([frame.columns], orient="row")
    return _csv_rows(headings, include_bom=bom) + _csv_rows(frame)


def _csv_rows(rows: pl.DataFrame, **options: Any) -> bytes:
    _escape_formulas(rows).write_csv(file := io.BytesIO(), include_header=False, **options)
    return file.getvalue()


def flatten(frame: pl.DataFrame) -> pl.DataFrame:
    """Turn the types that a cell cannot hold into text: lists and structs as JSON, bytes in hexadecimal."""
    if not any(kind.is_nested() or kind in _NOT_FOR_CELLS for kind in frame.dtypes):
        return frame
    return frame.with_columns(
        cs.binary().bin.encode("hex"),
        cs.duration().dt.to_string("polars"),
        (cs.categorical() | cs.enum()).cast(pl.String),
        *(_as_json(name) for name, kind in frame.schema.items() if kind.is_nested()),
    )


def _escape_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Replace control characters, and put an apostrophe before text that would be run as a formula."""
    flat = flatten(frame)
    # Searching is several times as quick as replacing, so only the columns that need it are rewritten.
    risky = [name for risks in flat.select(_IS_RISKY).to_dicts() for name in risks if risks[name]]
    if not risky:
        return flat
    texts = cs.by_index([flat.get_column_index(name) for name in risky])
    return flat.with_columns(texts.str.replace_all(_CONTROL, "\ufffd").str.replace(FORMULA_START, "'${0}"))


def _as_json(name: str) -> pl.Expr:
    wrapped = pl.struct(v=pl.col(name)).struct.json_encode()
    return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}").replace("null", None).alias(name)


def _markdown(leaderboard: Leaderboard, frame: pl.DataFrame) -> Iterator[Part]:
    yield _text_part(f"# {leaderboard.name.replace('_', ' ').capitalize()}\n")
    if frame.is_empty():
        yield _text_part("\nNone.\n")
    elif "variant" not in frame.columns:
        yield from _markdown_tables(frame, leaderboard.fields)
    else:
        by_variant = frame.partition_by("variant", as_dict=True, include_key=False)
        for variant, label in VARIANTS.items():
            if (variant,) in by_variant:
                yield _text_part(f"\n## {label}\n")
                yield from _markdown_tables(by_variant[variant,], leaderboard.fields)


def _markdown_tables(frame: pl.DataFrame, columns: Fields) -> Iterator[Part]:
    """Write one table, or one under each event if the rows are by event."""
    is_by_event = frame.columns[0] == "event" and "variant" in columns
    headed = headed_columns(frame.columns[is_by_event:], columns)
    names = [name for name in headed if frame[name].count()]  # Scrabble+ has no `bingos`
    head = (
        f"\n| {' | '.join(columns[name].heading for name in names)} |"
        f"\n|{'|'.join('--:' if columns[name].is_number else '---' for name in names)}|\n"
    )
    row = pl.format("| {} " * len(names) + "|\n", *(_cell(name, columns[name]) for name in names))
    shown = frame[names]
    if is_by_event:
        title = pl.format("\n### {}\n{}", _cell("event", columns["event"]), pl.lit(head))
        row = pl.concat_str(pl.when("starts_event").then(title), row, ignore_nulls=True)
        shown = shown.hstack([frame["event"], frame["event"].is_first_distinct().alias("starts_event")])
    else:
        yield _text_part(head)
    yield from _parts(shown, _row_hashes(shown), lambda some: some.select(row.str.join("")).item().encode())


@functools.cache
def _cell(name: str, field: Field) -> pl.Expr:
    return format_column(name, field) if field.is_number else _escape_markdown(format_column(name, field))


def _escape_markdown(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_MARKUP, r"\${0}").str.replace_all(r"(?i)(www)\.", r"${1}\.")
