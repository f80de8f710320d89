"""Work out who sat at each seat, so that each person has one name, and no two people share one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl
from polars import col, when

from lexmill.settings.annotations import AnnotatedPath, AnnotationTree, Chain, follow_aliases
from lexmill.support.text import name_key

Alias = tuple[AnnotatedPath, str]
"""The node that has an alias, and the alias's `name_key`."""

_ROWS = pl.len()
# The site at which a game was played, from `#id io.woogles abc`.
_SITE = col("game_id").str.extract(r"^(\S+)\s+\S")


class _ResolvedName(NamedTuple):
    """What a name and a nickname stand for under the aliases that hold for their file."""

    spelling: str
    key: str
    is_alias: bool
    written_key: str | None  # None if an alias names this very nickname, which settles who it is
    nickname_key: str | None


def assign_players(
    seats: pl.DataFrame, games: pl.DataFrame, annotations: AnnotationTree
) -> tuple[pl.Series, list[Alias]]:
    """Return the `player` of each seat, and the aliases that match nobody."""
    seats, matched = with_players(seats, annotations)
    unmatched = [
        (node, key) for node in annotations.nodes for key in node.aliases if (node, key) not in matched
    ]
    return _separate_namesakes(seats, games.select("game", site=_SITE).drop_nulls()), unmatched


def with_players(
    seats: pl.DataFrame, annotations: AnnotationTree, uses: pl.Expr = _ROWS
) -> tuple[pl.DataFrame, set[Alias]]:
    """Add the `player` that each `name` and `nickname` stands for. Also return the aliases that were used.

    `uses` counts how often a spelling is used, since the commonest one is shown.
    """
    chains: dict[Chain, int] = {(): 0}
    sources = seats["source"].unique() if any(node.annotations.aliases for node in annotations.nodes) else ()
    numbers = {source: chains.setdefault(annotations.alias_chain(source), len(chains)) for source in sources}
    seats = seats.with_columns(chain=col("source").replace_strict(numbers, default=0, return_dtype=pl.Int64))
    written = seats.group_by("chain", "name", "nickname").agg(len=uses)
    listed, matched = list(chains), set[Alias]()
    resolved = [_resolve_name(listed[n], name, nickname, matched) for n, name, nickname, _ in written.rows()]
    best = _best_spellings(resolved, written["len"])
    types = {"player": pl.String, "written_key": pl.String, "nickname_key": pl.String}
    rows = [(best[each.key], each.written_key, each.nickname_key) for each in resolved]
    players = written.drop("len").hstack(pl.DataFrame(rows, types, orient="row"))
    key = ["chain", "name", "nickname"]
    found = seats.select(key).join(players, key, "left", nulls_equal=True, maintain_order="left")
    return seats.with_columns(found.select(*types)), matched


def with_opponents(seats: pl.DataFrame) -> pl.DataFrame:
    """Fill in each seat's `opponent`. Of several, that is the one with the highest score."""
    ranked = seats.select("game", "score", "seat").with_row_index("row")
    ranked = ranked.sort("game", "score", "seat", descending=[False, True, False])
    is_top = col("game").ne_missing(col("game").shift())
    second = when(col("game") == col("game").shift(-1)).then(col("row").shift(-1))
    opponent = when(is_top).then(second).otherwise(when(is_top).then("row").forward_fill())
    return seats.with_columns(
        opponent=col("player").gather(ranked.select(opponent.sort_by("row")).to_series())
    )


def alias_keys(name: str, nickname: str | None) -> Iterator[str]:
    """Yield the keys by which an alias may mean a seat, the most exact first and the name's own last."""
    if nickname and name_key(nickname) != name_key(name):
        yield name_key(f"{name} ({nickname})")
        if name_key(nickname) not in name_key(name):  # else it is a first name, which others have too
            yield name_key(nickname)
    yield name_key(name)


def _resolve_name(chain: Chain, name: str, nickname: str | None, matched: set[Alias]) -> _ResolvedName:
    """Apply the nearest alias that means a name or its nickname, and add the aliases used to `matched`."""
    keys = list(alias_keys(name, nickname))
    found = [(node, key) for node in chain for key in keys if key in node.aliases]
    spelling, used = name, keys[-1]
    if found:
        node, used = found[0]
        spelling, passed = follow_aliases(chain, node.aliases[used])
        matched.update(found, ((node, key) for node in chain for key in passed))
    else:  # the name that aliases stand for is spelt as they spell it
        spelling = next((node.names[used] for node in chain if used in node.names), "")
    is_alias, spelling = bool(spelling), " ".join((spelling or name).split())
    written = used if used == keys[-1] else None
    return _ResolvedName(spelling, name_key(spelling), is_alias, written, nickname and name_key(nickname))


def _best_spellings(resolved: list[_ResolvedName], counts: pl.Series) -> dict[str, str]:
    """Choose the spelling to show for each key: that of the aliases, else the best in the archive."""
    seen: dict[str, Counter[tuple[bool, str]]] = defaultdict(Counter)
    for name, count in zip(resolved, counts, strict=True):
        seen[name.key][name.is_alias, name.spelling] += count
    return {key: min(_preference(*each, n) for each, n in own.items())[-1] for key, own in seen.items()}


def _preference(from_alias: bool, spelling: str, count: int) -> tuple[bool, bool, bool, int, str]:
    """Return the sort key that puts the best spelling of a name first."""
    is_in_one_case = spelling in (spelling.upper(), spelling.lower())
    return not from_alias, is_in_one_case, "_" in spelling, -count, spelling


def _separate_namesakes(seats: pl.DataFrame, sites: pl.DataFrame) -> pl.Series:
    """Return each seat's `player`, with the nickname added to a name that several people have.

    They are several if they met, or have accounts at one site.
    """
    name = ["player", "written_key"]
    seats = seats.select("game", "seat", "nickname", "nickname_key", *name).with_row_index("row")
    against_themselves = seats.filter(pl.struct("game", "player").is_duplicated())
    shared = pl.concat(
        rows.drop_nulls(["written_key", "nickname_key"])
        .unique([*name, place, "nickname_key"])
        .filter(pl.struct(*name, place).is_duplicated())
        .select(name)
        for rows, place in ((against_themselves, "game"), (seats.join(sites, "game"), "site"))
    )
    if shared.is_empty() and against_themselves.is_empty():
        return seats["player"]
    doubles = pl.concat([seats.join(shared, name, "semi"), against_themselves]).unique("row")
    nickname = col("nickname").min().over("player", "nickname_key")
    by_nickname = doubles.with_columns(nickname=nickname).with_columns(
        label=when(pl.struct("game", "player", "nickname_key").is_duplicated())
        .then(pl.concat_str("nickname", "seat", separator=" ", ignore_nulls=True))
        .otherwise("nickname")
    )
    renamed = by_nickname.select("row", player=pl.format("{} ({})", "player", "label"))
    return seats.select("row", "player").update(renamed, on="row")["player"]
