"""Workers that differ from the machine that runs the night: by their lexmill, or by what they can open."""

import os
import shutil
import signal
import time
from pathlib import Path

import pytest

import lexmill
from lexmill.batch.cluster import cluster_at
from lexmill.batch.guards import check_worker_access
from lexmill.batch.receipts import Receipt
from lexmill.batch.solve import Task
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.sources.unsolved import unreadable_file
from lexmill.store.snapshots import newest_snapshot
from lexmill.support.errors import LexmillError
from tests.batch.dask_cluster import LocalCluster, wait_for
from tests.helpers import GAME

pytestmark = pytest.mark.slow

BLIND = """
import sys

def act(event, arguments):
    if event == "open" and "unshared" in str(arguments[0]):
        raise FileNotFoundError(2, "No such file or directory")

sys.addaudithook(act)
"""


def installed_in(folder):
    shutil.copytree(Path(lexmill.__file__).parent, folder / "lexmill")
    (folder / "sitecustomize.py").write_text(BLIND)
    return folder


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    """Its one worker has lexmill at another path, and cannot open what is `unshared`."""
    folder = installed_in(tmp_path_factory.mktemp("remote"))
    with LocalCluster(folder) as cluster:
        cluster.add_worker(PYTHONPATH=str(folder))
        yield cluster.address, folder


def test_a_worker_finds_the_bundled_list_in_its_own_lexmill(remote, tmp_path):
    address, folder = remote
    with cluster_at(address, [open_wordlist().path]) as cluster:
        found = cluster.submit(repr, [open_wordlist(), tmp_path]).result()
    assert f"{folder}/lexmill/lexicon/data/" in found
    assert repr(tmp_path) in found


@pytest.mark.parametrize("place", ["inputs", "wordlist"])
def test_a_worker_that_cannot_see_a_folder_stops_the_run(place, remote, archive):
    archive.write({"g.gcg": GAME, "../unshared/g.gcg": GAME, "../unshared.txt": "cat"})
    named = {place: archive.root / ("unshared.txt" if place == "wordlist" else "unshared")}
    with pytest.raises(LexmillError, match=r"a Dask worker at tcp://\S+ cannot open \S+/unshared"):
        archive.run(scheduler=remote[0], **named)
    assert newest_snapshot(archive.out) is None


def test_a_file_that_only_a_worker_cannot_open_stops_the_run(tmp_path):
    tasks = [Task("g.gcg", None, 0, str(tmp_path / "g.gcg"))]
    receipt = Receipt("", [], {"g.gcg": unreadable_file("g.gcg", FileNotFoundError())}, [])
    check_worker_access(tasks, receipt)  # it is gone from here too
    (tmp_path / "g.gcg").touch()
    with pytest.raises(LexmillError, match=r"a Dask worker cannot open \S+g\.gcg"):
        check_worker_access(tasks, receipt)


def test_another_lexmill_is_refused_though_it_joins_late(tmp_path):
    other = installed_in(tmp_path / "other")
    (other / "lexmill/patched.py").write_text("")
    with LocalCluster(tmp_path) as local:
        local.add_worker()
        with cluster_at(local.address, []) as cluster:
            local.add_worker(PYTHONPATH=str(other))
            wait_for(lambda: cluster.threads() == 2)
            with pytest.raises(LexmillError, match="a Dask worker has lexmill"):
                list(cluster.map(time.sleep, [0.1] * 8))
            with pytest.raises(LexmillError, match=r"at tcp://\S+ has lexmill .*, and this machine has"):
                cluster.check_workers()


def test_a_lost_scheduler_is_named(tmp_path, capfd, caplog):
    with LocalCluster(tmp_path) as local:
        local.add_worker()
        with (
            pytest.raises(LexmillError, match=r"scheduler at tcp://\S+ is gone"),
            cluster_at(local.address, []) as cluster,
        ):
            cluster.submit(os.kill, local.scheduler.pid, signal.SIGKILL).result()
    assert (capfd.readouterr().err, caplog.text) == ("", "")
