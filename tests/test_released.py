"""What each release offered is still there. Never edit its file: release 1 is 0ddf110, and 2 is 5558915."""

import inspect
import json
from pathlib import Path

import polars as pl
import pytest
import typer.main

import lexmill as api
from lexmill import Results
from lexmill.cli.app import app
from lexmill.kinds.registry import SECTIONS
from lexmill.settings import files
from tests.league import LEAGUE, publish

RELEASES = [json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("release-*.json"))]


def released(part):
    return [pair for release in RELEASES for pair in release.get(part, {}).items()]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    league = publish(tmp_path_factory.mktemp("league"), LEAGUE)
    league.run(write_report=True)
    return league.out


def columns(schema):
    return {f"{name}:{kind}".replace(" ", "") for name, kind in schema.items()}


@pytest.mark.parametrize(("name", "flags"), released("commands"))
def test_commands_and_flags(name, flags):
    top = typer.main.get_command(app)
    parameters = (top.commands[name] if name else top).params
    assert set(flags.split()) <= {flag for each in parameters for flag in each.opts + each.secondary_opts}


@pytest.mark.parametrize(("record", "keys"), released("settings"))
def test_settings(record, keys):
    records = {each.__name__: each for each in SECTIONS.values()}
    records |= {each.__name__: files.with_sections(each, SECTIONS) for each in (files.Settings, files.Job)}
    assert set(keys.split()) <= set((records.get(record) or getattr(files, record)).__struct_fields__)


def test_tables_and_their_columns_types(out):
    for table, names in released("tables"):
        assert set(names.split()) <= columns(Results(out).table(table).collect_schema()), table


def test_leaderboards_and_their_columns_types(out):
    for name, names in released("leaderboards"):
        path = out / "private" / "leaderboards" / f"{name}.parquet"
        assert set(names.split()) <= columns(pl.read_parquet_schema(path)), name
        assert (out / "report" / "leaderboards" / f"{name}.parquet").exists()
        assert Results(out).table(name.replace("events/", "event_")).collect().equals(pl.read_parquet(path))


@pytest.mark.parametrize(("name", "members"), released("python"))
def test_public_functions_and_classes(name, members):
    found = getattr(api, name)
    if inspect.isclass(found):
        assert set(members.split()) <= {*dir(found), *inspect.get_annotations(found)}
    else:
        assert set(members.split()) <= set(inspect.signature(found).parameters)
