"""The report in headless Chromium, from files, as a reader opens it."""

import shutil
from itertools import permutations

import pytest

from pipeline.settings.files import ReportOptions
from pipeline.site.swap import write_report
from tests.league import LEAGUE, plus_game, publish

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")
playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    crowd = {
        f"crowd/{n}.json": plus_game(f"Bot {n}", "W" * 80, "Eel", "Fox").replace("lime", "".join(word))
        for n, word in zip(range(40), permutations("limes", 4), strict=False)
    }
    league = publish(tmp_path_factory.mktemp("league"), LEAGUE | crowd)
    return write_report(league.out, league.snapshot, ReportOptions())


@pytest.fixture
def page(browser, index):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    page.goto(index.as_uri())
    yield page
    page.close()
    assert faults == []


def test_a_click_sorts_a_table_by_value(page):
    def sorted_by(heading):
        table.get_by_role("button", name=heading).click()
        return table.locator("td.text").all_text_contents()

    table = page.locator("#gcg table")
    assert sorted_by("Against") == ["Bee", "Cat", "Ant"]
    assert sorted_by("Against") == ["Ant", "Cat", "Bee"]
    assert sorted_by("Player") == ["Ant", "Bee", "Cat"]
    assert sorted_by("Spread") == ["Ant", "Cat", "Bee"]  # +149, +1, -150
    assert table.locator("[aria-sort=descending]").all_text_contents() == ["Spread"]


def test_a_long_table_can_be_searched(page):
    page.locator("#plus").get_by_text("See the rest").click()
    page.get_by_role("searchbox").fill("bot 39")
    assert page.locator("td.text:visible").all_text_contents() == ["Bot 39"]


def test_no_page_is_wider_than_a_phone(page, index):
    page.set_viewport_size({"width": 360, "height": 740})
    for pattern in ("index.html", "players/bee-*", "players/www*", "events/summer-*"):
        page.goto(next(index.parent.glob(pattern)).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360, pattern


def test_dark_mode_is_for_screens_only(page):
    def paper(**media):
        page.emulate_media(**media)
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    assert paper(color_scheme="light") != paper(color_scheme="dark")
    assert paper(color_scheme="dark", media="print") == "rgb(255, 255, 255)"
