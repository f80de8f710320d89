"""What a viewer draws from: all games, or all puzzles, in shards of neighbours by path.

Whether an item starts a *stretch* of neighbours depends on its own name alone, so a new file disturbs only
its own stretch. A stretch is one shard, or several if it is heavy.

Data for the script: deflated and in base 64, so it is small and no text in it can be taken for markup.
"""

import base64
import hashlib
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import polars as pl
import polars.selectors as cs
from polars import col

from lexmill.leaderboards.columns import tenths
from lexmill.leaderboards.leaderboard import Frames
from lexmill.site.draft import Draft, Part
from lexmill.store.snapshots import Snapshot
from lexmill.tables.core import CANDIDATES, FILES, REVIEWED, REVIEWS
from lexmill.tables.table import ITEM

SHARD_BYTES = 400_000  # before packing; a heavier item has a shard to itself
_ROWS_AT_A_TIME = 80_000

Own = Callable[[pl.LazyFrame], pl.LazyFrame]  # keeps the rows of some items, and numbers those in `of`


class Shelf(NamedTuple):
    folder: str
    stretch_length: int  # on average
    heads: pl.DataFrame  # a row for each item
    made_from: list[pl.DataFrame]  # rows of items, or of files, that change whenever their details do
    rows: pl.Expr  # of a head: about how many rows its details are made from
    details: Callable[[Own], dict[str, pl.LazyFrame]]  # tables, in the order that all columns give


def write_shelf(draft: Draft, shelf: Shelf) -> str:
    """Returns the packed list of the shards, each with its first item."""
    heads = shelf.heads.sort(ITEM)
    names = heads.select(pl.format("{}\n{}", *ITEM).cast(pl.Binary)).to_series()
    starts = pl.Series([zlib.crc32(name) % shelf.stretch_length == 0 for name in names], dtype=pl.Boolean)
    heads = heads.with_columns(stretch=starts.cum_sum())
    keys = _stretch_keys(heads, shelf)
    parts = {stretch: draft.reuse(key) for stretch, key in keys.items()}
    stale = heads.filter(col("stretch").is_in([stretch for stretch, part in parts.items() if part is None]))
    so_far = stale.with_columns(batch=shelf.rows).with_columns(col("batch").cum_sum() // _ROWS_AT_A_TIME)
    for some in so_far.with_columns(col("batch").min().over("stretch")).partition_by(
        "batch", include_key=False
    ):
        for stretch, part in _write_stretches(draft, shelf, some).items():
            parts[stretch] = part
            draft.remember(keys[stretch], part)
    shards = [(*first, name) for part in parts.values() for name, first in (part or {}).items()]
    return packed_columns(pl.DataFrame(shards, [*ITEM, "shard"], orient="row"))


def origins(snapshot: Snapshot) -> list[pl.DataFrame]:
    """What the rows of a file, and the reviews of an item, were made from."""
    files = snapshot.scan(FILES).select("source", "sha256", "fingerprint", "row_count")
    return pl.collect_all([files, snapshot.scan(REVIEWED)])


def review_details(snapshot: Snapshot, own: Own) -> dict[str, pl.LazyFrame]:
    chances = col("^win_.*$")
    reviews = ("method", "exact", "best_move", "value", "spread_lost", "line", "mistake", "remark")
    candidates = ("move", "played", "score", tenths("equity"), chances, "value")
    return {
        "reviews": own(snapshot.scan(REVIEWS)).select("of", "turn", chances, *reviews),
        "candidates": own(snapshot.scan(CANDIDATES)).select("of", "turn", "rank", *candidates),
    }


def _stretch_keys(heads: pl.DataFrame, shelf: Shelf) -> dict[int, str]:
    items = heads.select(*ITEM, "stretch", own=heads.drop("stretch").hash_rows())
    for number, rows in enumerate(shelf.made_from):
        key = [name for name in ITEM if name in rows]
        hashes = rows.select(*key, rows.hash_rows().alias(str(number))).group_by(key).sum()
        items = items.join(hashes, key, "left", maintain_order="left")
    stretches = (
        items.select("stretch", digest=items.drop("stretch").hash_rows())
        .group_by("stretch")
        .sum()
        .sort("stretch")
    )
    return {stretch: f"{shelf.folder} {digest:x}" for stretch, digest in stretches.iter_rows()}


def _write_stretches(draft: Draft, shelf: Shelf, heads: pl.DataFrame) -> dict[int, Part]:
    heads = heads.with_row_index("of")
    tables = {"heads": heads.drop("stretch"), **_details(shelf, heads)}
    weights = pl.concat(rows.select("of", weight=_weight(rows)) for rows in tables.values())
    weight = weights.group_by("of").sum().sort("of")["weight"]
    end = col("weight").cum_sum().over("stretch")
    places = heads.select("of", "stretch", *ITEM, weight=weight).with_columns(
        shard=pl.struct(
            "stretch", start=(end - col("weight")) // SHARD_BYTES, end=end // SHARD_BYTES
        ).rle_id()
    )
    places = places.with_columns(place=pl.int_range(pl.len()).over("shard"))
    firsts = places.filter(place=0)
    for name, rows in tables.items():
        firsts = firsts.join(_as_json(name, rows, places), "shard", "left", maintain_order="left")
    texts = firsts.select("{" + pl.concat_str(*tables, separator=",", ignore_nulls=True) + "}").to_series()
    parts: dict[int, Part] = {}
    with ThreadPoolExecutor(2) as helpers:
        shards = helpers.map(lambda text: put_shard(draft, shelf.folder, packed(text)), texts)
        for (stretch, *first), shard in zip(firsts["stretch", *ITEM].iter_rows(), shards, strict=True):
            parts.setdefault(stretch, {})[shard] = first
    return parts


def _details(shelf: Shelf, heads: pl.DataFrame) -> Frames:
    # The ranges let Polars pass over most of a table unread.
    near = [col(name).is_between(pl.lit(heads[name].min()), pl.lit(heads[name].max())) for name in ITEM]
    near += [col(name).is_in(heads[name].unique().implode()) for name in ITEM]
    numbers = heads.lazy().select(*ITEM, "of")
    tables = shelf.details(
        lambda rows: rows.filter(near).join(numbers, ITEM).select("of", pl.exclude("of", *ITEM))
    )
    return {name: rows.collect().sort(pl.all()) for name, rows in tables.items()}


def _weight(rows: pl.DataFrame) -> pl.Expr:
    return pl.sum_horizontal(pl.lit(4 * rows.width), cs.string().str.len_bytes()).cast(pl.Int64)


def _as_json(name: str, rows: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    """For each shard, `"name": {columns}`. `of` becomes the number of a row's item within its shard."""
    placed = rows.with_columns(
        shard=places["shard"].gather(rows["of"]), of=places["place"].gather(rows["of"])
    )
    columns = placed.group_by("shard").agg(pl.all())
    return columns.select("shard", (f'"{name}":' + pl.struct(rows.columns).struct.json_encode()).alias(name))


_LEVEL = 4  # the higher ones take twice the time to save a twentieth


def packed(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode(), _LEVEL)).decode()


def packed_columns(frame: pl.DataFrame) -> str:
    """JSON by columns, which deflates better than by rows."""
    return packed(frame.select(pl.struct(pl.all().implode()).struct.json_encode()).item())


def as_script(data: str) -> bytes:
    """A page that is opened from the disk can load nothing else."""
    return f'lexmill.deliver("{data}");\n'.encode()


def put_shard(draft: Draft, folder: str, data: str) -> str:
    """Its content names it, so no browser's cache can hold an old one."""
    script = as_script(data)
    name = f"{folder}/{hashlib.sha256(script).hexdigest()[:16]}.js"
    if name not in draft.memo.files:
        draft.put(name, script)
    return name
