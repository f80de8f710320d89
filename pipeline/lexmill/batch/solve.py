"""What a worker does: it recognises, reads and solves a batch of files.

It writes the batch's segments, and last a receipt, from which a later run can take the batch over if this
one is interrupted.
"""

import hashlib
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from lexmill.batch.receipts import RECEIPT, FileResult, Piece, Receipt, file_fingerprint, file_rows
from lexmill.batch.workers import WorkerFailure
from lexmill.buckets.files import map_inputs, read_input
from lexmill.kinds import registry
from lexmill.kinds.gcg.encoding import declared_encoding
from lexmill.kinds.kind import Kind
from lexmill.kinds.registry import KINDS, TABLES, document_of
from lexmill.settings.context import Context
from lexmill.settings.needs import needs_text
from lexmill.settings.resolved import ResolvedSettings
from lexmill.sources.skipping import LOOKS_LIKE, why_skipped, why_unopened
from lexmill.sources.unsolved import OTHER, UnsolvedFile, unreadable_file
from lexmill.store.migrations import columns_digest
from lexmill.store.segments import write_segments
from lexmill.support import limits
from lexmill.support.disk import write_whole
from lexmill.support.errors import InputError, LexmillError, OutOfReachError, Problem, too_large
from lexmill.support.hashes import short_hash
from lexmill.support.text import OTHER_ALPHABET, Document, is_other_alphabet, is_unicode, start_of, suffix_of
from lexmill.tables.core import FILES, PROBLEMS, problem_rows
from lexmill.tables.table import Rows

MOST_PROBLEMS = 1000  # per file, or piece of one
_ENCODING_ADVICE = f"{OTHER_ALPHABET}; save it as UTF-8, or set `encoding` in the folder's lexmill.toml"


class Task(NamedTuple):
    """A file to solve. Members of archives and pieces of long files bring their content along."""

    source: str
    settings: ResolvedSettings
    size: int
    content: str | bytes  # a path, or the bytes
    piece: Piece | None = None

    def read(self, most: int = -1) -> bytes:
        """Return the content. Of a file that has a path, no more than `most` bytes are read."""
        return self.content if isinstance(self.content, bytes) else read_input(self.content, most)


class Batch(NamedTuple):
    tasks: list[Task]
    folder: Path  # where its segments and its receipt go


class FailedTask(NamedTuple):
    task: Task
    failure: WorkerFailure  # which it caused even in a batch of its own


class RemoteBatch(NamedTuple):
    """A batch that was solved on another machine."""

    receipt: Receipt
    files: dict[str, bytes]  # its segments and its receipt, by name

    def save(self, folder: Path) -> Receipt:
        for name in sorted(self.files, key=lambda name: name.endswith(RECEIPT)):
            write_whole(folder / name, self.files[name])
        return self.receipt


def solve_batch(batch: Batch) -> Receipt:
    """Solve a batch's files, write their segments and a receipt to its folder, and return the receipt."""
    results: dict[str, FileResult] = {}
    unsolved: dict[str, UnsolvedFile] = {}
    records: dict[str, list[Any]] = defaultdict(list)  # by kind
    problems: list[tuple[Any, ...]] = []
    contents = map_inputs(_content_or_error, batch.tasks, (task.content for task in batch.tasks))
    for task, data in zip(batch.tasks, contents, strict=True):
        source, settings, _, _, piece = task
        if isinstance(data, OSError):
            unsolved[source] = unreadable_file(source, data)
            continue
        context = Context(settings)
        kind, reason = _read_record(task, data, context, records)
        needs = needs_text(frozenset(context.needs))
        sha256, size = (piece.sha256, piece.size) if piece else (hashlib.sha256(data).hexdigest(), len(data))
        digest = file_fingerprint(settings, kind, needs, suffix_of(source))
        results[source] = FileResult(source, kind, sha256, size, needs, digest, piece, reason=reason)
        problems += [(source, *problem) for problem in _limit_problems(context.problems)]
    rows = _with_file_rows(_solve_records(records, problems), results)
    segments = [(each.table.name, each.path.name, each.rows) for each in write_segments(batch.folder, rows)]
    receipt = Receipt(columns_digest(TABLES), list(results.values()), unsolved, segments)
    name = short_hash([(task.source, task.piece) for task in batch.tasks])
    write_whole(batch.folder / f"{name}{RECEIPT}", msgspec.msgpack.encode(receipt))
    return receipt


def solve_remotely(tasks: list[Task]) -> RemoteBatch:
    """Solve a batch on a machine that may not see the output folder, and return what belongs there."""
    with tempfile.TemporaryDirectory(prefix="lexmill-") as folder:
        receipt = solve_batch(Batch(tasks, Path(folder)))
        return RemoteBatch(receipt, {path.name: path.read_bytes() for path in Path(folder).iterdir()})


def _content_or_error(task: Task) -> bytes | OSError:
    try:
        return task.read()
    except OSError as error:
        return error


def _read_record(
    task: Task, data: bytes, context: Context, records: dict[str, list[Any]]
) -> tuple[str, str | None]:
    """Read a file and add its record to `records`. Return its kind's name, and why it is skipped if it is."""
    reason: str | None = None
    kind = KINDS[task.piece.kind] if task.piece else registry.kind_with_suffix(suffix_of(task.source))
    # Asking for the encoding makes the result depend on it.
    is_legacy = task.piece.is_recoded if task.piece else not is_unicode(data)
    encoding = context.encoding() if is_legacy else None
    is_misread = is_legacy and not (encoding or declared_encoding(data)) and is_other_alphabet(data)
    try:
        if task.piece:
            document = Document(task.source, data.decode(), task.piece.first_line, task.piece.first_item)
        else:
            # Only its start is needed to tell whether a file that is too large is ours.
            fits = len(data) <= limits.WHOLE_FILE_BYTES
            document = document_of(task.source, data if fits else start_of(data, limits.MIB), encoding)
            kind = registry.kind_of(document) or registry.kind_by_attachment(context)
            _check_size(kind, document, len(data))
            document = document if fits else document_of(task.source, data, encoding)
        if not kind:
            reason = f"{LOOKS_LIKE} text, but {_ENCODING_ADVICE}" if is_misread else why_skipped(document)
        elif document.text.strip():
            records[kind.name].append(kind.read(document, context))
            if is_misread:
                context.warn(None, "encoding", _ENCODING_ADVICE)
    except InputError as error:
        if is_misread and error.code != "binary":
            error.add_advice(_ENCODING_ADVICE)
        reason = why_unopened(task.source) or error.cause
        if kind:
            context.problems.append(error.problem)
    except OutOfReachError:
        raise
    except LexmillError as error:
        context.problems.append(Problem(None, "error", "settings", str(error)))
    return (kind.name, None) if kind else (OTHER, reason)


def _check_size(kind: Kind | None, document: Document, size: int) -> None:
    if size > (most := (kind and kind.most_bytes) or limits.WHOLE_FILE_BYTES):
        raise too_large(most)
    if kind and not document.text.strip():
        cause = f"the file is empty; expected the content of a {document.suffix} file"
        raise InputError(None, "empty", cause)


def _limit_problems(problems: list[Problem]) -> list[Problem]:
    """Replace the problems after the first MOST_PROBLEMS with one that counts them."""
    if not (rest := problems[MOST_PROBLEMS:]):
        return problems
    worst = min(problem.severity for problem in rest)  # "error" sorts before "warning"
    more = Problem(rest[0].line, worst, "more", f"{len(rest):,} more problems are not listed")
    return [*problems[:MOST_PROBLEMS], more]


def _solve_records(records: dict[str, list[Any]], problems: list[tuple[Any, ...]]) -> Iterator[Rows]:
    yield PROBLEMS, problem_rows(problems)
    for kind, same in records.items():
        for table, rows in KINDS[kind].solve(same):
            if table is not PROBLEMS and table not in KINDS[kind].tables:
                raise ValueError(f"the kind {kind} does not declare the table {table.name}")
            yield table, rows if rows.schema == table.schema else table.rows(rows)


def _with_file_rows(tables: Iterator[Rows], results: dict[str, FileResult]) -> Iterator[Rows]:
    """Pass the rows on, and count them in each file's result. Last come the whole files' rows of `files`."""
    for table, rows in tables:
        if table is PROBLEMS:
            for source, severity in rows.select("source", "severity").iter_rows():
                results[source].errors += severity == "error"
                results[source].warnings += severity == "warning"
        else:
            for count, source in rows["source"].rle().struct.unnest().iter_rows():
                results[source].data_rows += count
        yield table, rows
    yield FILES, file_rows(result for result in results.values() if not result.piece)
