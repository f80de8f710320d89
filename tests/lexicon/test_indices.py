import uuid

import numpy as np
import polars as pl
import pytest

from lexmill.lexicon.indices import cached_index, load_lexicon
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble.rules import shipped_rules


def index_of(tmp_path, text, rules="standard"):
    (tmp_path / "list.txt").write_text(f"# {uuid.uuid4()}\n{text}", encoding="utf-8")
    wordlist, tiles = open_wordlist(tmp_path / "list.txt"), shipped_rules(rules).tiles
    return *cached_index(wordlist, tiles), (wordlist, tiles)


def test_the_tables_hold_signatures_and_the_prefix_tree(tmp_path):
    index, folder, _ = index_of(tmp_path, "cat Cat at cab café b2")
    assert pl.read_parquet(folder / "signatures.parquet").rows() == [
        ("AT", "AT", 2, 2, 1),
        ("CAB", "ABC", 3, 7, 1),
        ("CAT", "ACT", 3, 5, 2),
    ]
    prefixes = pl.read_parquet(folder / "prefixes.parquet")
    assert prefixes["prefix"].to_list() == ["", "A", "C", "AT", "CA", "CAB", "CAT"]
    assert prefixes.row(4) == ("CA", False, 1 << 2 | 1 << 20, 5)
    assert prefixes.filter("is_word")["prefix"].to_list() == ["AT", "CAB", "CAT"]
    assert index.remarks() == ["2 entries cannot be spelt with the tile set"]


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        ("french", "été œuf", [("ETE", 3), ("OEUF", 4)]),
        ("german", "größe", [("GRÖSSE", 6)]),
        ("spanish", "año chillón", [("AÑO", 3), ("CHILLON", 5)]),
        ("catalan", "col·legi any", [("ANY", 2), ("COL·LEGI", 6)]),
    ],
)
def test_words_are_spelt_in_each_games_tiles(rules, text, expected, tmp_path):
    _, folder, _ = index_of(tmp_path, text, rules)
    assert pl.read_parquet(folder / "signatures.parquet").select("word", "length").rows() == expected


@pytest.mark.parametrize("name", ["signatures.parquet", "prefixes.parquet", "index.json", "arrays-*.npz"])
def test_damage_is_noticed_and_mended(name, tmp_path):
    _, folder, source = index_of(tmp_path, "cat at cab")
    whole = load_lexicon(*source)
    (path,) = folder.glob(name)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 :: 3] = bytes(len(data[len(data) // 2 :: 3]))
    path.write_bytes(data)
    load_lexicon.cache_clear()
    assert all(map(np.array_equal, load_lexicon(*source), whole))
    assert path.read_bytes() != data
