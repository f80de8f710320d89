"""Data for the script: deflated and in base 64, so it is small and no text in it can be taken for markup."""

import base64
import hashlib
import zlib

import polars as pl

from lexmill.site.draft import Draft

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
