import pandas as pd
import polars as pl
import pyarrow.parquet as pq

from lexmill.kinds.registry import TABLES
from lexmill.tables.core import INDEX_TABLES
from tests.helpers import POSITION


def test_the_indices_have_the_columns_that_are_declared(archive):
    archive.write({"p.cgp": POSITION}).run()
    written = {path.stem: pl.read_parquet_schema(path) for path in archive.out.glob("indices/*/*.parquet")}
    assert written == {table.name: table.schema for table in INDEX_TABLES}


def test_the_parquet_files_say_what_their_columns_mean(archive):
    archive.write({"p.cgp": POSITION}).run()
    for table in TABLES:
        for path in (archive.out / "latest" / table.name).iterdir():
            metadata = pq.read_metadata(path).metadata
            assert all(metadata[f"lexmill.column.{name}".encode()] for name in table.columns)
    (path,) = (archive.out / "latest/positions").iterdir()
    assert pl.read_parquet_metadata(path)["lexmill.description"] == "One row per board with a rack."


def test_every_table_is_there_even_when_empty_for_other_readers(archive):
    archive.write({"p.cgp": POSITION}).run()
    for table, schema in ((each.name, each.schema) for each in TABLES):
        folder = archive.out / "latest" / table
        assert pq.read_table(folder).column_names == list(pd.read_parquet(folder).columns) == schema.names()
        assert {path.suffix for path in folder.iterdir()} == {".parquet"}
