import re

import pytest

from lexmill import generate_word_search
from lexmill.printing.graphics import LEFT, Text
from lexmill.printing.worksheet import draw_worksheet
from lexmill.support.errors import LexmillError
from lexmill.wordsearch.generator import generate
from lexmill.wordsearch.options import GenerateOptions
from tests.printing.samples import pdf_text, svg_texts


def test_svg_keeps_text_as_text():
    made = generate_word_search(["<script>x</script>", "R&B"], title="a < b\x07", on_problem=print)
    assert svg_texts(made.render("svg")) == ["a < b", *"".join(made.grid), "<script>x</script>", "R&B"]


@pytest.mark.parametrize("count", [1, 30, 300])
def test_every_entry_is_on_a_page_and_within_it(count):
    words = [f"{a}{b}word" for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmno"][:count]
    pages = draw_worksheet(generate(words, GenerateOptions(), print), "letter", answers=False)
    texts = [(page, graphic) for page in pages for graphic in page.graphics if isinstance(graphic, Text)]
    assert [text.text for _, text in texts if text.anchor == LEFT] == words
    assert all(0 < text.x < page.width and 0 < text.y < page.height - 10 for page, text in texts)


def test_the_pdf_has_an_answer_page_and_is_reproducible():
    made = generate_word_search(["кошка", "חתול"], seed=1)
    pdf = made.render("pdf")
    assert pdf == made.render("pdf")
    assert b"/FontFile2" in pdf
    assert [len(re.findall(rb"/Type /Page\b", one)) for one in (pdf, made.render("pdf", False))] == [2, 1]


def test_the_pdf_holds_accented_and_cyrillic_text():
    text = pdf_text(generate_word_search(["кошка", "Crème brûlée"], seed=1, title="Żółw").render("pdf"))
    assert all(word in text for word in ("Żółw: answers", "кошка", "Crème brûlée"))


def test_a_letter_that_the_font_lacks_names_the_option():
    with pytest.raises(LexmillError, match=r"cannot print .*--font"):
        generate_word_search(["日本"], seed=1).render("pdf")
