"""Keeping generated puzzles as people saw them, from one night to the next.

`OUT/kept/puzzles` has a file for each one that was printed, answered or published.
"""

import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
import polars as pl
from polars import col

from lexmill.kinds.answers.tables import ANSWERS
from lexmill.kinds.kind import RunStart
from lexmill.kinds.wordsearch.generated_files import write_generated
from lexmill.kinds.wordsearch.solved import FROZEN
from lexmill.kinds.wordsearch.tables import PUZZLE_WORDS, PUZZLES
from lexmill.printing.from_tables import match_path
from lexmill.settings.resolved import Attachment
from lexmill.store.migrations import scan_segments
from lexmill.store.names import KEPT
from lexmill.store.segments import Segment
from lexmill.store.snapshots import Snapshot
from lexmill.support.disk import sync_folder, write_whole
from lexmill.support.errors import LexmillError, quoted
from lexmill.support.hashes import short_hash
from lexmill.tables.core import FILES
from lexmill.tables.table import Table
from lexmill.wordsearch.frozen import FrozenPuzzle

_FIRST_FORMAT_THAT_FREEZES = 3
_FOLDER = Path(KEPT, "puzzles")
_READ = (FILES, PUZZLES, PUZZLE_WORDS, ANSWERS)

log = logging.getLogger(__name__)


def attach_frozen(start: RunStart) -> None:
    """Give each request its frozen puzzle, unless `--regenerate` releases it."""
    out, segments = start.tree.job.out, start.segments
    generated = _generated_sources(segments)
    if start.snapshot and start.snapshot.manifest.format < _FIRST_FORMAT_THAT_FREEZES:
        _freeze(out, segments, generated)  # nobody knows which of them were printed
    elif generated:
        _mend_frozen(out, segments)
    puzzles = _frozen_puzzles(out)
    for puzzle in list(_moved(puzzles, start)):
        _save(out, puzzle)
        puzzles[puzzle.source] = puzzle
    released = _at_paths(start.regenerate, sorted({*generated, *puzzles}))
    for source in released:
        _path(out, source).unlink(missing_ok=True)
    for source in puzzles.keys() - released:
        start.tree.attach(source, FROZEN, Attachment(puzzles[source], puzzles[source].digest))


def freeze_newly_answered(start: RunStart, segments: list[Segment]) -> bool:
    """Freeze last night's puzzles that tonight's tables have answers to: those are what the solvers saw.

    Returns whether `segments` hold another puzzle in the place of one, so that it has to be solved again.
    """
    answered = _answered(segments)
    answered -= {source for path in start.regenerate for source in match_path(path, sorted(answered)).sources}
    before = _freeze(start.tree.job.out, start.segments, answered)
    now = _as_published(segments, [puzzle.source for puzzle in before])
    for puzzle in before:
        start.tree.attach(puzzle.source, FROZEN, Attachment(puzzle, puzzle.digest))
    return {(each.source, each.digest) for each in before} != {(each.source, each.digest) for each in now}


def after_commit(snapshot: Snapshot) -> None:
    write_generated(snapshot)
    freeze_shown(snapshot, _answered(snapshot.segments(_READ)))


def freeze_shown(snapshot: Snapshot, sources: Iterable[str]) -> None:
    _freeze(snapshot.out, snapshot.segments(_READ), sources)


def _answered(segments: list[Segment]) -> set[str]:
    """Return the generated puzzles that any sheet answers."""
    if not (generated := _generated_sources(segments)):
        return set()
    cited = scan_segments(segments, ANSWERS).select(col("puzzle_source").unique())
    return generated.intersection(cited.collect().to_series())


def _moved(puzzles: dict[str, FrozenPuzzle], start: RunStart) -> Iterator[FrozenPuzzle]:
    """Yield a frozen puzzle for each new file that has the content of a frozen request which has gone."""
    is_frozen = col("source").is_in(list(puzzles))
    gone = puzzles.keys() - set(start.new_files.filter(is_frozen)["source"])
    if not gone:
        return
    contents = [(source, puzzles[source].sha256, puzzles[source].size) for source in sorted(gone)]
    contents += start.old_files.filter(col("source").is_in(gone))["source", "sha256", "size"].rows()
    new = start.new_files.filter(~is_frozen, col("size").is_in([size for *_, size in contents]))
    hashed = start.with_hashes(new.join(start.old_files, "source", "anti"))
    origins = {sha256: source for source, sha256, _ in contents}
    for source, sha256 in hashed.filter(col("sha256").is_in(list(origins)))["source", "sha256"].rows():
        yield msgspec.structs.replace(puzzles[origins[sha256]], source=source, sha256=sha256)


def _at_paths(paths: Collection[str], sources: list[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        if not (matched := match_path(path, sources).sources):
            example = f", as {quoted(sources[0], 200)} does" if sources else ""
            raise LexmillError(
                f"--regenerate: no generated puzzle is at {quoted(path, 200)}; "
                f"a path starts below the input folder{example}"
            )
        found.update(matched)
    return found


def _frozen_puzzles(out: Path) -> dict[str, FrozenPuzzle]:
    """Read the frozen puzzles, by the source of their request."""
    found = filter(None, map(_read, (out / _FOLDER).glob("*.json")))
    return {puzzle.source: puzzle for puzzle in found}


def _generated_sources(segments: list[Segment]) -> set[str]:
    return set(scan_segments(segments, PUZZLES).filter("generated").select("source").collect().to_series())


def _freeze(out: Path, segments: list[Segment], sources: Iterable[str]) -> list[FrozenPuzzle]:
    """Freeze those of the sources that are generated puzzles, as the segments have them.

    Returns the puzzles that were not frozen before.
    """
    generated = _generated_sources(segments).intersection(sources)
    puzzles = _as_published(segments, [source for source in generated if not _read(_path(out, source))])
    for puzzle in puzzles:
        _save(out, puzzle)
    return puzzles


def _mend_frozen(out: Path, segments: list[Segment]) -> None:
    """Write again, from the tables, each file that is there but cannot be read."""
    known = (source for source in _generated_sources(segments) if _path(out, source).exists())
    for puzzle in _freeze(out, segments, known):
        log.warning("restoring the frozen copy of %s, which was damaged", puzzle.source)


def _save(out: Path, puzzle: FrozenPuzzle) -> None:
    (out / _FOLDER).mkdir(parents=True, exist_ok=True)
    write_whole(_path(out, puzzle.source), msgspec.json.encode(puzzle))
    sync_folder(out / _FOLDER)


def _as_published(segments: list[Segment], sources: Collection[str]) -> list[FrozenPuzzle]:
    """Gather the rows of some generated puzzles. One whose file has lost rows is left out."""
    if not sources:
        return []

    def rows(table: Table) -> pl.DataFrame:
        return scan_segments(segments, table).filter(col("source").is_in(list(sources))).collect()

    files = rows(FILES).select("source", "sha256", "size")
    puzzles = rows(PUZZLES).rows_by_key("source", named=True, unique=True)
    words = rows(PUZZLE_WORDS).rows_by_key("source", named=True)
    return [
        FrozenPuzzle(source, sha256, size, puzzles[source], words[source])
        for source, sha256, size in files.iter_rows()
        if source in puzzles and source in words
    ]


def _path(out: Path, source: str) -> Path:
    return out / _FOLDER / f"{short_hash(source)}.json"


def _read(path: Path) -> FrozenPuzzle | None:
    with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=FrozenPuzzle)
    return None
