"""Tests run with bounds-checked kernels unless told otherwise, and with a cache inside the checkout."""

import gc
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
if "PYTEST_XDIST_WORKER" in os.environ:  # each has one core, on which more threads only cost time
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
gc.set_threshold(200_000, 50, 50)  # as the command does
os.fsync = os.fstat  # no test cuts the power, so none need wait for the disk
os.environ["LEXMILL_CACHE_DIR"] = str(ROOT / ".lexmill_cache")
# No test may find a developer's keys, or ask the instance metadata address for some.
for name in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[name]
os.environ |= {"AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull}
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if {"browser", "s3"} & set(item.fixturenames):
        item.add_marker("slow")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("also_in_a_bucket"):
        metafunc.parametrize(
            "archive", ["disk", pytest.param("bucket", marks=pytest.mark.slow)], indirect=True
        )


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
def archive(tmp_path, request):
    from tests.helpers import Archive

    return (
        request.getfixturevalue("bucket") if getattr(request, "param", "") == "bucket" else Archive(tmp_path)
    )


@pytest.fixture(scope="session")
def whole_league(tmp_path_factory):
    """For all tests that only read it."""
    from tests.league import LEAGUE, publish

    return publish(tmp_path_factory.mktemp("league"), LEAGUE)


@pytest.fixture(scope="session")
def s3_server():
    from tests.buckets.s3_server import S3Server

    with S3Server() as server:
        yield server


@pytest.fixture
def s3(s3_server, tmp_path, monkeypatch):
    """The server, with the one empty bucket `club`, and a machine that has never seen it."""
    from lexmill.support.errors import BUCKET_CACHE

    for name, value in s3_server.variables.items():
        monkeypatch.setenv(name, value)
    # Those that import the name come first, so that they are loaded before it is replaced.
    for module in ("buckets.output.folders", "buckets.files", "support.addresses"):
        monkeypatch.setattr(f"lexmill.{module}.cache_root", lambda: s3_server.disk / BUCKET_CACHE)
    s3_server.reset(tmp_path / "disk")
    return s3_server


@pytest.fixture
def bucket(s3, tmp_path):
    from tests.buckets.bucket_archive import BucketArchive

    return BucketArchive(tmp_path, s3)


@pytest.fixture
def short_logs_accepted(archive):
    """So that a log of a few turns is `ok`."""
    archive.set_job('acknowledge = ["unfinished"]')
