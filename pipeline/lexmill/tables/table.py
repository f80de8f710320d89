"""The declaration of a table. Its schema, its manual entry and what is public of it all follow from this."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import polars as pl

from lexmill.support.frames import frame_of
from lexmill.tables.states import FileStates

ITEM = ["source", "item"]  # the key of a game, a position, a rack or a puzzle
FOLDER = pl.col("source").str.replace("/?[^/]*$", "")  # what `text.folder_of` gives
_RowFilter = Callable[[pl.LazyFrame, FileStates], pl.LazyFrame]

PublicText = Literal["plain", "typed", "note", "path", "player", "event"]
"""How the public site treats a column of text. One that declares none of these is null there.

lexmill writes "plain" text itself, so it is shown as it is. People wrote "typed" text, so e-mail addresses
and absolute paths are taken out of it. A "note" is the same, but is shown only if the job asks for notes. A
"path", a "player" or an "event" with an address in it gets another name, which is the same in every table.
"""


class Column(NamedTuple):
    type: pl.DataType | type[pl.DataType]
    description: str
    public: PublicText | None = None


_ITEM_COLUMNS = {
    "source": Column(pl.String, "The file's path below the input folder", "path"),
    "item": Column(pl.Int32, "Counts the games, positions, racks, puzzles or answers of the file from 0"),
}


@dataclass(frozen=True, eq=False)
class Table:
    """A Parquet table. Unless `has_items` is false, `source` and `item` come before its own columns."""

    name: str
    description: str
    own_columns: Mapping[str, Column]
    _: KW_ONLY
    has_items: bool = True
    # What its items count as when a site is published. None: they are details of another table's items.
    items_are: Literal["games", "puzzles", "answers"] | None = "puzzles"
    has_row_per_item: bool = False
    row_noun: str | None = None  # what the summary of a run calls a row; None leaves the table out of it
    # Given the table's rows, this returns those that the public site may have.
    public_rows: _RowFilter = lambda rows, states: rows.filter(states.is_released())
    people: tuple[str, str] | None = None  # the columns with a person's name, and with their public name
    # For each format of the output folder, the columns that it added and that follow from the older ones.
    migrations: Mapping[int, Mapping[str, pl.Expr]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Table {self.name}>"

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {**(_ITEM_COLUMNS if self.has_items else {}), **self.own_columns}

    @cached_property
    def schema(self) -> pl.Schema:
        return pl.Schema({name: column.type for name, column in self.columns.items()})

    @cached_property
    def no_rows(self) -> pl.DataFrame:
        return self.schema.to_frame()

    @cached_property
    def parquet_metadata(self) -> dict[str, str]:
        return parquet_metadata(self.description, self.descriptions)

    @property
    def descriptions(self) -> dict[str, str]:
        return {name: column.description for name, column in self.columns.items()}

    def schema_of(self, names: Iterable[str]) -> pl.Schema:
        return pl.Schema({name: self.schema[name] for name in names})

    def texts(self, public: PublicText) -> list[str]:
        """Return the names of the columns that the public site treats in this way."""
        return [name for name, column in self.columns.items() if column.public == public]

    def rows(self, columns: Mapping[str, Any] | pl.DataFrame, **shared: Any) -> pl.DataFrame:
        """Make rows of this table from some of its columns.

        The values in `shared` hold for every row, and the columns that are not given are null.
        """
        schema = self.schema
        names = columns.columns if isinstance(columns, pl.DataFrame) else list(columns)
        if unknown := [name for name in (*names, *shared) if name not in schema]:
            raise ValueError(f"the table {self.name} has no column {', '.join(unknown)}")
        if not isinstance(columns, pl.DataFrame):
            columns = pl.DataFrame({name: pl.Series(columns[name], dtype=schema[name]) for name in names})
        absent = [
            pl.lit(shared.get(name), kind).alias(name) for name, kind in schema.items() if name not in columns
        ]
        return columns.with_columns(absent).select(schema.names()).cast(schema)

    def rows_from(self, columns: Sequence[str], tuples: Iterable[Sequence[Any]]) -> pl.DataFrame:
        """Make rows of this table from tuples, each of which has a value for every one of `columns`."""
        rows = frame_of(tuples, {name: self.schema.get(name, pl.Null) for name in columns})
        return self.rows(rows) if rows.height else self.no_rows


Rows = tuple[Table, pl.DataFrame]


def parquet_metadata(description: str, columns: Mapping[str, str]) -> dict[str, str]:
    """Make the keys and values for a Parquet footer from the descriptions of a table and its columns."""
    texts = {"description": description} | {f"column.{name}": text for name, text in columns.items()}
    return {f"lexmill.{key}": without_markdown(text) for key, text in texts.items()}


def without_markdown(description: str) -> str:
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", description).replace("`", "")


def of_items(rows: pl.LazyFrame, items: pl.DataFrame) -> pl.LazyFrame:
    """Keep the rows of some items. Their sources are filtered first, so that a scan skips most segments."""
    of_sources = rows.filter(pl.col("source").is_in(items["source"].unique().implode()))
    return of_sources.join(items.lazy().select(ITEM), ITEM, "semi")
