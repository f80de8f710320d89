"""The filters never lack a letter, and seldom have one too many."""

import random

import numba
import pytest

from lexmill.batch.precompile import precompile_search
from lexmill.lexicon.arrays import completions, extend_run, neighbours
from lexmill.scrabble.rules import shipped_rules
from tests.helpers import lexicon_of

TILES = shipped_rules("standard").tiles
CHANCE = random.Random(1)
WORDS = {bytes(CHANCE.choices(range(1, 9), k=CHANCE.randint(2, 7))) for _ in range(3000)}
ALPHABET = (2 << len(TILES.letters)) - 2


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    precompile_search()  # which makes their steps known to Numba
    return lexicon_of([TILES.decode(word) for word in WORDS], TILES, tmp_path_factory.mktemp("words"))


@numba.njit
def ask(lexicon, letters):
    run = signature = 0
    for letter in letters:
        run = extend_run(run, lexicon.letter_hashes[letter])
        signature += lexicon.letter_hashes[letter]
    before, after = neighbours(lexicon, run)
    return before, after, completions(lexicon, signature)


def test_neighbours_and_completions_of_words(lexicon):
    runs = {word[start:end] for word in WORDS for start in range(7) for end in range(start, 8)}
    signatures = {bytes(sorted(word)) for word in WORDS}
    absent = false_alarms = 0
    for word in WORDS:
        more = [(letter, bytes([letter])) for letter in range(1, 9)]
        expected = (
            sum((tile + word in runs) << letter for letter, tile in more),
            sum((word + tile in runs) << letter for letter, tile in more),
            sum((bytes(sorted(word + tile)) in signatures) << letter for letter, tile in more),
        )
        for found, letters in zip(ask(lexicon, word), expected, strict=True):
            assert found & letters == letters
            absent += (ALPHABET & ~letters).bit_count()
            false_alarms += (ALPHABET & ~letters & found).bit_count()
    assert false_alarms < absent / 20


def test_any_letter_may_stand_beside_a_run_that_is_no_word(lexicon):
    assert ask(lexicon, bytes([20, 21, 22]))[:2] == (-1, -1)
