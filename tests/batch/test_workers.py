"""What is done once is charged to no batch, and is not done for a run that has no need of it."""

import os
import subprocess
import sys
from contextlib import closing
from functools import partial

from lexmill.batch.workers import Pool
from lexmill.support import cache
from tests.batch.dask_cluster import wait_for
from tests.helpers import GAME, PUZZLE

SETUP_STEP = """
import time
from lexmill.support.cache import SetupStep, running_step
with running_step(SetupStep(is_compiling={is_compiling})):
    time.sleep({during})
time.sleep({after})
"""
SPY = """
import sys
from lexmill.cli.app import main
started = []
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and started.append(event))
main(sys.argv[1:])
print(len(started), "numba" in sys.modules)
"""


def setup_step(during=0, after=0, is_compiling=False):
    return partial(exec, SETUP_STEP.format(during=during, after=after, is_compiling=is_compiling), {})


def test_the_time_limit_waits_for_a_setup_step_and_holds_again_after_it():
    with closing(Pool()) as pool:
        assert pool.solve(setup_step(during=1.5), timeout=1) is None
        assert pool.solve(setup_step(after=600), timeout=1).kind == "timeout"


def test_precompiling_starts_once_anything_must_be_compiled(tmp_path):
    with closing(Pool()) as pool:
        pool.precompile([(tmp_path / "loaded").touch])
        pool.solve(setup_step(), timeout=None)
        assert len(pool._loaders) == 1
        pool.solve(setup_step(is_compiling=True), timeout=None)
        assert wait_for((tmp_path / "loaded").exists)


def spied(archive, **variables):
    """How many processes a run starts, and whether it imports Numba itself."""
    command = [sys.executable, "-c", SPY, "run", archive.inputs, "--out", archive.out, "--no-report"]
    said = subprocess.check_output([*command, "--workers", "1"], env=os.environ | variables, text=True)
    return said.splitlines()[-1]


def test_word_searches_need_no_kernel_and_no_index(archive, tmp_path):
    assert spied(archive.write({"p.txt": PUZZLE}), **{cache.VARIABLE: str(tmp_path / "cache")}) == "1 False"
    assert archive.table("puzzles").height == 1
    assert not {"kernels", "indices"} & set(os.listdir(tmp_path / "cache"))


def test_a_night_with_nothing_new_starts_no_worker(archive):
    archive.write({"g.gcg": GAME}).job.write_text("")
    archive.run()
    assert spied(archive) == "0 False"
