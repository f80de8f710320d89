"""Where the driver's time goes, with the archive in a bucket and the work on a Dask cluster.

The bucket is in a SeaweedFS that this starts on loopback. The tests' server is too slow to measure against.
"""

import json
import os
import resource
import shutil
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import get_session

import lexmill
from benchmarks.selfplay import BotGame, play_games, write_archive
from lexmill.batch import nightly
from lexmill.buckets import client
from lexmill.buckets.output.mirror import Mirror
from lexmill.buckets.output.sites import Sites
from lexmill.support.addresses import path_for
from tests.batch.dask_cluster import LocalCluster, wait_for

GAMES = 20_000
INPUTS, OUT = "s3://bench/in", "s3://bench/out"
STEPS = {
    "listing": [(client, "list_folder")],
    "downloading the output folder": [(Mirror, "pull"), (Sites, "__init__")],
    "verifying and planning": [(nightly, "_scan"), (nightly, "make_plan")],
    "handing out batches": [(nightly, "solve_plan")],
    "merging and linking": [(nightly, "_make_tables")],
    "making the sites": [(nightly, "publish_sites")],
    "uploading": [(Mirror, "push"), (Sites, "push")],
    "the rest": [(nightly, "run")],
}


def main(work: Path, weed: Path, size: int) -> None:
    games = play_games([(0.7, 0.7)] * 2000, seed=1)
    with seaweed(work, weed), LocalCluster(work) as cluster:
        for _ in range(2):
            cluster.add_worker()
        _upload(work, games, range(size))
        lexmill.run(work / "inputs/round000", work / "warm", write_report=False)  # compiles the kernels
        print(f"{size:,} games: the driver's seconds, and in brackets those of its processor")
        _night("from nothing", cluster.address, is_disk_empty=True)
        _night("nothing new", cluster.address, is_disk_empty=False)
        _night("nothing new, on an empty disk", cluster.address, is_disk_empty=True)
        _upload(work, games, range(size, size * 101 // 100))
        _night("1% new, on an empty disk", cluster.address, is_disk_empty=True)
        sizes = Counter[str]()
        for name, listed in client.list_folder(OUT).items():
            sizes["/".join(name.split("/")[: 2 if name.startswith("snapshots") else 1])] += listed.size
        print("  in the bucket:", ", ".join(f"{name} {n / 1e6:,.0f} MB" for name, n in sizes.most_common(5)))
    print(f"  the driver's most memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:,.0f} MB")
    shutil.rmtree(path_for(OUT, "writing"))


@contextmanager
def seaweed(work: Path, weed: Path) -> Iterator[None]:
    """Start a server with the bucket `bench`, and point this process and its children at it alone."""
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    with ExitStack() as stack:
        ports = {
            x: stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for x in names
        }
    keys = {"accessKey": "dummy-key-id", "secretKey": "dummy-secret"}
    user = {"name": "bench", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
    (work / "s3.json").write_text(json.dumps({"identities": [user]}))
    flags = {"dir": work, "ip": "127.0.0.1", "master.telemetry": "false", "s3.config": work / "s3.json"}
    flags |= ports | {"s3.port.iceberg": 0, "volume.max": 100, "master.volumeSizeLimitMB": 1024}
    variables = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    variables |= {"AWS_ACCESS_KEY_ID": keys["accessKey"], "AWS_SECRET_ACCESS_KEY": keys["secretKey"]}
    variables |= {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}", "AWS_CONFIG_FILE": os.devnull}
    command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
    with (
        mock.patch.dict(os.environ, variables, clear=True, AWS_EC2_METADATA_DISABLED="true"),
        subprocess.Popen(command, cwd=work, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
    ):
        try:
            wait_for(_create_bucket)
            yield
        finally:
            server.kill()


def _create_bucket() -> bool:
    try:
        return bool(get_session().create_client("s3").create_bucket(Bucket="bench"))
    except (BotoCoreError, ClientError):  # the server is still starting
        return False


def _upload(work: Path, games: list[BotGame], numbers: range) -> None:
    shutil.rmtree(folder := work / "inputs", ignore_errors=True)
    write_archive(folder, games, numbers)

    def upload(path: Path) -> None:
        client.write(f"{INPUTS}/{path.relative_to(folder).as_posix()}", path.read_bytes())

    list(client.side_by_side(upload, folder.rglob("*.gcg")))


def _night(name: str, scheduler: str, is_disk_empty: bool) -> None:
    """Run a night, and charge each moment to the innermost step that is under way."""
    if is_disk_empty:
        shutil.rmtree(path_for(OUT, "writing"), ignore_errors=True)
    seconds, cpu_seconds, steps = Counter[str](), Counter[str](), [""]

    def switch(old: str, new: str) -> None:
        for totals, now in ((seconds, time.perf_counter()), (cpu_seconds, time.process_time())):
            totals.update({old: now})
            totals.subtract({new: now})

    def timed(step: str, call: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **keywords: Any) -> Any:
            switch(steps[-1], step)
            steps.append(step)
            try:
                return call(*arguments, **keywords)
            finally:
                switch(steps.pop(), steps[-1])

        return run

    with ExitStack() as patches:
        for step, owner, function in ((step, *each) for step, several in STEPS.items() for each in several):
            patches.enter_context(mock.patch.object(owner, function, timed(step, getattr(owner, function))))
        requests = patches.enter_context(mock.patch.object(client, "_explaining", wraps=client._explaining))
        patches.enter_context(mock.patch.object(lexmill, "Results"))  # which would download the tables again
        lexmill.run(INPUTS, OUT, scheduler=scheduler)
    print(f"  {name}: {sum(seconds[step] for step in STEPS):.1f} s, {requests.call_count:,} requests")
    print(
        "\n".join(f"    {step}: {seconds[step]:.1f} ({cpu_seconds[step]:.1f})" for step in STEPS), flush=True
    )
