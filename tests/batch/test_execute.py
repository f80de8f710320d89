"""One suite for both executors, with real worker processes, and a real scheduler on loopback.

Workers are made to crash or hang by a hook that acts when they open a file with a telling name.
"""

import os
import signal
import subprocess

import psutil
import pytest

from lexmill.batch.workers import Pool
from lexmill.support.errors import LexmillError
from tests.batch.dask_cluster import BIN, LocalCluster, wait_for
from tests.helpers import BOARD, GAME, PLUS, POSITION, PUZZLE, QUICK_REVIEW

pytestmark = pytest.mark.slow

FILES = {"a.gcg": GAME, "b.cgp": POSITION, "c.txt": BOARD, "d.txt": PLUS, "e.txt": PUZZLE, "f.gcg": "broken"}
HOOK = """
import os, sys, time

def act(event, arguments):
    name = os.path.basename(str(arguments[0])) if event == "open" else ""
    flag = os.path.join(os.path.dirname(__file__), name + ".seen")
    if name.startswith(("once", "hang")) and name.endswith(".gcg") and not os.path.exists(flag):
        os.mkdir(flag)
        if name == "once-with-its-host.gcg" and os.environ.get("ON_DASK"):
            os.kill(os.getppid(), 9)
        if name.startswith("once"):
            os.kill(os.getpid(), 9)
    if name == "crash.gcg":
        os.kill(os.getpid(), 9)
    if name.startswith("hang") and name.endswith(".gcg"):
        time.sleep(600)

if "serve()" in sys.orig_argv[-1]:
    sys.addaudithook(act)
"""


@pytest.fixture(scope="module")
def hooks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hooks")
    (folder / "sitecustomize.py").write_text(HOOK)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        yield folder


@pytest.fixture(scope="module")
def cluster(hooks):
    with LocalCluster(hooks) as local:
        for _ in range(2):
            local.add_worker(ON_DASK="1")
        yield local.address


@pytest.fixture(params=["local", "dask"])
def run(request, archive, hooks, monkeypatch):
    for flag in hooks.glob("*.seen"):
        flag.rmdir()
    monkeypatch.setattr("lexmill.batch.plan.MOST_FILES", 4)
    scheduler = request.getfixturevalue("cluster") if request.param == "dask" else None
    return lambda **job: archive.run(pool=Pool(), review_pool=Pool(), workers=2, scheduler=scheduler, **job)


def test_a_worker_killed_mid_run_costs_nothing_and_reviews_are_the_same_anywhere(archive, run, hooks):
    archive.write(FILES | {"once-with-its-host.gcg": GAME}).set_job(f'review = "all"\n{QUICK_REVIEW}')
    run()
    assert set(archive.rows("reviews", "source")) >= {"a.gcg", "b.cgp"}
    assert (hooks / "once-with-its-host.gcg.seen").exists()
    assert archive.tables() == archive.clean_tables()


@pytest.mark.parametrize(("name", "code"), [("crash.gcg", "worker-crash"), ("hang.gcg", "worker-timeout")])
def test_a_file_that_kills_or_hangs_a_worker_is_isolated(name, code, archive, run):
    expected = archive.write(FILES).clean_tables()
    archive.write({name: GAME})
    run(timeout=4 if name == "hang.gcg" else 300)
    assert archive.rows("problems", "code", source=name) == [code]
    assert archive.rows("files", "status", source=name) == ["rejected"]
    assert {
        table: [row for row in rows if row[0] != name] for table, rows in archive.tables().items()
    } == expected
    archive.run()  # the next night tries it again
    assert archive.solved == [name]


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_no_worker_outlives_its_parent(sent, status, archive, hooks):
    name = f"hang-{sent.name}.gcg"
    archive.write({name: GAME})
    command = [BIN / "lexmill", "run", archive.inputs, "--out", archive.out, "--job", archive.job]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        wait_for((hooks / f"{name}.seen").exists)
        workers = psutil.Process(parent.pid).children()
        parent.send_signal(sent)
        assert "Traceback" not in parent.communicate()[1]
    assert (parent.returncode, len(workers)) == (status, 1)
    assert wait_for(lambda: not workers[0].is_running() or workers[0].status() == psutil.STATUS_ZOMBIE)


def test_a_scheduler_address_that_is_no_good_is_named(archive):
    with pytest.raises(LexmillError, match="cannot reach a Dask scheduler at nonsense://"):
        archive.write(FILES).run(scheduler="nonsense://127.0.0.1:1")
