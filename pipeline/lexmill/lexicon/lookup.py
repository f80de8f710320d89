"""The questions that kernels ask of a lexicon. Each mirrors a builder in `arrays`."""

from lexmill.jit.bits import count_bits, prefetch
from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.filters import may_hold, stored_letters
from lexmill.lexicon.hashing import place_among, place_in

NOWHERE = -1


@inline
def next_letters(tree: Int64s, prefix: int) -> int:
    """Return the letters that can follow a prefix, with IS_WORD if it is a word itself."""
    return tree[prefix, 0]


@inline
def extend_prefix(tree: Int64s, prefix: int, letter: int) -> int:
    """Return the tree's row for the prefix with a letter added, or NOWHERE. `letter` is 1 or more."""
    if prefix == NOWHERE or not tree[prefix, 0] >> letter & 1:
        return NOWHERE
    return tree[prefix, 1] + count_bits(tree[prefix, 0] & ((1 << letter) - 2))


@inline
def is_word(tree: Int64s, prefix: int) -> bool:
    return prefix != NOWHERE and tree[prefix, 0] & 1 != 0


@inline
def may_be_word(lexicon: Lexicon, signature: int) -> int:
    """Return 0 if no word has the letters of this signature, and 1 if one probably has."""
    return may_hold(lexicon.signature_filter, signature)


@inline
def completions(lexicon: Lexicon, signature: int) -> int:
    """Return the letters that complete a signature to a word, and IS_WORD if it is one. A few are false."""
    return stored_letters(
        lexicon.completion_filter, place_in(lexicon.completion_regions, signature), signature
    )


@inline
def neighbours(lexicon: Lexicon, run: int) -> tuple[int, int]:
    """Return the letters that may stand before a run of two or more in any word, and those after it.

    The filter knows only runs that are words. Any letter may stand beside another run.
    """
    cells, unknown = lexicon.neighbour_filter, may_hold(lexicon.run_filter, run) - 1
    before = stored_letters(cells, place_among(len(cells), run), run)
    after = stored_letters(cells, place_among(len(cells), ~run), ~run)
    return before | unknown, after | unknown


@inline
def first_anagram(lexicon: Lexicon, signature: int) -> int:
    """Return the row of `lexicon.anagrams` at which to start scanning for the words with this signature."""
    return place_in(lexicon.anagram_regions, signature)


@inline
def prefetch_anagrams(lexicon: Lexicon, signature: int) -> None:
    """Start to fetch a signature's anagrams from memory, so that many look-ups wait at once."""
    address = lexicon.anagrams.ctypes.data + 16 * first_anagram(lexicon, signature)
    prefetch(address)
    prefetch(address + 48)  # a scan often runs on into the next cache line


@inline
def prefetch_completions(lexicon: Lexicon, signature: int) -> None:
    prefetch(lexicon.completion_filter.ctypes.data + 8 * place_in(lexicon.completion_regions, signature))
