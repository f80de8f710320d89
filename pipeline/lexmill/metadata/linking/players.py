"""Who sat at each seat: one name for each person, and never one for two."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl
from polars import col, when

from lexmill.settings.scopes import Chain, Scope, Scopes, final_name
from lexmill.support.text import name_key
from lexmill.tables.games import SEAT
from lexmill.tables.table import ITEM

Alias = tuple[Scope, str]
"""Where it stands, and its key."""

_ROWS = pl.len()
_SITE = col("game_id").str.extract(r"^(\S+)\s+\S")  # `#id io.woogles abc`


class _Reading(NamedTuple):
    """Of a name and a nickname, under some aliases."""

    spelling: str
    key: str
    is_alias: bool
    written_key: str | None  # None if an alias addresses this very nickname, which settles who it is
    nickname_key: str | None


def named(seats: pl.DataFrame, games: pl.DataFrame, scopes: Scopes) -> tuple[pl.DataFrame, list[Alias]]:
    """The seats with their `player`, and the aliases that match nobody."""
    seats, matched = with_players(seats, scopes)
    unmatched = [(scope, key) for scope in scopes.all for key in scope.aliases if (scope, key) not in matched]
    return _told_apart(seats.join(games.select(*ITEM, site=_SITE), ITEM, "left")), unmatched


def with_players(
    seats: pl.DataFrame, scopes: Scopes, uses: pl.Expr = _ROWS
) -> tuple[pl.DataFrame, set[Alias]]:
    """The `player` that each `name` and `nickname` stands for, and the aliases that had a part in it.

    `uses` counts how often a spelling is used, since the commonest one is shown.
    """
    chains: dict[Chain, int] = {(): 0}
    sources = seats["source"].unique() if any(scope.annotations.aliases for scope in scopes.all) else ()
    numbers = {source: chains.setdefault(scopes.with_aliases(source), len(chains)) for source in sources}
    seats = seats.with_columns(chain=col("source").replace_strict(numbers, default=0, return_dtype=pl.Int64))
    written = seats.group_by("chain", "name", "nickname").agg(len=uses)
    listed, matched = list(chains), set[Alias]()
    readings = [
        _read(listed[chain], name, nickname, matched) for chain, name, nickname, _ in written.iter_rows()
    ]
    best = _best_spellings(readings, written["len"])
    types = {"player": pl.String, "written_key": pl.String, "nickname_key": pl.String}
    rows = [(best[each.key], each.written_key, each.nickname_key) for each in readings]
    players = written.drop("len").hstack(pl.DataFrame(rows, types, orient="row"))
    return seats.drop("player").join(players, ["chain", "name", "nickname"], nulls_equal=True), matched


def with_opponents(seats: pl.DataFrame) -> pl.DataFrame:
    """Of several, the one with the highest score."""
    ranked = seats.sort("score", "seat", descending=[True, False]).with_columns(
        is_top=pl.struct(ITEM).is_first_distinct()
    )
    first, second = (
        ranked.filter(is_top=is_top)
        .unique(ITEM, keep="first")
        .select(*ITEM, is_top=not is_top, opponent="player")
        for is_top in (True, False)
    )
    return ranked.drop("opponent").join(pl.concat([first, second]), [*ITEM, "is_top"], "left")


def addresses(name: str, nickname: str | None) -> Iterator[str]:
    """The keys by which an alias may mean this seat, the most exact first and the name's last."""
    if nickname and name_key(nickname) != name_key(name):
        yield name_key(f"{name} ({nickname})")
        if name_key(nickname) not in name_key(name):  # else it is a first name, which others have too
            yield name_key(nickname)
    yield name_key(name)


def _read(chain: Chain, name: str, nickname: str | None, matched: set[Alias]) -> _Reading:
    keys = list(addresses(name, nickname))
    found = [(scope, key) for scope in chain for key in keys if key in scope.aliases]
    spelling, address = name, keys[-1]
    if found:
        scope, address = found[0]
        spelling, passed = final_name(chain, scope.aliases[address])
        matched.update(found, ((scope, key) for scope in chain for key in passed))
    else:  # the name that aliases stand for is spelt as they spell it
        spelling = next((scope.names[address] for scope in chain if address in scope.names), "")
    is_alias, spelling = bool(spelling), " ".join((spelling or name).split())
    written = address if address == keys[-1] else None
    return _Reading(spelling, name_key(spelling), is_alias, written, nickname and name_key(nickname))


def _best_spellings(readings: list[_Reading], counts: pl.Series) -> dict[str, str]:
    """For each key: an alias table's, else the best that the archive has."""
    seen: dict[str, Counter[tuple[bool, str]]] = defaultdict(Counter)
    for reading, count in zip(readings, counts, strict=True):
        seen[reading.key][reading.is_alias, reading.spelling] += count
    return {
        key: min(_preference(*each, count) for each, count in own.items())[-1] for key, own in seen.items()
    }


def _preference(from_alias: bool, spelling: str, count: int) -> tuple[bool, bool, bool, int, str]:
    is_shouted_or_mumbled = spelling in (spelling.upper(), spelling.lower())
    return not from_alias, is_shouted_or_mumbled, "_" in spelling, -count, spelling


def _told_apart(seats: pl.DataFrame) -> pl.DataFrame:
    """A name is several people's if they met, or if it has several accounts at one site."""
    name = ["player", "written_key"]
    known = seats.drop_nulls(["written_key", "nickname_key"])
    shared = pl.concat(
        rows.unique([*name, *place, "nickname_key"])
        .filter(pl.struct(*name, *place).is_duplicated())
        .select(name)
        for rows, place in ((_meeting_themselves(known), ITEM), (known.drop_nulls("site"), ["site"]))
    )
    doubles = pl.concat([seats.join(shared, name, "semi"), _meeting_themselves(seats)]).unique(SEAT)
    if doubles.is_empty():
        return seats
    nickname = col("nickname").min().over("player", "nickname_key")
    by_nickname = doubles.with_columns(nickname=nickname).with_columns(
        label=when(pl.struct(*ITEM, "player", "nickname_key").is_duplicated())
        .then(pl.concat_str("nickname", "seat", separator=" ", ignore_nulls=True))
        .otherwise("nickname")
    )
    return seats.update(by_nickname.select(*SEAT, player=pl.format("{} ({})", "player", "label")), on=SEAT)


def _meeting_themselves(seats: pl.DataFrame) -> pl.DataFrame:
    return seats.filter(pl.struct(*ITEM, "player").is_duplicated())
