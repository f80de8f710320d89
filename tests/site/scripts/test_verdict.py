"""A reviewed game in the viewer, against the tables of a real run."""

import json
import re
from pathlib import Path

import polars as pl
import pytest

from lexmill import Results
from lexmill.leaderboards.columns import Field, format_column
from lexmill.settings.files import ReportOptions
from lexmill.site.sites import write_sites
from lexmill.tables.reviews import notable_reads
from tests.helpers import Archive
from tests.league import game
from tests.site.browsing import expect

LOG = Path(__file__).parents[3] / "inputs/league/autumn/game-02.gcg"
LATE = LOG.parents[1] / "autumn/game-01.gcg"  # it has a pre-endgame with few draws
RESIGNED = {
    "players": [{"nickname": "Ant"}, {"nickname": "Yak"}],
    "events": [
        {
            "rack": "ACT",
            "position": "8H",
            "row": 7,
            "column": 7,
            "played_tiles": "CAT",
            "score": 10,
            "cumulative": 10,
        }
    ],
    "version": 2,
    "play_state": "GAME_OVER",
    "winner": 1,
}
ODD = {
    "new-word.gcg": game(("Ant", "QXZ 8H ZQX", 56)),
    "resigned.json": json.dumps(RESIGNED),
    "phony.gcg": game(("Ant", "CDEEGIO 8F EEDC", 14), ("Ant", "CDEEGIO --", -14), ("Yak", "ACT 8H CAT", 10)),
}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("reviewed")).write(
        {"g.gcg": LOG.read_text("utf-8"), "late.gcg": LATE.read_text("utf-8")} | ODD
    )
    archive.job.write_text('review = "all"\n[reviews]\niterations = 20\ncandidates = 3\nnodes = 500')
    return archive


@pytest.fixture(scope="module")
def site(archive):
    return write_sites(archive.out, archive.run().snapshot, ReportOptions()).public.parent


def percent(share):
    """As the report's tables write it."""
    return pl.select(win_chance=share).select(format_column("win_chance", Field("", style="percent"))).item()


def texts_of(locator):
    expect(locator.first).to_be_visible()
    return locator.all_inner_texts()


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
    expect(rows.locator("td:nth-child(3)")).to_have_text(candidates["leave"].to_list())
    page.locator("#best").click()
    expect(page.locator("#board svg")).to_have_accessible_name(re.compile(f"the move {review['best_move']}$"))


def test_an_endgames_best_line_steps_the_board_the_racks_and_the_scores(page, archive):
    results = Results(archive.out)
    review = results.sql(
        "SELECT *, reviews.line AS moves FROM reviews JOIN turns USING (source, item, turn, seat) "
        "WHERE method = 'endgame' AND exact AND reviews.line LIKE '%,%' ORDER BY source, turn"
    ).row(0, named=True)
    moves, spread = review["moves"].split(", "), review["lead"] + review["value"]
    page.goto(f"game.html#source={review['source']}&at={review['turn']}")
    line = page.locator("#verdict p", has_text="Best line")
    expect(line).to_contain_text(f"{review['player']} {'wins' if spread > 0 else 'loses'} by {abs(spread)}.")
    final = line.locator("b").inner_text().split("–")
    assert int(final[review["seat"] - 1]) - int(final[2 - review["seat"]]) == spread

    line.get_by_role("link").first.click()
    expect(line.get_by_role("link").first).to_have_attribute("aria-current", "true")
    laid, held = page.locator("#board .old text:not(.value)"), page.locator("#seats .rack > span")
    tiles = laid.count() + held.count()
    for step in line.get_by_role("link").all()[1:]:
        page.keyboard.press("ArrowRight")
        expect(step).to_have_attribute("aria-current", "true")
        assert laid.count() + held.count() == tiles == 100
    expect(page.locator("#board svg")).to_have_accessible_name(re.compile(f"the move {moves[-1]}$"))
    expect(page.locator("#seats b")).to_have_text(final)


def test_a_withdrawn_phony_is_no_pass_and_an_unchallenged_word_no_phony(page, archive):
    page.goto("game.html#source=phony.gcg")
    candidates = page.get_by_role("table", name="Candidates")
    expect(candidates).to_contain_text("8F EEDC* challenged off")
    expect(candidates).not_to_contain_text("Pass")
    page.goto("game.html#source=new-word.gcg&at=1")
    expect(page.locator("#verdict")).to_contain_text("The word list used here lacks ZQX")
    expect(page.locator("#moves")).not_to_contain_text("*")


def test_the_heading_names_a_winner_with_the_lower_score(page):
    page.goto("game.html#source=resigned.json")
    expect(page.locator("#facts")).to_contain_text("10–0 when Yak won by resignation or on time")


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
    told = page.locator("#verdict p", has_text=re.compile("(wins|ties|loses) with"))
    assert any(re.sub("[()]", "", text).startswith(draw["move"]) for text in texts_of(told))
