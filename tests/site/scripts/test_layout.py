import pytest

from tests.league import LEAGUE, plus_game, publish, result
from tests.site.browsing import address, expect
from tests.site.test_contents import report

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    crowd = {f"crowd/{n}.gcg": result(f"A bot with a long name {n}", 300 + n, "Bee", n) for n in range(30)}
    crowd["crowd/plus.json"] = plus_game("Bot", "W" * 80, "Eel", "Fox").replace("lime", "mile")
    return report(publish(tmp_path_factory.mktemp("league"), LEAGUE | crowd))


def test_no_page_is_wider_than_a_phone(page, site):
    page.set_viewport_size(PHONE)
    pages = [
        address(site, each) for each in ("index.html", "players/bee-*", "players/www*", "events/summer-*")
    ]
    viewed = ["game.html#source=1/g1.gcg", "puzzle.html#source=p.cgp", "game.html#source=crowd/plus.json"]
    for each in [*pages, *viewed, "puzzle.html#source=fine.txt"]:
        page.goto(each)
        expect(page.locator("#viewer[hidden]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, each


def test_a_phone_shows_the_rating(page):
    page.set_viewport_size(PHONE)
    page.goto("index.html")
    expect(page.locator("#gcg").get_by_role("button", name="Rating", exact=True)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", [PHONE, {"width": 1200, "height": 500}])
def test_headings_stay_in_view_below_the_menu(page, size):
    page.set_viewport_size(size)
    page.goto("index.html")
    page.locator("#gcg tbody tr").nth(12).evaluate("row => row.scrollIntoView()")
    page.wait_for_function(
        """() => {
          const box = (selector) => document.querySelector(selector).getBoundingClientRect();
          return Math.abs(box("#gcg thead").top - box("nav").bottom) < 2;
        }"""
    )
    expect(page.locator("#gcg tbody tr").first).not_to_be_in_viewport()


def test_measures_and_notation_are_explained_beside_their_table(page):
    page.goto("index.html")
    key = page.locator("[data-name=gcg-misses]").locator("xpath=../following-sibling::details[1]")
    key.get_by_text("What these mean").click()
    expect(key.get_by_text("Equity lost against the verdict’s best move")).to_be_visible()
    expect(key.get_by_text("A lower-case letter is a blank")).to_be_visible()


def test_dark_mode_is_for_screens_only(page):
    def paper(**media):
        page.emulate_media(**media)
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.goto("index.html")
    assert paper(color_scheme="light") != paper(color_scheme="dark")
    assert paper(color_scheme="dark", media="print") == "rgb(255, 255, 255)"
