"""A reviewed game in the viewer, against the tables of a real run."""

import re
from pathlib import Path

import polars as pl
import pytest

from lexmill import Results
from lexmill.leaderboards.columns import Field, format_column
from lexmill.settings.files import ReportOptions
from lexmill.site.sites import write_sites
from lexmill.tables.core import notable_reads
from tests.helpers import Archive
from tests.site.browsing import expect, highlighted

LOG = Path(__file__).parents[3] / "inputs/league/autumn/game-02.gcg"
LATE = LOG.parents[1] / "autumn/game-01.gcg"  # it has a pre-endgame with few draws


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("reviewed")).write(
        {"g.gcg": LOG.read_text("utf-8"), "late.gcg": LATE.read_text("utf-8")}
    )
    archive.job.write_text('review = "all"\n[reviews]\niterations = 20\ncandidates = 3\nnodes = 500')
    return archive


@pytest.fixture(scope="module")
def site(archive):
    return write_sites(archive.out, archive.run().snapshot, ReportOptions()).public.parent


def percent(share):
    """As the report's tables write it."""
    return pl.select(win_chance=share).select(format_column("win_chance", Field("", style="percent"))).item()


def worst(archive, method):
    reviews = Results(archive.out).table("reviews").filter(source="g.gcg", method=method, mistake="large")
    return reviews.sort("turn").collect().row(0, named=True)


def test_a_simulated_turn_has_its_class_candidates_and_chance(page, archive):
    review = worst(archive, "simulation")
    candidates = (
        Results(archive.out)
        .table("candidates")
        .filter(source="g.gcg", turn=review["turn"])
        .sort("rank")
        .collect()
    )
    page.goto(f"game.html#source=g.gcg&at={review['turn']}")
    expect(page.locator("#verdict")).to_contain_text(
        re.compile(f"A large mistake: [^.]+. Win chance lost: {percent(review['win_lost'])}.")
    )
    expect(page.locator("#verdict")).not_to_contain_text(re.compile("[Ee]quity lost"))
    rows = page.get_by_role("table", name="Candidates").locator("tbody tr")
    expect(rows).to_contain_text([percent(chance) for chance in candidates["win_chance"]])
    chance = review["win_chance"] - review["win_lost"]
    expect(page.locator("#chart")).to_contain_text(
        f"win chance: {percent(chance if review['seat'] == 1 else 1 - chance)}"
    )
    rows.first.get_by_role("link").click()
    expect(page.locator("#board svg")).to_have_accessible_name(re.compile(f"the move {review['best_move']}$"))


def test_an_endgames_best_line_is_played_out(page, archive):
    review = worst(archive, "endgame")
    moves = review["line"].split(", ")
    page.goto(f"game.html#source=g.gcg&at={review['turn']}&show=best")
    line = page.locator("#verdict p", has_text="Best line")
    expect(line).to_have_text(f"Best line: {review['line']}, for a spread of {review['value']:+}.")
    tiles = page.locator("#board .old text:not(.value)")
    after_first = tiles.count() + highlighted(page).count()
    line.get_by_role("link", name=moves[1]).click()
    expect(tiles).to_have_count(after_first)


def test_a_read_the_luck_and_the_draws_are_told(page, archive):
    results = Results(archive.out)
    read = (
        notable_reads(results.table("reads").filter(source="g.gcg"), ["turn"])
        .sort("turn")
        .collect()
        .row(0, named=True)
    )
    page.goto(f"game.html#source=g.gcg&at={read['turn']}")
    expect(page.locator("#verdict")).to_contain_text(
        re.compile(r"probably holds .+: \d+%, against \d+% by chance. Luck")
    )
    draw = results.table("draws").sort("outcome").collect().row(0, named=True)
    page.goto(f"game.html#source={draw['source']}&at={draw['turn']}")
    expect(page.locator("#verdict")).to_contain_text(re.compile(f"{draw['move']} (wins|ties|loses) with"))
