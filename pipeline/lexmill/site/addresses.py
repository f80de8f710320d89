"""Where things are: the pages of players and events, and the viewers' addresses of games and puzzles."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping

import polars as pl
from polars import col

GAME_PAGE, PUZZLE_PAGE = "game.html", "puzzle.html"

# What has a meaning in an address or in HTML. Other letters can stand as they are.
_ESCAPES = {chr(code): f"%{code:02X}" for code in (*range(32), 127, *b"\"#%&'+<>")} | {" ": "+"}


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


def page_of(name: str, pages: Mapping[str, str]) -> pl.Expr:
    """Null for a name without a page."""
    return col(name).replace_strict(
        pl.Series(pages.keys(), dtype=pl.String), pl.Series(pages.values(), dtype=pl.String), default=None
    )


def in_address(name: str) -> pl.Expr:
    return col(name).str.replace_many(_ESCAPES)


def view(page: str | pl.Expr, prefix: str = "", *, at_turn: bool = False, show: str | None = None) -> pl.Expr:
    """The address of the row's item. `prefix` starts the names of its `source`, `item` and `turn`."""
    item = col(f"{prefix}item")
    more: list[pl.Expr] = [pl.when(item > 0).then(pl.format("&item={}", item))]
    more += [pl.format("&at={}", f"{prefix}turn")] if at_turn else []
    more += ["&show=" + in_address(show)] if show else []
    start = (pl.lit(page) if isinstance(page, str) else page) + "#source=" + in_address(f"{prefix}source")
    return start + pl.concat_str(more, ignore_nulls=True)
