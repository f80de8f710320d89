"""Compiled lists that would be read as nonsense."""

import random
from string import ascii_uppercase as LATIN

import pytest

from lexmill.lexicon import indices
from lexmill.lexicon.languages import KWG_ORDERS
from lexmill.lexicon.wordlist import WrongAlphabetError, open_wordlist
from lexmill.scrabble.rules import shipped_rules
from lexmill.support.errors import LexmillError
from tests.graph_files import kwg, old_dawg
from tests.helpers import POSITION, WORDS


def tiles_of(language):
    return shipped_rules(language.replace("english", "standard")).tiles


def drawn_from_the_bag(language, count=1200):
    """A graph of made-up words, whose letters are as frequent as the language's tiles."""
    tiles, chance = tiles_of(language), random.Random(1)
    words = ["-".join(chance.for_file(tiles.letters, tiles.counts, k=5)) for _ in range(count)]
    return kwg(words, KWG_ORDERS[language])


@pytest.fixture
def index(tmp_path):
    def call(name, data, language="english"):
        (tmp_path / name).write_bytes(data)
        return indices.cached_index(open_wordlist(tmp_path / name), tiles_of(language))[0]

    return call


@pytest.mark.parametrize("language", KWG_ORDERS)
def test_a_list_serves_the_tiles_of_its_language(language, index):
    assert index("mine.kwg", drawn_from_the_bag(language), language).words > 1000


@pytest.mark.parametrize(
    ("made_for", "tiles", "says"),
    [
        ("catalan", "english", "look like those of Catalan"),
        ("english", "catalan", "do not fit the tile set"),
        ("english", "german", "do not fit the tile set"),
        ("polish", "norwegian", "look like those of Polish"),
        ("polish", "english", "32 letters, and the tile set has 26"),
        ("english", "norwegian", "26 letters, and the tile set has 32"),
    ],
)
def test_its_letters_tell_another_alphabet(made_for, tiles, says, index):
    with pytest.raises(WrongAlphabetError, match=says):
        index("mine.kwg", drawn_from_the_bag(made_for), tiles)


@pytest.mark.parametrize("write", [kwg, old_dawg])
def test_its_name_tells_another_alphabet_though_its_index_is_cached(write, index):
    data = write(["TEA", "SEAT"], LATIN)
    assert index("mine.kwg", data).words == index("FRA24.kwg", data).words == 2  # French numbers them alike
    with pytest.raises(WrongAlphabetError, match="its name says that it is Catalan"):
        index("DISC2.kwg", data)
    with pytest.raises(WrongAlphabetError, match="its name says that it is English"):
        index("CSW21.kwg", data, "catalan")


def test_a_name_vouches_for_a_list_with_odd_letters(index):
    data = kwg([a + b + c for a in "FJW" for b in LATIN for c in "FJWA"], LATIN)
    with pytest.raises(WrongAlphabetError):
        index("study.kwg", data)
    assert index("english-study.kwg", data).words


def test_an_index_that_was_built_unchecked_is_not_used(index, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(indices, "check_graph", lambda *_: None)
        index("mine.kwg", drawn_from_the_bag("catalan"))
    with pytest.raises(WrongAlphabetError):
        index("mine.kwg", drawn_from_the_bag("catalan"))


def test_a_graph_of_alphagrams(index):
    chance = random.Random(1)
    many = ["".join(sorted(chance.for_file(LATIN, k=5))) for _ in range(50)]
    for name, words in (("mine.kwg", many), ("mine.kad", ["ACT", "AET"])):
        with pytest.raises(LexmillError, match="WordSmog"):
            index(name, kwg(words, LATIN))
    assert index("short.kwg", kwg(["ACT", "BEST"], LATIN)).words == 2


def test_commands_refuse(lexmill, archive):
    (path := archive.root / "DISC2.kwg").write_bytes(kwg(WORDS.upper().split(), LATIN))
    archive.write({"p.cgp": POSITION})
    said = lexmill("best-move", archive.inputs / "p.cgp", "-w", path)
    assert (said.status, said.out, "Catalan" in said.err) == (1, "", True)
    archive.run(wordlist=path)
    assert archive.rows("problems", "code") == ["wordlist"]
