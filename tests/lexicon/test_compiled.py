import gzip
import lzma
import random
from functools import partial
from string import ascii_uppercase as LATIN

import pytest

from lexmill.lexicon import indices
from lexmill.lexicon.index_tables import build_tables
from lexmill.lexicon.languages import KWG_ORDERS
from lexmill.lexicon.wordlist import WrongAlphabetError, open_wordlist
from lexmill.scrabble.rules import shipped_rules
from lexmill.support.errors import LexmillError
from tests.graph_files import dawg, kwg, old_dawg
from tests.helpers import GAME, POSITION, WORDS

ENGLISH = sorted(WORDS.upper().split())
WRITERS = [kwg, dawg, old_dawg, partial(old_dawg, playability=b"")]


@pytest.fixture
def built(tmp_path):
    def build(data, rules="standard"):
        (tmp_path / "list.txt").write_bytes(data)
        return build_tables(open_wordlist(tmp_path / "list.txt"), shipped_rules(rules).tiles)

    return build


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize("write", WRITERS)
def test_a_graph_is_indexed_as_its_text_is(write, pack, built):
    graph, text = built(pack(write([*ENGLISH, "A" * 40], LATIN))), built(WORDS.encode())
    assert graph.signatures.equals(text.signatures)
    assert graph.prefixes.equals(text.prefixes)
    assert (graph.unspellable, graph.notes) == (1, [])


@pytest.mark.parametrize("write", WRITERS)
def test_a_file_cut_anywhere_is_refused(write, built):
    data = write(["AT", "CAT", "CATS"], "ACST")
    for size in range(2, len(data)):
        with pytest.raises(LexmillError, match="word list"):
            built(data[:size])


def test_a_dawg_whose_hash_looks_like_a_kwg(built):
    assert built(dawg(["AT"], "TA", b"\0\x40" + bytes(14))).signatures["word"].to_list() == ["AT"]


def test_text_is_never_a_graph(built):
    assert built("\ufeffAT\nCAT".encode("utf-16-le")).signatures["word"].to_list() == ["AT", "CAT"]
    for encoding in ("utf-16-le", "utf-32-be"):
        with pytest.raises(LexmillError, match="binary data"):
            built(("AT\nCAT\n" if "16" in encoding else "ŁAD\n").encode(encoding))


@pytest.mark.parametrize("write", [kwg, dawg])
def test_two_tiles_do_not_join_into_one(write, built):
    tables = built(write(["C-H-E", "CH-E"], KWG_ORDERS["spanish"]), "spanish")
    assert tables.signatures["signature"].to_list() == ["CEH", "[CH]E"]


def test_a_dawg_names_its_letters(built):
    tables = built(dawg(["|CH|-É", "ЖE"], ["É", "Ж", "|CH|", "E"]), "french")
    assert (tables.signatures["word"].to_list(), tables.unspellable) == (["CHE"], 1)


def test_quackle_has_its_own_order(built):
    tables = built(old_dawg(["BLÅBÆR", "ZØ"], LATIN + "ÆØÅÜÄÖ"), "norwegian")
    assert tables.signatures["word"].to_list() == ["BLÅBÆR", "ZØ"]


@pytest.mark.parametrize("language", KWG_ORDERS)
def test_shipped_sets_are_in_the_engines_order(language):
    assert shipped_rules(language.replace("english", "standard")).tiles.letters == KWG_ORDERS[language]


def test_a_run_grades_and_searches_with_a_graph(archive):
    grid = "Ż A B A\nC C C C\nD D D D\nK O T Y\n"
    archive.write({"g.gcg": "#tile-distribution polish\n" + GAME, "p.txt": grid})
    path = archive.root / "OSPS49.kwg.gz"
    path.write_bytes(gzip.compress(kwg(["ŻABA", "KOTY", "CAT"], KWG_ORDERS["polish"])))
    archive.run(wordlist=path)
    assert archive.rows("games", "lexicon") == ["OSPS49"]
    assert archive.rows("turns", "invalid_words") == [None, "EDITORS CATS", "HIRE"]
    assert archive.rows("puzzle_words", "word") == ["KOTY", "ŻABA"]
    archive.run(wordlist=path.rename(archive.root / "mine.kwg"))
    assert "start the file's name" in archive.rows("problems", "message", source="p.txt")[0]


def tiles_of(language):
    return shipped_rules(language.replace("english", "standard")).tiles


def drawn_from_the_bag(language, count=1200):
    """A graph of made-up words, whose letters are as frequent as the language's tiles."""
    tiles, chance = tiles_of(language), random.Random(1)
    words = ["-".join(chance.choices(tiles.letters, tiles.counts, k=5)) for _ in range(count)]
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
    many = ["".join(sorted(chance.choices(LATIN, k=5))) for _ in range(50)]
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
