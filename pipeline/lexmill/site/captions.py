"""Notable turns as boards with captions: the move, who held what, and where it was."""

from collections.abc import Sequence

import polars as pl
from markupsafe import Markup
from polars import col, when

from lexmill.leaderboards.selection import PER_PLAYER
from lexmill.site.markup import (
    GAME_PAGE,
    HtmlByGroup,
    Links,
    column_html,
    escape_html,
    split_rows,
    viewer_address,
)
from lexmill.tables.table import ITEM

_VALUE_COLUMNS = {
    "move": "score",
    "best_move": "best_score",
    "best_bingo": "best_bingo_score",
    "better_move": "better_score",
}


def with_layouts(turns: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """Keep the turns whose `board` is known, and add its `layout` and the player's `opponent`."""
    who = [*ITEM, "player"]
    seats = seats.select(*who, "opponent", "layout").join(turns, who, "semi", maintain_order="left")
    seats = seats.unique(who, keep="first").cast({"layout": pl.String})
    return turns.join(seats, who, maintain_order="left").drop_nulls(["board", "layout"])


def caption(links: Links, columns: Sequence[str], move: str, *, named: bool) -> pl.Expr:
    """Write the caption for the move in the column `move`. On their own page, a player is not `named`."""
    address = viewer_address(GAME_PAGE, at_turn=True, show=None if move == "move" else move)
    title = pl.format(
        '<b><a href="{}{}">{}</a> <span class="points">{}</span></b> ',
        *(pl.lit(links.root), address, _move_name(move), column_html(_VALUE_COLUMNS[move])),
    )
    who = links.link("player", columns)
    if move == "move":
        return title + who + ". " + _turn_and_game(links, columns)
    held = (who + " held " if named else pl.lit("Held ")) + _as_tiles("rack") + " and " + _what_was_played()
    verdict = _verdict() if "mistake" in columns else pl.lit("")
    return title + held + ". " + verdict + _turn_and_game(links, columns)


def galleries(turns: pl.DataFrame, move: pl.Expr, captions: pl.Expr, shown: int) -> HtmlByGroup:
    """Write each player's boards, for the script to draw. A layout holds until a board states another."""
    is_new = col("layout").ne_missing(col("layout").shift().over(PER_PLAYER))
    figure = pl.format(
        '<figure data-board="{}" data-move="{}"{}><figcaption>{}</figcaption></figure>',
        escape_html(col("board")),
        escape_html(move.fill_null("")),
        when(is_new).then(' data-layout="' + escape_html(col("layout")) + '"').otherwise(pl.lit("")),
        captions,
    )
    return {
        key: Markup(f'<div class="boards missed"{rest}>\n{first}</div>')
        for key, first, rest in split_rows(turns.lazy(), PER_PLAYER, figure, shown)
    }


def _as_tiles(name: str) -> pl.Expr:
    return '<span class="tiles">' + column_html(name) + "</span>"


def _move_name(name: str) -> pl.Expr:
    return (
        when(col(name) == "-")
        .then(pl.lit("Pass"))
        .when(col(name).str.starts_with("-"))
        .then("Exchange " + _as_tiles(name).str.replace(">-", ">", literal=True))
        .otherwise(_as_tiles(name))
    )


def _what_was_played() -> pl.Expr:
    played = "played " + _as_tiles("played") + " for " + column_html("score")
    return col("played").replace_strict({"pass": "passed", "exchange": "exchanged"}, default=played)


def _verdict() -> pl.Expr:
    return pl.format(
        "A {} mistake ({}), by {}. ", *map(column_html, ("mistake", "mistake_kind", "judged_by"))
    )


def _turn_and_game(links: Links, columns: Sequence[str]) -> pl.Expr:
    parts = (
        pl.format("Turn {}", "turn_number"),
        when(col("opponent").is_not_null()).then(" against " + links.link("opponent", columns)),
        when(col("event").is_not_null()).then(", " + links.link("event", columns)),
    )
    return pl.concat_str(*parts, pl.lit("."), ignore_nulls=True)
