"""Timing a command, with the memory of all its processes together."""

import contextlib
import os
import platform
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil

LEXMILL = Path(sys.executable).with_name("lexmill")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the highest sum of resident memory, sampled five times a second


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search("model name.*: (.*)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def lexmill(*arguments: object, cache: Path | None = None) -> Cost:
    environment = os.environ | ({"LEXMILL_CACHE_DIR": str(cache)} if cache else {})
    peak, done = [0], threading.Event()
    with tempfile.TemporaryFile() as errors:
        before, start = os.times(), time.perf_counter()
        process = subprocess.Popen(
            [LEXMILL, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors, env=environment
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


def first_run(inputs: Path, *flags: object) -> Cost:
    """`lexmill run` into a new output folder."""
    with tempfile.TemporaryDirectory() as out:
        return lexmill("run", inputs, "--out", out, "--no-report", *flags)
