"""One slot, put together from its gaps."""

from typing import NamedTuple

from pipeline.jit.bits import count_bits
from pipeline.jit.kernels import inline
from pipeline.scrabble.equity import POINT
from pipeline.scrabble.movegen.goal import least_worth
from pipeline.scrabble.movegen.memory import ANY_LETTER, SEVERAL, Search
from pipeline.scrabble.rule_tables import DOWN

LAST_BIT = 63  # stands for all later subsets too; only racks of more than seven tiles have so many


class Slot(NamedTuple):
    first_gap: int
    line: int
    start: int
    end: int
    gaps: int  # their squares
    size: int  # how many new tiles
    through: int  # the letter of its one board tile; 0 for none, or SEVERAL


@inline
def slot_at(search: Search, size: int, first: int) -> Slot:
    line, start = search.gaps.line[first] + 0, search.gaps.start[first] + 0
    end = search.gaps.end[first + size - 1] + 0
    gaps = ((1 << end) - (1 << start)) & ~search.board.filled[line]
    letters = search.lines.letters_before[line, end] - search.lines.letters_before[line, start]
    return Slot(first, line, start, end, gaps, size, SEVERAL if end - start > size + 1 else letters)


@inline
def may_have_moves(search: Search, slot: Slot) -> bool:
    """One tile must make a word on this line; and if it makes words both ways, the move is listed across."""
    is_repeat = slot.line & DOWN and slot.gaps & search.board.crossed[slot.line]
    if slot.size == 1 and (is_repeat or not slot.through):
        return False
    return search.by_size.reach[slot.size] >> slot.through & 1 != 0


@inline
def demands(search: Search, slot: Slot) -> tuple[int, int]:
    """The subsets that are wanted here, and the letters of the choosiest gap."""
    gaps = search.gaps
    multiplier, value, cross_words, choosiest = 1, gaps.value_before[slot.first_gap] + 0, 0, ANY_LETTER
    for gap in range(slot.first_gap, slot.first_gap + slot.size):
        multiplier *= gaps.multiplier[gap]
        value += gaps.value[gap]
        cross_words += gaps.cross_word[gap]
        letters = gaps.letters[gap]
        choosiest = letters if count_bits(letters) < count_bits(choosiest) else choosiest
    rest = multiplier * value + cross_words + search.rules.bonus[slot.size]
    return _wanted_subsets(search, slot, POINT * multiplier, POINT * rest), choosiest


@inline
def _wanted_subsets(search: Search, slot: Slot, weight: int, rest: int) -> int:
    """Those of the slot's size that may spell a word and reach a floor, a bit for each."""
    subsets, least = search.subsets, least_worth(search, slot.size) - rest
    by_score, by_equity = search.by_score.floor - rest, search.by_equity.floor - rest
    wanted = 0
    for index in range(search.by_size.count[slot.size]):
        subset = search.by_size.subsets[slot.size, index]
        worth = weight * subsets.value[subset]
        if worth < least:
            break
        is_enough = worth >= min(by_score, by_equity - subsets.gain[subset])
        wanted |= (subsets.reach[subset] >> slot.through & is_enough) << min(index, LAST_BIT)
    return wanted
