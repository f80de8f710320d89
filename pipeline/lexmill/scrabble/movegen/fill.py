"""Filling one slot: finding the words of its shortlist that fit the board and the rack, and scoring them."""

from lexmill.jit.bits import count_bits, lowest_bit
from lexmill.jit.kernels import inline
from lexmill.lexicon.arrays import HEAD_LETTERS, Int64s, Lexicon
from lexmill.lexicon.tiles import LETTER
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.anagrams import Slot, get_shortlist, slot_at
from lexmill.scrabble.movegen.cutoffs import least_score, offer_play
from lexmill.scrabble.movegen.memory import ANY_LETTER, CHUNK, QueuedSlot, Search
from lexmill.scrabble.movegen.rack import rack_has, subset_of
from lexmill.scrabble.rule_tables import DOWN


@inline
def fill_slot(
    search: Search, lexicon: Lexicon, queued: QueuedSlot, word_buffer: Int64s, moves: Int64s
) -> None:
    """Offer every play that a queued slot's shortlist gives."""
    slot = slot_at(search, queued.slot_size, queued.first_gap)
    first, last = get_shortlist(search, lexicon, word_buffer, slot, queued)
    while first < last:
        count = _filter_by_head(search, slot, word_buffer, first, min(last, first + CHUNK))
        first += CHUNK
        fixed_score = _prepare_scoring(search, slot) if count else 0
        for index in range(count):
            row = search.filling.kept_rows[index]
            _try_word(search, lexicon, slot, fixed_score, word_buffer[row, 0], word_buffer[row, 1], moves)


@inline
def _filter_by_head(search: Search, slot: Slot, word_buffer: Int64s, first: int, last: int) -> int:
    """Keep the rows whose heads fit the board's tiles and the first two cross-checks. Return how many."""
    mask, known = _known_letters(search, slot)
    crossed = (slot.gaps & search.board.crossed[slot.line]) >> slot.start & (1 << HEAD_LETTERS) - 1
    shift, cross_check = _first_cross_check(search, slot, crossed)
    next_shift, next_cross_check = _first_cross_check(search, slot, crossed & (crossed - 1))
    count = 0
    for row in range(first, last):
        head = word_buffer[row, 0]
        fits = cross_check >> (head >> shift & LETTER) & next_cross_check >> (head >> next_shift & LETTER)
        search.filling.kept_rows[count] = row
        count += (head & mask == known) & fits
    return count


@inline
def _first_cross_check(search: Search, slot: Slot, offsets: int) -> tuple[int, int]:
    """Return the shift in a head, and the cross-check, of the lowest of these offsets in the slot."""
    offset = lowest_bit(offsets) if offsets else 0
    return 6 * offset, search.lines.cross_check[slot.line, slot.start + offset] if offsets else ANY_LETTER


@inline
def _known_letters(search: Search, slot: Slot) -> tuple[int, int]:
    """Return the bits of a word's head that the slot's length and board tiles decide, and their values."""
    length = min(slot.end - slot.start, HEAD_LETTERS)
    mask, head = -1 << 6 * length, 0
    offsets = ~slot.gaps >> slot.start & (1 << length) - 1
    while offsets:
        offset = lowest_bit(offsets)
        offsets &= offsets - 1
        mask |= LETTER << 6 * offset
        head |= (search.board.tiles[slot.line, slot.start + offset] & LETTER) << 6 * offset
    return mask, head


@inline
def _prepare_scoring(search: Search, slot: Slot) -> int:
    """Record where each new tile goes and what it is multiplied by. Return the score of all else."""
    rules, lines, filling = search.rules, search.lines, search.filling
    multiplier = 1
    for gap in range(slot.first_gap, slot.first_gap + slot.size):
        multiplier *= search.gaps.multiplier[gap]
    on_board = lines.value_before[slot.line, slot.end] - lines.value_before[slot.line, slot.start]
    score = on_board * multiplier + rules.bonus[slot.size]
    gaps, crossed = slot.gaps, search.board.crossed[slot.line]
    for tile in range(slot.size):
        square = lowest_bit(gaps)
        gaps &= gaps - 1
        cross_multiplier = rules.word_premium[slot.line, square] * (crossed >> square & 1)
        filling.offset[tile] = square - slot.start
        filling.weight[tile] = rules.letter_premium[slot.line, square] * (multiplier + cross_multiplier)
        score += lines.cross_value[slot.line, square] * cross_multiplier
    return score


@inline
def _try_word(
    search: Search, lexicon: Lexicon, slot: Slot, score: int, head: int, word: int, moves: Int64s
) -> None:
    """Score a shortlisted word in its slot, and offer each way in which the rack can play it.

    `word` is its row in the lexicon, and `head` is its first letters packed into one number. `score` starts
    as the points that do not depend on the word. The rack is checked again, because hashes can collide.
    """
    rack, filling = search.rack, search.filling
    if slot.end - slot.start >= HEAD_LETTERS and not _tail_fits(search, lexicon, slot, word):
        return
    fits, tally = 1, 0
    for tile in range(slot.size):
        offset = filling.offset[tile]
        letter = (head >> 6 * offset if offset < HEAD_LETTERS else lexicon.words[word, offset] + 0) & LETTER
        fits &= search.gaps.letters[slot.first_gap + tile] >> letter
        filling.points[tile] = points = filling.weight[tile] * search.rules.values[letter]
        filling.tally[tile] = rack.tally_of[letter]
        score += points
        tally += rack.tally_of[letter]
    if fits and POINT * score >= least_score(search, slot.size):
        move = _pack_slot(slot) | word << packing.WORD[0]
        if rack_has(rack, tally):
            offer_play(search, score, subset_of(rack, tally, 0), move, moves)
        if rack.blanks:
            _place_blanks(search, slot.size, score, tally, move, moves)


@inline
def _tail_fits(search: Search, lexicon: Lexicon, slot: Slot, word: int) -> bool:
    """Check what the head of a long word cannot tell: its length, and its letters after the tenth."""
    length = slot.end - slot.start
    if length >= lexicon.words.shape[1] or lexicon.words[word, length]:
        return False
    for square in range(slot.start + HEAD_LETTERS, slot.end):
        tile = search.board.tiles[slot.line, square]
        if not slot.gaps >> square & 1 and tile & LETTER != lexicon.words[word, square - slot.start]:
            return False
    return True


@inline
def _place_blanks(
    search: Search, size: int, full_score: int, full_tally: int, move: int, moves: Int64s
) -> None:
    """Offer every way to play some of the new tiles as blanks. A blank scores nothing and spares the rack.

    `later` is the set of all blanks but the first, so with one blank on the rack the loop runs once.
    """
    rack, filling = search.rack, search.filling
    later = 0
    while later < 1 << size:
        score, tally, rest = full_score, full_tally, later
        while rest:
            score -= filling.points[lowest_bit(rest)]
            tally -= filling.tally[lowest_bit(rest)]
            rest &= rest - 1
        firsts = 0
        for tile in range(lowest_bit(later | 1 << size)):
            firsts |= rack_has(rack, tally - filling.tally[tile]) << tile
        while firsts:
            tile = lowest_bit(firsts)
            firsts &= firsts - 1
            subset = subset_of(rack, tally - filling.tally[tile], count_bits(later) + 1)
            offer_play(search, score - filling.points[tile], subset, move | later | 1 << tile, moves)
        if rack.blanks == 1:
            break
        # On to the next set, skipping those that need more blanks than the rack has.
        later += 1 if count_bits(later) < rack.blanks - 1 else later & -later


@inline
def _pack_slot(slot: Slot) -> int:
    """Return the fields of a packed move that its slot decides: square, direction and number of tiles."""
    vertical = slot.line // DOWN
    x, y = (slot.line - DOWN, slot.start) if vertical else (slot.start, slot.line)
    squares = vertical << packing.VERTICAL[0] | (y - 1) << packing.Y[0] | (x - 1) << packing.X[0]
    return slot.size << packing.TILES_USED[0] | squares
