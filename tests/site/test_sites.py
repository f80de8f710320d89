"""Both sites from night to night: the day, previews, mistakes in the settings, and what the two share."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

import lexmill as api
from lexmill.site import sites as writing
from lexmill.support.errors import LexmillError
from tests.league import EMPTY_BOARD, GAMES, publish, result
from tests.site.reading import found_in
from tests.site.test_contents import Page
from tests.site.test_draft import contents, looks

WEEK = {
    "week/lexmill.toml": "opens = 2026-03-08\ncloses = 2026-03-14",
    "week/a.cgp": f"{EMPTY_BOARD} BEJKOUX/ 0/0 0",
}
CLUES = ("BEJKOUX", "JUKEBOX")


def test_the_days_passing_alone_updates_the_report(tmp_path):
    league = publish(tmp_path, WEEK)
    seen = [
        found_in(api.report(league.out, today=f"2026-03-{day}").parent, *CLUES) for day in ("07", "08", "15")
    ]
    assert seen == [[], ["BEJKOUX"], ["BEJKOUX", "JUKEBOX"]]
    before = looks(league.out / "report"), looks(league.out / "private")
    api.report(league.out, today="2026-03-16")
    assert (looks(league.out / "report"), looks(league.out / "private")) == before


def test_what_is_withdrawn_leaves_no_file_behind(tmp_path):
    league = publish(tmp_path, WEEK | {"week/g.gcg": result("Shy Droid", 9, "Ant", 2)})
    assert found_in(api.report(league.out).parent, "Shy", *CLUES) == ["Shy", *CLUES]
    league.publish({"lexmill.toml": "publish = false"})
    assert found_in(api.report(league.out).parent, "Shy", "week", *CLUES) == []


def test_a_day_still_to_come_is_only_previewed(tmp_path, lexmill):
    league = publish(tmp_path, {"lexmill.toml": "opens = 2999-01-01", "a.txt": "Words: whisk, ladle, sieve"})
    before = contents(api.report(league.out).parent)
    said = lexmill("report", "--out", league.out, "--today", "2999-01-01").out
    assert f"Preview: {league.out / 'preview/index.html'}" in said
    assert found_in(league.out / "preview", "ladle", "Do not publish it yet") == [
        "ladle",
        "Do not publish it yet",
    ]
    assert contents(league.out / "report") == before
    assert not (league.out / "kept").exists()
    assert "Public from 1 January 2999" in Page(league.out / "private/index.html").text


@pytest.mark.parametrize(("zone", "is_open"), [("Pacific/Kiritimati", True), ("Etc/GMT+12", False)])
def test_the_day_is_that_of_the_jobs_time_zone_even_without_the_job_file(zone, is_open, tmp_path):
    """The two zones are 26 hours apart, so it is never the same day in both."""
    opens = datetime.now(ZoneInfo("Pacific/Kiritimati")).date()
    league = publish(tmp_path, {})
    league.set_job(f'timezone = "{zone}"\nopens = {opens}')
    league.publish({"a.cgp": WEEK["week/a.cgp"]})
    assert found_in(api.report(league.out).parent, "BEJKOUX") == ["BEJKOUX"] * is_open


def test_a_mistake_that_would_withdraw_most_of_the_site_leaves_it_as_it_is(tmp_path):
    league = publish(tmp_path, {"lexmill.toml": "publish = true", "a.cgp": WEEK["week/a.cgp"]})
    before = contents(api.report(league.out).parent)
    outcome = league.write({"lexmill.toml": "publsh = true"}).run(write_report=True)
    with pytest.raises(
        LexmillError, match=r"stays as it was, because the mistake in lexmill.toml would withdraw 1 of"
    ):
        outcome.check()
    assert contents(league.out / "report") == before
    assert "Mend lexmill.toml first" in Page(league.out / "private/index.html").text
    with pytest.raises(LexmillError, match="stays as it was"):
        api.report(league.out)


def test_a_mistake_among_drafts_withdraws_nothing_and_so_stops_nothing(tmp_path):
    drafts = {f"drafts/{n}.racks": "COT" for n in range(9)}
    league = publish(tmp_path, drafts | {"g.gcg": result("Ant", 9, "Bee", 2)})
    api.report(league.out)
    league.publish({"drafts/lexmill.toml": "publsh = false", "h.gcg": result("Eel", 9, "Bee", 2)})
    assert found_in(api.report(league.out).parent, "Eel", "drafts") == ["Eel"]


def test_the_summary_names_both_sites_and_what_releases_the_rest(tmp_path, lexmill):
    later = {"later/lexmill.toml": "opens = 2026-04-01", "later/r.racks": "COT\nI", "draft.racks": "COT"}
    league = publish(tmp_path, WEEK | later)
    said = lexmill(
        "run", league.inputs, "--out", league.out, "--job", league.job, "--today", "2026-03-10"
    ).out
    for line in (
        f"Report:    {league.out / 'report/index.html'} (to publish)",
        f"Private:   {league.out / 'private/index.html'}",
        "the answers to 1 puzzle still open; the first closes on 2026-03-14",
        "1 puzzle, until publish = true, or opens and closes, is set",
        "2 puzzles, until the day set by opens; the first is 2026-04-01",
    ):
        assert line in said
    assert (
        "Yes, without the answers The answers follow on 15 March 2026."
        in Page(league.out / "private/index.html").text
    )


def test_the_pages_of_games_are_made_once_for_both_sites(tmp_path, monkeypatch):
    calls, original = [], writing.write_game_pages
    monkeypatch.setattr(writing, "write_game_pages", lambda *given: calls.append(1) or original(*given))
    league = publish(tmp_path, GAMES)
    public, private = looks(api.report(league.out).parent), looks(league.out / "private")
    shared = [name for name in private if name.startswith(("games/", "players/", "events/"))]
    assert (len(calls), len(shared) > 5) == (1, True)
    assert [public[name] for name in shared] == [private[name] for name in shared]
    assert found_in(league.out / "private", "Saved again") != found_in(league.out / "report", "Saved again")
