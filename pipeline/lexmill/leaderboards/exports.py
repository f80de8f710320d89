"""Leaderboards as files. Parquet is exact; in CSV and Markdown a user's text can only ever be text."""

import functools
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs

from lexmill.leaderboards.columns import Field, Fields, format_column, headed_columns
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.leaderboards.selection import VARIANTS
from lexmill.store.names import LEADERBOARDS
from lexmill.store.segments import parquet_bytes
from lexmill.support.text import DIRECTION_MARKS, FORMULA_START
from lexmill.tables.table import parquet_metadata

_CONTROL = rf"[\p{{Cc}}{DIRECTION_MARKS}&&[^\t\n]]"
# Markdown's own characters, and `:` and `@`, which would make a link or an emoji of what they join.
_MARKUP = r"[\\`*_{}\[\]<>|#!~&$@:]"
_IS_RISKY = cs.string().str.contains(f"{_CONTROL}|{FORMULA_START}").any()
_NOT_FOR_CELLS = (pl.Binary, pl.Duration, pl.Categorical, pl.Enum)
_ROWS_AT_A_TIME = 50_000


def leaderboard_files(leaderboard: Leaderboard, rows: pl.DataFrame) -> dict[str, Iterable[bytes]]:
    """Return the content of each of a leaderboard's files by its name, in parts that are made on demand."""
    described = {name: leaderboard.fields[name].description for name in rows.columns}
    metadata = parquet_metadata(leaderboard.description, described)
    files: dict[str, Iterable[bytes]] = {
        "parquet": [parquet_bytes(rows.rechunk(), metadata)],  # or its bytes would depend on the chunks
        "csv": _csv(rows),
    }
    if not leaderboard.is_per_player:
        files["md"] = map(str.encode, _markdown(leaderboard, rows))
    return {f"{leaderboard.name}.{suffix}": parts for suffix, parts in files.items()}


def read_leaderboard(report: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet((report / LEADERBOARDS / f"{name}.parquet").read_bytes())


def as_csv(frame: pl.DataFrame, bom: bool) -> bytes:
    """Write the result of a query as CSV. Without the byte-order mark (`bom`), Excel garbles accents."""
    # Headings are written as a row, since two may be alike once they are made safe.
    headings = pl.DataFrame([frame.columns], orient="row")
    return _csv_rows(headings, include_bom=bom) + _csv_rows(frame)


def _csv(rows: pl.DataFrame) -> Iterator[bytes]:
    yield flatten(rows.clear()).write_csv().encode("utf-8-sig")
    for some in rows.iter_slices(_ROWS_AT_A_TIME):
        yield _csv_rows(some, float_precision=4)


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


def _markdown(leaderboard: Leaderboard, frame: pl.DataFrame) -> Iterator[str]:
    yield f"# {leaderboard.name.replace('_', ' ').capitalize()}\n"
    if frame.is_empty():
        yield "\nNone.\n"
    elif "variant" not in frame.columns:
        yield from _markdown_tables(frame, leaderboard.fields, None)
    else:
        for (variant,), rows in frame.partition_by("variant", as_dict=True, include_key=False).items():
            yield f"\n## {VARIANTS[variant]}\n"
            heading = "event" if rows.columns[0] == "event" else None
            yield from _markdown_tables(rows, leaderboard.fields, heading)


def _markdown_tables(frame: pl.DataFrame, columns: Fields, heading: str | None) -> Iterator[str]:
    """Write one table, or one under each value of the column `heading`."""
    headed = headed_columns(frame.columns, columns)
    names = [name for name in headed if name != heading and frame[name].count()]  # Scrabble+ has no `bingos`
    head = (
        f"\n| {' | '.join(columns[name].heading for name in names)} |"
        f"\n|{'|'.join('--:' if columns[name].is_number else '---' for name in names)}|\n"
    )
    row = pl.format("| {} " * len(names) + "|\n", *(_cell(name, columns[name]) for name in names))
    if heading:
        title = pl.format("\n### {}\n{}", _cell("title", columns[heading]), pl.lit(head))
        frame = frame.with_columns(title=pl.when(pl.col(heading).is_first_distinct()).then(heading))
        row = pl.concat_str(pl.when(pl.col("title").is_not_null()).then(title), row, ignore_nulls=True)
    else:
        yield head
    for some in frame.iter_slices(_ROWS_AT_A_TIME):
        yield some.select(row.str.join("")).item()


@functools.cache
def _cell(name: str, field: Field) -> pl.Expr:
    return format_column(name, field) if field.is_number else _escape_markdown(format_column(name, field))


def _escape_markdown(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_MARKUP, r"\${0}").str.replace_all(r"(?i)(www)\.", r"${1}\.")
