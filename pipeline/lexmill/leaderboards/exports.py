"""Leaderboards as files. Parquet is exact; in CSV and Markdown a user's text can only ever be text."""

import functools
import io
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lexmill.leaderboards.columns import Field, Fields, format_column, headed_columns, one_line
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.leaderboards.selection import VARIANTS
from lexmill.store.names import LEADERBOARDS
from lexmill.store.segments import parquet_bytes
from lexmill.support.text import DIRECTION_MARKS, FORMULA_START
from lexmill.tables.table import parquet_metadata

_CONTROL = rf"[\p{{Cc}}{DIRECTION_MARKS}&&[^\t\n]]"
# Markdown's own characters, and `:` and `@`, which would make a link or an emoji of what they join.
_MARKUP = r"[\\`*_{}\[\]<>|#!~&$@:]"


def leaderboard_files(leaderboard: Leaderboard, rows: pl.DataFrame) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the content of each of a leaderboard's files."""
    described = {name: leaderboard.fields[name].description for name in rows.columns}
    metadata = parquet_metadata(leaderboard.description, described)
    yield f"{leaderboard.name}.parquet", parquet_bytes(rows, metadata)
    yield f"{leaderboard.name}.csv", as_csv(rows, bom=True, float_precision=4)
    if not leaderboard.is_per_player:
        yield f"{leaderboard.name}.md", "".join(_markdown(leaderboard, rows)).encode()


def read_leaderboard(report: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet((report / LEADERBOARDS / f"{name}.parquet").read_bytes())


def as_csv(frame: pl.DataFrame, bom: bool, float_precision: int | None = None) -> bytes:
    """Write a frame as CSV. Without the byte-order mark (`bom`), Excel garbles accented names."""
    # Headings are written as a row, since two may be alike once they are made safe.
    headings = pl.DataFrame([frame.columns], orient="row")
    file = io.BytesIO()
    _escape_formulas(headings).write_csv(file, include_header=False, include_bom=bom)
    _escape_formulas(frame).write_csv(file, include_header=False, float_precision=float_precision)
    return file.getvalue()


def flatten(frame: pl.DataFrame) -> pl.DataFrame:
    """Turn the types that a cell cannot hold into text: lists and structs as JSON, bytes in hexadecimal."""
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
    risks = flat.select(cs.string().str.contains(f"{_CONTROL}|{FORMULA_START}").any())
    risky = cs.by_index([n for n, name in enumerate(flat.columns) if name in risks and risks[name].item()])
    return flat.with_columns(risky.str.replace_all(_CONTROL, "\ufffd").str.replace(FORMULA_START, "'${0}"))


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
        for variant, label in VARIANTS.items():
            rows = frame.filter(variant=variant).drop("variant")
            if not rows.is_empty():
                yield f"\n## {label}\n"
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
    rows = frame.select(
        key=heading or pl.lit(""),
        title="\n### " + _escape_markdown(one_line(pl.col(heading))) + "\n" if heading else pl.lit(""),
        row="| " + pl.concat_str([_cell(name, columns[name]) for name in names], separator=" | ") + " |\n",
    )
    tables = rows.group_by("key", "title", maintain_order=True).agg(pl.col("row").str.join(""))
    for _, title, body in tables.iter_rows():
        yield from (title, head, body)


@functools.cache
def _cell(name: str, field: Field) -> pl.Expr:
    return format_column(name, field) if field.is_number else _escape_markdown(format_column(name, field))


def _escape_markdown(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_MARKUP, r"\${0}").str.replace_all(r"(?i)(www)\.", r"${1}\.")
