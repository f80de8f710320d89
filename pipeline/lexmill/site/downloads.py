"""The leaderboards as files of a site."""

import hashlib

import polars as pl

from lexmill.leaderboards.exports import leaderboard_files
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.leaderboards.selection import OVERALL, PER_EVENT, Scope
from lexmill.site.draft import Draft
from lexmill.store.names import LEADERBOARDS
from lexmill.support.hashes import short_hash


def download_path(name: str, scope: Scope) -> str:
    return f"{LEADERBOARDS}/events/{name}" if scope == PER_EVENT else f"{LEADERBOARDS}/{name}"


def put_downloads(draft: Draft, leaderboard: Leaderboard, rows: pl.DataFrame, scope: Scope = OVERALL) -> bool:
    """Write a leaderboard's files, or reuse those made from the same rows. Return whether it has any."""
    rows = leaderboard.declared_columns(rows)
    digest = hashlib.sha256(rows.hash_rows().to_numpy().tobytes() if rows.height else b"").hexdigest()
    rows_hash = short_hash(download_path(leaderboard.name, scope), rows.columns, rows.dtypes, digest)
    if draft.reuse_group(rows_hash) is None:
        files = {
            download_path(name, scope): parts for name, parts in leaderboard_files(leaderboard, rows).items()
        }
        for path, parts in files.items():
            draft.put_parts(path, parts)
        draft.record_group(rows_hash, dict.fromkeys(files))
    return rows.height > 0
