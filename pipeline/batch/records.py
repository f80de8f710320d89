"""What passes between the steps of a run."""

from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from pipeline.disk import short_hash
from pipeline.errors import Problem
from pipeline.kinds.registry import kind_with_suffix
from pipeline.settings.context import Choices
from pipeline.store.segments import Segment
from pipeline.text import suffix_of

Status = Literal["ok", "warning", "rejected", "skipped"]
OTHER, ARCHIVE, SETTINGS = "other", "archive", "settings"  # values of `files.kind` that name no Kind
UNREADABLE = "unreadable"


class Verdict(msgspec.Struct, frozen=True):
    """All that there is to say about a file that no worker will solve."""

    kind: str = OTHER
    status: Status = "skipped"
    problems: tuple[Problem, ...] = ()
    sha256: str | None = None
    size: int | None = None

    @property
    def fingerprint(self) -> str:
        return short_hash(self)

    @property
    def is_unreadable(self) -> bool:
        return any(problem.code == UNREADABLE for problem in self.problems)


def refusal(source: str, problem: Problem) -> Verdict:
    """For a file that cannot be looked into: rejected if its name says that it is ours, else skipped."""
    kind = kind_with_suffix(suffix_of(source))
    if kind or suffix_of(source) == ".zip":
        return Verdict(kind.name if kind else ARCHIVE, "rejected", (problem,))
    return Verdict(problems=(problem._replace(severity="warning"),))


def unreadable(source: str, error: OSError) -> Verdict:
    return refusal(source, Problem(None, "error", UNREADABLE, f"cannot be read: {error.strerror or error}"))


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


class Receipt(msgspec.Struct):
    """A finished batch. It is written last, so it vouches for the batch's segments."""

    format: int
    files: list[FileResult]
    verdicts: dict[str, Verdict]  # for files that could not be opened
    segment_rows: list[tuple[str, str, int]]  # table, file name, rows

    def segments(self, folder: Path) -> list[Segment]:
        return [Segment(table, folder / name, rows) for table, name, rows in self.segment_rows]


class Batch(NamedTuple):
    tasks: list[Task]
    folder: Path  # where its segments and its receipt go
