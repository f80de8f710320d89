from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexmill.printing import pdf
from lexmill.printing.documents import booklet_pdf, print_puzzles
from lexmill.printing.graphics import Text
from lexmill.printing.printables import PrintOptions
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
        PrintOptions(title="Club {nb}"),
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


@settings(max_examples=20)
@given(st.lists(SEARCHES | OTHERS, min_size=1, max_size=5), st.none() | st.integers(1, 12))
def test_no_text_leaves_the_margins_or_touches_another(puzzles, per_page):
    for page in laid_out(puzzles, per_page=per_page, paper="letter", title="Club " * 60)[0]:
        for left, top, right, bottom in map(extent, texts(page)):
            assert min(left, top, page.width - right, page.height - bottom) > 11.9
        words = [extent(text) for text in texts(page) if len(text.text) > 2]
        assert not any(
            a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(words, 2)
        )


def test_what_cannot_be_printed_is_named_and_takes_no_number():
    puzzles = [
        square(101, source="big.txt"),
        search(source="jp.txt", title="日本"),
        board(source="torn.cgp", board="3/3"),
        search(source="日本.txt"),
    ]
    printed = print_puzzles(puzzles, "pdf", PrintOptions())
    assert printed.puzzles == puzzles[3:]
    assert printed.warnings == [
        "big.txt is left out: a grid with a side over 100 is too small to read on one page",
        "jp.txt is left out: the bundled font cannot print '日本'; name one that can with --font FILE",
        "torn.cgp is left out: its board is not of the size of its layout",
    ]


@pytest.mark.parametrize(
    ("puzzles", "options", "says"),
    [
        ([], {}, "no puzzle"),
        ([RACK] * 2001, {}, "2,001 puzzles are too many; a PDF holds 2,000"),
        ([square(101)] * 2, {}, "none of the 2 puzzles can be printed"),
        ([RACK], {"title": "日本"}, "the title: the bundled font cannot print"),
    ],
)
def test_refusals(puzzles, options, says):
    with pytest.raises(LexmillError, match=says):
        booklet_pdf(puzzles, PrintOptions(**options))
