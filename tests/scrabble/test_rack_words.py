import random
from collections import Counter
from itertools import combinations

import pytest

from lexmill.scrabble import rack_words
from lexmill.scrabble.rules import shipped_rules
from tests.helpers import lexicon_of

RULES = shipped_rules("plain")
VALUES = dict(zip(RULES.tiles.letters, RULES.tiles.values, strict=True))


def case(seed, folder):
    chance = random.Random(seed)
    entries = {"".join(chance.choices("AABEQZaz", k=chance.randint(1, 9))) for _ in range(300)}
    rack = "".join(chance.choices("AABEQ?", k=chance.randint(1, 7)))
    short = rack_words.short_words(lexicon_of(sorted(entries), RULES.tiles, folder), RULES)
    return sorted(entry.upper() for entry in entries), rack, short


@pytest.mark.parametrize("seed", range(12))
def test_the_listing_matches_its_definition(seed, tmp_path):
    words, rack, short = case(seed, tmp_path)
    expected = [
        (RULES.tiles.encode("".join(sorted(tiles, key=lambda t: t.replace("?", "_")))), word)
        for size in range(1, len(rack) + 1)
        for tiles in combinations(rack, size)
        for word in words
        if len(word) == size + 1 and set(Counter(tiles) - Counter(word)) <= {"?"} and set(word) - set(tiles)
    ]
    assert list(rack_words.words_by_combination(short, RULES, RULES.tiles.encode(rack))) == expected


@pytest.mark.parametrize("seed", range(12))
def test_each_word_comes_once_with_its_best_score(seed, tmp_path):
    words, rack, short = case(seed, tmp_path)
    expected = {}
    for word in words:
        lacking = sorted(VALUES[letter] for letter in (Counter(word) - Counter(rack)).elements())
        if 1 < len(word) <= 8 and len(lacking) <= rack.count("?") + 1:
            expected[word] = sum(VALUES[letter] for letter in word) - sum(lacking[:-1])
    found = rack_words.scored_words(short, RULES, RULES.tiles.encode(rack))
    assert sorted(zip(found.word, found.score, strict=True)) == sorted(expected.items())
    for word, tiles, extra, _ in zip(*found, strict=True):
        assert not Counter(tiles) - Counter(rack)
        assert len(tiles) + 1 == len(word)
        assert set(Counter(tiles + extra) - Counter(word)) <= {"?"}


def test_the_draw_follows_pythons_generator():
    assert RULES.tiles.decode(rack_words.draw_rack(RULES, 1)) == "LNSHRAU"
