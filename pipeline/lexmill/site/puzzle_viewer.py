"""Every board, rack and word search: as rows of a list, and as what the puzzle viewer is given."""

import polars as pl
from polars import col, when

from lexmill.kinds.kind import LISTED
from lexmill.kinds.registry import PUZZLE_TYPES
from lexmill.site.addresses import GAME_PAGE, view
from lexmill.site.pages import Site
from lexmill.site.shards import Own, Shelf, origins, review_details
from lexmill.store.snapshots import Snapshot
from lexmill.tables.table import ITEM

STRETCH_LENGTH = 256
_USUAL_ROWS = 10  # of the details of a puzzle


def all_puzzles(snapshot: Snapshot) -> pl.DataFrame:
    """List them by path. `puzzle` is what each is called, and `number` its place among the file's `count`."""
    listings = (each.listing(snapshot).with_columns(kind=pl.lit(each.name)) for each in PUZZLE_TYPES)
    puzzles = pl.concat([LISTED.to_frame(eager=False), *listings], how="diagonal_relaxed")
    name = col("source").str.replace("^.*/", "")
    numbered = when(col("count") > 1).then(pl.format("{}, no. {}", name, "number")).otherwise(name)
    return (
        puzzles.collect()
        .sort(ITEM)
        .with_columns(number=col("item") + 1, count=col("item").max().over("source") + 1)
        .with_columns(puzzle=pl.coalesce(col("title").replace("", None), numbered))
    )


def puzzle_shelf(
    site: Site,
    puzzles: pl.DataFrame,
    results: pl.DataFrame,
    games: pl.DataFrame,
    problems: pl.DataFrame,
) -> Shelf:
    snapshot = site.snapshot
    neighbours = {name: col("item").shift(by).over("source") for name, by in (("previous", 1), ("next", -1))}
    heads = (
        puzzles.select(*ITEM, "kind", "puzzle", "number", "count", "difficulty", "words", **neighbours)
        .join(results.select(*ITEM, "solvers", "best"), ITEM, "left")
        .join(_games_of_origin(puzzles, games), ITEM, "left")
        .with_columns(is_open=col("source").is_in(site.open_sources.implode()))
    )

    def details(own: Own) -> dict[str, pl.LazyFrame]:
        drawn = (each.details(lambda table: own(snapshot.scan(table))) for each in PUZZLE_TYPES)
        tables = {name: rows for some in drawn for name, rows in some.items()}
        return tables | {"problems": own(problems.lazy()), **review_details(snapshot, own)}

    # The same file gives the two sites other text where it holds an e-mail address.
    typed = pl.collect_all(
        snapshot.scan(table).select(*ITEM, *names).unique()
        for each in PUZZLE_TYPES
        for table in each.tables
        if (names := table.texts("typed"))
    )
    made_from = [*origins(snapshot), problems, *typed]
    return Shelf("puzzles", STRETCH_LENGTH, heads, made_from, col("words").fill_null(_USUAL_ROWS), details)


def _games_of_origin(puzzles: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Give each mined puzzle the address of its turn, if the site has its game."""
    shown = puzzles.join(games, left_on=["origin_source", "origin_item"], right_on=ITEM, how="semi")
    return shown.select(*ITEM, origin=view(GAME_PAGE, "origin_", at_turn=True))
