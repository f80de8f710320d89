"""Keep generated puzzles in the output folder, so that they stay as people saw them from night to night.

`OUT/generated` has each as a text file. `OUT/kept/puzzles` has a frozen copy of each one that was printed,
answered or published, which takes the place of whatever its request would generate later.
"""

import logging
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
import polars as pl
from polars import col

from lexmill.kinds.answers.tables import ANSWERS
from lexmill.kinds.kind import RunStart
from lexmill.kinds.wordsearch.solve import FROZEN, FrozenPuzzle
from lexmill.kinds.wordsearch.tables import PUZZLE_WORDS, PUZZLES
from lexmill.printing.from_tables import match_path
from lexmill.settings.resolved import Attachment
from lexmill.store.migrations import scan_segments
from lexmill.store.names import GENERATED, KEPT, WORK
from lexmill.store.segments import Segment
from lexmill.store.snapshots import Snapshot
from lexmill.support.disk import sync_folder, write_whole
from lexmill.support.errors import LexmillError, quoted
from lexmill.support.hashes import short_hash
from lexmill.tables.core import FILES
from lexmill.tables.table import Table

_FIRST_FORMAT_THAT_FREEZES = 3
_FOLDER = Path(KEPT, "puzzles")
_TABLES = (FILES, PUZZLES, PUZZLE_WORDS, ANSWERS)
_TEXT_FILE_NAME = re.compile(r"[A-Za-z0-9-]*-[0-9a-f]{16}\.txt")

log = logging.getLogger(__name__)


def attach_frozen(start: RunStart) -> None:
    """Give each request its frozen puzzle, unless `--regenerate` releases it."""
    out, segments = start.tree.job.out, start.segments
    generated = _generated_sources(segments)
    if start.snapshot and start.snapshot.manifest.format < _FIRST_FORMAT_THAT_FREEZES:
        _freeze(out, segments, generated)  # nobody knows which of them were printed
    elif generated:  # A frozen copy that is there, but cannot be read, is written again from the tables.
        for puzzle in _freeze(out, segments, (source for source in generated if _path(out, source).exists())):
            log.warning("restoring the frozen copy of %s, which was damaged", puzzle.source)
    puzzles = {puzzle.source: puzzle for puzzle in map(_read, (out / _FOLDER).glob("*.json")) if puzzle}
    for puzzle in list(_follow_moved_requests(puzzles, start)):
        _save(out, puzzle)
        puzzles[puzzle.source] = puzzle
    released = _sources_to_regenerate(start.regenerate, sorted({*generated, *puzzles}))
    for source in released:
        _path(out, source).unlink(missing_ok=True)
    for source in puzzles.keys() - released:
        start.tree.attach(source, FROZEN, Attachment(puzzles[source], puzzles[source].digest))


def freeze_newly_answered(start: RunStart, segments: list[Segment]) -> bool:
    """Freeze last night's puzzles that tonight's tables have answers to: those are what the solvers saw.

    Return whether `segments` hold another puzzle in the place of one, so that it has to be solved again.
    """
    answered = _answered(segments)
    answered -= {source for path in start.regenerate for source in match_path(path, sorted(answered)).sources}
    before = _freeze(start.tree.job.out, start.segments, answered)
    now = _puzzles_in(segments, [puzzle.source for puzzle in before])
    for puzzle in before:
        start.tree.attach(puzzle.source, FROZEN, Attachment(puzzle, puzzle.digest))
    return {(each.source, each.digest) for each in before} != {(each.source, each.digest) for each in now}


def after_commit(snapshot: Snapshot) -> None:
    _write_text_files(snapshot)
    freeze_shown(snapshot, _answered(snapshot.segments(_TABLES)))


def freeze_shown(snapshot: Snapshot, sources: Iterable[str]) -> None:
    _freeze(snapshot.out, snapshot.segments(_TABLES), sources)


def _answered(segments: list[Segment]) -> set[str]:
    """Return the generated puzzles that any sheet answers."""
    if not (generated := _generated_sources(segments)):
        return set()
    cited = scan_segments(segments, ANSWERS).select(col("puzzle_source").unique())
    return generated.intersection(cited.collect().to_series())


def _follow_moved_requests(puzzles: dict[str, FrozenPuzzle], start: RunStart) -> Iterator[FrozenPuzzle]:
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


def _sources_to_regenerate(paths: Collection[str], sources: list[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        if not (matched := match_path(path, sources).sources):
            example = f", as {quoted(sources[0], 200)} does" if sources else ""
            cause = f"--regenerate: no generated puzzle is at {quoted(path, 200)}"
            raise LexmillError(f"{cause}; a path starts below the input folder{example}")
        found.update(matched)
    return found


def _generated_sources(segments: list[Segment]) -> set[str]:
    return set(scan_segments(segments, PUZZLES).filter("generated").select("source").collect().to_series())


def _freeze(out: Path, segments: list[Segment], sources: Iterable[str]) -> list[FrozenPuzzle]:
    """Freeze the generated puzzles among the sources, as the segments have them. Return the newly frozen."""
    generated = _generated_sources(segments).intersection(sources)
    puzzles = _puzzles_in(segments, [source for source in generated if not _read(_path(out, source))])
    for puzzle in puzzles:
        _save(out, puzzle)
    return puzzles


def _save(out: Path, puzzle: FrozenPuzzle) -> None:
    (out / _FOLDER).mkdir(parents=True, exist_ok=True)
    write_whole(_path(out, puzzle.source), msgspec.json.encode(puzzle))
    sync_folder(out / _FOLDER)


def _puzzles_in(segments: list[Segment], sources: Collection[str]) -> list[FrozenPuzzle]:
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


def _write_text_files(snapshot: Snapshot) -> None:
    """Make `OUT/generated` agree with the table `puzzles`. Files that lexmill did not name stay."""
    puzzles = snapshot.scan(PUZZLES).drop_nulls("text").select("source", "item", "text").collect()
    wanted = {_text_file_name(source, item): text.encode() for source, item, text in puzzles.iter_rows()}
    folder = snapshot.out / GENERATED
    for name, text in wanted.items():
        if not (folder / name).exists() or (folder / name).read_bytes() != text:
            folder.mkdir(exist_ok=True)
            write_whole(folder / name, text, staging=snapshot.out / WORK)
    for path in folder.glob("*.txt"):
        if path.name not in wanted and _TEXT_FILE_NAME.fullmatch(path.name):
            path.unlink()


def summary_lines(before: Snapshot | None, after: Snapshot) -> Iterator[tuple[str, str]]:
    if any((folder := after.out / GENERATED).glob("*.txt")):
        yield "Puzzles", str(folder)


def _text_file_name(source: str, item: int) -> str:
    words = re.findall("[A-Za-z0-9]+", source.removesuffix(".txt"))
    return f"{'-'.join(words)[-60:].strip('-') or 'puzzle'}-{short_hash(source, item)}.txt"
