"""An output folder written by any release opens whole in this one, and in one with more columns.

Each `format-*.tar.xz` holds an input folder and the output that an earlier lexmill made of it.
`format-1-release` is the work of commit 0ddf110, `format-2-release` of 5558915, and `format-1` of older
kinds. Never remake one.
"""

import json
import shutil
import tarfile
from dataclasses import replace
from pathlib import Path

import duckdb
import polars as pl
import pytest

from lexmill import Results
from lexmill.kinds.positions.tables import MOVES
from lexmill.kinds.registry import KINDS, TABLES
from lexmill.store.migrations import FORMAT_VERSION
from lexmill.store.runs import read_runs
from lexmill.store.snapshots import open_snapshot
from lexmill.tables.core import FILES
from lexmill.tables.games import SCORES, TURNS
from lexmill.tables.table import Column
from tests.helpers import add_column, left_by_kills, unreadable
from tests.site.reading import found_in

HERE = Path(__file__).parent


def unpack(archive, name="format-1-release"):
    with tarfile.open(HERE / f"{name}.tar.xz") as packed:
        packed.extractall(archive.root, filter="data")
    return archive


def stored(out):
    """As any program reads them."""
    tables = {folder.name: pl.read_parquet(folder / "*.parquet") for folder in (out / "latest").glob("*/")}
    return {name: rows.sort(rows.columns) for name, rows in tables.items()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def formats(out):
    return [
        json.loads((out / name).read_text())["format"]
        for name in ("lexmill-store.json", "latest/manifest.json")
    ]


@pytest.fixture(params=["today", "a later format", "later columns in the same format"])
def release(request, monkeypatch):
    """The later ones have a column that stays null, and a column that follows from another."""
    if request.param != "today":
        for table, column in ((FILES, "remark"), (TURNS, "remark"), (SCORES, "doubled")):
            add_column(monkeypatch, table, column, Column(pl.Int64, "New"))
    if request.param == "a later format":
        monkeypatch.setitem(SCORES.migrations, FORMAT_VERSION, {"doubled": 2 * pl.col("score")})
    return request.param


@pytest.mark.parametrize("name", ["format-1", "format-1-release"])
def test_it_opens_as_it_is(name, release, archive, lexmill):
    unpack(archive, name)
    before, results = contents(archive.out / "snapshots"), Results(archive.out)
    for table, written in stored(archive.out).items():
        assert written.height > 0
        assert results.table(table).select(written.columns).sort(written.columns).collect().equals(written)
    assert all(results.sql(f"SELECT * FROM {table.name}").schema == table.schema for table in TABLES)
    assert "format 1; the next run upgrades it" in lexmill("status", "--out", archive.out).out
    if release == "today":  # a report reads the tables as `results` does
        assert lexmill("report", "--out", archive.out).status == 0
    assert (contents(archive.out / "snapshots"), formats(archive.out)) == (before, [1, 1])


@pytest.mark.parametrize("name", ["format-1", "format-1-release"])
def test_a_run_upgrades_it_solves_each_file_once_more_and_ends_as_a_clean_one(name, archive):
    runs, files = read_runs(unpack(archive, name).out), stored(archive.out)["files"]
    archive.run()
    assert archive.solved == sorted(files.drop_nulls("needs")["source"])
    assert formats(archive.out) == [FORMAT_VERSION] * 2
    assert archive.tables() == archive.clean_tables()
    assert read_runs(archive.out).head(-1).equals(runs)
    assert (archive.run().record["outcome"], archive.solved) == ("unchanged", [])


def test_new_tables_and_columns_reach_every_segment(release, archive):
    before = stored(unpack(archive).out)
    archive.run()
    for table, schema in ((each.name, each.schema) for each in TABLES):
        for path in (archive.out / "latest" / table).iterdir():
            assert pl.read_parquet_schema(path) == schema
        count = duckdb.sql(f"SELECT count(*) FROM '{archive.out}/latest/{table}/*.parquet'").fetchall()
        # An unfinished game has gained a warning.
        gained = len(archive.rows("problems", "source", code="unfinished")) if table == "problems" else 0
        assert count == [(len(before.get(table, [])) + gained,)]


@pytest.mark.parametrize("release", ["a later format"], indirect=True)
def test_a_derived_column_is_there_before_the_upgrade_and_after(release, archive, monkeypatch):
    query = "SELECT count(*) FILTER (WHERE doubled = 2 * score), count(*) AS n FROM scores"
    right, total = Results(unpack(archive).out).sql(query).row(0)
    assert right == total > 0
    with unreadable(monkeypatch, "cup"):
        archive.run()
    assert archive.rows("scores", "score", "doubled", source="cup/ended.gcg") == [(30, 60), (20, 40)]


def test_rows_survive_whose_input_cannot_be_read_that_night(release, archive, monkeypatch):
    before = stored(unpack(archive).out)
    for name, kind in KINDS.items():
        monkeypatch.setitem(KINDS, name, replace(kind, version=kind.version + 1))
    with unreadable(monkeypatch, "cup"):
        archive.run()
    for table in ("games", "scores", "turns"):
        old, new = (
            each[table].filter(pl.col("source").str.starts_with("cup/"))
            for each in (before, stored(archive.out))
        )
        assert old.height > 0
        assert new.select(old.columns).equals(old)
    assert formats(archive.out) == [FORMAT_VERSION] * 2
    archive.run()
    assert archive.solved == ["cup/again.gcg", "cup/ended.gcg", "cup/game.gcg", "cup/own.gcg"]


def test_columns_added_within_a_format_are_noticed(archive, monkeypatch):
    unpack(archive).run()
    add_column(monkeypatch, MOVES, "remark", Column(pl.String, "New"))
    assert archive.run().record["outcome"] == "published"
    assert (archive.solved, archive.table("moves").columns[-1]) == ([], "remark")


@pytest.mark.parametrize("release", ["a later format"], indirect=True)
def test_a_kill_at_any_step_leaves_a_folder_that_opens(release, archive):
    shutil.rmtree(unpack(archive).out / "report")
    old, seen = stored(archive.out)["scores"], set()
    for step in left_by_kills(archive):
        assert stored(archive.out)["scores"].select(old.columns).equals(old), step
        assert (
            Results(archive.out).table("scores").select(old.columns).sort(old.columns).collect().equals(old)
        )
        state = (open_snapshot(archive.out).manifest.format, *formats(archive.out))
        if state not in seen:
            seen.add(state)
            archive.run()
            assert formats(archive.out) == [FORMAT_VERSION] * 2
    new = FORMAT_VERSION
    assert seen == {(1, 1, 1), (new, 1, 1), (new, 1, new), (new, new, new)}


@pytest.mark.parametrize("columns", [{"source": ["a"], "scoer": [1]}, pl.DataFrame({"scoer": [1]})])
def test_a_misspelt_column_is_no_column_of_nulls(columns):
    with pytest.raises(ValueError, match="the table scores has no column scoer"):
        SCORES.rows(columns)


def test_a_folder_of_format_2_gives_a_safe_report_before_its_upgrade_and_after(archive, lexmill):
    private = ("555-0100", "@example", "sparrow")
    assert found_in(unpack(archive, "format-2-release").out / "report", *private) == list(private)
    assert lexmill("report", "--out", archive.out).status == 0
    assert found_in(archive.out / "report", *private, "Solver 1") == ["Solver 1"]
    archive.run(write_report=True)
    assert found_in(archive.out / "report", *private, "Solver 1") == ["Solver 1"]
    archive.run(review="all")
    assert archive.tables() == archive.clean_tables(review="all")
