"""Frames as HTML tables, with links to players, events, games and puzzles.

Polars writes the rows, because a large archive has millions of cells. A long table has its first rows in the
page, and the rest packed, for the script to show or sort.
"""

import functools
import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from markupsafe import Markup
from polars import col

from lexmill.kinds.answers.kind import puzzle_results
from lexmill.leaderboards.catalogue import BY_NAME, GAME_LEADERBOARDS
from lexmill.leaderboards.columns import COMMON_FIELDS, Field, Fields, format_column, headed_columns
from lexmill.site.shards import pack
from lexmill.tables.table import without_markdown

HtmlByGroup = dict[tuple[Any, ...], Markup]
Store = Callable[[str], str | None]  # it may put packed rows in a shard, and then returns its path

GAME_PAGE, PUZZLE_PAGE, SOLVER_PAGE = "game.html", "puzzle.html", "solver.html"
PRACTICE_PAGE, STUDY_PAGE = "practice.html", "study.html"

# The columns of the site's own lists. A leaderboard's table has the headings that it declares.
COLUMNS = {
    # Where two leaderboards have a column of one name, the first describes it.
    **{name: field for each in reversed(GAME_LEADERBOARDS) for name, field in each.columns.items()},
    **COMMON_FIELDS,
    **{name: puzzle_results.columns[name] for name in ("solvers", "best_share")},
    "when": Field("", "Date", "text"),
    "result": Field("", "Score", "text"),
    "record": Field("The player’s games won, lost and drawn here, after this one", "Record", "text"),
    "opponent_record": Field("", "Opponent’s record", "text"),
    "between": Field("", "Players", "prose"),
    "reason": Field("", "Not counted", "prose"),
    "games": Field("", "Games"),
    "players": Field("", "Players"),
    "leader": Field("", "Leader", "text"),
    "places": Field("Places gained in the standings; empty for a newcomer", "Places", "signed"),
    "games_gained": Field("", "Games", "signed"),
    "wins_gained": Field("", "Wins", "signed"),
    "spread_gained": Field("", "Spread", "signed"),
    "status": Field("", "Status", "text"),
    "line": Field("", "Line"),
    "message": Field("", "Problem", "prose"),
    "puzzle": Field("", "Puzzle", "prose"),
    "puzzles": Field("", "Puzzles"),
    "answers": Field("", "Answers"),
    "kind": Field("", "Kind", "text"),
    "number": Field("Its place in the file", "No."),
    "difficulty": Field("From 1 to 5, by rule of thumb", "Difficulty"),
    "is_public": Field("", "Public", "text"),
    "outlook": Field("", "What comes next", "prose"),
    "faults": Field("Warnings, which the puzzle’s page spells out", "Faults"),
}
# These characters have a meaning in an address or in HTML. All others can stand as they are.
_ESCAPES = {chr(code): f"%{code:02X}" for code in (*range(32), 127, *b"\"#%&'+<>")} | {" ": "+"}

_PLAYERS = ("player", "opponent", "leader")
_MOVES_MADE = ("move", "played", "word")
_MOVES_MISSED = ("best_move", "better_move", "best_bingo")
# Each of these columns leads to a game, whose `source`, `item` and `turn` are in columns with this prefix.
_PERSONAL_BESTS = {"best_play": "best_play_", "best_word": "best_play_", "high_game": "high_game_"}
_GAME_COUNTS = ("games", "graded_games", "judged_games", "reviewed_games", "luck_games")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&#34;", "'": "&#39;"}
# To optimise so long an expression takes longer than to write a short table.
_AS_WRITTEN = pl.QueryOptFlags.none()
_HEADING = Markup('<th scope="col" class="{}" title="{}">{}</th>')
_TABLE = (
    '<div class="scroll"><table data-name="{}"{}><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>'
)


@functools.cache
def column_html(name: str, field: Field | None = None) -> pl.Expr:
    """Write a column as HTML, in the style of its field."""
    field = field or COLUMNS[name]
    # A count is only cast to text, and so would let through any text that a plug-in has declared to be one.
    is_safe = field.is_number and field == COLUMNS.get(name)
    return format_column(name, field) if is_safe else escape_html(format_column(name, field))


def escape_html(text: pl.Expr) -> pl.Expr:
    """Escape text for HTML. Every text that Polars puts on a page comes through here."""
    return text.str.replace_many(_ENTITIES)


def fields_of(name: str) -> Fields:
    """Return the fields of the leaderboard of games with this name, or else those of the site's own lists."""
    return BY_NAME[name].fields if name in BY_NAME else COLUMNS


@dataclass(frozen=True)
class Links:
    """The paths of the players' and events' pages. `root` leads from the page being written to the top."""

    players: Mapping[str, str]
    events: Mapping[str, str]
    results_files: tuple[str, ...] = ()  # whose games have no turns, and so are not in the viewer
    root: str = ""

    def tables(
        self,
        frame: pl.DataFrame,
        by: Sequence[str],
        name: str,
        shown: int,
        fields: Fields = COLUMNS,
        hidden: Collection[str] = (),
        store: Store | None = None,
    ) -> HtmlByGroup:
        """Write a table for each group of rows, with the columns that the group fills."""
        tables: HtmlByGroup = {}
        names = [each for each in headed_columns(frame.columns, fields) if each not in (*by, *hidden, "item")]
        for columns, rows in _split_by_filled_columns(frame, by, names):
            head = "".join(_heading(each, fields[each], is_ranking="player" in columns) for each in columns)
            records = " data-records" if {"rank", "item"} <= set(frame.columns) else ""
            addresses = {
                f"{each} to": found
                for each in columns
                if (found := self._address(each, rows.columns)) is not None
            }
            cells = (
                part for each in columns for part in self._cell(each, fields[each], f"{each} to" in addresses)
            )
            row = pl.concat_str(pl.lit("<tr>"), *cells, ignore_nulls=True)
            for key, first, rest in split_rows(rows.lazy().with_columns(**addresses), by, row, shown, store):
                tables[key] = Markup(_TABLE.format(name, records + rest, head, first))
        return tables

    def link(self, name: str, columns: Collection[str]) -> pl.Expr:
        """Write a column as HTML that leads to the player, the event, the game or the play that it names."""
        text, address = column_html(name), self._address(name, columns)
        return (
            text if address is None else pl.concat_str(self._linked(name, text, address), ignore_nulls=True)
        )

    def page_of(self, column: str) -> pl.Expr:
        """Look up the page of each event or player in a column. A name without a page gives null."""
        return col(column).replace_strict(
            *self._pages["event" if column == "event" else "player"], default=None
        )

    @functools.cached_property
    def _pages(self) -> dict[str, list[pl.Series]]:
        both = {"event": self.events, "player": self.players}
        return {
            noun: [pl.Series(each, dtype=pl.String) for each in (paths.keys(), paths.values())]
            for noun, paths in both.items()
        }

    def _linked(self, name: str, text: pl.Expr, address: pl.Expr) -> list[pl.Expr]:
        """Return the parts of a link, of which only the text is not null where there is no address."""
        is_link = pl.when(col(name).is_not_null() & address.is_not_null())
        return [
            is_link.then(pl.format('<a href="{}{}">', pl.lit(self.root), address)),
            text,
            is_link.then(pl.lit("</a>")),
        ]

    def _address(self, name: str, columns: Collection[str]) -> pl.Expr | None:
        """Return the address that the cells of a column link to, or None if they are no links."""
        if name in ("event", *_PLAYERS):
            return self.page_of(name)
        if name == "solver":
            return person_address(SOLVER_PAGE, name)
        if f"{name}_address" in columns:
            return col(f"{name}_address")
        page: str | pl.Expr = col("viewer") if "viewer" in columns else GAME_PAGE
        if self.results_files and "viewer" not in columns:
            has_log = ~col(_PERSONAL_BESTS.get(name, "") + "source").is_in(self.results_files)
            page = pl.when(has_log).then(pl.lit(GAME_PAGE))
        if name in _PERSONAL_BESTS:
            return viewer_address(
                page, _PERSONAL_BESTS[name], at_turn=f"{_PERSONAL_BESTS[name]}turn" in columns
            )
        if "item" not in columns:
            return None
        if name in ("source", "puzzle", "result"):
            return viewer_address(page, at_turn="turn" in columns)
        if "turn" in columns and name in (*_MOVES_MADE, *_MOVES_MISSED):
            return viewer_address(page, at_turn=True, show=name if name in _MOVES_MISSED else None)
        return viewer_address(page) if "turn" not in columns and name in ("score", "best_move") else None

    def _cell(self, name: str, field: Field, is_link: bool) -> list[pl.Expr]:
        """Return the parts of a cell. A link's address is in a column of its own, so it is made only once."""
        opening = pl.lit("<td>" if field.is_number else f'<td class="{_css_class(field)}">')
        text = column_html(name, field)
        return [opening, *self._linked(name, text, col(f"{name} to"))] if is_link else [opening, text]


def split_rows(
    frame: pl.LazyFrame, by: Sequence[str], row: pl.Expr, shown: int, store: Store | None = None
) -> Iterator[tuple[tuple[Any, ...], str, str]]:
    """Yield each group's key, its first `shown` rows of HTML, and the attributes that lead to the rest."""
    lines = frame.select(*by, row=row).group_by(by)
    groups = lines.agg(
        pl.len(), first=col("row").head(shown).str.join("\n"), rest=col("row").slice(shown).str.join("\n")
    )
    for *key, total, first, rest in groups.collect(engine="in-memory", optimizations=_AS_WRITTEN).iter_rows():
        packed = rest and pack(rest)
        where = f'data-shard="{path}"' if store and (path := store(packed)) else f'data-rest="{packed}"'
        yield tuple(key), first, f' data-total="{total}" {where}' if rest else ""


def _split_by_filled_columns(
    frame: pl.DataFrame, by: Sequence[str], names: list[str]
) -> Iterator[tuple[list[str], pl.DataFrame]]:
    """Put together the groups that fill the same columns, so that no page depends on its batch."""
    gappy = [name for name in names if 0 < frame[name].null_count() < frame.height]
    parts = [frame] if frame.height else []
    if gappy:
        bits = (col(name).is_not_null().any().over(by).cast(pl.Int64) * 2**n for n, name in enumerate(gappy))
        parts = frame.with_columns(filled=pl.sum_horizontal(bits)).partition_by("filled")
    for rows in parts:
        yield [name for name in names if rows[name].null_count() < rows.height], rows


def _css_class(field: Field) -> str:
    return "text" if field.style == "name" else field.style


@functools.cache
def _heading(name: str, column: Field, is_ranking: bool) -> str:
    heading = "Rating margin" if name == "rating_margin" else column.heading  # it may stand far from Rating
    style: str = "number" if column.is_number else _css_class(column)
    style += " lower" * column.is_lower_better
    style += " games" if is_ranking and name in _GAME_COUNTS else ""
    return str(_HEADING.format(style, without_markdown(column.description), heading)).replace(' title=""', "")


def page_paths(folder: str, names: Iterable[str]) -> dict[str, str]:
    """Give each name the path of its page. The hash keeps apart names that a file system would confuse."""

    def path(name: str) -> str:
        plain = unicodedata.normalize("NFKD", name[:32]).encode("ascii", "ignore").decode().lower()
        slug = "-".join(re.findall("[a-z0-9]+", plain))[:32] or "page"
        return f"{folder}/{slug}-{hashlib.sha256(name.encode()).hexdigest()[:12]}.html"

    return {name: path(name) for name in names}


@functools.cache
def escape_address(name: str) -> pl.Expr:
    return col(name).str.replace_many(_ESCAPES)


def person_address(page: str, name: str) -> pl.Expr:
    """Link to each person in a column, on a page that all of them share."""
    return f"{page}#source=" + escape_address(name)


def viewer_address(
    page: str | pl.Expr, prefix: str = "", *, at_turn: bool = False, show: str | None = None
) -> pl.Expr:
    """Link to each row's item in a viewer. `prefix` starts the names of its `source`, `item` and `turn`."""
    item = col(f"{prefix}item")
    more: list[pl.Expr] = [pl.when(item > 0).then(pl.format("&item={}", item))]
    more += [pl.format("&at={}", f"{prefix}turn")] if at_turn else []
    more += [pl.format("&show={}", escape_address(show))] if show else []
    parts = (pl.lit(page) if isinstance(page, str) else page, escape_address(f"{prefix}source"))
    return pl.format("{}#source={}{}", *parts, pl.concat_str(more, ignore_nulls=True))
