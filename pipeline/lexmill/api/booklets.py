"""A booklet of an archive's puzzles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

import polars as pl

from lexmill.api.inputs import File, one_or_several
from lexmill.api.replacing import check_output
from lexmill.api.saving import print_options
from lexmill.kinds.kind import LISTED
from lexmill.kinds.registry import HOOKS, PUZZLE_TYPES
from lexmill.printing.choosing import Choice, Order, PuzzleKind, matching
from lexmill.printing.documents import check_count, log_warnings, print_puzzles
from lexmill.printing.graphics import Paper
from lexmill.printing.printables import Printable, print_format
from lexmill.printing.problem_warnings import problem_warnings
from lexmill.settings.files import SettingsReader
from lexmill.store.destinations import write_to
from lexmill.store.snapshots import Snapshot, naming_damage, open_snapshot
from lexmill.support.disk import local_path
from lexmill.support.errors import LexmillError, quoted
from lexmill.support.validation import difficulty_range
from lexmill.tables.table import ITEM

_TYPES = {each.name.replace(" ", "-"): each for each in PUZZLE_TYPES}  # as --kind names them
_TAGS_NAMED = 20


@dataclass(frozen=True)
class Booklet:
    puzzles: list[tuple[str, int]]  # the source and item of each, in the order of their numbers
    pages: int
    warnings: list[str]
    content: bytes = field(repr=False)


def booklet(
    out: File = "outputs",
    output: File | None = None,
    *,
    paths: File | Iterable[File] = (),
    kind: PuzzleKind | Iterable[PuzzleKind] = (),
    difficulty: int | str | None = None,
    tag: str | Iterable[str] = (),
    count: int | None = None,
    order: Order = "path",
    title: str = "",
    paper: Paper = "a4",
    per_page: int | None = None,
    answers: bool | None = None,
    font: File | None = None,
    force: bool = False,
) -> Booklet:
    """The chosen puzzles as a PDF, with the answers at the back. It is written to `output`, if any."""
    given = {key: one_or_several(each) for key, each in (("paths", paths), ("kind", kind), ("tag", tag))}
    choice = SettingsReader().with_keywords(
        Choice(), given | {"difficulty": difficulty, "count": count, "order": order}
    )
    options = print_options(title=title, paper=paper, per_page=per_page, answers=answers, font=font)
    format = "pdf" if output is None else print_format(Path(output))
    if output is not None:
        check_output(Path(output), force, reads=[font], out=out)
    with naming_damage(snapshot := open_snapshot(local_path(out))):
        chosen = choose(snapshot, choice)
        check_count(chosen.height, format, ", or select fewer by path, --kind, --difficulty or --count")
        printed = print_puzzles(gather(snapshot, chosen), format, options)
        warnings = [*printed.warnings, *problem_warnings(snapshot, printed.puzzles)]
        warnings += _freeze(snapshot, [each.source for each in printed.puzzles])
    log_warnings(warnings)
    if output is not None:
        write_to(Path(output), printed.content)
    return Booklet(
        [(each.source, each.item) for each in printed.puzzles], printed.pages, warnings, printed.content
    )


def _freeze(snapshot: Snapshot, sources: list[str]) -> list[str]:
    """Someone who may only read the output folder still gets the booklet, with a warning."""
    try:
        for hooks in HOOKS:
            hooks.when_shown(snapshot, sources)
    except OSError as error:
        return [f"the generated puzzles cannot be frozen, so a later run may change them: {error.strerror}"]
    return []


def choose(snapshot: Snapshot, choice: Choice) -> pl.DataFrame:
    """The `source`, `item` and `kind` of each, in order. If there is none, an error says why."""
    kinds = [kind for kind in get_args(PuzzleKind) if kind in choice.kind or not choice.kind]
    noun = " or ".join(kind.replace("-", " ") for kind in kinds) if choice.kind else "puzzle"
    found = pl.concat([_listing(snapshot, kind) for kind in kinds]).collect()
    if found.is_empty():
        raise LexmillError(f"the archive has no {noun}")
    if choice.paths:
        found = _at_paths(found, choice.paths, noun)
    if levels := difficulty_range(choice.difficulty):
        found = _of_difficulty(found, *levels, noun)
    for tag in choice.tag:
        found = _with_tag(found, tag, noun)
    return _ordered(found, choice).select(*ITEM, "kind").head(min(choice.count or found.height, found.height))


def gather(snapshot: Snapshot, chosen: pl.DataFrame) -> list[Printable]:
    """Read the chosen puzzles from their tables, in their order."""
    every = (
        puzzle
        for kind, each in _TYPES.items()
        for puzzle in each.printables(snapshot, chosen.filter(kind=kind))
    )
    by_item = {(puzzle.source, puzzle.item): puzzle for puzzle in every}
    return [by_item[item] for item in chosen.select(ITEM).iter_rows()]


def _listing(snapshot: Snapshot, kind: str) -> pl.LazyFrame:
    rows = pl.concat([LISTED.to_frame(eager=False), _TYPES[kind].listing(snapshot)], how="diagonal_relaxed")
    return rows.select(*ITEM, "difficulty", "tags", kind=pl.lit(kind))


def _at_paths(found: pl.DataFrame, paths: Sequence[str], noun: str) -> pl.DataFrame:
    """Each has to match, so that a slip in one is noticed."""
    sources, wanted = found["source"].unique().sort().to_list(), pl.repeat(False, found.height, eager=True)
    for path in paths:
        match = matching(path, sources)
        if not match.sources:
            raise LexmillError(f"no {noun} is at {quoted(path, 200)}; {_path_advice(path, sources)}")
        here = in_files = found["source"].is_in(match.sources)
        if match.items and not (here := in_files & found["item"].is_between(*match.items)).any():
            first, last = found["item"].filter(in_files).sort().gather([0, -1])
            raise LexmillError(f"no {noun} is at {quoted(path, 200)}; the items run from {first} to {last}")
        wanted |= here
    return found.filter(wanted)


def _path_advice(path: str, sources: list[str]) -> str:
    parts = path.split("/")
    tails = filter(None, ("/".join(parts[at:]) for at in range(1, len(parts))))
    example = next((tail for tail in tails if matching(tail, sources).sources), sources[0])
    return f"a path starts below the input folder, as {quoted(example, 200)} does"


def _of_difficulty(found: pl.DataFrame, least: int, most: int, noun: str) -> pl.DataFrame:
    kept = found.filter(pl.col("difficulty").is_between(least, most))
    if kept.is_empty():
        wanted = str(least) if least == most else f"{least} to {most}"
        raise _none_has(found, noun, f"difficulty {wanted}", found["difficulty"])
    return kept


def _with_tag(found: pl.DataFrame, tag: str, noun: str) -> pl.DataFrame:
    kept = found.filter(pl.col("tags").str.to_lowercase().str.split(" ").list.contains(tag.lower()))
    if kept.is_empty():
        tags = {tag for tags in found["tags"].drop_nulls().unique() for tag in tags.split()}
        raise _none_has(found, noun, f"the tag {quoted(tag)}", pl.Series(list(tags), dtype=pl.String))
    return kept


def _none_has(found: pl.DataFrame, noun: str, wanted: str, values: pl.Series) -> LexmillError:
    there = ", ".join(map(str, values.drop_nulls().unique().sort().head(_TAGS_NAMED))) or "none"
    return LexmillError(f"no {noun} among the {found.height:,} selected has {wanted}; they have {there}")


def _ordered(found: pl.DataFrame, choice: Choice) -> pl.DataFrame:
    """In natural order: `week 9` before `week 10`, and a folder's files together."""
    padded = pl.col("source").str.to_lowercase().str.replace_all("[0-9]+", "0" * 20 + "${0}")
    natural = padded.str.replace_all("0*([0-9]{20})", "${1}").str.replace_all("/", "\x01", literal=True)
    ranks = found.select("source").unique().sort(natural, "source").with_row_index("rank")
    first = ["difficulty"] if choice.order == "difficulty" else []
    return found.join(ranks, "source").sort(*first, "rank", "item", nulls_last=True)
