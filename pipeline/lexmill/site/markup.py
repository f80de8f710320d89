"""Frames as HTML. Polars writes the rows, because a large archive has millions of cells.

A long table has its first rows in the page, and the rest packed, for the script to show or sort.
"""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from markupsafe import Markup
from polars import col

from lexmill.leaderboards.columns import Field, Fields, headed, written
from lexmill.site.addresses import GAME_PAGE, page_of, view
from lexmill.site.columns import COLUMNS
from lexmill.site.shards import packed
from lexmill.tables.table import without_markdown

Pieces = dict[tuple[Any, ...], Markup]  # by group

_PLAYERS = ("player", "opponent", "leader")
_MOVES_MADE = ("move", "played", "word")
_MOVES_THERE = ("best_move", "best_equity_move", "best_bingo")
_FEATS = {"best_play": "best_play_", "best_word": "best_play_", "high_game": "high_game_"}
_GAME_COUNTS = ("games", "graded_games", "judged_games", "reviewed_games")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&#34;", "'": "&#39;"}
_HEADING = Markup('<th scope="col" class="{}" title="{}">{}</th>')
_TABLE = (
    '<div class="scroll"><table data-name="{}"{}><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>'
)


@functools.cache
def escaped(name: str, field: Field | None = None) -> pl.Expr:
    """Write a column as HTML, in the style of its field."""
    field = field or COLUMNS[name]
    # A count is only cast to text, and so would let through any text that a plug-in has declared to be one.
    return (
        written(name, field)
        if field.is_number and field == COLUMNS.get(name)
        else as_html(written(name, field))
    )


def as_html(text: pl.Expr) -> pl.Expr:
    """Every text that Polars puts on a page comes through here."""
    return text.str.replace_many(_ENTITIES)


def inline(rest: str) -> str:
    return f' data-rest="{packed(rest)}"'


@dataclass(frozen=True)
class Links:
    """The pages that there are, by name, and the way from the page being written to the report's folder."""

    players: Mapping[str, str]
    events: Mapping[str, str]
    root: str = ""

    def table(
        self,
        frame: pl.DataFrame,
        name: str,
        shown: int,
        store: Callable[[str], str] = inline,
        fields: Fields = COLUMNS,
    ) -> Markup:
        """Write a frame as one table, or as nothing if it has no rows."""
        whole = frame.with_columns(whole=0)
        return self.tables(whole, ["whole"], name, shown, store, fields=fields).get((0,), Markup())

    def tables(
        self,
        frame: pl.DataFrame,
        by: Sequence[str],
        name: str,
        shown: int,
        store: Callable[[str], str] = inline,
        hidden: Collection[str] = (),
        fields: Fields = COLUMNS,
    ) -> Pieces:
        """Write a table for each group of rows, with the columns that the group fills."""
        tables: Pieces = {}
        names = [each for each in headed(frame.columns, fields) if each not in (*by, *hidden, "item")]
        for columns, rows in _alike(frame, by, names):
            head = "".join(_heading(each, fields[each], is_ranking="player" in columns) for each in columns)
            cells = (self._cell(each, fields[each], rows.columns) for each in columns)
            for key, first, rest in split_rows(rows, by, pl.concat_str(pl.lit("<tr>"), *cells), shown, store):
                tables[key] = Markup(_TABLE.format(name, rest, head, first))
        return tables

    def linked(self, name: str, columns: Collection[str], field: Field | None = None) -> pl.Expr:
        """Write a column as HTML that leads to the player, the event, the game or the play that it names."""
        text, address = escaped(name, field), self._address(name, columns)
        if address is None:
            return text
        link = f'<a href="{self.root}' + address + '">' + text + "</a>"
        return pl.coalesce(pl.when(col(name).is_not_null()).then(link), text)

    def _address(self, name: str, columns: Collection[str]) -> pl.Expr | None:
        page = col("viewer") if "viewer" in columns else GAME_PAGE
        if name in ("event", *_PLAYERS):
            return page_of(name, self.events if name == "event" else self.players)
        if name in _FEATS:
            return view(page, _FEATS[name], at_turn=f"{_FEATS[name]}turn" in columns)
        if "item" not in columns:
            return None
        if name in ("source", "puzzle", "result"):
            return view(page, at_turn="turn" in columns)
        if "turn" in columns and name in (*_MOVES_MADE, *_MOVES_THERE):
            return view(page, at_turn=True, show=name if name in _MOVES_THERE else None)
        return view(page) if "turn" not in columns and name in ("score", "best_move") else None

    def _cell(self, name: str, field: Field, columns: Collection[str]) -> pl.Expr:
        opening = "<td>" if field.is_number else f'<td class="{field.style}">'
        return opening + self.linked(name, columns, field)


def split_rows(
    frame: pl.DataFrame, by: Sequence[str], row: pl.Expr, shown: int, store: Callable[[str], str] = inline
) -> Iterator[tuple[tuple[Any, ...], str, str]]:
    """For each group: its key, its first rows a line each, and attributes that lead to the rest."""
    lines = frame.select(*by, row=row).group_by(by)
    groups = lines.agg(
        pl.len(), first=col("row").head(shown).str.join("\n"), rest=col("row").slice(shown).str.join("\n")
    )
    for *key, total, first, rest in groups.iter_rows():
        yield tuple(key), first, f' data-total="{total}"{store(rest)}' if rest else ""


def _alike(
    frame: pl.DataFrame, by: Sequence[str], names: list[str]
) -> Iterator[tuple[list[str], pl.DataFrame]]:
    """The groups that fill the same columns. A page must not depend on those written with it."""
    gappy = [name for name in names if frame[name].has_nulls()]
    bits = (col(name).is_not_null().any().over(by).cast(pl.Int64) * 2**n for n, name in enumerate(gappy))
    for rows in frame.with_columns(filled=pl.sum_horizontal(0, *bits)).partition_by("filled"):
        yield [name for name in names if rows[name].null_count() < rows.height], rows


@functools.cache
def _heading(name: str, column: Field, is_ranking: bool) -> str:
    heading = "Rating margin" if name == "rating_margin" else column.heading  # on a page they stand apart
    style: str = "number" if column.is_number else column.style
    style += " games" if is_ranking and name in _GAME_COUNTS else ""
    return str(_HEADING.format(style, without_markdown(column.description), heading)).replace(' title=""', "")
