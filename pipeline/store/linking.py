"""The two columns that depend on the whole archive: `player` and `duplicate_of`.

They are worked out afresh at every publication, so they never depend on the order of runs, and a
changed alias solves nothing again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import polars as pl
from polars import col

from pipeline.store.schemas import FOLDER, ITEM, SEAT
from pipeline.store.segments import Segment, edit_segments
from pipeline.store.snapshots import scan_segments
from pipeline.text import name_key

Aliases = Callable[[str], dict[str, str]]
"""A folder's aliases: from the key of a spelling to the player's name."""


def link_segments(folder: Path, segments: list[Segment], aliases: Aliases) -> list[Segment]:
    def read(table: str, *columns: str) -> pl.DataFrame:
        return scan_segments(segments, table).select(columns).collect()

    scores = read("scores", *SEAT, "name", "player", "score", "graded_turns")
    if scores.is_empty():
        return segments
    scores = scores.rename({"player": "stored"}).with_columns(player=_players(scores, aliases))
    games = read("games", *ITEM, "variant", "finished", "plays_hash", "duplicate_of")
    games = _with_originals(games.rename({"duplicate_of": "stored"}), scores)
    renamed = scores.filter(col("player").ne_missing(col("stored"))).select(*SEAT, "player")
    remarked = games.filter(col("duplicate_of").ne_missing(col("stored"))).select(*ITEM, "duplicate_of")
    changes = {"scores": renamed, "turns": renamed, "games": remarked}
    linked = [segment for segment in segments if segment.table not in changes]
    for table, changed in changes.items():

        def update(rows: pl.DataFrame, changed: pl.DataFrame = changed) -> pl.DataFrame:
            return rows.update(changed, on=changed.columns[:-1], include_nulls=True, maintain_order="left")

        linked += edit_segments(
            folder, (s for s in segments if s.table == table), changed["source"].unique(), update
        )
    return linked


def _players(scores: pl.DataFrame, aliases: Aliases) -> pl.Series:
    """One spelling for each person: the alias table's, else the best that the archive has."""
    named = scores.select("name", folder=FOLDER)
    tables = {folder: aliases(folder) for folder in named["folder"].unique()}
    # Most folders share one table, so names are looked up once per table, its `scope`.
    by_id = {id(table): table for table in tables.values()}
    named = named.with_columns(
        scope=col("folder").replace_strict({f: id(t) for f, t in tables.items()}, return_dtype=pl.Int64)
    )
    counts = named.group_by("scope", "name").len()
    spellings: dict[str, Counter[tuple[bool, str]]] = defaultdict(Counter)
    keys = []
    for scope, name, count in counts.iter_rows():
        alias = by_id[scope].get(name_key(name))
        spelling = " ".join((alias or name).split())
        keys.append(name_key(spelling))
        spellings[keys[-1]][alias is not None, spelling] += count
    best = {
        key: min(seen, key=lambda s: _preference(s[0], s[1], seen[s]))[1] for key, seen in spellings.items()
    }
    players = counts.with_columns(player=pl.Series([best[key] for key in keys], dtype=pl.String))
    return named.join(players, ["scope", "name"], "left", maintain_order="left")["player"]


def _preference(from_alias: bool, spelling: str, count: int) -> tuple[object, ...]:
    is_shouted_or_mumbled = spelling in (spelling.upper(), spelling.lower())
    return not from_alias, is_shouted_or_mumbled, "_" in spelling, -count, spelling


def _with_originals(games: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    """Games are the same if their plays, players and scores are. The copy that says most counts."""
    suspects = games.filter(col("plays_hash").is_not_null() & col("plays_hash").is_duplicated())
    sides = scores.join(suspects, ITEM, "semi").sort("player", "score")
    sides = sides.group_by(ITEM).agg(
        sides=pl.format("{}\t{}", "player", "score").str.join("\n"), graded=col("graded_turns").sum()
    )
    same = ["variant", "plays_hash", "sides"]
    ranked = suspects.join(sides, ITEM).sort(
        "finished", "graded", *ITEM, descending=[True, True, False, False]
    )
    copies = ranked.with_columns(duplicate_of=col("source").first().over(same)).filter(
        ~pl.struct(same).is_first_distinct()
    )
    return games.join(copies.select(*ITEM, "duplicate_of"), ITEM, "left")
