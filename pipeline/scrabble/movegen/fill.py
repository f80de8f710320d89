"""Filling one slot: the words of its shortlist that fit it, and their scores."""

from pipeline import limits
from pipeline.jit.bits import count_bits, lowest_bit
from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import HEAD_LETTERS, Int64s, Lexicon
from pipeline.lexicon.tiles import LETTER
from pipeline.scrabble.movegen import packing
from pipeline.scrabble.movegen.memory import ANY_LETTER, CHUNK, DOWN, SCORES, Memory
from pipeline.scrabble.movegen.shortlist import shortlist
from pipeline.scrabble.movegen.slot import Slot, slot_at
from pipeline.scrabble.movegen.sorted_rack import rack_has


@inline
def fill_slot(memory: Memory, lexicon: Lexicon, index: int, shortlists: Int64s, moves: Int64s) -> None:
    queued = memory.queue[index]
    slot = slot_at(memory, queued.slot_size, queued.first_gap)
    first, last = shortlist(memory, lexicon, shortlists, slot, queued)
    while first < last:
        count = _sift(memory, slot, shortlists, first, min(last, first + CHUNK))
        first += CHUNK
        fixed_score = _weigh_gaps(memory, slot) if count else 0
        for likely in range(count):
            row = memory.likely[likely]
            _try_word(memory, lexicon, slot, fixed_score, shortlists[row, 0], shortlists[row, 1], moves)


@inline
def _sift(memory: Memory, slot: Slot, shortlists: Int64s, first: int, last: int) -> int:
    """The board's tiles and two crossed squares turn most words away by their heads alone."""
    mask, known = _known_letters(memory, slot)
    crossed = (slot.gaps & memory.crossed[slot.line]) >> slot.start & (1 << HEAD_LETTERS) - 1
    shift, fitting = _first_crossed(memory, slot, crossed)
    next_shift, next_fitting = _first_crossed(memory, slot, crossed & (crossed - 1))
    count = 0
    for row in range(first, last):
        head = shortlists[row, 0]
        fits = fitting >> (head >> shift & LETTER) & next_fitting >> (head >> next_shift & LETTER)
        memory.likely[count] = row
        count += (head & mask == known) & fits
    return count


@inline
def _first_crossed(memory: Memory, slot: Slot, offsets: int) -> tuple[int, int]:
    """Where that square's letter is in a head, and the letters that fit it."""
    offset = lowest_bit(offsets) if offsets else 0
    return 6 * offset, memory.fitting[slot.line, slot.start + offset] if offsets else ANY_LETTER


@inline
def _known_letters(memory: Memory, slot: Slot) -> tuple[int, int]:
    """Which bits of a word's head the slot's length and board tiles decide, and their values."""
    length = min(slot.end - slot.start, HEAD_LETTERS)
    mask, head = -1 << 6 * length, 0
    offsets = ~slot.gaps >> slot.start & (1 << length) - 1
    while offsets:
        offset = lowest_bit(offsets)
        offsets &= offsets - 1
        mask |= LETTER << 6 * offset
        head |= (memory.tiles[slot.line, slot.start + offset] & LETTER) << 6 * offset
    return mask, head


@inline
def _weigh_gaps(memory: Memory, slot: Slot) -> int:
    """Note where each new tile goes and what it is multiplied by. Returns the score of all else."""
    multiplier = 1
    for gap in range(slot.first_gap, slot.first_gap + slot.size):
        multiplier *= memory.gap_multiplier[gap]
    on_board = memory.value_before[slot.line, slot.end] - memory.value_before[slot.line, slot.start]
    score: int = on_board * multiplier + memory.size_bonus[slot.size]
    gaps = slot.gaps
    for tile in range(slot.size):
        square = lowest_bit(gaps)
        gaps &= gaps - 1
        cross_multiplier = memory.word_premium[slot.line, square] * (memory.crossed[slot.line] >> square & 1)
        memory.offset[tile] = square - slot.start
        memory.weight[tile] = memory.letter_premium[slot.line, square] * (multiplier + cross_multiplier)
        score += memory.cross_value[slot.line, square] * cross_multiplier
    return score


@inline
def _try_word(
    memory: Memory, lexicon: Lexicon, slot: Slot, score: int, head: int, word: int, moves: Int64s
) -> None:
    """Record the word if it fits and the rack has its letters. This check, not the hash, is the proof."""
    if slot.end - slot.start >= HEAD_LETTERS and not _tail_fits(memory, lexicon, slot, word):
        return
    fits, tally = 1, 0
    for tile in range(slot.size):
        offset = memory.offset[tile]
        letter = (head >> 6 * offset if offset < HEAD_LETTERS else lexicon.words[word, offset] + 0) & LETTER
        fits &= memory.gap_letters[slot.first_gap + tile] >> letter
        memory.points[tile] = points = memory.weight[tile] * memory.values[letter]
        memory.tally[tile] = memory.tally_of[letter]
        score += points
        tally += memory.tally_of[letter]
    if fits and score >= memory.floor:
        move = _packed_place(slot) | word << packing.WORD[0]
        if rack_has(memory, tally):
            _record(memory, score, move, moves)
        if memory.rack_blanks:
            _place_blanks(memory, slot.size, score, tally, move, moves)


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
def _place_blanks(
    memory: Memory, size: int, full_score: int, full_tally: int, move: int, moves: Int64s
) -> None:
    """Every way to play some of the tiles as blanks: each set of later blanks, then the first blank."""
    later = 0
    while later < 1 << size:
        score, tally, rest = full_score, full_tally, later
        while rest:
            score -= memory.points[lowest_bit(rest)]
            tally -= memory.tally[lowest_bit(rest)]
            rest &= rest - 1
        firsts = 0
        for tile in range(lowest_bit(later | 1 << size)):
            firsts |= rack_has(memory, tally - memory.tally[tile]) << tile
        while firsts:
            tile = lowest_bit(firsts)
            firsts &= firsts - 1
            if score - memory.points[tile] >= memory.floor:
                _record(memory, score - memory.points[tile], move | later | 1 << tile, moves)
        if memory.rack_blanks == 1:
            break
        later += 1 if count_bits(later) < memory.rack_blanks - 1 else later & -later


@inline
def _packed_place(slot: Slot) -> int:
    vertical = slot.line // DOWN
    x, y = (slot.line - DOWN, slot.start) if vertical else (slot.start, slot.line)
    squares = vertical << packing.VERTICAL[0] | (y - 1) << packing.Y[0] | (x - 1) << packing.X[0]
    return slot.size << packing.TILES_USED[0] | squares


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
