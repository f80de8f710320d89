"""Tests run with bounds-checked kernels unless told otherwise, and with a cache inside the checkout."""

import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ["LEXMILL_CACHE_DIR"] = str(ROOT / ".lexmill_cache")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("slow")


class Said(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def lexmill(capsys):
    """Runs a command in this process."""
    from lexmill.cli.app import main

    def call(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Said(status, *capsys.readouterr())

    return call


@pytest.fixture
def archive(tmp_path):
    from tests.helpers import Archive

    return Archive(tmp_path)


@pytest.fixture
def short_logs_accepted(archive):
    """So that a log of a few turns is `ok`."""
    archive.set_job('acknowledge = ["unfinished"]')
