"""The leaderboards as files of a site."""

import polars as pl

from lexmill.leaderboards.exports import leaderboard_files
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.leaderboards.selection import OVERALL, PER_EVENT, Scope
from lexmill.site.draft import Draft
from lexmill.store.names import LEADERBOARDS


def download_path(name: str, scope: Scope) -> str:
    return f"{LEADERBOARDS}/events/{name}" if scope == PER_EVENT else f"{LEADERBOARDS}/{name}"


def put_downloads(draft: Draft, leaderboard: Leaderboard, rows: pl.DataFrame, scope: Scope = OVERALL) -> bool:
    """Write a leaderboard's files, and return whether it has any rows."""
    for name, parts in leaderboard_files(leaderboard, leaderboard.declared_columns(rows)).items():
        draft.put_parts(download_path(name, scope), parts)
    return rows.height > 0
