"""The signatures of subsets with blanks. A *stem* is one that still lacks the letter of its last blank.

Subsets from LAST_BIT on come here even without a blank. Their stem is the whole signature.
"""

from lexmill.jit.bits import lowest_bit
from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import IS_WORD, Lexicon
from lexmill.lexicon.lookup import completions, prefetch_completions
from lexmill.scrabble.movegen.memory import ANY_LETTER, LAST_BIT, SUBSETS, Search, SubsetGroup


@inline
def list_stems(
    search: Search, lexicon: Lexicon, group: SubsetGroup, wanted: int, on_board: int, needed: int
) -> int:
    """Queue the stems of the wanted subsets, and return how many there are.

    A *stem* is a signature that still lacks the letter of its last blank. Subsets from LAST_BIT on come here
    even without a blank, and their stem is the whole signature.
    """
    count, index = 0, lowest_bit(wanted)
    while index < group.count:
        subset = group.subset[index]
        count = _add_stems(search, lexicon, subset, on_board + group.hash[index], needed, count)
        later = wanted >> min(index + 1, LAST_BIT)
        index += 1 + lowest_bit(later) if later else SUBSETS
    return count


@inline
def _add_stems(search: Search, lexicon: Lexicon, subset: int, stem: int, needed: int, count: int) -> int:
    """Append a subset's stems: one for each choice of letters for all its blanks but the last.

    Letters are chosen in the alphabet's order, so no choice comes twice. When only the score is sought, a
    letter that is left on the rack is passed over, since a better subset spells those words.
    """
    subsets, queue, hashes = search.subsets, search.queue, lexicon.letter_hashes
    letters = search.rules.alphabet & ~(0 if search.best.has_equity else subsets.letters_left[subset])
    firsts = letters if subsets.blanks[subset] > 2 else 1  # letter 0 adds nothing to a hash
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        seconds = letters & -(1 << first) if subsets.blanks[subset] > 1 else 1
        while seconds:
            second = lowest_bit(seconds)
            seconds &= seconds - 1
            has_needed = (subsets.letters[subset] | 1 << first | 1 << second) & needed
            last_letters = letters & -(1 << second) & (ANY_LETTER if has_needed else needed)
            queue.stems[count] = stem + hashes[first] + hashes[second]
            queue.last_letters[count] = last_letters if subsets.blanks[subset] else IS_WORD
            prefetch_completions(lexicon, queue.stems[count])
            count += 1
    return count


@inline
def complete_stems(search: Search, lexicon: Lexicon, count: int) -> None:
    """Queue a signature for each letter of the last blank that seems to make a word."""
    queue, length = search.queue, search.queue.length
    for index in range(count):
        letters = completions(lexicon, queue.stems[index]) & queue.last_letters[index]
        while letters:
            queue.signatures[length] = queue.stems[index] + lexicon.letter_hashes[lowest_bit(letters)]
            letters &= letters - 1
            length += 1
    queue.length = length
