"""The chosen puzzles of a snapshot."""

from collections.abc import Sequence
from typing import get_args

import polars as pl

from lexmill.printing.choosing import Choice, PuzzleKind, matching
from lexmill.printing.from_tables import board_puzzles, rack_puzzles, search_puzzles
from lexmill.printing.printables import Printable
from lexmill.store.frames import of_items
from lexmill.store.schemas import ITEM
from lexmill.store.snapshots import Snapshot
from lexmill.support import limits
from lexmill.support.errors import LexmillError, quoted
from lexmill.support.validation import difficulty_range

_TABLES = {"word-search": "puzzles", "board": "positions", "rack": "rack_words"}
_TAGS_NAMED = 20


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
    def rows(table: str, items: pl.DataFrame) -> pl.DataFrame:
        return of_items(snapshot.scan(table), items).collect()

    searches, boards, racks = (rows(table, chosen.filter(kind=kind)) for kind, table in _TABLES.items())
    # A grid too large to print may have millions of occurrences.
    words = rows("puzzle_words", searches.filter(pl.max_horizontal("width", "height") <= limits.PRINTED_SIDE))
    every: list[Printable] = [*search_puzzles(searches, words), *board_puzzles(boards), *rack_puzzles(racks)]
    by_item = {(puzzle.source, puzzle.item): puzzle for puzzle in every}
    return [by_item[item] for item in chosen.select(ITEM).iter_rows()]


def _listing(snapshot: Snapshot, kind: str) -> pl.LazyFrame:
    rows = snapshot.scan(_TABLES[kind])
    difficulty = pl.lit(None, pl.Int32) if kind == "rack" else pl.col("difficulty")
    tags = pl.col("tags") if kind == "board" else pl.lit(None, pl.String)
    rows = rows.select(ITEM).unique() if kind == "rack" else rows
    return rows.select(*ITEM, kind=pl.lit(kind), difficulty=difficulty, tags=tags)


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
