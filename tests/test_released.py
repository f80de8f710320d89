"""What the first release offered is still there. `release-1.json` is of commit 0ddf110; never edit it."""

import json
from pathlib import Path

import polars as pl
import pytest
import typer.main

from pipeline.api import Results
from pipeline.cli.app import app
from pipeline.settings import files
from tests.league import LEAGUE, publish

RELEASED = json.loads(Path(__file__).with_name("release-1.json").read_text())


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    league = publish(tmp_path_factory.mktemp("league"), LEAGUE)
    league.run(write_report=True)
    return league.out


def columns(schema):
    return {f"{name}:{kind}".replace(" ", "") for name, kind in schema.items()}


@pytest.mark.parametrize(("name", "flags"), RELEASED["commands"].items())
def test_commands_and_flags(name, flags):
    top = typer.main.get_command(app)
    parameters = (top.commands[name] if name else top).params
    assert set(flags.split()) <= {flag for each in parameters for flag in each.opts + each.secondary_opts}


@pytest.mark.parametrize(("record", "keys"), RELEASED["settings"].items())
def test_settings(record, keys):
    assert set(keys.split()) <= set(getattr(files, record).__struct_fields__)


def test_tables_and_their_columns_types(out):
    for table, released in RELEASED["tables"].items():
        assert set(released.split()) <= columns(Results(out).table(table).collect_schema()), table


def test_leaderboards_and_their_columns_types(out):
    for name, released in RELEASED["leaderboards"].items():
        path = out / "report" / "leaderboards" / f"{name}.parquet"
        assert set(released.split()) <= columns(pl.read_parquet_schema(path)), name
        assert Results(out).table(name.replace("events/", "event_")).collect().equals(pl.read_parquet(path))
