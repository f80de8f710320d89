"""What a worker is given, and what it hands back."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from lexmill.settings.context import Choices
from lexmill.sources.unsolved import UnsolvedFile
from lexmill.store.segments import Segment


class Task(NamedTuple):
    """A file to solve. Members of archives and pieces of long files bring their content along."""

    source: str
    choices: Choices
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
        return [Segment(table, folder / name, rows) for table, name, rows in self.segment_rows]


class Batch(NamedTuple):
    tasks: list[Task]
    folder: Path  # where its segments and its receipt go
