"""What the puzzle viewer is given: the puzzles, each one's details and problems, and the tiles' values."""

import json
import re
from dataclasses import replace

import polars as pl
from polars import col, when

from lexmill.kinds.kind import LISTED
from lexmill.kinds.registry import PUZZLE_TYPES
from lexmill.scrabble.declared_rules import Declared, with_declared
from lexmill.scrabble.rules import NAMES, Rules, shipped_rules
from lexmill.site.game_viewer import item_versions, review_tables
from lexmill.site.markup import GAME_PAGE, PUZZLE_PAGE, viewer_address
from lexmill.site.pages import Site
from lexmill.site.shards import ItemBatch, ViewerData
from lexmill.store.names import INDICES
from lexmill.store.setups import kept_rules
from lexmill.store.snapshots import Snapshot
from lexmill.support.frames import is_one_of
from lexmill.tables.core import FILES
from lexmill.tables.table import ITEM, Table

PUZZLES_PER_CHUNK = 256
_ROWS_PER_PUZZLE = col("words").fill_null(10)  # of details, roughly
# How `with_declared` names a rule set that a file has changed.
_CHANGED_RULES = re.compile(r"([\w-]+)(?:, (\S+) tiles)?(?:, \S+ board)?(?:, bonus (\d+))?")


def all_puzzles(snapshot: Snapshot) -> pl.DataFrame:
    """List the puzzles by path. `puzzle` is the name shown, and `number` its place in its file."""
    listings = (each.listing(snapshot).with_columns(kind=pl.lit(each.name)) for each in PUZZLE_TYPES)
    puzzles = pl.concat([LISTED.to_frame(eager=False), *listings], how="diagonal_relaxed")
    name = _name_of_file()
    numbered = when(col("count") > 1).then(pl.format("{}, no. {}", name, "number")).otherwise(name)
    return (
        puzzles.collect()
        .sort(ITEM)
        .with_columns(number=col("item") + 1, count=col("item").max().over("source") + 1)
        .with_columns(puzzle=pl.coalesce(col("title").replace("", None), numbered))
    )


def _name_of_file() -> pl.Expr:
    """Make a title of a file's folder and name: `column/week-1/boards.cgp` gives `Week 1: boards`."""
    last_parts = col("source").str.extract(r"(?:[^/]*/)?[^/]*$", 0).str.replace(r"([^/])\.[^./]*$", "${1}")
    words = last_parts.str.replace_all(r"_|(\D)-", "${1} ").str.replace("/", ": ")
    return words.str.head(1).str.to_uppercase() + words.str.slice(1)


def puzzle_data(
    site: Site, puzzles: pl.DataFrame, results: pl.DataFrame, games: pl.DataFrame, problems: pl.DataFrame
) -> ViewerData:
    """Gather the puzzles, with their solvers' `results`. A mined one links to its game, if that is shown."""
    snapshot, problems = site.snapshot, problems.filter(viewer=PUZZLE_PAGE).select(*ITEM, "line", "message")
    neighbours = {name: col("item").shift(by).over("source") for name, by in (("previous", 1), ("next", -1))}
    mined = puzzles.join(games, left_on=["origin_source", "origin_item"], right_on=ITEM, how="semi")
    is_open = is_one_of("source", site.open_sources)
    last_days = snapshot.scan(FILES).filter(is_open).select("source", col("closes").dt.strftime("%-d %B %Y"))
    items = (
        puzzles.select(*ITEM, "kind", "puzzle", "number", "count", "difficulty", "words", **neighbours)
        .join(results.select(*ITEM, "solvers", "best"), ITEM, "left")
        .join(mined.select(*ITEM, origin=viewer_address(GAME_PAGE, "origin_", at_turn=True)), ITEM, "left")
        .with_columns(is_open=is_open)
        .join(last_days.collect(), "source", "left")
    )

    def details(batch: ItemBatch) -> dict[str, pl.LazyFrame]:
        def read(table: Table) -> pl.LazyFrame:
            return batch.keep(snapshot.scan(table))

        drawn = (each.details(read) for each in PUZZLE_TYPES)
        tables = {name: rows for some in drawn for name, rows in some.items()}
        return tables | {"problems": batch.keep(problems.lazy()), **review_tables(read)}

    # The same file gives the two sites other text where it holds an e-mail address.
    typed = (
        snapshot.scan(table).select(*ITEM, *names).unique()
        for each in PUZZLE_TYPES
        for table in each.tables
        if (names := table.texts("typed"))
    )
    depends_on = [*item_versions(snapshot), problems.lazy(), *typed]
    return ViewerData("puzzles", PUZZLES_PER_CHUNK, items, details, _ROWS_PER_PUZZLE, depends_on)


def scoring_rules(snapshot: Snapshot) -> str:
    """Write as JSON how each of the puzzles' rule sets scores, by its name.

    A name is left out if the output folder knows no such rules, or several that score differently.
    """
    tables = (table for each in PUZZLE_TYPES for table in each.tables if "rules" in table.columns)
    names = pl.concat(snapshot.scan(table).select("rules").unique() for table in tables).drop_nulls()
    keys = (path.stem.removeprefix("setup-") for path in snapshot.out.glob(f"{INDICES}/*/setup-*.json"))
    kept = [rules for key in keys if (rules := kept_rules(snapshot.out, key))]
    scoring = {}
    for name in names.unique().sort("rules").collect().to_series():
        namesakes = [rules for rules in (*kept, _shipped_or_changed(name)) if rules and rules.name == name]
        ways = [_scoring(rules) for rules in namesakes]
        if ways and all(way == ways[0] for way in ways):
            scoring[name] = ways[0]
    return json.dumps(scoring, separators=(",", ":"), sort_keys=True)


def _shipped_or_changed(name: str) -> Rules | None:
    """Return the shipped rules that a name starts with, with the tiles and the bonus that it adds."""
    found = _CHANGED_RULES.fullmatch(name)
    if not found or found[1] not in NAMES:
        return None
    declared = Declared(found[2] or "", bonus=int(found[3]) if found[3] else None)
    return replace(with_declared(shipped_rules(found[1]), declared), name=name)


def _scoring(rules: Rules) -> dict[str, object]:
    values = dict(zip(rules.tiles.letters, rules.tiles.values, strict=True))
    return {"values": values, "bonus": rules.bonus, "rackSize": rules.rack_size}
