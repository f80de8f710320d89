"""Listing the slots of a board, each filed under an upper bound on its score."""

from typing import NamedTuple

from pipeline.jit.bits import count_bits, lowest_bit
from pipeline.jit.kernels import inline
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.search.memory import DOWN, SCORES, SEVERAL, Memory

_NO_WORD = 2 * SCORES  # a list that is never visited; filing there is cheaper than a branch


class Opening(NamedTuple):
    """The part of a slot before its first anchor."""

    start: int
    gaps: int
    multiplier: int
    premiums: int  # the most that its letter premiums can add


@inline
def list_slots(memory: Memory) -> None:
    memory.slot_count = memory.highest_bound = 0
    for bucket in range(2 * SCORES):
        memory.first_slot[bucket] = 0
    for line in range(2 * DOWN):
        if memory.anchors[line]:
            dead = _bound_crossed_squares(memory, line)
            anchors = memory.anchors[line] & ~dead
            while anchors:
                _list_around(memory, line, lowest_bit(anchors), dead)
                anchors &= anchors - 1


@inline
def _bound_crossed_squares(memory: Memory, line: int) -> int:
    """Note what the best tile that fits would gain on each. Returns the squares that no tile can take."""
    squares, dead = memory.crossed[line], ~memory.squares[line]
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        dead |= (memory.fitting[line, square] & memory.rack_letters == 0) << square
    squares = memory.crossed[line] & ~dead
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        best, premium = _best_value(memory, memory.fitting[line, square]), memory.letter_premium[line, square]
        memory.premium_gain[square] = (premium - 1) * best
        cross_value = memory.cross_value[line, square] + premium * best
        memory.cross_gain[square] = cross_value * memory.word_premium[line, square]
    return dead


@inline
def _best_value(memory: Memory, letters: int) -> int:
    tiles = 0
    for tile in range(memory.rack_length):
        tiles |= (letters >> (memory.rack[tile] & LETTER) & 1) << tile
    value: int = memory.values[memory.rack[lowest_bit(tiles)]] if tiles else 0
    return value


@inline
def _list_around(memory: Memory, line: int, anchor: int, dead: int) -> None:
    """The slots in which this is the first anchor."""
    start, multiplier, premiums = anchor, 1, 0
    while memory.filled[line] >> (start - 1) & 1:
        start -= 1
    taken = memory.anchors[line] | memory.filled[line] | 1
    gaps = ~memory.filled[line] & -(2 << anchor)
    room = 1 + count_bits(gaps & ((1 << lowest_bit(dead & gaps)) - 1))
    for before in range(memory.rack_length):
        _list_rightwards(memory, line, anchor, Opening(start, before, multiplier, premiums), room)
        start -= 1
        if taken >> start & 1:
            break
        multiplier *= memory.word_premium[line, start]
        premiums += _plain_gain(memory, line, start)


@inline
def _plain_gain(memory: Memory, line: int, square: int) -> int:
    gain: int = (memory.letter_premium[line, square] - 1) * memory.values[memory.rack[0]]
    return gain


@inline
def _list_rightwards(memory: Memory, line: int, anchor: int, opening: Opening, room: int) -> None:
    """The slots with one opening, and up to `room` gaps from the anchor on."""
    start, before, multiplier, premiums = opening
    gaps = ~memory.filled[line] & -(2 << anchor)
    end, slot, cross_words = anchor, memory.slot_count, 0
    for size in range(before + 1, min(memory.rack_length, before + room) + 1):
        is_crossed = memory.crossed[line] >> end & 1
        multiplier *= memory.word_premium[line, end]
        premiums += memory.premium_gain[end] * is_crossed + _plain_gain(memory, line, end) * (1 - is_crossed)
        cross_words += memory.cross_gain[end] * is_crossed
        end = lowest_bit(gaps)
        gaps &= gaps - 1
        letters = memory.letters_before[line, end] - memory.letters_before[line, start]
        through = SEVERAL if end - start - size > 1 else letters
        is_bingo = size == memory.rack_size
        board_value = memory.value_before[line, end] - memory.value_before[line, start]
        base = multiplier * (board_value + premiums) + cross_words + memory.bonus * is_bingo
        bound = min(base + multiplier * memory.best_value[size, through], SCORES - 1)
        bucket = bound + SCORES * is_bingo if memory.sized_reach[size] >> through & 1 else _NO_WORD
        slot += 1
        memory.slot_place[slot] = line | start << 8 | end << 16 | through << 24
        memory.slot_base[slot], memory.slot_multiplier[slot] = base, multiplier
        memory.next_slot[slot], memory.first_slot[bucket] = memory.first_slot[bucket], slot
        memory.highest_bound = max(memory.highest_bound, bound)
    memory.slot_count = slot
