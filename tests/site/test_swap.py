"""Swapping reports. A stand-in writes the pages, so that every step can be made to fail."""

import itertools
import os
import shutil

import pytest

from pipeline.errors import LexmillError
from pipeline.settings.files import ReportOptions
from pipeline.site import swap as publishing
from tests.league import publish
from tests.support import Killed

USERS = {"CNAME": "club", "players/photo.txt": "mine", ".git/HEAD": "main"}


@pytest.fixture
def league(tmp_path):
    return publish(tmp_path, {})


@pytest.fixture
def out(league):
    return league.out


@pytest.fixture
def write(league, monkeypatch):
    def write_site(title, gleaner, run, draft):
        for name in pages(title):
            draft.put(name, title.encode())
        if title == "broken":
            raise OSError("no space left")

    monkeypatch.setattr(publishing, "select_games", lambda snapshot, options: options.title)
    monkeypatch.setattr(publishing, "write_site", write_site)
    return lambda title: publishing.write_report(league.out, league.snapshot, ReportOptions(title=title))


def pages(title):
    return {"index.html": title, f"players/{title}.html": title}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != publishing.MANIFEST)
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


def test_a_users_own_page_is_never_replaced(out, write):
    add(out / "report", {"index.html": "mine"})
    with pytest.raises(LexmillError, match=r"index\.html was not written by lexmill"):
        write("new")
    assert contents(out / "report") == {"index.html": "mine"}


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
            for name in ("rename", "unlink", "rmdir", "mkdir"):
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
