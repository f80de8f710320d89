"""Frames as files. Parquet is exact; in CSV and Markdown a user's text can only ever be text."""

import functools
import io
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lexmill.leaderboards.catalogue import BY_NAME, GameLeaderboards
from lexmill.leaderboards.columns import Field, Fields, filled, one_line, written
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.leaderboards.selection import VARIANTS
from lexmill.store.names import LEADERBOARDS
from lexmill.store.segments import parquet_bytes
from lexmill.support.text import DIRECTION_MARKS
from lexmill.tables.table import parquet_metadata

_FORMULA = r"^(?:\s*[=+\-@＝＋－＠]|[\t\n])"
_CONTROL = rf"[\p{{Cc}}{DIRECTION_MARKS}&&[^\t\n]]"
# With `:` and `@`, which would make a link or an emoji of what they join.
_MARKUP = r"[\\`*_{}\[\]<>|#!~&$@:]"


def game_files(made: GameLeaderboards) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content of each file of the leaderboards of games."""
    for folder, frames in (("", made.overall), ("events/", made.per_event), ("", made.per_player)):
        for name, rows in frames.items():
            yield from ((folder + file, data) for file, data in files_of(BY_NAME[name], rows))


def files_of(leaderboard: Leaderboard, rows: pl.DataFrame) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the content of each of a leaderboard's files."""
    described = {name: leaderboard.fields[name].description for name in rows.columns}
    yield (
        f"{leaderboard.name}.parquet",
        parquet_bytes(rows, parquet_metadata(leaderboard.description, described)),
    )
    yield f"{leaderboard.name}.csv", as_csv(rows, bom=True, float_precision=4)
    if not leaderboard.is_per_player:
        yield f"{leaderboard.name}.md", "".join(_markdown(leaderboard, rows)).encode()


def read_leaderboard(report: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet((report / LEADERBOARDS / f"{name}.parquet").read_bytes())


def as_csv(frame: pl.DataFrame, bom: bool, float_precision: int | None = None) -> bytes:
    """Without the byte-order mark, Excel garbles accented names."""
    # Headings are written as a row, since two may be alike once they are made safe.
    headings = pl.DataFrame([frame.columns], orient="row")
    file = io.BytesIO()
    _for_spreadsheets(headings).write_csv(file, include_header=False, include_bom=bom)
    _for_spreadsheets(frame).write_csv(file, include_header=False, float_precision=float_precision)
    return file.getvalue()


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """With the types that a cell cannot hold as text: lists and structs in JSON, bytes in hexadecimal."""
    return frame.with_columns(
        cs.binary().bin.encode("hex"),
        cs.duration().dt.to_string("polars"),
        (cs.categorical() | cs.enum()).cast(pl.String),
        *(_as_json(name) for name, kind in frame.schema.items() if kind.is_nested()),
    )


def _for_spreadsheets(frame: pl.DataFrame) -> pl.DataFrame:
    """Text that a spreadsheet would run as a formula gains an apostrophe."""
    flat = flattened(frame)
    # To look is several times as quick as to replace.
    risks = flat.select(cs.string().str.contains(f"{_CONTROL}|{_FORMULA}").any())
    risky = cs.by_index([n for n, name in enumerate(flat.columns) if name in risks and risks[name].item()])
    return flat.with_columns(risky.str.replace_all(_CONTROL, "\ufffd").str.replace(_FORMULA, "'${0}"))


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
                yield from _markdown_tables(
                    rows, leaderboard.fields, "event" if rows.columns[0] == "event" else None
                )


def _markdown_tables(frame: pl.DataFrame, columns: Fields, heading: str | None) -> Iterator[str]:
    """Write one table, or one under each value of the column `heading`."""
    names = [name for name in filled(frame, columns) if name != heading]
    head = (
        f"\n| {' | '.join(columns[name].heading for name in names)} |"
        f"\n|{'|'.join('--:' if columns[name].is_number else '---' for name in names)}|\n"
    )
    rows = frame.select(
        key=heading or pl.lit(""),
        title="\n### " + _escaped(one_line(pl.col(heading))) + "\n" if heading else pl.lit(""),
        row="| " + pl.concat_str([_cell(name, columns[name]) for name in names], separator=" | ") + " |\n",
    )
    tables = rows.group_by("key", "title", maintain_order=True).agg(pl.col("row").str.join(""))
    for _, title, body in tables.iter_rows():
        yield from (title, head, body)


@functools.cache
def _cell(name: str, field: Field) -> pl.Expr:
    return written(name, field) if field.is_number else _escaped(written(name, field))


def _escaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_MARKUP, r"\${0}").str.replace_all(r"(?i)(www)\.", r"${1}\.")
