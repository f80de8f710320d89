"""A real scheduler and workers, on loopback."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent
_LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class LocalCluster(contextlib.AbstractContextManager):
    def __init__(self, folder):
        self._file, self._started = folder / "scheduler.json", []
        self.scheduler = self._start("scheduler", "--port", "0")
        self.address = json.loads(wait_for(lambda: self._file.exists() and self._file.read_text()))["address"]

    def add_worker(self, **variables):
        self._start("worker", "--nthreads", "1", **variables)

    def __exit__(self, *error):
        for process in self._started:
            for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait()

    def _start(self, *words, **variables):
        command = [BIN / "dask", *words, *_LOCAL, "--scheduler-file", self._file]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._started.append(
            subprocess.Popen(command, cwd=self._file.parent, env=os.environ | variables, **quiet)
        )
        return self._started[-1]
