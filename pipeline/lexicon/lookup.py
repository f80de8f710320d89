"""The questions that kernels ask of a lexicon. Each mirrors a builder in `arrays`."""

from pipeline.jit.bits import count_bits, prefetch, rotate_right
from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import ANAGRAM_HASH, Int64s, Lexicon

NOWHERE = -1


@inline
def next_letters(tree: Int64s, prefix: int) -> int:
    """The letters that can follow a prefix, with IS_WORD if it is a word itself."""
    letters: int = tree[prefix, 0]
    return letters


@inline
def extend(tree: Int64s, prefix: int, letter: int) -> int:
    """The prefix one letter longer, or NOWHERE. `letter` is 1 or more."""
    if prefix == NOWHERE or not tree[prefix, 0] >> letter & 1:
        return NOWHERE
    child: int = tree[prefix, 1] + count_bits(tree[prefix, 0] & ((1 << letter) - 2))
    return child


@inline
def is_word(tree: Int64s, prefix: int) -> bool:
    return prefix != NOWHERE and tree[prefix, 0] & 1 != 0


@inline
def may_be_word(lexicon: Lexicon, signature: int) -> bool:
    cell: int = lexicon.signature_filter[(signature >> 32) & (len(lexicon.signature_filter) - 1)]
    return cell >> (signature & 63) & cell >> (signature >> 6 & 63) & cell >> (signature >> 12 & 63) & 1 != 0


@inline
def completions(lexicon: Lexicon, signature: int) -> int:
    """Every letter that makes a word with these, with IS_WORD if they are one; and a few that do not."""
    cells = lexicon.completion_filter
    first = (signature >> 32) & (len(cells) - 1)
    return (
        rotate_right(cells[first], signature)
        & rotate_right(cells[first ^ 1], signature >> 6)
        & rotate_right(cells[first ^ 2], signature >> 12)
        & rotate_right(cells[first ^ 3], signature >> 18)
    )


@inline
def first_anagram(lexicon: Lexicon, signature: int) -> int:
    """Where in `anagrams` to start scanning for the words with this hash."""
    return ((signature & ANAGRAM_HASH) >> 32) * (2 * len(lexicon.words)) >> 30


@inline
def expect_anagrams(lexicon: Lexicon, signature: int) -> None:
    """Start fetching from memory now, so that many look-ups wait at once."""
    prefetch(lexicon.anagrams.ctypes.data + 16 * first_anagram(lexicon, signature))


@inline
def expect_completions(lexicon: Lexicon, signature: int) -> None:
    cells = lexicon.completion_filter
    prefetch(cells.ctypes.data + 8 * ((signature >> 32) & (len(cells) - 1)))
