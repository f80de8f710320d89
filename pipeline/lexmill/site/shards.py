"""The data that a viewer loads: all games, or all puzzles, in shards of neighbours by path.

Items are cut into chunks. Whether an item starts a chunk depends on its own name alone, so a new file
changes only its own chunk. A chunk is one shard, or several if it is large.
All data for the scripts is deflated and in base 64, so it is small and no text in it can be taken for markup.
"""

import base64
import hashlib
from collections.abc import Callable
from typing import NamedTuple

import deflate
import polars as pl
import polars.selectors as cs
from polars import col

from lexmill.leaderboards.leaderboard import Frames
from lexmill.site.draft import Draft, FileGroup
from lexmill.tables.table import ITEM

SHARD_BYTES = 400_000  # before packing; a larger item has a shard to itself
_ROWS_AT_A_TIME = 80_000
_DEFLATE_LEVEL = 1  # the higher ones take twice the time to save a fifteenth


class ItemBatch(NamedTuple):
    """The items whose shards are being written, each with its index `of`."""

    items: pl.DataFrame

    def keep(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        """Keep the rows of these items, and replace `source` and `item` by `of`."""
        # The ranges let Polars pass over most of a table unread.
        ends = {name: (pl.lit(self.items[name].min()), pl.lit(self.items[name].max())) for name in ITEM}
        near = rows.filter(col(name).is_between(*ends[name]) for name in ITEM)
        return near.join(self.items.lazy(), ITEM).select("of", pl.exclude("of", *ITEM))


class ViewerData(NamedTuple):
    """The items of one folder of shards."""

    folder: str
    chunk_length: int  # on average
    items: pl.DataFrame  # a row for each item
    details: Callable[[ItemBatch], dict[str, pl.LazyFrame]]  # their other tables, sorted here by all columns
    rows_per_item: pl.Expr  # about how many rows an item's details are made from
    depends_on: list[pl.LazyFrame]  # rows of items, or of files, that change whenever their details do


def as_item(name: str) -> dict[str, pl.Expr]:
    """Return the columns that make an item of each person in a column, with the name for its `source`."""
    return {"source": col(name), "item": pl.lit(0, pl.Int32)}


def write_shards(draft: Draft, data: ViewerData) -> str:
    """Write or reuse the shards, and return the packed list of them, each with its first item."""
    if data.items.is_empty():
        return pack("{}")
    items = data.items.sort(ITEM)
    names = items.select(pl.format("{}\n{}", *ITEM).cast(pl.Binary)).to_series()
    starts = pl.Series([deflate.crc32(name) % data.chunk_length == 0 for name in names], dtype=pl.Boolean)
    items = items.with_columns(chunk=starts.cum_sum())
    hashes = _hash_chunks(items, data)
    groups = {chunk: draft.reuse_group(rows_hash) for chunk, rows_hash in hashes.items()}
    stale = items.filter(col("chunk").is_in([chunk for chunk, group in groups.items() if group is None]))
    stale = stale.with_columns(batch=data.rows_per_item).with_columns(col("batch").cum_sum())
    stale = stale.with_columns(col("batch").min().over("chunk") // _ROWS_AT_A_TIME)
    for batch in stale.partition_by("batch", include_key=False):
        for chunk, group in _write_chunks(draft, data, batch).items():
            groups[chunk] = group
            draft.record_group(hashes[chunk], group)
    shards = [(*first, name) for group in groups.values() for name, first in (group or {}).items()]
    return pack_columns(pl.DataFrame(shards, [*ITEM, "shard"], orient="row"))


def put_shard(draft: Draft, folder: str, packed: str) -> str:
    """Write a shard and return its path. Its content names it, so no browser's cache can hold an old one."""
    script = as_script(packed)
    name = f"{folder}/{hashlib.sha256(script).hexdigest()[:16]}.js"
    if name not in draft.record.files:
        draft.put(name, script)
    return name


def pack(text: str) -> str:
    return base64.b64encode(deflate.zlib_compress(text.encode(), _DEFLATE_LEVEL)).decode()


def pack_columns(frame: pl.DataFrame) -> str:
    """Pack a frame as JSON by columns, which deflates better than by rows."""
    return pack(frame.select(pl.struct(pl.all().implode()).struct.json_encode()).item())


def as_script(packed: str) -> bytes:
    """Wrap packed data in a script, since a page that is opened from the disk can load nothing else."""
    return f'lexmill.deliver("{packed}");\n'.encode()


def hash_items(items: pl.DataFrame, depends_on: list[pl.LazyFrame]) -> pl.Series:
    """Hash each item's row together with its rows, or its file's, in some other frames."""
    hashes = items.hash_rows()
    for number, rows in enumerate(pl.collect_all(depends_on)):
        key = [name for name in ITEM if name in rows]
        if rows.height:
            # Numbers are quicker to group and to join than paths are.
            sums = (
                pl.DataFrame(
                    {"key": rows[key].cast(items[key].schema).hash_rows(), "hash": rows.hash_rows(number)}
                )
                .group_by("key")
                .sum()
            )
            keys = items[key].hash_rows().to_frame("key")
            hashes += keys.join(sums, "key", "left", maintain_order="left")["hash"].fill_null(0)
    return hashes


def _hash_chunks(items: pl.DataFrame, data: ViewerData) -> dict[int, str]:
    """Give each chunk a hash that changes with its items, and with the rows that they depend on."""
    hashes = hash_items(items.drop("chunk"), data.depends_on)
    chunks = items.select("chunk", digest=hashes).group_by("chunk").sum()
    return {chunk: f"{data.folder} {digest:x}" for chunk, digest in chunks.sort("chunk").iter_rows()}


def _write_chunks(draft: Draft, data: ViewerData, items: pl.DataFrame) -> dict[int, FileGroup]:
    """Write the shards of some whole chunks. Return each chunk's shards, each with its first item."""
    items = items.with_row_index("of")
    tables = {"heads": items.drop("chunk"), **_read_details(data, items)}  # viewer.js knows this name
    row_sizes = pl.concat(rows.select("of", size=_row_size(rows)) for rows in tables.values())
    end = col("size").cum_sum().over("chunk")
    shard = pl.struct("chunk", start=(end - col("size")) // SHARD_BYTES, end=end // SHARD_BYTES).rle_id()
    places = items.select("of", "chunk", *ITEM, size=row_sizes.group_by("of").sum().sort("of")["size"])
    places = places.with_columns(shard=shard).with_columns(place=pl.int_range(pl.len()).over("shard"))
    firsts = places.filter(place=0)
    for name, rows in tables.items():
        firsts = firsts.join(_as_json(name, rows, places), "shard", "left", maintain_order="left")
    texts = firsts.select("{" + pl.concat_str(*tables, separator=",", ignore_nulls=True) + "}").to_series()
    groups: dict[int, FileGroup] = {}
    for (chunk, *first), text in zip(firsts["chunk", *ITEM].iter_rows(), texts, strict=True):
        groups.setdefault(chunk, {})[put_shard(draft, data.folder, pack(text))] = first
    return groups


def _read_details(data: ViewerData, items: pl.DataFrame) -> Frames:
    tables = data.details(ItemBatch(items[*ITEM, "of"]))
    frames = pl.collect_all(tables.values(), engine="in-memory")
    return {name: rows.sort(pl.all()) for name, rows in zip(tables, frames, strict=True) if rows.height}


def _row_size(rows: pl.DataFrame) -> pl.Expr:
    """Estimate how many bytes each row takes as JSON."""
    return pl.sum_horizontal(pl.lit(4 * rows.width), cs.string().str.len_bytes()).cast(pl.Int64)


def _as_json(name: str, rows: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    """Write `"name":{columns}` for each shard. `of` becomes the index of a row's item within its shard."""
    shard, place = places["shard"].gather(rows["of"]), places["place"].gather(rows["of"])
    columns = rows.with_columns(shard=shard, of=place).group_by("shard").agg(pl.all())
    return columns.select("shard", (f'"{name}":' + pl.struct(rows.columns).struct.json_encode()).alias(name))
