"""An output folder written by any release opens whole in this one.

Each `format-N.tar.xz` holds an input folder and the output that format N made of it. Never remake one.
"""

import json
import tarfile
from pathlib import Path

import polars as pl
import pytest

from pipeline.store.snapshots import FORMAT_VERSION, open_snapshot


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_released_format_opens_whole(version, archive, lexmill):
    with tarfile.open(Path(__file__).with_name(f"format-{version}.tar.xz")) as packed:
        packed.extractall(archive.root, filter="data")
    for folder in (archive.out / "latest").glob("*/"):
        written = pl.read_parquet(folder / "*.parquet")
        opened = open_snapshot(archive.out).scan(folder.name).select(written.columns).collect()
        assert written.height > 0
        assert opened.sort(written.columns).equals(written.sort(written.columns))
    assert [lexmill(command, "--out", archive.out).status for command in ("status", "report")] == [0, 0]
    (archive.inputs / "board.txt").unlink()
    archive.run()
    assert archive.tables() == archive.clean_tables()
    runs = lexmill("query", "SELECT run FROM runs ORDER BY run", "--out", archive.out, "--format", "json")
    assert json.loads(runs.out) == [{"run": 1}, {"run": 2}]
