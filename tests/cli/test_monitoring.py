"""What a scheduler reads: one JSON object, and the exit code of `status --check`."""

import json
import resource
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from lexmill.batch import nightly, workers
from lexmill.store.lock import output_lock
from lexmill.store.runs import read_runs, record_run
from tests.helpers import PLUS, InlinePool


@pytest.fixture
def run(archive, lexmill, monkeypatch):
    monkeypatch.setattr(workers, "Pool", InlinePool)
    archive.write({"a.txt": PLUS}).set_job('inputs = "in"\nout = "out"\nwrite_report = false')

    def call(*flags):
        said = lexmill("run", "--job", archive.job, "--format", "json", *flags)
        return said.status, json.loads(said.out)

    return call


@pytest.fixture
def check(archive, lexmill):
    """Return the error of `status --check`, on which both formats must agree."""

    def call(*flags):
        text, data = (
            lexmill("status", "--out", archive.out, "--check", "--format", format, *flags)
            for format in ("text", "json")
        )
        summary = json.loads(data.out)
        assert text.status == data.status == (not summary["ok"])
        return summary["error"]

    return call


def some(summary):
    return [summary[key] for key in ("ok", "outcome", "snapshot", "solved")]


def test_a_run_and_the_status_print_one_object(run, archive, lexmill):
    archive.write({"empty.gcg": ""})
    status, first = run()
    assert (status, some(first)) == (0, [True, "published", "000001", 2])
    assert (first["tables"]["games"], first["problems"]) == (1, {"errors": 1, "warnings": 0})
    assert json.loads(lexmill("status", "--out", archive.out, "--format", "json").out) == first | {
        "running": False
    }
    assert some(run()[1]) == [True, "unchanged", "000001", 0]


@pytest.mark.parametrize(
    ("trouble", "flags", "outcome", "says"),
    [
        (lambda archive: (archive.inputs / "a.txt").unlink(), [], "failed", "holds no input files"),
        (lambda archive: archive.wordlist.unlink(), [], "failed", "words.txt: no such file"),
        (lambda archive: archive.write({"b.gcg": ""}), ["--strict"], "published", "1 file was rejected"),
    ],
)
def test_a_failed_run_prints_its_object_and_fails_the_check(
    trouble, flags, outcome, says, run, check, archive
):
    keys = run()[1].keys()
    assert check() is None
    trouble(archive)
    status, summary = run(*flags)
    assert (status, summary["ok"], summary["outcome"], summary.keys()) == (1, False, outcome, keys)
    assert summary["snapshot"] == (archive.out / "CURRENT.txt").read_text().strip()
    assert says in summary["error"]
    assert says in check()


def test_so_does_an_interrupted_run(run, check, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    run()
    monkeypatch.setattr(nightly, "solve_plan", interrupt)
    status, summary = run()
    assert (status, some(summary)) == (130, [False, "interrupted", "000001", 0])
    assert "interrupted or killed" in check()


def test_without_an_output_folder_there_is_an_object_too(run, check, archive):
    archive.job.write_text("not = [toml")
    status, summary = run()
    assert (status, some(summary)) == (1, [False, "failed", None, 0])
    assert "holds no tables yet" in check()
    assert not archive.out.exists()


def test_a_run_under_way_is_no_failure_but_a_killed_one_is(run, check, archive):
    run()
    record_run(archive.out, {"run": 2, "started": datetime.now(UTC), "outcome": "interrupted"})
    with output_lock(archive.out):
        assert check() is None
        assert "in use by another lexmill" in run()[1]["error"]
    (archive.out / ".work/holder.txt").write_text("as a kill leaves it")
    assert "interrupted or killed" in check()


def test_the_last_run_may_be_too_old(run, check, archive, lexmill):
    run()
    last = read_runs(archive.out).row(-1, named=True)
    record_run(archive.out, last | {"started": last["started"] - timedelta(hours=30)})
    assert [check("--max-age", age) for age in ("31", "2d", "1900m")] == [None] * 3
    assert "is 30.0 hours old" in check("--max-age", "26h")
    assert [lexmill("status", "--out", archive.out, "--max-age", age).status for age in ("1d", "x")] == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize("largest_file", [0, 1000, 14_000])
def test_a_write_that_fails_names_its_path(largest_file, run, archive):
    """A limit on the size of files fails a write as a full disk does, with no path in the error."""
    run()
    archive.set_job('inputs = "in"\nout = "out"')
    command = [sys.executable, "-c", "from lexmill.cli.launch import launch; launch()"]
    done = subprocess.run(
        [*command, "run", "--job", archive.job, "--format", "json"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file)),
    )
    error = json.loads(done.stdout)["error"]
    assert (done.returncode, "File too large" in error, "/" in error) == (1, True, True), error
