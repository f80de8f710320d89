"""Mine puzzles from an archive's games, and print a booklet of the puzzles in its tables."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, get_args

import msgspec
import polars as pl

from lexmill.api.inputs import File, as_list
from lexmill.api.replacing import check_output
from lexmill.api.saving import print_options
from lexmill.buckets.output.folders import adding_kept_files, for_reading
from lexmill.kinds.kind import LISTED
from lexmill.kinds.registry import HOOKS, PUZZLE_TYPES
from lexmill.mining.mine_options import MineOptions, Tag
from lexmill.mining.miner import mine_puzzles
from lexmill.printing.documents import booklet_pdf, check_count, log_warnings, name_puzzles, print_puzzles
from lexmill.printing.from_tables import board_puzzles
from lexmill.printing.paper import Paper, is_named
from lexmill.printing.printables import Order, Printable, PuzzleKind, is_picture_or_document, print_format
from lexmill.settings.files import SettingsReader
from lexmill.sources.last_inputs import inputs_of
from lexmill.store.destinations import write_to
from lexmill.store.snapshots import Snapshot, naming_damage, open_snapshot
from lexmill.support.addresses import path_for
from lexmill.support.errors import InputError, LexmillError, OutOfReachError, Problem, and_more, quoted
from lexmill.support.path_matching import match_path
from lexmill.support.text import source_name
from lexmill.support.validation import difficulty_range
from lexmill.tables.core import FILES, PROBLEMS
from lexmill.tables.states import RELEASED, UNSET, state_on
from lexmill.tables.table import ITEM

_TYPES = {each.name.replace(" ", "-"): each for each in PUZZLE_TYPES}  # as --kind names them
_VALUES_NAMED = 20


@dataclass(frozen=True)
class Booklet:
    puzzles: list[tuple[str, int]]  # the source and item of each, in the order of their numbers
    pages: int
    warnings: list[str]
    content: bytes = field(repr=False)


class BookletFilter(msgspec.Struct, frozen=True):
    """These options choose the puzzles of a booklet, and their order."""

    paths: tuple[str, ...] = ()
    kind: tuple[PuzzleKind, ...] = ()
    difficulty: int | str | None = None
    tag: tuple[str, ...] = ()
    count: Annotated[int, msgspec.Meta(ge=1)] | None = None
    order: Order = "path"

    def __post_init__(self) -> None:
        difficulty_range(self.difficulty)


def mine(
    out: File = "outputs",
    into: File | None = None,
    *,
    tags: Iterable[Tag] = (),
    players: Iterable[str] = (),
    events: Iterable[str] = (),
    difficulty: int | str | None = None,
    margin: float | None = None,
    count: int | None = None,
    repeats: bool = False,
    title: str = "",
    paper: Paper = "a4",
    force: bool = False,
) -> pl.DataFrame:
    """Return the turns that have one clear answer, the newest games first.

    No board shows the answer to another of them or of the archive's puzzles, and without `repeats` none is in
    the archive already. They are also written to `into`, a CGP file or a PDF quiz, unless none is found.
    """
    given: dict[str, Any] = {"difficulty": difficulty, "margin": margin, "count": count, "repeats": repeats}
    given |= {"tags": as_list(tags), "players": as_list(players), "events": as_list(events)}
    options = SettingsReader().with_keywords(MineOptions(), given)
    is_quiz = into is not None and _is_quiz(Path(into))
    if into is not None:
        check_output(Path(into), force, out=out)
    with naming_damage(snapshot := open_snapshot(for_reading(out))):
        puzzles = mine_puzzles(snapshot.out, snapshot, options, _source_of(into, snapshot))
    if into is not None and is_quiz:
        check_count(puzzles.height, "pdf", ", so set --count")
        write_to(Path(into), booklet_pdf(board_puzzles(puzzles), print_options(title=title, paper=paper)))
    elif into is not None:
        write_to(Path(into), "".join(f"{line}\n" for line in puzzles["cgp"]).encode())
    return puzzles


def _source_of(file: File | None, snapshot: Snapshot) -> str | None:
    """Return the `source` that a file has in the archive, or None if it is not below the input folder."""
    if file and (inputs := inputs_of(snapshot)) and (path := path_for(file).resolve()).is_relative_to(inputs):
        return source_name(os.fsencode(path.relative_to(inputs).as_posix()))
    return None


def _is_quiz(into: Path) -> bool:
    """Return whether a file name asks for a PDF. That of any other picture or document is an error."""
    if into.suffix.lower() != ".pdf" and is_picture_or_document(into):
        cause = f"cannot write {quoted(into.name, 200)}; expected a .cgp or .pdf file"
        raise InputError(None, "settings", cause)
    return into.suffix.lower() == ".pdf"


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
    book: bool | None = None,
    author: str = "",
    gutter: str | None = None,
    large_print: bool = False,
    file_names: bool = False,
    force: bool = False,
) -> Booklet:
    """Print the chosen puzzles as a PDF with the answers at the back, and write it to `output`, if any.

    A `book` has a title page, contents and a gutter. That is the default with an `author`, or if `paper` is a
    size such as 6x9in.
    """
    given: dict[str, Any] = {"paths": as_list(paths), "kind": as_list(kind), "tag": as_list(tag)}
    given |= {"difficulty": difficulty, "count": count, "order": order}
    filters = SettingsReader().with_keywords(BookletFilter(), given)
    given = {"title": title, "paper": paper, "per_page": per_page, "answers": answers, "font": font}
    given |= {"author": author, "gutter": gutter, "large_print": large_print, "file_names": file_names}
    options = print_options(book=book, **given)
    if book is None and (options.author or not is_named(options.paper)):
        options = msgspec.structs.replace(options, book=True)
    format = "pdf" if output is None else print_format(Path(output))
    if output is not None:
        check_output(Path(output), force, reads=[font], out=out)
    with naming_damage(snapshot := open_snapshot(for_reading(out))):
        chosen = select_puzzles(snapshot, filters)
        check_count(chosen.height, format, ", or select fewer by path, --kind, --difficulty or --count")
        printed = print_puzzles(_read_puzzles(snapshot, chosen), format, options)
        warnings = [*printed.warnings, *problem_warnings(snapshot, printed.puzzles)]
        if answers or (answers is None and format == "pdf"):
            warnings += _unreleased_warnings(snapshot, printed.puzzles)
        warnings += _freeze(snapshot, [each.source for each in printed.puzzles])
    log_warnings(warnings)
    if output is not None:
        write_to(Path(output), printed.content)
    items = [(each.source, each.item) for each in printed.puzzles]
    return Booklet(items, printed.pages, warnings, printed.content)


def _unreleased_warnings(snapshot: Snapshot, printed: Sequence[Printable]) -> Iterator[str]:
    """Warn of the printed answers that the settings withhold today."""
    state = state_on(datetime.now(snapshot.timezone).date())
    withheld = set(snapshot.scan(FILES).filter(~state.is_in([RELEASED, UNSET])).collect()["source"])
    if numbers := [number for number, each in enumerate(printed, 1) if each.source in withheld]:
        cause = "this file has answers that are not released yet; add --no-answers for a copy to hand out"
        yield f"{name_puzzles(numbers)}: {cause}"


def _freeze(snapshot: Snapshot, sources: list[str]) -> list[str]:
    """Freeze the generated puzzles that were printed. In a read-only folder, return a warning instead."""
    try:
        with adding_kept_files(snapshot.out):
            for hooks in HOOKS:
                hooks.when_shown(snapshot, sources)
    except (OSError, OutOfReachError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        return [f"the generated puzzles cannot be frozen, so a later run may change them: {cause}"]
    return []


def select_puzzles(snapshot: Snapshot, filters: BookletFilter) -> pl.DataFrame:
    """Return the `source`, `item` and `kind` of the puzzles to print. If none is left, an error says why."""
    kinds = [kind for kind in get_args(PuzzleKind) if kind in filters.kind or not filters.kind]
    noun = " or ".join(kind.replace("-", " ") for kind in kinds) if filters.kind else "puzzle"
    listings = [_TYPES[kind].listing(snapshot).with_columns(kind=pl.lit(kind)) for kind in kinds]
    found = pl.concat([LISTED.to_frame(eager=False), *listings], how="diagonal_relaxed").collect()
    if found.is_empty():
        raise LexmillError(f"the archive has no {noun}")
    if filters.paths:
        found = _at_paths(found, filters.paths, noun)
    if levels := difficulty_range(filters.difficulty):
        wanted = "difficulty " + " to ".join(map(str, sorted(set(levels))))
        found = _keep(found, pl.col("difficulty").is_between(*levels), noun, wanted, found["difficulty"])
    for tag in filters.tag:
        has_tag = pl.col("tags").str.to_lowercase().str.split(" ").list.contains(tag.lower())
        tags = pl.Series(" ".join(found["tags"].drop_nulls().unique()).split(), dtype=pl.String)
        found = _keep(found, has_tag, noun, f"the tag {quoted(tag)}", tags)
    count = min(filters.count or found.height, found.height)
    return _sorted(found, filters.order).select(*ITEM, "kind").head(count)


def _read_puzzles(snapshot: Snapshot, chosen: pl.DataFrame) -> list[Printable]:
    """Read the chosen puzzles from their tables, in their order."""
    groups = (each.printables(snapshot, chosen.filter(kind=kind)) for kind, each in _TYPES.items())
    by_item = {(puzzle.source, puzzle.item): puzzle for group in groups for puzzle in group}
    return [by_item[item] for item in chosen.select(ITEM).iter_rows()]


def _at_paths(found: pl.DataFrame, paths: Sequence[str], noun: str) -> pl.DataFrame:
    """Keep the puzzles at some paths. Every path has to match, so that a slip in one is noticed."""
    sources, wanted = found["source"].unique().sort().to_list(), pl.repeat(False, found.height, eager=True)
    for path in paths:
        match = match_path(path, sources)
        if not match.sources:
            raise LexmillError(f"no {noun} is at {quoted(path, 200)}; {_path_advice(path, sources)}")
        here = in_files = found["source"].is_in(match.sources)
        if match.items and not (here := in_files & found["item"].is_between(*match.items)).any():
            first, last = found["item"].filter(in_files).sort().gather([0, -1])
            raise LexmillError(f"no {noun} is at {quoted(path, 200)}; the items run from {first} to {last}")
        wanted |= here
    return found.filter(wanted)


def _path_advice(path: str, sources: list[str]) -> str:
    """Show by example how a path is written, if possible with the part of `path` that does match."""
    parts = path.split("/")
    tails = filter(None, ("/".join(parts[at:]) for at in range(1, len(parts))))
    example = next((tail for tail in tails if match_path(tail, sources).sources), sources[0])
    return f"a path starts below the input folder, as {quoted(example, 200)} does"


def _keep(found: pl.DataFrame, condition: pl.Expr, noun: str, wanted: str, values: pl.Series) -> pl.DataFrame:
    """Keep the puzzles that meet a condition. If none does, the error names the `values` that they have."""
    if (kept := found.filter(condition)).height:
        return kept
    there = ", ".join(map(str, values.drop_nulls().unique().sort().head(_VALUES_NAMED))) or "none"
    raise LexmillError(f"no {noun} among the {found.height:,} selected has {wanted}; they have {there}")


def _sorted(found: pl.DataFrame, order: Order) -> pl.DataFrame:
    """Sort puzzles, with paths in natural order: `week 9` before `week 10`, a folder's files together."""
    padded = pl.col("source").str.to_lowercase().str.replace_all("[0-9]+", "0" * 20 + "${0}")
    natural = padded.str.replace_all("0*([0-9]{20})", "${1}").str.replace_all("/", "\x01", literal=True)
    ranks = found.select("source").unique().sort(natural, "source").with_row_index("rank")
    first = ["difficulty"] if order == "difficulty" else []
    return found.join(ranks, "source").sort(*first, "rank", "item", nulls_last=True)


def problem_warnings(snapshot: Snapshot, printed: Sequence[Printable]) -> Iterator[str]:
    """Warn of the problems that a run found in the printed puzzles, naming each puzzle by its number.

    Each code in each file gets one warning, so that many absent words cannot hide an obscenity.
    """
    numbered = PROBLEMS.rows_from(ITEM, [(each.source, each.item) for each in printed]).select(ITEM)
    problems = _open_problems(snapshot, numbered.with_row_index("number", 1)).sort("line", "message")
    by_code = problems.group_by("source", "code").agg(
        pl.col("line", "severity", "message", "item").first(), "numbers", count=pl.len()
    )
    for row in by_code.sort(pl.col("numbers").list.first().list.min(), "code").iter_rows(named=True):
        first = Problem(*(row[name] for name in Problem._fields))
        numbers = (number for some in row["numbers"] for number in some)
        yield f"{name_puzzles(numbers)}: {first.located(row['source'])}{and_more(row['count'] - 1)}"


def _open_problems(snapshot: Snapshot, numbered: pl.DataFrame) -> pl.DataFrame:
    """Return the open problems with the `numbers` of their puzzles: the one at fault, or all the file's."""
    is_printed = pl.col("source").is_in(numbered["source"].unique().to_list())
    problems = snapshot.scan(PROBLEMS).filter(is_printed, ~pl.col("acknowledged").fill_null(False))
    # An error left its own puzzle unsolved, so it is told with the others of the file.
    item = pl.when(pl.col("severity").ne_missing("error")).then("item")
    placed = problems.with_columns(item=item).collect()
    own = placed.join(numbered, ITEM).with_columns(numbers=pl.concat_list("number")).drop("number")
    files = numbered.group_by("source").agg(numbers="number")
    return pl.concat([own, placed.filter(pl.col("item").is_null()).join(files, "source")])
