"""Which answers changed their verdict from one snapshot to the next, and why."""

from collections import Counter
from contextlib import suppress

import polars as pl
from polars import col

from lexmill.kinds.answers.marking import PuzzleVersion, puzzle_versions
from lexmill.kinds.answers.tables import ANSWERS
from lexmill.kinds.marks import UNKNOWN
from lexmill.kinds.wordsearch.tables import PUZZLES
from lexmill.store.migrations import scan_as_current
from lexmill.store.segments import POLARS_ERRORS
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import counted
from lexmill.tables.core import FILES

# A row's number is no part of this, since rows are inserted and sorted. Rows alike in it have one verdict.
_ANSWER = ["source", "name", "puzzle", "stated_item", "answer"]
_MOST_LINES = 5
_RELEASE = "this release marks differently"
_SETTINGS = "its word list or settings changed"


def changed_marks(before: Snapshot | None, after: Snapshot) -> list[tuple[str, str]]:
    if before and before.name != after.name and before.row_count(ANSWERS):
        with suppress(OSError, *POLARS_ERRORS):  # the run may have been made to replace a damaged snapshot
            return [("Marks", line) for line in changed_verdicts(before, after)]
    return []


def changed_verdicts(before: Snapshot, after: Snapshot) -> list[str]:
    """Return a few lines for the run's summary: how many marked answers changed their verdict, and why."""
    changes = _changes(before, after)
    if not changes:
        return []
    sources = {source for source, *_ in changes}
    old, new = (puzzle_versions(each.scan(FILES), each.scan(PUZZLES), sources) for each in (before, after))
    is_upgrade = before.manifest.format != after.manifest.format
    counts = Counter[tuple[str, str]]()
    for source, now, is_unknown, answers in changes:
        if is_unknown and (source not in new or now == source):
            cause = "the puzzle is gone"
        elif now is None and old.get(source) != new.get(source):
            cause = "the puzzle can no longer be read"
        elif now != source:
            cause = f"the path in the sheet now means {now or 'several files'}"
        else:
            cause = _cause(old.get(source), new.get(source), is_upgrade)
        counts[source, cause] += answers
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    shown = ranked if len(ranked) <= _MOST_LINES else ranked[: _MOST_LINES - 1]
    lines = [_line(answers, source, cause) for (source, cause), answers in shown]
    if rest := ranked[len(shown) :]:
        files = counted(len({source for (source, _), _ in rest}), "other file")
        causes = "; or ".join(sorted({cause for (_, cause), _ in rest})[:_MOST_LINES])
        lines.append(_line(sum(answers for _, answers in rest), files, causes))
    return lines


def _changes(before: Snapshot, after: Snapshot) -> list[tuple[str, str | None, bool, int]]:
    """Count changed verdicts by the puzzle's source before and after, and by whether it is unknown now."""
    # A segment is named by its content, so one that both snapshots have holds no change.
    shared = {path.name for path in before.paths(ANSWERS)} & {path.name for path in after.paths(ANSWERS)}
    paths = [[path for path in each.paths(ANSWERS) if path.name not in shared] for each in (before, after)]
    if not all(paths):
        return []
    old, new = (
        scan_as_current(own, ANSWERS, each.manifest.format).select(*_ANSWER, "puzzle_source", "verdict")
        for own, each in zip(paths, (before, after), strict=True)
    )
    old, new = (rows.group_by(*_ANSWER, "puzzle_source", "verdict").len() for rows in (old, new))
    pairs = old.filter(col("verdict") != UNKNOWN).join(new, _ANSWER, suffix="_now", nulls_equal=True)
    changed = pairs.filter(col("verdict") != col("verdict_now"))
    by_puzzle = changed.group_by("puzzle_source", "puzzle_source_now", col("verdict_now") == UNKNOWN)
    return by_puzzle.agg(pl.min_horizontal("len", "len_now").sum()).collect().rows()


def _cause(old: PuzzleVersion | None, new: PuzzleVersion | None, is_upgrade: bool) -> str:
    if old and new and old.generated_grid and new.generated_grid not in (None, old.generated_grid):
        return "the puzzle was generated anew"
    if not old or not new or old.sha256 != new.sha256:
        return "the puzzle's file changed"
    if old.fingerprint == new.fingerprint:
        return _RELEASE
    # A release may change a file's fingerprint just as its settings do.
    return f"{_RELEASE}, or {_SETTINGS}" if is_upgrade else _SETTINGS


def _line(answers: int, puzzles: str, cause: str) -> str:
    their = "its" if answers == 1 else "their"
    return f"{counted(answers, 'answer')} to {puzzles} changed {their} verdict, because {cause}"
