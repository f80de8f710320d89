"""Notable turns as boards with captions: the move, who held what, and where it was."""

from collections.abc import Sequence

import polars as pl
from markupsafe import Markup
from polars import col, when

from lexmill.site.addresses import GAME_PAGE, view
from lexmill.site.markup import Links, Pieces, as_html, escaped, split_rows
from lexmill.tables.table import ITEM

_WORTH = {
    "move": "score",
    "best_move": "best_score",
    "best_bingo": "best_bingo_score",
    "best_equity_move": "best_equity",
}


def drawable(turns: pl.DataFrame, rounds: pl.DataFrame) -> pl.DataFrame:
    """Those of some turns that have a `board`, with its `layout` and the `opponent`."""
    who = [*ITEM, "player"]
    seats = rounds.select(*who, "opponent", "layout").join(turns, who, "semi", maintain_order="left")
    seats = seats.unique(who, keep="first").cast({"layout": pl.String})
    return turns.join(seats, who, maintain_order="left").drop_nulls(["board", "layout"])


def caption(links: Links, columns: Sequence[str], move: str, *, named: bool) -> pl.Expr:
    """`move` is the column of the move drawn. Unless the player is `named`, the page is theirs."""
    address = view(GAME_PAGE, at_turn=True, show=None if move == "move" else move)
    unit = pl.lit("<small>equity</small> " if move == "best_equity_move" else "")
    title = pl.format(
        '<b><a href="{}{}">{}</a> <span class="points">{}{}</span></b> ',
        *(pl.lit(links.root), address, _move_name(move), unit, escaped(_WORTH[move])),
    )
    who = links.linked("player", columns)
    if move == "move":
        return title + who + ". " + _where(links, columns)
    held = (who + " held " if named else pl.lit("Held ")) + _tiles("rack") + " and " + _instead()
    cost = (
        pl.format(" Equity lost: {}.", escaped("equity_lost")) if move == "best_equity_move" else pl.lit("")
    )
    if "leave" in columns:
        keeps = col("leave").str.len_chars().is_between(1, col("rack").str.len_chars() - 1)
        held += when(keeps).then(", keeping " + _tiles("leave")).otherwise(pl.lit(""))
    return title + held + "." + cost + " " + _where(links, columns)


def galleries(turns: pl.DataFrame, by: Sequence[str], move: pl.Expr, words: pl.Expr, shown: int) -> Pieces:
    """For each group, boards that the script draws. A layout holds until a board states another."""
    is_new = col("layout").ne_missing(col("layout").shift().over(by))
    figure = pl.format(
        '<figure data-board="{}" data-move="{}"{}><figcaption>{}</figcaption></figure>',
        as_html(col("board")),
        as_html(move.fill_null("")),
        when(is_new).then(' data-layout="' + as_html(col("layout")) + '"').otherwise(pl.lit("")),
        words,
    )
    return {
        key: Markup(f'<div class="boards missed"{rest}>\n{first}</div>')
        for key, first, rest in split_rows(turns, by, figure, shown)
    }


def _tiles(name: str) -> pl.Expr:
    return '<span class="tiles">' + escaped(name) + "</span>"


def _move_name(name: str) -> pl.Expr:
    return (
        when(col(name) == "-")
        .then(pl.lit("Pass"))
        .when(col(name).str.starts_with("-"))
        .then("Exchange " + _tiles(name).str.replace(">-", ">", literal=True))
        .otherwise(_tiles(name))
    )


def _instead() -> pl.Expr:
    played = "played " + _tiles("played") + " for " + escaped("score")
    return pl.coalesce(
        col("played").replace_strict({"pass": "passed", "exchange": "exchanged"}, default=None), played
    )


def _where(links: Links, columns: Sequence[str]) -> pl.Expr:
    parts = (
        pl.format("Turn {}", "turn_number"),
        when(col("opponent").is_not_null()).then(" against " + links.linked("opponent", columns)),
        when(col("event").is_not_null()).then(", " + links.linked("event", columns)),
    )
    return pl.concat_str(*parts, pl.lit("."), ignore_nulls=True)
