"""Timing a command, with the memory of all its processes together."""

import contextlib
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil

LEXMILL = Path(sys.executable).with_name("lexmill")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the highest sum of resident memory, sampled five times a second

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB, {self.cpu_seconds / self.seconds:.2f} cores"


class Said(NamedTuple):
    seconds: float
    text: str


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search("model name.*: (.*)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def lexmill(*arguments: object, cache: Path | None = None, program: Path = LEXMILL) -> Cost:
    environment = os.environ | ({"LEXMILL_CACHE_DIR": str(cache)} if cache else {})
    peak, done = [0], threading.Event()
    with tempfile.TemporaryFile() as errors:
        before, start = os.times(), time.perf_counter()
        process = subprocess.Popen(
            [program, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors, env=environment
        )
        threading.Thread(target=_sample, args=(psutil.Process(process.pid), peak, done)).start()
        status = process.wait()
        seconds, after = time.perf_counter() - start, os.times()
        done.set()
        errors.seek(0)
        if status:
            raise SystemExit(f"lexmill {arguments[0]} failed: {errors.read().decode()}")
    return Cost(seconds, sum(after[2:4]) - sum(before[2:4]), peak[0] / 1e6)


def _sample(parent: psutil.Process, peak: list[int], done: threading.Event) -> None:
    while not done.wait(0.2):
        with contextlib.suppress(psutil.NoSuchProcess):
            peak[0] = max(peak[0], sum(each.memory_info().rss for each in [parent, *parent.children()]))


def first_run(inputs: Path, *flags: object, program: Path = LEXMILL) -> Cost:
    """`lexmill run` into a new output folder."""
    with tempfile.TemporaryDirectory() as out:
        return lexmill("run", inputs, "--out", out, "--no-report", *flags, program=program)


def on_one_core(command: list[Any], **options: Any) -> Said:
    """Its children too. `options` are those of `subprocess.run`."""
    hold = partial(os.sched_setaffinity, 0, [max(os.sched_getaffinity(0))])
    options, start = {"stderr": subprocess.DEVNULL} | options, time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, preexec_fn=hold, **options)
    return Said(time.perf_counter() - start, done.stdout)


def show_rounds(rounds: list[dict[str, float]]) -> None:
    """Each figure's median and range."""
    for name in rounds[0]:
        values = [each[name] for each in rounds]
        print(
            f"  {name}: {statistics.median(values):,.2f} ({min(values):,.2f} to {max(values):,.2f})",
            flush=True,
        )
