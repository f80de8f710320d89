"""The two kinds of word search, puzzles and requests, and how the site and a booklet show them."""

from collections.abc import Callable, Sequence

import polars as pl
from polars import col

from lexmill.kinds.kind import AcrossFiles, Hooks, Kind, NextSnapshot, PuzzleType
from lexmill.kinds.wordsearch import freezing
from lexmill.kinds.wordsearch.generated_files import summary_lines
from lexmill.kinds.wordsearch.marking import mark_grids
from lexmill.kinds.wordsearch.puzzle_rows import tabulate, tabulate_requests
from lexmill.kinds.wordsearch.recognise import is_puzzle
from lexmill.kinds.wordsearch.request import is_request
from lexmill.kinds.wordsearch.solved import FROZEN, LIST, read_and_proofread, read_request_file
from lexmill.kinds.wordsearch.tables import PUZZLE_WORDS, PUZZLES
from lexmill.leaderboards.columns import Field, fields
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard
from lexmill.printing.from_tables import search_puzzles
from lexmill.printing.printables import Printable
from lexmill.settings.context import Context
from lexmill.store.frames import of_items
from lexmill.store.snapshots import Snapshot
from lexmill.support import limits
from lexmill.support.errors import quoted
from lexmill.tables.core import problem_rows
from lexmill.tables.table import ITEM, Table
from lexmill.wordsearch.options import GenerateOptions, SearchOptions

_WIDEST_PREVIEW = 40
_SIDE = pl.max_horizontal("width", "height")


@leaderboard(
    "Word searches to check",
    "The puzzles whose grid lacks a listed word, or holds one more than once. The public site lists none.",
    fields(
        "source item",
        absent=Field("Listed, but not in the grid", "Absent", "prose"),
        repeated=Field("In the grid more than once", "Repeated", "prose"),
    ),
    is_private=True,
)
def word_searches(context: QueryContext) -> pl.DataFrame:
    def words_where(condition: pl.Expr) -> pl.Expr:
        return col("word").filter(condition).sort()

    return (
        context.scan(PUZZLE_WORDS)
        .drop_nulls(["entry", "word"])
        .group_by(*ITEM, "word")
        .agg(
            places=pl.when(col("x").is_not_null())
            .then(pl.struct("x", "y", "direction", "path"))
            .drop_nulls()
            .n_unique()
        )
        .filter(col("places") != 1)
        .group_by(ITEM)
        .agg(absent=words_where(col("places") == 0), repeated=words_where(col("places") > 1))
        .with_columns(col("absent", "repeated").list.join(" ").replace("", None))
        .sort(ITEM)
        .collect()
    )


def _same_grids(snapshot: NextSnapshot) -> AcrossFiles:
    """Warn of each copy of a grid but the first, in the order of their paths."""
    grids = snapshot.scan(PUZZLES).select(*ITEM, "grid").collect()
    copies = grids.filter(col("grid").is_duplicated()).sort(ITEM)
    copies = copies.with_columns(col(ITEM).first().over("grid").name.prefix("first_"))
    warnings = []
    for source, item, first, other in copies.filter(~col("grid").is_first_distinct()).drop("grid").rows():
        cause = f"puzzle {item + 1} has the grid of puzzle {other + 1} of {quoted(first, 200)}"
        warnings.append((source, None, "warning", "same-grid", cause, item))
    return AcrossFiles(snapshot.segments, ("same-grid",), problem_rows(warnings))


def _listing(snapshot: Snapshot) -> pl.LazyFrame:
    return snapshot.scan(PUZZLES).select(*ITEM, "difficulty", "title")


def _details(scan: Callable[[Table], pl.LazyFrame]) -> dict[str, pl.LazyFrame]:
    return {
        "searches": scan(PUZZLES).select("of", "grid", "leftover", "lexicon", "message"),
        "places": scan(PUZZLE_WORDS).select("of", "word", "entry", "x", "y", "direction", "path", "secret"),
    }


def _printables(snapshot: Snapshot, items: pl.DataFrame) -> Sequence[Printable]:
    puzzles = of_items(snapshot.scan(PUZZLES), items).collect()
    # A grid too large to print may have millions of occurrences.
    words = of_items(snapshot.scan(PUZZLE_WORDS), puzzles.filter(_SIDE <= limits.PRINTED_SIDE))
    return search_puzzles(puzzles, words.collect())


def _preview(snapshot: Snapshot) -> pl.LazyFrame:
    return snapshot.scan(PUZZLES).filter(_SIDE <= _WIDEST_PREVIEW).select(*ITEM, "grid", side=_SIDE)


_TABLES = (PUZZLES, PUZZLE_WORDS)

PUZZLE = Kind(
    "puzzle",
    4,
    is_puzzle,
    read_and_proofread,
    tabulate,
    tables=_TABLES,
    settings={"search": SearchOptions},
    leaderboards=[word_searches],
    puzzle_type=PuzzleType("word search", _TABLES, _listing, _details, _printables, mark_grids, _preview),
    hooks=Hooks(across_files=_same_grids),
)
REQUEST = Kind(
    "puzzle_request",
    3,
    is_request,
    read_request_file,
    tabulate_requests,
    tables=_TABLES,
    settings={"generate": GenerateOptions},
    hooks=Hooks(
        before_solving=freezing.attach_frozen,
        must_solve_again=freezing.freeze_newly_answered,
        after_commit=freezing.after_commit,
        when_shown=freezing.freeze_shown,
        summary=summary_lines,
    ),
)


def kind_by_attachment(context: Context) -> Kind | None:
    """Tell the kind of a file that is not recognised by itself.

    It is a grid if a list of words lies beside it, and a request if its puzzle is frozen.
    """
    return PUZZLE if context.attachment(LIST) else REQUEST if context.attachment(FROZEN) else None
