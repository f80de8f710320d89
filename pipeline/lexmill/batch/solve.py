"""What a worker does with a batch: recognise, read, solve, and write segments and a receipt."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from lexmill.batch.plan import RECEIPT, remembering_fingerprints
from lexmill.batch.tasks import Batch, FileResult, Receipt, Task
from lexmill.kinds.kind import Kind
from lexmill.kinds.registry import KINDS, TABLES, document_of, kind_of, kind_with_suffix
from lexmill.kinds.wordsearch.kind import kind_by_attachment
from lexmill.settings.context import Context
from lexmill.settings.needs import needs_text
from lexmill.sources.unsolved import OTHER, UnsolvedFile, unreadable_file
from lexmill.store.migrations import columns_digest
from lexmill.store.segments import write_segments
from lexmill.support import limits
from lexmill.support.disk import write_whole
from lexmill.support.errors import InputError, LexmillError, OutOfReachError, Problem, too_large
from lexmill.support.hashes import short_hash
from lexmill.support.text import Document, start_of, suffix_of
from lexmill.tables.core import PROBLEMS, problem_rows
from lexmill.tables.table import Rows

MOST_PROBLEMS = 1000  # per file, or piece of one


def solve_batch(batch: Batch) -> Receipt:
    results: dict[str, FileResult] = {}
    verdicts: dict[str, UnsolvedFile] = {}
    records: dict[str, list[Any]] = defaultdict(list)
    problems: list[tuple[Any, ...]] = []
    mark_of = remembering_fingerprints()
    for task in batch.tasks:
        try:
            data = _content(task)
        except OSError as error:
            verdicts[task.source] = unreadable_file(task.source, error)
            continue
        context = Context(task.settings)
        kind, reason = _read(task, data, context, records)
        needs = needs_text(frozenset(context.needs))
        sha256, size = (
            (task.piece.sha256, task.piece.size)
            if task.piece
            else (hashlib.sha256(data).hexdigest(), len(data))
        )
        results[task.source] = FileResult(
            task.source,
            kind,
            sha256,
            size,
            needs,
            mark_of(task.settings, kind, needs, task.source),
            task.piece,
            reason=reason,
        )
        problems += [(task.source, *problem) for problem in _at_most(context.problems)]
    rows = _counted(_solved(records, problems), results)
    segments = [(s.table.name, s.path.name, s.rows) for s in write_segments(batch.folder, rows)]
    receipt = Receipt(columns_digest(TABLES), list(results.values()), verdicts, segments)
    name = short_hash([(task.source, task.piece) for task in batch.tasks])
    write_whole(batch.folder / f"{name}{RECEIPT}", msgspec.msgpack.encode(receipt))
    return receipt


def _content(task: Task) -> bytes:
    if isinstance(task.content, bytes):
        return task.content
    with open(task.content, "rb", buffering=0) as file:
        return file.read()


def _read(task: Task, data: bytes, context: Context, records: dict[str, list[Any]]) -> tuple[str, str | None]:
    """Add the file's record to those of its kind. Returns the kind's name, and why a file is skipped."""
    reason = "it is no game log, board, rack, word search or list of words to hide"
    kind = KINDS[task.piece.kind] if task.piece else kind_with_suffix(suffix_of(task.source))
    try:
        if task.piece:
            document = Document(task.source, data.decode(), task.piece.first_line, task.piece.first_item)
        else:
            # Only its start is needed to tell whether a file that is too large is ours.
            fits = len(data) <= limits.WHOLE_FILE_BYTES
            document = document_of(task.source, data if fits else start_of(data, limits.MIB))
            kind = kind_of(document) or kind_by_attachment(context)
            _check_size(kind, document, len(data))
            document = document if fits else document_of(task.source, data)
        if not document.text.strip():
            reason = "the file is empty"
        elif kind:
            record = kind.read(document, context)
            records[kind.name].append(record)
    except InputError as error:
        reason = error.cause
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
        raise InputError(
            None, "empty", f"the file is empty; expected the content of a {document.suffix} file"
        )


def _at_most(problems: list[Problem]) -> list[Problem]:
    if len(problems) <= MOST_PROBLEMS:
        return problems
    rest = problems[MOST_PROBLEMS:]
    worst = min(problem.severity for problem in rest)
    return [
        *problems[:MOST_PROBLEMS],
        Problem(rest[0].line, worst, "more", f"{len(rest):,} more problems are not listed"),
    ]


def _solved(records: dict[str, list[Any]], problems: list[tuple[Any, ...]]) -> Iterator[Rows]:
    yield PROBLEMS, problem_rows(problems)
    for kind, same in records.items():
        for table, rows in KINDS[kind].solve(same):
            if table is not PROBLEMS and table not in KINDS[kind].tables:
                raise ValueError(f"the kind {kind} does not declare the table {table.name}")
            yield table, rows if rows.schema == table.schema else table.rows(rows)


def _counted(tables: Iterator[Rows], results: dict[str, FileResult]) -> Iterator[Rows]:
    for table, rows in tables:
        if table is PROBLEMS:
            for source, severity in rows.select("source", "severity").iter_rows():
                results[source].errors += severity == "error"
                results[source].warnings += severity == "warning"
        else:
            for count, source in rows["source"].rle().struct.unnest().iter_rows():
                results[source].data_rows += count
        yield table, rows
