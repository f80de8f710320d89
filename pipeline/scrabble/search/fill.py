"""Filling one slot: the words of its shortlist that fit it, and their scores."""

from typing import NamedTuple

from pipeline import limits
from pipeline.jit import count_bits, inline, lowest_bit
from pipeline.lexicon.arrays import HEAD_LETTERS, Int64s, Lexicon
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.search import packing
from pipeline.scrabble.search.memory import ANY_LETTER, DOWN, SCORES, SEVERAL, Memory
from pipeline.scrabble.search.rack import rack_has
from pipeline.scrabble.search.shortlist import shortlist


class Slot(NamedTuple):
    line: int
    start: int
    end: int
    gaps: int
    multiplier: int


@inline
def fill_slot(memory: Memory, lexicon: Lexicon, index: int, shortlists: Int64s, moves: Int64s) -> None:
    line, start, end = memory.slot_line[index] + 0, memory.slot_start[index] + 0, memory.slot_end[index] + 0
    gaps = ((1 << end) - (1 << start)) & ~memory.filled[line]
    slot = Slot(line, start, end, gaps, memory.slot_multiplier[index] + 0)
    size, crossed = count_bits(gaps), gaps & memory.crossed[line]
    # One tile that makes words both ways is one move, and it is listed across.
    if end - start < 2 or (line & DOWN and size == 1 and crossed):
        return
    through, signature, known_mask, known_head = _board_tiles(memory, lexicon, slot)
    least_value = max(0, (memory.floor - memory.slot_base[index] + slot.multiplier - 1) // slot.multiplier)
    first, last = shortlist(memory, lexicon, shortlists, size, through, signature, least_value)
    # The board's tiles and one crossed square turn most words away by their heads alone.
    shift, fitting = 0, ANY_LETTER
    if crossed and lowest_bit(crossed) - start < HEAD_LETTERS:
        shift, fitting = 6 * (lowest_bit(crossed) - start), memory.fitting[line, lowest_bit(crossed)]
    fixed_score = -1
    for row in range(first, last):
        head = shortlists[row, 0]
        if (head & known_mask == known_head) & fitting >> (head >> shift & LETTER):
            if fixed_score < 0:
                fixed_score = _weigh_gaps(memory, slot)
            if _spell(memory, lexicon, slot, head, shortlists[row, 1]):
                _place_tiles(memory, slot, fixed_score, shortlists[row, 1], moves)


@inline
def _board_tiles(memory: Memory, lexicon: Lexicon, slot: Slot) -> tuple[int, int, int, int]:
    """The slot's one board letter (0 for none, or SEVERAL), their hash, and what they fix of a head."""
    through = signature = head = 0
    mask = -1 << 6 * min(slot.end - slot.start, HEAD_LETTERS)
    squares = ((1 << slot.end) - (1 << slot.start)) ^ slot.gaps
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        letter = memory.tiles[slot.line, square] & LETTER
        through = SEVERAL if through else letter
        signature += lexicon.letter_hashes[letter]
        if square - slot.start < HEAD_LETTERS:
            mask |= LETTER << 6 * (square - slot.start)
            head |= letter << 6 * (square - slot.start)
    return through, signature, mask, head


@inline
def _weigh_gaps(memory: Memory, slot: Slot) -> int:
    """Note what each new tile must fit and is multiplied by. Returns the score of all else."""
    size = score = 0
    for square in range(slot.start, slot.end):
        if slot.gaps >> square & 1:
            is_crossed = memory.crossed[slot.line] >> square & 1
            cross_multiplier = memory.word_premium[slot.line, square] * is_crossed
            memory.offset[size] = square - slot.start
            memory.pattern[size] = memory.fitting[slot.line, square] if is_crossed else ANY_LETTER
            memory.weight[size] = memory.letter_premium[slot.line, square] * (slot.multiplier + cross_multiplier)
            score += memory.cross_value[slot.line, square] * cross_multiplier
            size += 1
        else:
            score += memory.values[memory.tiles[slot.line, square]] * slot.multiplier
    bonus: int = memory.bonus * (size == memory.rack_size)
    return score + bonus


@inline
def _spell(memory: Memory, lexicon: Lexicon, slot: Slot, head: int, word: int) -> bool:
    """Note the word's letter for each gap, and say whether all of them fit."""
    if slot.end - slot.start >= HEAD_LETTERS and not _tail_fits(memory, lexicon, slot, word):
        return False
    fits = 1
    for tile in range(count_bits(slot.gaps)):
        offset = memory.offset[tile]
        letter = head >> 6 * offset & LETTER if offset < HEAD_LETTERS else lexicon.words[word, offset] & LETTER
        memory.letter[tile] = letter
        fits &= memory.pattern[tile] >> letter
    return fits != 0


@inline
def _tail_fits(memory: Memory, lexicon: Lexicon, slot: Slot, word: int) -> bool:
    length = slot.end - slot.start
    if length >= lexicon.words.shape[1] or lexicon.words[word, length]:
        return False
    for square in range(slot.start + HEAD_LETTERS, slot.end):
        tile = memory.tiles[slot.line, square]
        if not slot.gaps >> square & 1 and tile & LETTER != lexicon.words[word, square - slot.start]:
            return False
    return True


@inline
def _place_tiles(memory: Memory, slot: Slot, fixed_score: int, word: int, moves: Int64s) -> None:
    """Record each way that the rack has these letters. This check, not the hash, is the proof."""
    size = count_bits(slot.gaps)
    full_score, full_tally = fixed_score, 0
    for tile in range(size):
        full_score += memory.weight[tile] * memory.values[memory.letter[tile]]
        full_tally += memory.tally_of[memory.letter[tile]]
    move = _packed_place(slot) | word << packing.WORD[0]
    blanks = 0
    while blanks < 1 << size and full_score >= memory.floor:
        score, tally, rest = full_score, full_tally, blanks
        while rest:
            tile = lowest_bit(rest)
            rest &= rest - 1
            score -= memory.weight[tile] * memory.values[memory.letter[tile]]
            tally -= memory.tally_of[memory.letter[tile]]
        if rack_has(memory, tally) and score >= memory.floor:
            _record(memory, score, move | blanks, moves)
        if not memory.rack_blanks:
            break
        # On to the next set of tiles that the rack has enough blanks for.
        blanks += 1 if count_bits(blanks) < memory.rack_blanks else blanks & -blanks


@inline
def _packed_place(slot: Slot) -> int:
    vertical = slot.line // DOWN
    x, y = (slot.line - DOWN, slot.start) if vertical else (slot.start, slot.line)
    squares = vertical << packing.VERTICAL[0] | (y - 1) << packing.Y[0] | (x - 1) << packing.X[0]
    return count_bits(slot.gaps) << packing.TILES_USED[0] | squares


@inline
def _record(memory: Memory, score: int, move: int, moves: Int64s) -> None:
    """Keep a move, and raise the floor as far as leaves `top` moves on or above it."""
    if memory.move_count < len(moves):
        moves[memory.move_count] = (limits.MOVE_SCORE - score) << packing.SHORTFALL[0] | move
    memory.move_count += 1
    memory.score_counts[min(score, SCORES - 1)] += 1
    memory.kept += 1
    while memory.kept - memory.score_counts[memory.floor] >= memory.top:
        memory.kept -= memory.score_counts[memory.floor]
        memory.floor += 1
