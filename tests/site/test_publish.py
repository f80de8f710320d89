"""Swapping reports. A stand-in writes the pages, so that every step can be made to fail."""

import itertools
import os
import shutil

import pytest

from lexmill.site import publish as publishing
from lexmill.store.names import REPORT_LIST
from lexmill.support.errors import LexmillError
from tests.helpers import Killed

USERS = {"CNAME": "club", "players/photo.txt": "mine", ".git/HEAD": "main"}


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out/.work").mkdir(parents=True)
    return tmp_path / "out"


@pytest.fixture
def write(out):
    def write_site(title):
        def fill(draft):
            for name in pages(title):
                draft.put(name, title.encode())
            if title == "broken":
                raise OSError("no space left")

        publishing.replace_site(out / "report", title, "", fill)
        return out / "report/index.html"

    return write_site


def pages(title):
    return {"index.html": title, f"players/{title}.html": title}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != REPORT_LIST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def add(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_old_pages_go_and_the_users_files_stay(out, write):
    report = write("old").parent
    work = set((out / ".work").iterdir())
    add(report, USERS)
    (report / ".git/refs").mkdir()
    assert write("new") == report / "index.html"
    assert contents(report) == pages("new") | USERS
    assert (report / ".git/refs").is_dir()
    assert set((out / ".work").iterdir()) == work


def test_a_failure_leaves_the_previous_report(out, write):
    report = write("old").parent
    work = set((out / ".work").iterdir())
    with pytest.raises(OSError, match="no space"):
        write("broken")
    assert contents(report) == pages("old")
    assert set((out / ".work").iterdir()) == work


@pytest.mark.parametrize("name", ["index.html", "index.html/inside", "players"])
def test_what_is_in_a_pages_way_is_set_aside(name, out, write):
    add(out / "report", {name: "mine", "CNAME": "club"})
    write("new")
    assert contents(out / "report") == pages("new") | {"CNAME": "club"}
    assert [contents(folder) for folder in out.glob("set-aside/*")] == [{f"report/{name}": "mine"}]


@pytest.mark.parametrize("listing", [b"", b'["index.html', b'["\xff"]', b"[]", None])
def test_a_damaged_list_of_files_is_written_again(listing, out, write):
    add(write("old").parent, USERS)
    path = out / "report" / REPORT_LIST
    path.unlink() if listing is None else path.write_bytes(listing)
    write("new")
    assert contents(out / "report") == pages("new") | USERS
    assert not (out / "set-aside").exists()


def test_a_backup_restored_over_a_newer_report_blocks_nothing(tmp_path, out, write):
    add(write("old").parent, USERS)
    backup = shutil.copytree(out, tmp_path / "backup", ignore=shutil.ignore_patterns("latest"))
    write("new")
    shutil.copytree(backup, out, dirs_exist_ok=True)
    write("new")
    assert contents(out / "report") == pages("new") | USERS
    write("next")
    assert contents(out / "report") == pages("next") | USERS


def test_a_link_in_the_reports_place_is_refused(tmp_path, out, write):
    (tmp_path / "www").mkdir()
    (out / "report").symlink_to(tmp_path / "www")
    with pytest.raises(LexmillError, match="is a link"):
        write("new")


@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_kill_at_any_step_loses_nothing(tmp_path, out, write, monkeypatch, can_exchange):
    def dying(call):
        def step(*arguments, **options):
            if next(steps) >= fatal:  # a dead process cleans nothing up, either
                raise Killed
            return call(*arguments, **options)

        return step

    add(tmp_path, {"a/x": "", "b/y": ""})
    if can_exchange and not publishing._exchange(tmp_path / "a", tmp_path / "b"):
        pytest.skip("this system cannot swap two folders in one step")
    if not can_exchange:
        monkeypatch.setattr(publishing, "_exchange", lambda one, other: False)
    report = out / "report"
    for fatal in itertools.count():  # noqa: B007
        shutil.rmtree(report, ignore_errors=True)
        add(write("old").parent, USERS)
        steps = itertools.count()
        with monkeypatch.context() as patch:
            for name in ("replace", "unlink", "rmdir", "mkdir"):
                patch.setattr(os, name, dying(getattr(os, name)))
            try:
                write("new")
                break
            except Killed:
                pass
        if can_exchange or report.exists():
            assert {name: text for name, text in contents(report).items() if name not in USERS} in (
                pages("old"),
                pages("new"),
            )
        write("next")
        assert contents(report) == pages("next") | USERS
    assert fatal > 8
