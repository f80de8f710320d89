from xml.etree import ElementTree

import pytest

import lexmill
from tests.helpers import PUZZLE
from tests.printing.samples import pdf_pages, pdf_text, svg_texts


def highlights(picture):
    return sum(
        path.get("stroke-opacity") != "1" for path in ElementTree.fromstring(picture).findall("{*}path")
    )


def test_a_solved_puzzle():
    solved = lexmill.solve_word_search(PUZZLE.replace("DOG\n", "DOG, emu\n"))
    assert [(each.word, each.direction) for each in solved.occurrences] == [
        ("CAT", "E"),
        ("COW", "S"),
        ("DOG", "E"),
    ]
    assert (solved.absent, solved.leftover, str(solved).splitlines()[0]) == (["emu"], "X" * 8, "C A T +")
    assert (highlights(solved._repr_svg_()), highlights(solved.picture(answers=False))) == (3, 0)


def test_a_word_that_wraps_is_marked_letter_by_letter():
    assert (
        highlights(lexmill.solve_word_search(PUZZLE, words=["ogx"], wrap=True, directions=["E"]).picture())
        == 3
    )


def test_a_new_puzzle_is_that_of_the_command_and_hides_its_answers(lexmill):
    from lexmill import generate_word_search

    made = generate_word_search(["oak", "elm"], title="<Trees>")
    assert lexmill("generate", "oak", "elm", "--title", "<Trees>", "--seed", made.seed).out == f"{made}\n"
    assert (highlights(made._repr_svg_()), highlights(made.picture(answers=True))) == (0, 2)


@pytest.mark.parametrize(
    ("words", "options", "says"),
    [
        ("oak", {}, "a list of words"),
        (["oak"], {"sise": 9}, "did you mean 'size'"),
        (["oak"], {"size": 2}, "2x2"),
    ],
)
def test_a_wrong_request(words, options, says):
    with pytest.raises(lexmill.InputError, match=says):
        lexmill.generate_word_search(words, **options)


def test_a_new_puzzle_in_svg_has_its_title_no_labels_and_its_text_as_text():
    made = lexmill.generate_word_search(["<script>x</script>", "R&B"], title="a < b\x07", on_problem=print)
    title, heading, _, *rest = svg_texts(made.render("svg"))
    assert [title, heading, *rest] == [
        "a < b",
        "Word search",
        *"".join(made.grid),
        "<script>x</script>",
        "R&B",
    ]


def test_a_new_puzzle_in_pdf_has_an_answer_page_and_is_reproducible():
    made = lexmill.generate_word_search(["кошка", "Crème brûlée"], seed=1, title="Żółw")
    pdf = made.render("pdf")
    assert pdf == made.render("pdf")
    assert [len(pdf_pages(each)) for each in (pdf, made.render("pdf", False))] == [2, 1]
    assert all(word in pdf_text(pdf) for word in ("Żółw", "Answer", "кошка", "Crème brûlée"))


def test_a_letter_that_the_font_lacks_names_the_option():
    with pytest.raises(lexmill.LexmillError, match=r"cannot print .*--font"):
        lexmill.generate_word_search(["日本"], seed=1).render("pdf")
