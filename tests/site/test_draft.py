"""A report that is brought up to date equals one made afresh, and leaves alone what did not change."""

import os
import shutil

import pytest

from lexmill.leaderboards import exports
from lexmill.site import game_viewer, page_batches, shards, sites
from lexmill.store.snapshots import open_snapshot
from tests.league import LEAGUE, SPRING, WITH_LEAVES, League, publish, result
from tests.site.test_contents import report


def in_small_parts(patch):
    patch.setattr(game_viewer, "GAMES_PER_CHUNK", 2)
    patch.setattr(exports, "ROWS_PER_PART", 8)


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        in_small_parts(patch)
        report(league := publish(tmp_path_factory.mktemp("league"), LEAGUE | WITH_LEAVES))
    return league


@pytest.fixture
def league(tmp_path, monkeypatch, first_night):
    """Its sites are built already."""
    in_small_parts(monkeypatch)
    league = League(tmp_path).copy_from(first_night)
    league.snapshot = open_snapshot(league.out)
    return league


def files(folder):
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


def contents(folder):
    return {name: path.read_bytes() for name, path in files(folder).items()}


def looks(folder):
    return {name: (path.stat().st_ino, path.stat().st_mtime_ns) for name, path in files(folder).items()}


def both(league, **options):
    report(league, **options)
    return [contents(league.out / name) for name in ("report", "private")]


def afresh(league, **options):
    for name in ("report", "private", f".work/{sites.SEGMENT_CACHE}"):
        shutil.rmtree(league.out / name)
    for path in league.out.glob(".work/*-memo.json"):
        path.unlink()
    return both(league, **options)


def test_a_quiet_night_touches_nothing(league, monkeypatch):
    folders = [page.parent for page in league.run(write_report=True).sites[:2]]
    before = [(looks(folder), folder.stat().st_ino) for folder in folders]
    monkeypatch.setattr(sites, "_write_other_pages", None)
    assert league.run(write_report=True).sites
    assert [(looks(folder), folder.stat().st_ino) for folder in folders] == before


def test_a_new_game_rewrites_only_what_it_changes(league, monkeypatch):
    def work_out(subjects, names):
        worked_out.extend(names)
        return original(subjects, names)

    before, original, worked_out = looks(report(league)), page_batches.Subjects._work_out, []
    monkeypatch.setattr(page_batches.Subjects, "_work_out", work_out)
    after = looks(report(league.publish({"3/new.gcg": result("Eel", 1, "Fox", 2)})))
    assert worked_out == ["3", "Eel", "Fox"]
    written = [name for name in after if after[name] != before.get(name)]

    def within(folder):
        return sorted(name.split("/")[1][:3] for name in written if name.startswith(f"{folder}/"))

    assert within("players") == ["bee", "eel", "fox"]  # Bee is pushed down the standings
    assert (within("events"), within("puzzles"), len(within("games"))) == (["3-4"], [], 1)
    assert sum(name.startswith("games/") for name in after) > 3
    assert not {"report.js", "leaderboards/top_racks.csv"} & set(written)


RESULTS = "round,player 1,score 1,player 2,score 2\n1,Cat,50,Bye,0\n1,Gnu,50,Bye,0\n2,Cat,400,Dog,300\n"
PUZZLES = {"p.cgp": LEAGUE["p.cgp"].replace("X/", "?/"), "s.csv": "solver,puzzle,answer\nBot,r.racks,CAT\n"}
# Games and puzzles share no cached file, so one night may try a change to each.
CHANGES = [
    {"1/new.gcg": result("Ant", 500, "Eel", 2)} | PUZZLES,
    {"1/g1.gcg": SPRING["1/g1.gcg"].replace("64 64\n", "64 64\n#note Added.\n")},
    {"0/first.gcg": SPRING["1/g2.gcg"]},  # the old one becomes the duplicate
    {"1/lexmill.toml": 'event = "renamed"\ndate = 2027-03-01\n'},
    {"4/r.csv": RESULTS, "lexmill.toml": "opens = 2026-01-01"},
    {"5/g.gcg": result("Gnu", 7, "Hen", 3), "lexmill.toml": "publish = true"},  # Gnu's bye gets a link
    {"lexmill.toml": 'publish = true\n[aliases]\nAunt = ["Ant"]\n'},
    {"../tiny.txt": "cat zoo"},
    {"2/lexmill.toml": "publish = false"},
    {"2/lexmill.toml": "", "from bot@example.org/g.gcg": result("eel@example.org", 900, "Ant", 2)},
]


def test_any_change_gives_the_report_that_a_first_build_would(league):
    before = both(league)
    for change in CHANGES:
        updated = both(league.publish(change))
        assert before != updated == afresh(league), change
        before = updated


def test_so_does_a_change_of_options_or_a_deletion(league):
    report(league)
    assert both(league, players=("Bee",)) == afresh(league, players=("Bee",))
    report(league)
    (league.inputs / "1/g2.gcg").unlink()
    assert both(league.publish({})) == afresh(league)


def test_the_size_of_the_batches_changes_no_file(league, monkeypatch):
    def write_chunks(draft, data, items):
        sizes.append(items["chunk"].n_unique() if data.folder == "games" else 1)
        return original(draft, data, items)

    whole, original, sizes = both(league), shards._write_chunks, []
    monkeypatch.setattr(shards, "_write_chunks", write_chunks)
    monkeypatch.setattr(shards, "_ROWS_AT_A_TIME", 1)
    monkeypatch.setattr(page_batches, "ROWS_AT_A_TIME", 12)
    monkeypatch.setattr(exports, "ROWS_PER_PART", 10**9)
    assert afresh(league) == whole
    assert set(sizes) == {1}


def test_damage_is_mended(league):
    folder = report(league)
    whole = both(league)
    for pattern in (
        "games/*",
        "players/ant*",
        "events/*",
        "leaderboards/rounds.p*",
        "leaderboards/*/play.p*",
    ):
        path = next(folder.glob(pattern))
        path.write_bytes(b"x" * path.stat().st_size)
    (folder / "search.js").unlink()
    for path in (league.out / ".work" / sites.SEGMENT_CACHE).iterdir():
        path.write_bytes(b"damaged")
    assert both(league) == whole
    (league.out / ".work/private-memo.json").write_text("{")
    assert both(league) == whole


def test_without_hard_links_files_are_copied_with_their_times(league, monkeypatch):
    def refuse(*_):
        raise PermissionError

    time = (report(league) / "report.js").stat().st_mtime_ns
    monkeypatch.setattr(os, "link", refuse)
    assert (report(league, title="Other") / "report.js").stat().st_mtime_ns == time
