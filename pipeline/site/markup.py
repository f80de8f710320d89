"""Frames as HTML tables. Polars writes the rows, because a large archive has millions of cells."""

import functools
import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from markupsafe import Markup

from pipeline.leaderboards.columns import COLUMNS, filled, written

_PLAYERS = ("player", "opponent", "leader")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&#34;", "'": "&#39;"}
_HEADING = Markup('<th scope="col" class="{}" title="{}">{}</th>')
_TABLE = '<div class="scroll"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>'


def page_paths(folder: str, names: Iterable[str]) -> dict[str, str]:
    """A file for each name. The hash keeps apart names that a file system would take for one."""

    def path(name: str) -> str:
        words = re.findall(
            "[a-z0-9]+", unicodedata.normalize("NFKD", name[:32]).encode("ascii", "ignore").decode().lower()
        )
        return (
            f"{folder}/{'-'.join(words)[:32] or 'page'}-{hashlib.sha256(name.encode()).hexdigest()[:12]}.html"
        )

    return {name: path(name) for name in names}


@functools.cache
def escaped(name: str) -> pl.Expr:
    """A column as HTML. Every text that Polars puts on a page comes through here."""
    return written(name) if COLUMNS[name].is_number else written(name).str.replace_many(_ENTITIES)


@dataclass(frozen=True)
class Links:
    """The pages that there are, by name, and the way from the page being written to the report's folder."""

    players: Mapping[str, str]
    events: Mapping[str, str]
    root: str = ""

    def table(self, frame: pl.DataFrame) -> Markup:
        """Empty for a frame without rows."""
        return self.tables(frame.with_columns(whole=True), ["whole"]).get((True,), Markup())

    def tables(self, frame: pl.DataFrame, by: Sequence[str]) -> dict[tuple[Any, ...], Markup]:
        """A table for each group of rows."""
        if frame.is_empty():
            return {}
        names = [name for name in filled(frame) if name not in by]
        head = "".join(
            _HEADING.format(_css_class(name), COLUMNS[name].hint, COLUMNS[name].heading) for name in names
        )
        head = head.replace(' title=""', "")
        row = pl.concat_str(pl.lit("<tr>"), *map(self._cell, names), pl.lit("\n"))
        bodies = frame.select(*by, row=row).group_by(by, maintain_order=True).agg(pl.col("row").str.join(""))
        return {tuple(key): Markup(_TABLE.format(head, body)) for *key, body in bodies.iter_rows()}

    def _cell(self, name: str) -> pl.Expr:
        if COLUMNS[name].is_number:
            return "<td>" + escaped(name)
        text = escaped(name)
        if pages := self.events if name == "event" else self.players if name in _PLAYERS else None:
            page = pl.col(name).replace_strict(pages, default=None, return_dtype=pl.String)
            text = pl.coalesce(f'<a href="{self.root}' + page + '">' + text + "</a>", text)
        return f'<td class="{_css_class(name)}">' + text


def _css_class(name: str) -> str:
    return "number" if COLUMNS[name].is_number else COLUMNS[name].style
