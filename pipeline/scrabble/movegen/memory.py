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
GAPS = 2 * (limits.BOARD_SIDE + 1) * SQUARES  # of all lines, with their borders and a block to spare
SCORES = 255  # higher scores count as the last, so that a ceiling fits in a byte
AHEAD = 8  # slots whose look-ups are under way at once...
STEMS_AHEAD = 128  # ...unless fewer have so many stems
STEMS = 2500  # those, and one slot's: 35 subsets with two blanks times 62 letters, and 70 others
SIGNATURES = 80_000  # likewise: 128 times 62 letters, 35 times 1,953 pairs of letters, and some more
CHUNK = 256  # words sifted at a time
MEMO = 1 << 12  # cross words remembered
SEVERAL = BLANK - 1  # in place of a letter: more than one tile, or a gap in a cross word
ANY_LETTER = (1 << SEVERAL) - 2

_PER_LINE = (2 * DOWN,)
_PER_SQUARE = (2 * DOWN, SQUARES)
_PER_TILE = (limits.RACK_TILES + 2,)
_PER_GAP = (GAPS,)

_RUN = [(name, "i8") for name in ("line", "start", "end", "letters")]
_QUEUED = [(name, "i8") for name in ("slot_size", "first_gap", "is_new", "first_stem", "end_stem")]
_SHORTLIST = [(name, "i8") for name in ("start", "end", "least_value")]

_FIELDS: list[Any] = [
    # The rules.
    ("width", "i8"),
    ("height", "i8"),
    ("rack_size", "i8"),
    ("size_bonus", "i8", _PER_TILE),  # by the number of new tiles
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
    ("joining", "i8", _PER_SQUARE),  # the letters that may join the tiles beside it on its own line
    ("cross_value", "i2", _PER_SQUARE),  # of a crossed square: the face value of the cross word's tiles
    ("runs", _RUN, (2 * DOWN * SQUARES // 3,)),  # on the lines that changed
    ("memo", "i8", (MEMO, 2)),  # cross words seen before, and their fitting letters
    ("value_before", "i2", _PER_SQUARE),  # running sums over a line's tiles: face values...
    ("letters_before", "i2", _PER_SQUARE),  # ...letters, which name the tile if there is only one...
    ("hash_before", "i8", _PER_SQUARE),  # ...and hashes
    # The rack.
    ("rack_length", "i8"),
    ("rack_blanks", "i8"),
    ("rack_letters", "i8"),  # the letters that it can play
    ("rack_tally", "i8"),
    ("rack", "i1", _PER_TILE),  # best tile first
    ("best_letters", "i8", _PER_TILE),  # those that its best tile can play, its best two, and so on
    ("tally_of", "i8", (BLANK,)),  # summed over tiles, these count each letter of the rack
    ("subset_count", "i8"),
    ("subset_size", "i1", (SUBSETS,)),
    ("subset_blanks", "i1", (SUBSETS,)),
    ("subset_value", "i2", (SUBSETS,)),
    ("subset_hash", "i8", (SUBSETS,)),
    ("subset_letters", "i8", (SUBSETS,)),
    ("subset_left", "i8", (SUBSETS,)),  # the letters that it leaves on the rack
    ("subset_reach", "i8", (SUBSETS,)),  # the board letters that it may make a word through
    ("sized_count", "i8", _PER_TILE),
    ("sized", "i2", (*_PER_TILE, SUBSETS // 2)),  # the subsets of each size, the most valuable first
    ("sized_reach", "i8", _PER_TILE),
    ("best_value", "i2", (*_PER_TILE, 4)),  # of those that make a word through 0, 1 or more board tiles
    ("value_counts", "i2", (limits.RACK_TILES * limits.TILE_VALUE + 1,)),
    ("by_value", "i2", (SUBSETS,)),
    # The gaps of all lines that have an anchor, end to end.
    ("gap_count", "i8"),
    ("gap_line", "i1", _PER_GAP),
    ("gap_letters", "i8", _PER_GAP),  # those of the rack that can go there
    ("gap_start", "i2", _PER_GAP),  # the square where a word starts if this is its first gap...
    ("gap_end", "i2", _PER_GAP),  # ...and the square after it if this is its last
    ("gap_is_anchor", "i2", _PER_GAP),
    ("gap_multiplier", "i2", _PER_GAP),  # 0 if it is dead: no tile of the rack can go there
    ("gap_value_before", "i2", _PER_GAP),  # of the run before it
    ("gap_value", "i2", _PER_GAP),  # of the run after it, with the most that its letter premium adds
    ("gap_cross_word", "i2", _PER_GAP),  # the most that it can score
    # The slots, by their first gap. The first four are totals over their gaps, for the size in hand.
    ("slot_anchors", "i2", _PER_GAP),
    ("slot_multiplier", "i2", _PER_GAP),
    ("slot_value", "i2", _PER_GAP),
    ("slot_cross_words", "i2", _PER_GAP),
    ("slot_ceiling", "u1", (*_PER_TILE, GAPS)),  # by size; 0 if there is no such slot
    ("highest_ceiling", "i8", _PER_TILE),
    # The slots to visit next, each as its size and first gap; and the few of them that are under way.
    ("band", "i2", (limits.RACK_TILES * GAPS, 2)),
    ("band_length", "i8"),
    ("band_visited", "i8"),
    ("queue", _QUEUED, (AHEAD,)),
    ("stems", "i8", (STEMS,)),
    ("last_letters", "i8", (STEMS,)),  # those that a stem's last blank may be; IS_WORD if it has none
    ("first_signature", "i4", (STEMS,)),
    ("signatures", "i8", (SIGNATURES,)),
    # Shortlists.
    ("listed", "i8", (limits.WORDLIST_WORDS // 64 + 1,)),  # a bit for each word of the newest one
    ("shortlist_end", "i8"),
    ("shortlisted", "i8", _PER_TILE),  # by size: the letters that have one to share
    ("shortlist_of", _SHORTLIST, (*_PER_TILE, BLANK)),
    # The slot in hand.
    ("offset", "i1", _PER_TILE),  # where in the word each new tile goes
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
    record["size_bonus"][rules.rack_size] = rules.bonus
    record["joining"] = ANY_LETTER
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
