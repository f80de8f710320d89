import re

import polars as pl
import pytest

import lexmill as api
from lexmill.tables.games import TURNS
from tests.league import BOARD, GAMES, WITH_LEAVES, League, game
from tests.site.browsing import address, everywhere, expect, highlighted
from tests.site.test_contents import report

NOTE = '</script><img src=x onerror="throw 1"> & "more"'
ODD = "odd #1 & 100% +é/a=b.gcg"
FILES = {
    ODD: game(("Ant", "ACT 8H CAT", 10), ("Yak", "S 8H ...S", 6)).replace("10\n", f"10\n#note {NOTE}\n"),
    # JavaScript would sort these two the other way round.
    "\uffee.gcg": game(("Ant", "OOZ 8G ZOo", 22)),
    "😀.gcg": game(("Ant", "OOZ 8H ZOO", 24)) + "#player1 q Second\n#player2 r Game\n>q: IQ 8H QI +22 22\n",
    "plain/lexmill.toml": 'rules = "plain"',
    "plain/miscounted.gcg": game(("Ant", "ACTUVVW 8H CAT", 1)),
    "catalan.gcg": "#tile-distribution catalan\n" + game(("Ant", "ACT[NY] 8H CAT", 8)),
    "spanish.gcg": "#tile-distribution spanish\n" + game(("Ant", "ACT[CH] 8G CAT", 10)),
    "house.gcg": "#game-type house\n" + game(("Ant", "ACT 8H TAC", 77)),
}


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    return League(tmp_path_factory.mktemp("league")).publish(GAMES | WITH_LEAVES | FILES)


@pytest.fixture(scope="module")
def site(league):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexmill.site.shards.SHARD_BYTES", 1)  # so that each game has to be looked for
        return report(league)


def caption(page):
    return page.locator("#caption")


@everywhere
def test_stepping_by_buttons_keys_swipes_and_the_list(page):
    page.goto("game.html#source=1/g1.gcg")
    expect(page.locator("h1")).to_have_text("Bee vs Ant")
    expect(highlighted(page)).to_have_text(list("STAINRE"))
    page.get_by_label("Next turn").click()
    expect(page.locator("#verdict")).to_contain_text("Challenged off -66")
    expect(page.locator("#board .old text")).to_have_count(0)

    page.keyboard.press("ArrowRight")
    expect(caption(page)).to_contain_text("Turn 2: Ant against Bee (spring)")
    expect(page.locator("#seats b")).to_have_text(["0", "64"])
    expect(page.get_by_label("Rack: C T U U V V W")).to_be_visible()
    assert page.url.endswith("#source=1/g1.gcg&at=3")

    board = page.locator("#board")
    board.drag_to(board, source_position={"x": 250, "y": 99}, target_position={"x": 50, "y": 110})
    expect(highlighted(page)).to_have_text(["C", "T"])
    page.keyboard.press("End")
    expect(page.locator("#seats b")).to_have_text(["50", "100"])
    page.locator("#moves").get_by_text("K5 CATS").click()
    expect(caption(page)).to_contain_text("Turn 4")
    page.reload()
    expect(page.locator("#moves [aria-current]")).to_contain_text("K5 CATS")
    page.go_back()
    expect(page.locator("#seats b")).to_have_text(["50", "100"])


def test_the_best_move_goes_on_the_board_and_stays_on_while_stepping(page):
    page.goto("game.html#source=valued/g.gcg&at=4")
    expect(page.locator("#verdict")).to_contain_text("Equity lost: 2.0.")
    page.get_by_role("button", name="Show best move").click()
    expect(highlighted(page)).to_have_text(list("NASTIER"))
    page.keyboard.press("Home")
    expect(page.locator("#seats .taken")).to_have_text(["V4", "V4"])  # an exchange
    page.locator("#verdict").get_by_role("link", name="Pass").click()
    expect(page.locator("#seats .taken")).to_have_count(0)


def test_the_chart_of_the_lead_jumps_to_a_turn(page):
    page.goto("game.html#source=1/g2.gcg")
    chart = page.locator("#chart svg")
    chart.click(position={"x": chart.bounding_box()["width"] * 2 / 8, "y": 30})
    expect(page.locator("#chart figcaption")).to_have_text("Bee’s lead: -66. Dots are large mistakes.")
    expect(caption(page)).to_contain_text("Turn 2")


@everywhere
def test_the_position_is_copied_as_cgp_that_lexmill_reads(page):
    page.goto("game.html#source=2/g4.gcg&at=2")
    page.get_by_role("button", name="Copy CGP").click()
    expect(page.locator("#copied")).to_have_text("Copied.")
    box = page.get_by_label("Find a player")
    box.press("Control+v")
    expect(box).to_have_value(BOARD.replace("7CAT5", "3JUKEBOX5") + " OUVVWWZ/ 0/120 0 wordlist tiny;")
    assert api.best_moves(box.input_value())[0].score > 0


def test_every_turn_has_the_board_and_the_rack_of_the_tables(page, league):
    turns = league.snapshot.scan(TURNS).drop_nulls("board").filter(pl.col("source") != ODD).collect()
    assert turns.height > 20
    for source, item, turn, board, rack in turns["source", "item", "turn", "board", "rack"].iter_rows():
        held = (rack or "").replace("[NY]", "NY")  # but `[CH]` keeps its brackets, as in Macondo
        page.goto(f"game.html#source={source}&item={item}&at={turn}")
        expect(page.locator("#cgp")).to_have_value(re.compile("^" + re.escape(f"{board} {held}/")))


@everywhere
def test_odd_paths_and_notes_stay_text(page, site):
    page.goto(address(site, "players/yak-*"))
    page.get_by_role("link", name="6–10").click()
    expect(page.locator("#verdict blockquote")).to_have_text(NOTE)
    expect(page.locator("#about")).to_contain_text(ODD)
    page.keyboard.press("ArrowRight")
    expect(caption(page)).to_contain_text("Turn 2: Yak")


def test_a_miss_is_drawn_on_its_players_page_and_leads_to_its_turn(page, site):
    page.goto(address(site, "players/bee-*"))
    miss = page.locator("figure", has_text="8D JUKEBOX")
    expect(highlighted(miss)).to_have_text(list("JUKEBOX"))
    expect(miss).to_contain_text("Turn 1 against Cat, spring.")
    miss.get_by_role("link", name="8D JUKEBOX").click()
    expect(page.locator("#verdict")).to_contain_text("Exchange BEJKOX")
    expect(highlighted(page)).to_have_text(list("JUKEBOX"))


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("2/saved-again.gcg", "This is the same game as 2/g4.gcg"),
        ("2/g5.gcg", "unfinished, so not counted"),
        ("2/plus.json", "BUZZ"),
        ("house.gcg", "It could not be replayed"),
        ("1/g1.gcg&at=4", "By the board it scores 5."),
        ("plain/miscounted.gcg", "Nothing scored more. By the board it scores 5."),
        ("1/g1.gcg&at=999&show=8A+NOTHING", "Tiles left U"),
        ("1/g0.gcg", "This report has no game at this address."),
        ("1/g1.gcg&item=x", "This report has no game at this address."),
        ("", "This report has no game at this address."),
    ],
)
def test_games_that_are_not_as_usual(page, source, says):
    page.goto(f"game.html#source={source}")
    expect(page.locator("body")).to_contain_text(says, use_inner_text=True)
