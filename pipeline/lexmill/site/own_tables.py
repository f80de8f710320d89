"""The page of a club's own tables, each the result of a query in the job's `[[report.tables]]`."""

import logging
from collections.abc import Mapping
from datetime import date

import polars as pl
import polars.selectors as cs
from markupsafe import Markup
from polars import col

from lexmill.kinds.queryable import LEADERBOARDS_BY_NAME, NAMES, folder_tables, snapshot_table
from lexmill.leaderboards.columns import Field, plain_line
from lexmill.leaderboards.exports import flatten
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.site.anonymising import scrub, scrub_text
from lexmill.site.markup import (
    COLUMNS,
    GAME_PAGE,
    PUZZLE_PAGE,
    SOLVER_PAGE,
    person_address,
    viewer_address,
)
from lexmill.site.pages import Pages
from lexmill.site.withholding import PublicSnapshot
from lexmill.store.segments import POLARS_ERRORS
from lexmill.store.sql import first_word, run_query
from lexmill.support import limits
from lexmill.support.errors import LexmillError, quoted
from lexmill.tables.core import FILES
from lexmill.tables.games import GAMES
from lexmill.tables.table import ITEM

_ROWS_AT_FIRST = 15
_PLAYERS, _EVENTS = ("player", "opponent"), ("event", "event_name", "event_id")
_MOVES = ("move", "played", "word", "best_move")
# The other columns of `files` hint at its problems, or at the answers to an open puzzle.
_PUBLIC_OF_FILES = ("source", "kind", "publish", "opens", "closes")
_LARGEST_FLOAT = 1e25  # the pages write floats as decimals of 30 digits

log = logging.getLogger(__name__)


def query_rows(sql: str, context: QueryContext, day: date | None) -> pl.DataFrame:
    """Run a query on what the context's site may show. It gives one row too many if there are too many."""
    if first_word(sql) not in ("select", "with"):  # EXPLAIN would show paths, and what is filtered out
        raise LexmillError("expected a query that starts with SELECT or WITH")
    snapshot, is_public = context.snapshot, isinstance(context.snapshot, PublicSnapshot)
    of_folder = folder_tables(snapshot.out)

    def table(name: str) -> pl.LazyFrame:
        rows = of_folder[name] if name in of_folder else snapshot_table(name, context)
        if not is_public:
            return rows
        if name in of_folder or (name in LEADERBOARDS_BY_NAME and LEADERBOARDS_BY_NAME[name][0].is_private):
            return rows.clear()
        return (
            rows.with_columns(pl.when(False).then(pl.exclude(_PUBLIC_OF_FILES)))
            if name == FILES.name
            else rows
        )

    rows = run_query(sql, {}, NAMES, table, snapshot, today=day, most_rows=limits.OWN_TABLE_ROWS + 1)
    if rows.width > limits.OWN_TABLE_COLUMNS:
        raise LexmillError(f"it has {rows.width} columns, and the limit is {limits.OWN_TABLE_COLUMNS}")
    return rows


def own_tables(
    pages: Pages, context: QueryContext, games: pl.DataFrame, puzzles: pl.DataFrame
) -> list[tuple[str, Markup, int | None]]:
    """Return each table's title, its HTML, and the number of rows that it was cut to, if it was.

    `games` and `puzzles` are those that the site's viewers have.
    """
    site, made = pages.site, []
    for number, own in enumerate(site.options.tables, 1):
        try:
            rows = query_rows(own.sql, context, site.day)
            shown = rows.head(limits.OWN_TABLE_ROWS)
            html = _as_html(pages, shown, _addresses(pages, shown, games, puzzles), f"own-{number}")
        except (LexmillError, *POLARS_ERRORS) as error:
            which = "private" if site.is_private else "public"
            log.warning("the %s site lacks the table %s: %s", which, quoted(own.title), error)
            continue
        cut = shown.height if rows.height > shown.height else None
        made.append((own.title if site.is_private else scrub_text(own.title), html, cut))
    return made


def _as_html(pages: Pages, rows: pl.DataFrame, addresses: Mapping[str, pl.Series], name: str) -> Markup:
    """Write the rows as a table. Its columns are numbered, so that no name of the user's has a meaning."""
    hidden = {"item"} if "source" in addresses else set()
    hidden |= {"event_id"} if "event" in addresses else set()
    columns, fields = {}, {}
    for number, values in enumerate(_as_cells(rows.drop(hidden, strict=False))):
        heading = values.name.replace("_", " ").capitalize() if values.name.islower() else values.name
        if values.name in addresses:
            columns[f"{number}_address"] = addresses[values.name]
        if not pages.site.is_private:  # the query itself may spell out an e-mail address or a path
            heading = scrub_text(heading)
            values = pl.select(scrub(pl.lit(values))).to_series() if values.dtype == pl.String else values
        columns[str(number)], fields[str(number)] = values, _field(values, plain_line(heading) or " ")
    has_values = any(values.count() for values in columns.values())
    return pages.table(pl.DataFrame(columns), _ROWS_AT_FIRST, name, fields) if has_values else Markup()


def _as_cells(rows: pl.DataFrame) -> pl.DataFrame:
    """Make every column one of text, of whole numbers or of finite floats."""
    numbers = (cs.float() | cs.decimal()).cast(pl.Float64)
    return flatten(rows).with_columns(
        pl.when(numbers.abs() < _LARGEST_FLOAT).then(numbers),
        cs.boolean().replace_strict({True: "Yes", False: "No"}, default=None),
        cs.datetime().dt.to_string("%Y-%m-%d %H:%M"),
        (~cs.numeric() - cs.boolean() - cs.datetime()).cast(pl.String),
    )


def _field(values: pl.Series, heading: str) -> Field:
    if values.dtype.is_float():
        return Field("", heading, "tenths" if values.round(1).equals(values) else "hundredths")
    if values.dtype.is_integer():
        return Field("", heading, is_lower_better=values.name == "rank")
    known = COLUMNS.get(values.name)
    return Field("", heading, known.style if known and known.style in ("tiles", "file") else "text")


def _addresses(
    pages: Pages, rows: pl.DataFrame, games: pl.DataFrame, puzzles: pl.DataFrame
) -> dict[str, pl.Series]:
    """Return where the cells of some columns lead. A column may be known by its name or by its values."""
    links, events = pages.links, _event_pages(pages)
    texts, whole = rows.select(cs.string()), rows.select(cs.integer().cast(pl.Int32, strict=False))
    found = {}
    for values in texts:
        for names, known in ((_EVENTS, events), (_PLAYERS, links.players)):
            if values.name.lower() in names or (
                values.name not in found and known.keys() >= {*values} - {None}
            ):
                found[values.name] = values.replace_strict(known, default=None, return_dtype=pl.String)
    if "solver" in texts:
        found["solver"] = texts.select(person_address(SOLVER_PAGE, "solver")).to_series()
    if "source" in texts:
        keys = texts.select("source", *whole.select(cs.by_name("item", "turn", require_all=False)))
        keys = keys if "item" in keys else keys.with_columns(item=pl.lit(0, pl.Int32))
        viewers = ((games, GAME_PAGE), (puzzles, PUZZLE_PAGE))
        shown = pl.concat(items.select(ITEM).with_columns(viewer=pl.lit(page)) for items, page in viewers)
        keys = keys.join(shown.unique(ITEM), ITEM, "left", maintain_order="left")
        address = keys.select(viewer_address(col("viewer"), at_turn="turn" in keys)).to_series()
        found |= {name: address for name in ("source", *_MOVES * ("turn" in keys)) if name in texts}
        keys = keys.join(pages.selection.games.select(*ITEM, "event"), ITEM, "left", maintain_order="left")
        if "event" in found:  # two events may share a name
            found["event"] = found["event"].fill_null(keys.select(links.page_of("event")).to_series())
    if "event" in found and "event_id" in found:
        found["event"] = found["event_id"].fill_null(found["event"])
    return found


def _event_pages(pages: Pages) -> dict[str, str]:
    """Map to an event's page its `event_id`, its name on the site, and any name that only it has."""
    paths = pages.selection.games.select("event_id", page=pages.links.page_of("event")).unique()
    names = pages.site.snapshot.scan(GAMES).select(_EVENTS).unique().collect().join(paths, "event_id", "left")
    pairs = names.unpivot(["event", "event_name"], index="page").select("value", "page").unique()
    sole = pairs.filter(col("value").is_unique())
    return dict(sole.drop_nulls().rows()) | dict(paths.drop_nulls().rows()) | dict(pages.links.events)
