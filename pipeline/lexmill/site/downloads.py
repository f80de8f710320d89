"""The leaderboards as files of a site."""

from collections.abc import Iterator

import polars as pl

from lexmill.leaderboards.exports import Part, leaderboard_files
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.leaderboards.selection import OVERALL, PER_EVENT, Scope
from lexmill.site.draft import Draft
from lexmill.store.names import LEADERBOARDS
from lexmill.support.hashes import short_hash


def download_path(name: str, scope: Scope) -> str:
    return f"{LEADERBOARDS}/events/{name}" if scope == PER_EVENT else f"{LEADERBOARDS}/{name}"


def put_downloads(draft: Draft, leaderboard: Leaderboard, rows: pl.DataFrame, scope: Scope = OVERALL) -> bool:
    """Write a leaderboard's files, and return whether it has any rows."""
    for name, parts in leaderboard_files(leaderboard, leaderboard.declared_columns(rows)).items():
        path = download_path(name, scope)
        draft.put_parts(path, _made_or_copied(draft, path, parts))
    return rows.height > 0


def _made_or_copied(draft: Draft, path: str, parts: list[Part]) -> Iterator[bytes]:
    """Yield the bytes of a file's parts. Those that a published file has already are copied from there."""
    offset = 0
    for part in parts:
        rows_hash = short_hash(path, part.key)
        if found := draft.find_group(rows_hash):
            start, length = found[1][path]
            with open(found[0] / path, "rb") as published:
                published.seek(start)
                data = published.read(length)
        else:
            data = part.make()
        draft.record_group(rows_hash, {path: [offset, len(data)]})
        offset += len(data)
        yield data
