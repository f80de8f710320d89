"""What a worker is given and what it hands back, and cutting the work into batches."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import polars as pl

from lexmill.kinds.kind import Kind, Splitting
from lexmill.kinds.registry import TABLES, splittable_kind
from lexmill.settings.resolved import ResolvedSettings
from lexmill.settings.tree import SettingsTree
from lexmill.sources.listings import fetch_members
from lexmill.sources.unsolved import UnsolvedFile
from lexmill.store.segments import Segment
from lexmill.support.errors import InputError
from lexmill.support.text import HEAD_BYTES, Document, decode, start_of


class Task(NamedTuple):
    """A file to solve. Members of archives and pieces of long files bring their content along."""

    source: str
    settings: ResolvedSettings
    size: int
    content: str | bytes  # a path, or the bytes
    piece: "Piece | None" = None


class Piece(msgspec.Struct, frozen=True):
    kind: str
    sha256: str  # of the whole file
    size: int
    first_line: int
    first_item: int
    lines: int


class FileResult(msgspec.Struct, array_like=True):
    """What became of one task."""

    source: str
    kind: str
    sha256: str | None
    size: int | None
    needs: str
    fingerprint: str
    piece: Piece | None = None
    data_rows: int = 0
    warnings: int = 0
    errors: int = 0
    reason: str | None = None  # why it is skipped


class Receipt(msgspec.Struct):
    """A finished batch. It is written last, so it vouches for the batch's segments."""

    columns: str  # a hash of those that its segments have
    files: list[FileResult]
    verdicts: dict[str, UnsolvedFile]  # for files that could not be opened
    segment_rows: list[tuple[str, str, int]]  # table, file name, rows

    def segments(self, folder: Path) -> list[Segment]:
        tables = {table.name: table for table in TABLES}
        return [Segment(tables[table], folder / name, rows) for table, name, rows in self.segment_rows]


class Batch(NamedTuple):
    tasks: list[Task]
    folder: Path  # where its segments and its receipt go


MOST_FILES = 1000
MOST_BYTES = 1 << 20
LEAST_BYTES = 1 << 16
_NEVER_SPLIT = 2 * HEAD_BYTES
_MOVES_PER_POSITION = 1000  # roughly, with --top all
_MOVES_PER_SEARCH = 20  # writing so many moves costs about as much as finding them


def batches_of(to_solve: pl.DataFrame, tree: SettingsTree, workers: int) -> Iterator[list[Task]]:
    """Yield batches as they are needed, so that few are in memory at once."""
    budget = min(max(int(to_solve["size"].sum()) // (4 * workers), LEAST_BYTES), MOST_BYTES)
    batch: list[Task] = []
    size = 0
    for task in _tasks(to_solve, tree):
        if task.size > _NEVER_SPLIT and (pieces := _pieces(task)):
            yield from ([piece] for piece in pieces)
            continue
        batch.append(task)
        size += task.size
        if size >= budget or len(batch) == MOST_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _tasks(to_solve: pl.DataFrame, tree: SettingsTree) -> Iterator[Task]:
    loose = to_solve.filter(pl.col("archive").is_null())
    for source, path, size in loose.select("source", "path", "size").iter_rows():
        yield Task(source, tree.for_file(source), size, os.fsdecode(path))
    for (archive, path), members in to_solve.drop_nulls("archive").group_by(
        "archive", "path", maintain_order=True
    ):
        for source, data in fetch_members(archive, os.fsdecode(path), set(members["source"])):
            yield Task(source, tree.for_file(source), len(data), data)


def _pieces(task: Task) -> Iterable[Task] | None:
    """None if the file is solved whole. Whatever is wrong with it, a worker will find and say."""
    try:
        kind = splittable_kind(Document(task.source, decode(start_of(_head(task), _NEVER_SPLIT))))
        if kind is None or kind.splitting is None or task.size <= _piece_bytes(kind.splitting, task):
            return None
        data = task.content if isinstance(task.content, bytes) else Path(task.content).read_bytes()
        return _cut(task, kind, kind.splitting, decode(data), hashlib.sha256(data).hexdigest(), len(data))
    except (OSError, InputError):
        return None


def _head(task: Task) -> bytes:
    if isinstance(task.content, bytes):
        return task.content
    with open(task.content, "rb") as file:
        return file.read(_NEVER_SPLIT + 1)


def _piece_bytes(splitting: Splitting, task: Task) -> int:
    moves = min(task.settings.top or _MOVES_PER_POSITION, _MOVES_PER_POSITION)
    return max(HEAD_BYTES, splitting.piece_bytes // max(1, moves // _MOVES_PER_SEARCH))


def _cut(task: Task, kind: Kind, splitting: Splitting, text: str, sha256: str, size: int) -> Iterator[Task]:
    start, line, item = 0, 1, 0
    while start < len(text) or line == 1:
        end = text.find("\n", start + _piece_bytes(splitting, task)) + 1 or len(text)
        part = text[start:end]
        lines = max(1, part.count("\n"))
        piece = Piece(kind.name, sha256, size, line, item, lines)
        yield Task(task.source, task.settings, len(part), part.encode(), piece)
        start, line, item = end, line + lines, item + splitting.count_items(part)
