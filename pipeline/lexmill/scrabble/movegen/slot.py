"""One slot, put together from its gaps."""

from typing import NamedTuple

from lexmill.jit.bits import NUMBERS_AT_ONCE, count_bits, numbers_sharing, sums_reaching
from lexmill.jit.kernels import inline
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.movegen.memory import ANY_LETTER, LAST_BIT, SEVERAL, Search
from lexmill.scrabble.rule_tables import DOWN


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
    """Describe the slot of a size that starts at a gap."""
    line, start = search.gaps.line[first] + 0, search.gaps.start[first] + 0
    end = search.gaps.end[first + size - 1] + 0
    gaps = ((1 << end) - (1 << start)) & ~search.board.filled[line]
    letters = search.lines.letters_before[line, end] - search.lines.letters_before[line, start]
    return Slot(first, line, start, end, gaps, size, SEVERAL if end - start > size + 1 else letters)


@inline
def may_have_moves(search: Search, slot: Slot) -> bool:
    """Rule out a one-tile slot that makes no word on its line, or that repeats a move listed across."""
    is_repeat = slot.line & DOWN and slot.gaps & search.board.crossed[slot.line]
    return slot.size > 1 or (slot.through != 0 and not is_repeat)


@inline
def _wanted_subsets(search: Search, slot: Slot) -> tuple[int, int]:
    """Return a bit for each subset that may give a good play here, and the strictest gap's letters."""
    gaps = search.gaps
    multiplier, value, cross_words, strictest = 1, gaps.value_before[slot.first_gap] + 0, 0, ANY_LETTER
    for gap in range(slot.first_gap, slot.first_gap + slot.size):
        multiplier *= gaps.multiplier[gap]
        value += gaps.value[gap]
        cross_words += gaps.cross_word[gap]
        letters = gaps.letters[gap]
        strictest = letters if count_bits(letters) < count_bits(strictest) else strictest
    rest = multiplier * value + cross_words + search.rules.bonus[slot.size]
    return _filter_subsets(search, slot, POINT * multiplier, POINT * rest, strictest), strictest


@inline
def _filter_subsets(search: Search, slot: Slot, weight: int, rest: int, strictest: int) -> int:
    """Return a bit for each subset of the slot's size that may spell a word there and reach a cutoff."""
    group = search.by_size[slot.size]
    values = group.value.ctypes.data
    wanted = sums_reaching(values, weight, group.zeros.ctypes.data, search.by_score.cutoff - rest)
    wanted |= sums_reaching(values, weight, group.leave_value.ctypes.data, search.by_equity.cutoff - rest)
    is_shared = slot.through != SEVERAL  # then its shortlist cannot depend on this slot's gaps
    sets = group.reach.ctypes.data if is_shared else group.letters.ctypes.data
    wanted &= numbers_sharing(sets, 1 << slot.through if is_shared else strictest)
    return (wanted | -1 << NUMBERS_AT_ONCE) & (2 << min(group.count - 1, LAST_BIT)) - 1
