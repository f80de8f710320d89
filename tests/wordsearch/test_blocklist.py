import pytest

from lexmill import generate_word_search
from lexmill.wordsearch.blocklist import blocked_words

ANIMALS = ["cat", "horse", "rabbit", "goat", "sheep", "mouse", "snake", "tiger", "otter", "duck"]


def spelt(puzzle, words):
    """By a search that shares nothing with the generator's."""
    cells = {(x, y): letter for y, row in enumerate(puzzle.grid) for x, letter in enumerate(row)}
    steps = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    lines = " ".join(
        "".join(cells.get((x + n * dx, y + n * dy), "") for n in range(len(puzzle.grid)))
        for x, y in cells
        for dx, dy in steps
        if (x - dx, y - dy) not in cells
    )
    return [word for word in words if word in lines]


def test_no_grid_spells_a_blocked_word_and_one_that_was_clean_is_unchanged():
    blocked, were_clean = blocked_words("en", []), 0
    for seed in range(60):
        plain = generate_word_search(ANIMALS, seed=seed, size=15, blocklist=False)
        careful = generate_word_search(ANIMALS, seed=seed, size=15)
        assert spelt(careful, blocked) == []
        assert (careful.grid == plain.grid) == (not spelt(plain, blocked))
        were_clean += careful.grid == plain.grid
    assert 10 < were_clean < 50


def test_the_users_own_words_are_never_blocked():
    words = ["tit", "peacock", "bass", "wren"]
    assert generate_word_search(words, seed=1, message="class dismissed").words == words


def test_the_list_can_be_extended():
    grids = [generate_word_search(ANIMALS, seed=1, size=15, block=block) for block in ([], ["ee", "ea"])]
    assert [spelt(each, ["EA"]) for each in grids] == [["EA"], []]


@pytest.mark.parametrize(
    ("words", "language"),
    [("OAK ELM JALAPEÑO", "en"), ("NIÑO PERRO GATO", "es"), ("BÄR HUND KATZE", "de"), ("КОТ ДОМ", "ru")],
)
def test_the_words_tell_the_language(words, language):
    assert blocked_words(None, words.split()) == blocked_words(language, [])
    assert min(map(len, blocked_words(language, []))) >= 3
