import re
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow.parquet as pq

from lexmill.kinds.registry import TABLES
from lexmill.tables.core import RUNS
from tests.helpers import POSITION

TYPES = {"text": [pl.String], "integer": [pl.Int32, pl.Int64], "boolean": [pl.Boolean], "float": [pl.Float64]}
TYPES |= {"date": [pl.Date], "timestamp": [pl.Datetime]}


def documented():
    preamble, *sections = (Path(__file__).parents[2] / "docs" / "tables.md").read_text().split("\n## ")

    def columns(text):
        return re.findall(r"^\| `(\w+)` \| (\w+) \| \S", text, re.M)

    bare = ("files", "problems", "runs", "signatures", "prefixes")
    return {
        (name := s.split()[0]): ([] if name in bare else columns(preamble)) + columns(s) for s in sections
    }


def test_the_docs_describe_every_column_with_its_type(archive):
    archive.write({"p.cgp": POSITION}).run()
    schemas = (
        TABLES
        | {"runs": RUNS}
        | {p.stem: pl.read_parquet_schema(p) for p in archive.out.glob("indices/*/*.parquet")}
    )
    docs = documented()
    assert docs.keys() == schemas.keys()
    for table, schema in schemas.items():
        assert [column for column, _ in docs[table]] == list(schema)
        assert all(schema[column] in TYPES[kind] for column, kind in docs[table]), table


def test_every_table_is_there_even_when_empty_for_other_readers(archive):
    archive.write({"p.cgp": POSITION}).run()
    for table, schema in TABLES.items():
        folder = archive.out / "latest" / table
        assert pq.read_table(folder).column_names == list(pd.read_parquet(folder).columns) == schema.names()
        assert {path.suffix for path in folder.iterdir()} == {".parquet"}
