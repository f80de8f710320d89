from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexmill.printing import pdf
from lexmill.printing.documents import booklet_pdf, print_puzzles
from lexmill.printing.graphics import Text
from lexmill.printing.printables import POINT, PrintOptions
from lexmill.printing.typeface import open_typeface
from lexmill.support.errors import LexmillError
from tests.printing.samples import RACK, board, pdf_pages, search


def laid_out(puzzles, **options):
    """Return the pages before they become a PDF, and the warnings."""
    pages = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pdf, "pages_pdf", lambda made, *_: pages.extend(made))
        return pages, print_puzzles(puzzles, "pdf", PrintOptions(**options)).warnings


def texts(page):
    return [graphic for graphic in page.graphics if isinstance(graphic, Text)]


def extent(text):
    width = open_typeface(None).width(text.text) * text.size
    return text.x - width * text.anchor, text.y - text.size * 0.73, text.x + width * (1 - text.anchor), text.y


def square(side, **fields):
    return search(grid=("X" * side,) * side, **fields)


def test_answers_are_at_the_back_under_the_same_numbers():
    puzzles, options = (
        [search(source="a.txt"), board(source="b.cgp", item=3)],
        PrintOptions(title="Club {nb}", file_names=True),
    )
    content = booklet_pdf(puzzles, options)
    front, back = pdf_pages(content)
    assert front.startswith("Club {nb} 1 Word search")
    assert ("2 Board" in front, "CaTS" in front, front[-1], back[-1]) == (True, False, "1", "2")
    assert back.startswith("Answers 1 Word search")
    assert all(text in back for text in ("CAT B1 E a.txt", "2 8G CaTS for 5", "b.cgp#3"))
    assert content == booklet_pdf(puzzles, options)


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(("per_page", "pages"), [(None, 3), (1, 12), (2, 6), (4, 3), (5, 3), (6, 2)])
def test_boards_to_a_page(paper, per_page, pages):
    boards = [board(caption="Hookbot, turn 7")] * 12
    made, warnings = laid_out(boards, title="Club", paper=paper, per_page=per_page, answers=False)
    assert (len(made), warnings) == (pages, [])


def test_a_page_holds_fewer_sooner_than_be_illegible():
    pages, warnings = laid_out([square(30)] * 3, per_page=12, answers=False)
    letters = [text for page in pages for text in texts(page) if (text.text, text.colour) == ("X", "#000000")]
    assert min(letter.size for letter in letters) > 2
    assert warnings == ["some pages have fewer than 12 puzzles, so that they can be read"]


def test_a_long_list_runs_on_and_loses_nothing():
    entries = tuple(f"word{n}" for n in range(700))
    pages, _ = laid_out([square(20, entries=entries)], answers=False)
    assert tuple(text.text for page in pages for text in texts(page) if text.text[:4] == "word") == entries
    assert ["continued" in [text.text for text in texts(page)] for page in pages] == [False, True, True]


SEARCHES = st.builds(
    lambda width, height, count, length, title: search(
        grid=("W" * width,) * height, entries=("W" * length,) * count, title=title, difficulty=3, source=title
    ),
    st.integers(4, 24),
    st.integers(1, 40),
    st.sampled_from([1, 9, 150]),
    st.sampled_from([2, 12, 90]),
    st.sampled_from(["", "Wide words " * 30]),
)
OTHERS = st.sampled_from([RACK, board(caption="Hookbot " * 50), board(layout="../..", board="2/A1")])


LOOKS = st.fixed_dictionaries(
    {"paper": st.sampled_from(["letter", "5x8in"]), "book": st.booleans(), "large_print": st.booleans()}
)


@settings(max_examples=20)
@given(st.lists(SEARCHES | OTHERS, max_size=4), st.none() | st.integers(1, 12), LOOKS)
def test_no_text_leaves_the_margins_or_touches_another(puzzles, per_page, look):
    for page in laid_out([*puzzles, RACK], per_page=per_page, title="Club " * 30, **look)[0]:
        for left, top, right, bottom in map(extent, texts(page)):
            assert min(left, top, page.width - right, page.height - bottom) > 9.9
        words = [extent(text) for text in texts(page) if len(text.text) > 2]
        assert not any(
            a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(words, 2)
        )


def test_what_cannot_be_printed_is_named_and_takes_no_number():
    puzzles = [
        square(101, source="big.txt"),
        search(source="jp.txt", title="日本"),
        board(source="torn.cgp", board="3/3"),
        search(source="hi.txt", grid=("कि\tता",), places=()),
        search(source="日本.txt"),
    ]
    printed = print_puzzles(puzzles, "pdf", PrintOptions(file_names=True))
    assert printed.puzzles == puzzles[4:]
    assert printed.warnings == [
        "big.txt is left out: a grid with a side over 100 is too large to print on one page",
        "jp.txt is left out: the bundled font cannot print '日本'; name one that can with --font FILE",
        "torn.cgp is left out: its board is not of the size of its layout",
        "hi.txt is left out: the bundled font cannot print 'कताि'; name one that can with --font FILE",
    ]


@pytest.mark.parametrize(
    ("puzzles", "options", "says"),
    [
        ([], {}, "no puzzle"),
        ([RACK] * 2001, {}, "2,001 puzzles are too many; a PDF holds 2,000"),
        ([square(101)] * 2, {}, "none of the 2 puzzles can be printed"),
        ([RACK], {"title": "日本"}, "the title: the bundled font cannot print"),
        ([RACK], {"title": "Club " * 900, "book": True}, "too long for the title page"),
        ([square(90)], {"paper": "5x8in"}, "too large for this paper"),
    ],
)
def test_refusals(puzzles, options, says):
    with pytest.raises(LexmillError, match=says):
        booklet_pdf(puzzles, PrintOptions(**options))


def words_on(page):
    return " ".join(text.text for text in texts(page) if text.text.strip(" ."))


def test_a_book_has_a_title_page_and_contents_that_lead_to_its_pages():
    long_list = tuple(f"word{n}" for n in range(150))
    puzzles = [square(15, title="Pets", entries=long_list), square(15, title="Birds"), board(), board()]
    pages, _ = laid_out(puzzles, paper="6x9in", book=True, title="Rainy days", author="Tile Bot")
    said = list(map(words_on, pages))
    assert said[:5] == [
        *("Rainy days Tile Bot 4 puzzles", ""),
        *("Contents 1 Pets 6 2 Birds 8 3-4 Board 9 Answers 11 Rainy days 3", "", ""),
    ]
    starts = {6: "1 Pets Find", 7: "1 Pets continued", 8: "2 Birds", 9: "3 Board", 11: "Answers"}
    assert all(said[number - 1].startswith(start) for number, start in starts.items())
    assert (len(pages) % 2, pages[0][:2]) == (0, pytest.approx((152.4, 228.6)))


@pytest.mark.parametrize(("count", "gutter", "inner"), [(2, None, 16), (150, None, 19), (2, "1cm", 22)])
def test_the_gutter_is_on_the_inner_side_and_grows_with_the_book(count, gutter, inner):
    options = {"paper": "6x9in", "book": True, "per_page": 1, "answers": False, "gutter": gutter}
    pages, _ = laid_out([search(difficulty=1)] * count, **options)
    for page, margins in zip(pages[4:6], [(inner, 12), (12, inner)], strict=True):
        xs = [x for each in page.graphics if hasattr(each, "start") for x in (each.start[0], each.end[0])]
        assert (min(xs), page.width - max(xs)) == pytest.approx(margins)


def test_large_print_is_16_points_or_says_where_it_is_not():
    puzzle = square(15, entries=("a long entry " * 5, "cat"), title="Pets " * 12, difficulty=2)
    pages, warnings = laid_out([puzzle] * 2, paper="6x9in", book=True, large_print=True, title="Club")
    assert (min(text.size for page in pages for text in texts(page)), warnings) == (
        pytest.approx(16 * POINT),
        [],
    )
    assert laid_out([puzzle, square(20)], paper="6x9in", large_print=True, book=True)[1] == [
        "puzzle 2: the grid is so large for this paper that its letters are under 16 points"
    ]


def test_answers_have_no_colour_and_name_no_file():
    (_, answers), _ = laid_out([search(source="a.txt"), board(source="b.cgp")])
    assert all(len(set(bytes.fromhex(each.colour[1:]))) == 1 for each in answers.graphics)
    assert not any(name in words_on(answers) for name in ("a.txt", "b.cgp"))


def test_a_mined_puzzles_caption_goes_with_its_answer():
    pages, _ = laid_out([board(caption="Hook Bot, round 2", origin="a.gcg")])
    assert ["Hook Bot" in words_on(page) for page in pages] == [False, True]
