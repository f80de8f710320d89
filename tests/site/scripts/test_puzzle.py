import pytest

from tests.league import BOARD, EMPTY_BOARD, OTHERS, SPRING, leaves, publish
from tests.site.browsing import everywhere, expect, highlighted
from tests.site.test_contents import report

QUIZ = (
    f'{EMPTY_BOARD} BEJKOUX/ 0/0 0 answer "8D JUKEBOX"; origin "1/g2.gcg"; origin_item 0; origin_turn 1;\n'
    f'{BOARD} X/ 0/0 0 answer "I8 AX"; caption "</script>"; origin "gone.gcg"; origin_turn 1;\n'
)
TWO = OTHERS["fine.txt"].replace("K W", "L W") + "\n" + OTHERS["flawed.txt"].replace("U W", "U C")
HALVES = {
    "valued/lexmill.toml": 'leaves = "own.csv"\n',
    "valued/own.csv": leaves("SV", V=0.25),
    "valued/p.cgp": f"{BOARD} SV/ 0/0 0\n",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {"quiz.cgp": QUIZ, "two.txt": TWO, "sheet.csv": "solver,puzzle,answer\nKeen Bot,p.cgp,8H CATS\n"}
    files |= {
        "open/lexmill.toml": "closes = 2999-01-31",
        "open/quiz.cgp": QUIZ,
        "open/p.cgp": OTHERS["p.cgp"],
    }
    files |= {"open/r.racks": "COT", "open/fine.txt": OTHERS["fine.txt"].replace("G M", "H M")}
    files |= {"a.anagrams": "cat", "open/a.anagrams": "cat"}
    return report(publish(tmp_path_factory.mktemp("puzzles"), SPRING | OTHERS | HALVES | files))


def guess(page, text):
    page.get_by_label("Your answer").fill(text)
    page.keyboard.press("Enter")
    return page.locator("#judged")


@everywhere
def test_mined_positions_are_a_quiz(page):
    page.goto("puzzles.html")
    page.locator("[data-name=quizzes]").get_by_role("link").last.click()
    expect(page.locator("#task")).to_contain_text("Find the best move.")
    assert "JUKEBOX" not in page.content()
    expect(guess(page, "jukebox")).to_contain_text("Write a move as its square and its word")
    expect(guess(page, "jukebox h4")).to_have_text("Right!")  # an opening may run down
    expect(highlighted(page)).to_have_text(list("JUKEBOX"))

    page.get_by_label("Next puzzle").click()
    expect(page.locator("h1")).to_have_text("</script>")
    expect(page.get_by_text("See it in its game")).to_have_count(0)
    expect(guess(page, "8H CATS")).to_have_text("The rack does not have those tiles.")
    expect(guess(page, "8H CATX")).to_have_text("That is not the answer.")
    expect(guess(page, "I8 EX")).to_have_text("That does not fit on the board there.")
    expect(guess(page, "9I X")).to_have_text("Right!")
    expect(page.locator("#tally")).to_have_text("Right at the first try: 1 of 2.")

    page.go_back()
    page.get_by_text("See it in its game").click()
    expect(page.locator("#caption")).to_contain_text("Turn 1: Bee against Cat")


def test_a_board_hides_its_answer_until_asked(page):
    page.goto("puzzle.html#source=p.cgp")
    expect(page.locator("#facts")).to_contain_text("difficulty 2 of 5 · 1 of 1 solver found the best")
    expect(highlighted(page)).to_have_count(0)
    page.get_by_role("button", name="Show the answer").click()
    expect(page.locator("#answer")).to_contain_text("The highest score is 8H CATS for 6.")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#task")).to_contain_text("This rack has no legal play.")
    expect(page.locator("#answer")).to_be_empty()
    page.get_by_label("No.").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Rack: X")).to_be_visible()


def test_equity_is_rounded_as_in_the_tables(page):
    page.goto("puzzle.html#source=valued/p.cgp")
    page.get_by_role("button", name="Show the answer").click()
    expect(page.locator("#answer")).to_contain_text("The best by equity is 8H CATS (6.3).")


def test_a_word_search_has_its_grid_and_its_own_faults(page):
    page.goto("puzzle.html#source=two.txt")
    expect(page.locator("#faults")).to_have_text("No faults were found.")
    page.get_by_label("Next puzzle").click()
    expect(page.locator(".grid > text")).to_have_text(["RUBY", "UCQZ", "BXJH", "YMFD"])
    expect(page.locator("#faults")).to_contain_text("'lisp' is not in the grid")
    expect(page.locator(".grid path[d]")).to_have_count(0)
    page.get_by_role("button", name="Show the answer").click()
    expect(page.locator(".grid path")).to_have_count(2)
    expect(page.locator("#answer")).to_contain_text("A1 S")


def test_a_rack_takes_guesses(page):
    page.goto("puzzle.html#source=r.racks")
    expect(page.locator(".rack sub")).to_have_text(["3", "1", "1"])
    expect(guess(page, "oat")).to_have_text("That scores 3; there is better.")
    expect(guess(page, "cat")).to_have_text("Right!")
    expect(page.locator("#answer td:first-child")).to_have_text(["ACT", "CAT", "OAT"])


def test_every_anagram_is_right(page):
    page.goto("puzzle.html#source=a.anagrams")
    expect(guess(page, "oat")).to_have_text("That is no answer.")
    expect(guess(page, "act")).to_have_text("Right!")
    expect(page.locator("#answer")).to_contain_text("ACT, CAT")


def test_the_list_of_puzzles_gives_no_answer_away(page):
    page.goto("puzzles.html")
    expect(page.locator("#puzzles pre")).to_have_count(4)
    expect(page.locator("#puzzles").get_by_text("8H CATS").first).to_be_hidden()
    page.get_by_text("Highest-scoring positions").click()
    expect(page.locator("#puzzles").get_by_text("8H CATS").first).to_be_visible()


@pytest.mark.parametrize(
    ("source", "task"),
    [
        ("quiz.cgp", "Find the best move."),
        ("p.cgp", "Find the highest-scoring play."),
        ("r.racks", "Find the highest-scoring word"),
        ("a.anagrams", "Find a word that uses all of these tiles."),
        ("fine.txt", "Find 1 word."),
    ],
)
def test_an_open_puzzle_sets_its_task_in_public_and_judges_nothing(source, task, browser, site):
    public = site.with_name("report").as_uri()
    visitor, faults = browser.new_page(), []
    visitor.on("pageerror", lambda error: faults.append(error))
    visitor.goto(f"{public}/puzzle.html#source=open/{source}")
    expect(visitor.locator("#task")).to_contain_text(task)
    expect(visitor.get_by_text("This puzzle is still open")).to_be_visible()
    expect(visitor.get_by_text("The last day to answer is 31 January 2999.")).to_be_visible()
    expect(visitor.locator("#reveal:visible, #faults")).to_have_count(0)
    expect(visitor.locator("header")).not_to_contain_text(source)
    assert faults == []
