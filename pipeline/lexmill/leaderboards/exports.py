"""Frames as files. Parquet is exact; in CSV and Markdown a user's text can only ever be text."""

import functools
import io
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lexmill.leaderboards.catalogue import Frames, Leaderboards
from lexmill.leaderboards.columns import COLUMNS, filled, one_line, written
from lexmill.leaderboards.selection import VARIANTS
from lexmill.store.frames import parquet_bytes
from lexmill.store.names import LEADERBOARDS
from lexmill.support.text import DIRECTION_MARKS

_FORMULA = r"^(?:\s*[=+\-@＝＋－＠]|[\t\n])"
_CONTROL = rf"[\p{{Cc}}{DIRECTION_MARKS}&&[^\t\n]]"
# With `:` and `@`, which would make a link or an emoji of what they join.
_MARKUP = r"[\\`*_{}\[\]<>|#!~&$@:]"


def game_files(leaderboards: Leaderboards) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content of each file."""
    per_event = {f"events/{name}": frame for name, frame in leaderboards.per_event.items()}
    yield from files_for_readers(leaderboards.overall | per_event)
    for name, frame in leaderboards.per_player.items():
        yield from _data_files(name, frame)


def files_for_readers(frames: Frames) -> Iterator[tuple[str, bytes]]:
    """Do the same for leaderboards that are short enough to have a Markdown file too."""
    for name, frame in frames.items():
        yield from _data_files(name, frame)
        yield f"{name}.md", "".join(_markdown(name.removeprefix("events/"), frame)).encode()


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


def _data_files(name: str, frame: pl.DataFrame) -> Iterator[tuple[str, bytes]]:
    yield f"{name}.parquet", parquet_bytes(frame)
    yield f"{name}.csv", as_csv(frame, bom=True, float_precision=4)


def _as_json(name: str) -> pl.Expr:
    wrapped = pl.struct(v=pl.col(name)).struct.json_encode()
    return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}").replace("null", None).alias(name)


def _markdown(name: str, frame: pl.DataFrame) -> Iterator[str]:
    yield f"# {name.replace('_', ' ').capitalize()}\n"
    if frame.is_empty():
        yield "\nNone.\n"
    elif "variant" not in frame.columns:
        yield from _markdown_tables(frame, None)
    else:
        for variant, label in VARIANTS.items():
            rows = frame.filter(variant=variant).drop("variant")
            if not rows.is_empty():
                yield f"\n## {label}\n"
                yield from _markdown_tables(rows, "event" if rows.columns[0] == "event" else None)


def _markdown_tables(frame: pl.DataFrame, heading: str | None) -> Iterator[str]:
    """One table, or one under each value of the column `heading`."""
    names = [name for name in filled(frame) if name != heading]
    head = (
        f"\n| {' | '.join(COLUMNS[name].heading for name in names)} |"
        f"\n|{'|'.join('--:' if COLUMNS[name].is_number else '---' for name in names)}|\n"
    )
    rows = frame.select(
        key=heading or pl.lit(""),
        title="\n### " + _escaped(one_line(pl.col(heading))) + "\n" if heading else pl.lit(""),
        row="| " + pl.concat_str(map(_cell, names), separator=" | ") + " |\n",
    )
    tables = rows.group_by("key", "title", maintain_order=True).agg(pl.col("row").str.join(""))
    for _, title, body in tables.iter_rows():
        yield from (title, head, body)


@functools.cache
def _cell(name: str) -> pl.Expr:
    return written(name) if COLUMNS[name].is_number else _escaped(written(name))


def _escaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_MARKUP, r"\${0}").str.replace_all(r"(?i)(www)\.", r"${1}\.")
