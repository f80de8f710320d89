"""The questions that kernels ask of a lexicon. Each mirrors a builder in `arrays`."""

from lexmill.jit.bits import count_bits, prefetch
from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.filters import letters_of, may_hold
from lexmill.lexicon.hashing import place_among, place_in

NOWHERE = -1


@inline
def next_letters(tree: Int64s, prefix: int) -> int:
    """The letters that can follow a prefix, with IS_WORD if it is a word itself."""
    return tree[prefix, 0]


@inline
def extend(tree: Int64s, prefix: int, letter: int) -> int:
    """The prefix one letter longer, or NOWHERE. `letter` is 1 or more."""
    if prefix == NOWHERE or not tree[prefix, 0] >> letter & 1:
        return NOWHERE
    return tree[prefix, 1] + count_bits(tree[prefix, 0] & ((1 << letter) - 2))


@inline
def is_word(tree: Int64s, prefix: int) -> bool:
    return prefix != NOWHERE and tree[prefix, 0] & 1 != 0


@inline
def may_be_word(lexicon: Lexicon, signature: int) -> int:
    return may_hold(lexicon.signature_filter, signature)


@inline
def completions(lexicon: Lexicon, signature: int) -> int:
    """Every letter that makes a word with these, with IS_WORD if they are one; and a few that do not."""
    return letters_of(lexicon.completion_filter, place_in(lexicon.completion_regions, signature), signature)


@inline
def neighbours(lexicon: Lexicon, run: int) -> tuple[int, int]:
    """The letters that may stand before a run of two or more in any word, and those after it.

    Only words are known. Any letter may stand beside another run.
    """
    cells, unknown = lexicon.neighbour_filter, may_hold(lexicon.run_filter, run) - 1
    before = letters_of(cells, place_among(len(cells), run), run)
    after = letters_of(cells, place_among(len(cells), ~run), ~run)
    return before | unknown, after | unknown


@inline
def first_anagram(lexicon: Lexicon, signature: int) -> int:
    """Where in `anagrams` to start scanning for the words with this hash."""
    return place_in(lexicon.anagram_regions, signature)


@inline
def expect_anagrams(lexicon: Lexicon, signature: int) -> None:
    """Start fetching from memory now, so that many look-ups wait at once."""
    address = lexicon.anagrams.ctypes.data + 16 * first_anagram(lexicon, signature)
    prefetch(address)
    prefetch(address + 48)  # a scan often runs on into the next cache line


@inline
def expect_completions(lexicon: Lexicon, signature: int) -> None:
    prefetch(lexicon.completion_filter.ctypes.data + 8 * place_in(lexicon.completion_regions, signature))
