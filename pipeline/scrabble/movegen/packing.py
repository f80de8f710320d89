"""A move as one 64-bit number, laid out so that sorting the numbers ranks the moves."""

from pipeline import limits

# Each field as (shift, mask), the most significant first.
SHORTFALL = (46, limits.MOVE_SCORE)  # the score, counted down from the limit
TILES_USED = (42, 15)
VERTICAL = (41, 1)
Y = (36, 31)
X = (31, 31)
WORD = (9, (1 << 22) - 1)  # its row in the lexicon, which is alphabetical
BLANKS = (0, (1 << limits.RACK_TILES) - 1)  # which of the new tiles are blanks

NO_MOVE = (1 << 63) - 1
