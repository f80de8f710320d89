"""The search's working memory: one record, so kernels pass a single pointer and allocate nothing."""

from typing import Any

import numpy as np

from pipeline import limits
from pipeline.lexicon.tiles import BLANK
from pipeline.scrabble.rules import LETTER_PREMIUMS, WORD_PREMIUMS, Rules

Memory = Any  # a NumPy record with the fields below

DOWN = 32  # line DOWN + n is column n
SQUARES = 32
SUBSETS = 1 << limits.RACK_TILES
SLOTS = 2 * DOWN * SQUARES * limits.RACK_TILES
SCORES = 512  # higher scores share the last bucket
AHEAD = 8  # slots whose look-ups are under way at once
SIGNATURES = 80_000  # of one slot: 35 subsets with two blanks times 1,953 pairs of letters, and some more
CHUNK = 256  # words sifted at a time
MEMO = 1 << 12  # cross words remembered
SEVERAL = BLANK - 1  # in place of a letter: more than one tile, or a gap in a cross word
ANY_LETTER = (1 << SEVERAL) - 2

_PER_LINE = (2 * DOWN,)
_PER_SQUARE = (2 * DOWN, SQUARES)
_PER_TILE = (limits.RACK_TILES + 2,)

_FIELDS: list[Any] = [
    # The rules.
    ("width", "i8"),
    ("height", "i8"),
    ("rack_size", "i8"),
    ("size_bonus", "i8", _PER_TILE),  # by the number of new tiles
    ("size_lists", "i8", _PER_TILE),  # where the lists for slots of each size start
    ("symmetric", "i8"),
    ("alphabet", "i8"),
    ("values", "i1", (2 * BLANK,)),
    ("squares", "i8", _PER_LINE),  # those that are on the board
    ("letter_premium", "i1", _PER_SQUARE),
    ("word_premium", "i1", _PER_SQUARE),
    # The board. Sets of squares and sets of letters are bit masks.
    ("tiles", "i1", _PER_SQUARE),
    ("filled", "i8", _PER_LINE),
    ("anchors", "i8", _PER_LINE),  # a move must cover one
    ("crossed", "i8", _PER_LINE),  # a tile here makes a cross word
    ("fitting", "i8", _PER_SQUARE),  # of a crossed square: the letters that make the cross word a word
    ("cross_value", "i2", _PER_SQUARE),  # of a crossed square: the face value of the cross word's tiles
    ("memo", "i8", (MEMO, 2)),  # cross words seen before, and their fitting letters
    ("value_before", "i2", _PER_SQUARE),  # running sums over a line's tiles: face values...
    ("letters_before", "i2", _PER_SQUARE),  # ...letters, which name the tile if there is only one...
    ("hash_before", "i8", _PER_SQUARE),  # ...and hashes
    ("premium_gain", "i4", (SQUARES,)),  # of the line in hand: the most that a square's premium adds...
    ("cross_gain", "i4", (SQUARES,)),  # ...and that its cross word scores
    ("ending_place", "i8", _PER_TILE),  # the ways that a slot can go on from the anchor in hand
    ("ending_on_board", "i8", _PER_TILE),  # 0, 1 or more board tiles
    ("ending_multiplier", "i8", _PER_TILE),
    ("ending_value", "i8", _PER_TILE),  # of the board tiles, with the most that letter premiums add
    ("ending_cross_words", "i8", _PER_TILE),
    # The rack.
    ("rack_length", "i8"),
    ("rack_blanks", "i8"),
    ("rack_letters", "i8"),  # the letters that it can play
    ("rack_tally", "i8"),
    ("rack", "i1", _PER_TILE),  # best tile first
    ("tally_of", "i8", (BLANK,)),  # summed over tiles, these count each letter of the rack
    ("subset_count", "i8"),
    ("subset_size", "i1", (SUBSETS,)),
    ("subset_blanks", "i1", (SUBSETS,)),
    ("subset_value", "i2", (SUBSETS,)),
    ("subset_hash", "i8", (SUBSETS,)),
    ("subset_left", "i8", (SUBSETS,)),  # the letters that it leaves on the rack
    ("subset_reach", "i8", (SUBSETS,)),  # the board letters that it may make a word through
    ("sized_count", "i8", _PER_TILE),
    ("sized", "i2", (*_PER_TILE, SUBSETS // 2)),  # the subsets of each size, the most valuable first
    ("sized_reach", "i8", _PER_TILE),
    ("best_value", "i2", (*_PER_TILE, 4)),  # of those that make a word through 0, 1 or more board tiles
    ("value_counts", "i2", (limits.RACK_TILES * limits.TILE_VALUE + 1,)),
    ("by_value", "i2", (SUBSETS,)),
    # The slots, in a linked list per bound. Bingos have lists of their own, after the others.
    ("slot_count", "i8"),
    ("highest_bound", "i8"),
    ("first_slot", "i2", (2 * SCORES + 1,)),
    ("next_slot", "i2", (SLOTS,)),
    ("slot_place", "i4", (SLOTS,)),  # its line, start, end and board letter, a byte each
    ("slot_base", "i4", (SLOTS,)),  # its bound, but for the face value of the new tiles
    ("slot_multiplier", "i4", (SLOTS,)),
    ("bound", "i8"),  # of the list being visited...
    ("upcoming", "i8"),  # ...and the next slot on it
    ("queued_slot", "i8", (AHEAD,)),
    ("queued_least", "i8", (AHEAD,)),  # the value that its new tiles need
    ("queued_signatures", "i8", (AHEAD + 1,)),  # where its signatures start
    # Shortlists, which slots of one size through the same letter share.
    ("with_blanks", "i2", (SUBSETS // 2,)),
    ("signatures", "i8", (AHEAD * SIGNATURES,)),
    ("listed", "i8", (limits.WORDLIST_WORDS // 64 + 1,)),  # a bit for each word of the newest shortlist
    ("shortlist_end", "i8"),
    ("shortlisted", "i8", _PER_TILE),  # by size: the letters that have a shortlist
    ("shortlist_of", "i4", (*_PER_TILE, BLANK, 4)),  # its start, its end, and the least value on it
    # The slot in hand.
    ("pattern", "i8", _PER_TILE),  # the letters that each new tile may have
    ("offset", "i1", _PER_TILE),  # where in the word it goes
    ("weight", "i8", _PER_TILE),  # what one point of its value scores
    ("points", "i8", _PER_TILE),  # in the word in hand: what it scores...
    ("tally", "i8", _PER_TILE),  # ...and takes from the rack
    ("likely", "i4", (CHUNK,)),  # rows of its shortlist that were not sifted out
    # The moves of the position in hand.
    ("top", "i8"),
    ("floor", "i8"),
    ("kept", "i8"),  # moves at or above the floor
    ("score_counts", "i4", (SCORES,)),
    ("move_count", "i8"),
]
_RECORD = np.dtype(_FIELDS, align=True)


def new_memory(rules: Rules, top: int | None) -> Memory:
    """An array of one record, holding the rules."""
    memory = np.zeros(1, _RECORD)
    record = memory[0]
    record["width"], record["height"] = rules.width, rules.height
    record["rack_size"] = rules.rack_size
    record["size_bonus"][rules.rack_size], record["size_lists"][rules.rack_size] = rules.bonus, SCORES
    record["symmetric"] = rules.layout == tuple(map("".join, zip(*rules.layout, strict=True)))
    record["alphabet"] = (2 << len(rules.tiles.letters)) - 2
    record["squares"][1 : rules.height + 1] = (2 << rules.width) - 2
    record["squares"][DOWN + 1 : DOWN + rules.width + 1] = (2 << rules.height) - 2
    record["top"] = top or np.iinfo(np.int64).max
    record["values"][1 : len(rules.tiles.values) + 1] = rules.tiles.values
    for field, premiums in (("letter_premium", LETTER_PREMIUMS), ("word_premium", WORD_PREMIUMS)):
        factors = rules.factors(premiums)
        record[field][1 : rules.height + 1, 1 : rules.width + 1] = factors
        record[field][DOWN + 1 : DOWN + rules.width + 1, 1 : rules.height + 1] = np.transpose(factors)
    return memory
