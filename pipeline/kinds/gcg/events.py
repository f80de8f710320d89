"""What the replay kernel reads and writes: a record per event, and one for the table of the game in hand."""

from typing import Any

import numpy as np

from pipeline import limits
from pipeline.lexicon.tiles import BLANK
from pipeline.scrabble.rules import LETTER_PREMIUMS, WORD_PREMIUMS, Rules

Event = Any  # a NumPy record, or an array of them, with the fields of EVENT
Table = Any  # the same for TABLE

KINDS = ("play", "pass", "exchange", "withdrawn", "challenge_bonus", "end_rack", "time_penalty")
PLAY, PASS, EXCHANGE, WITHDRAWN, CHALLENGE_BONUS, END_RACK, TIME_PENALTY = range(len(KINDS))

RACK_STATUSES = ("unknown", "partial", "unreliable", "full")
UNKNOWN, PARTIAL, UNRELIABLE, FULL = range(len(RACK_STATUSES))

# Flaws, as bits. The first five make the board impossible, so the game is kept only up to them.
OFF_BOARD, NO_SUCH_TILE, NOTHING_THERE, SQUARE_TAKEN, NOTHING_NEW = 1, 2, 4, 8, 16
DETACHED, BAD_OPENING, TOO_MANY_TILES, NOT_ON_RACK, NOTHING_TO_WITHDRAW = 32, 64, 128, 256, 512

WRITTEN_CODES = 3 * limits.BOARD_SIDE + 2  # room for brackets round every tile
_SIDE = limits.BOARD_SIDE + 2  # a border of empty squares spares tests for the edge

EVENT = np.dtype(
    [
        # Given. The replay moves x, y and vertical to the main word that the board forms.
        ("opens_game", "i1"),
        ("kind", "i1"),
        ("seat", "i1"),
        ("players", "i1"),
        ("x", "i2"),
        ("y", "i2"),
        ("vertical", "i1"),
        ("rack_length", "i4"),  # -1 if the rack has a tile that the set lacks
        # Found.
        ("kept", "i1"),
        ("withdrawn", "i1"),
        ("rack_status", "i1"),
        ("flaws", "i4"),
        ("score", "i4"),
        ("tiles_used", "i4"),
        ("on_board", "i4"),
    ],
    align=True,
)

TABLE = np.dtype(
    [
        ("width", "i8"),
        ("height", "i8"),
        ("rack_size", "i8"),
        ("bonus", "i8"),
        ("tile_count", "i8"),
        ("values", "i1", (2 * BLANK,)),
        ("letter_premium", "i1", (_SIDE * _SIDE,)),
        ("word_premium", "i1", (_SIDE * _SIDE,)),
        ("board", "i1", (_SIDE * _SIDE,)),
        ("on_board", "i8"),
        ("bag", "i8"),
        ("hands", "i8", (limits.GAME_PLAYERS,)),  # how many tiles each player must be holding
        ("last_play", "i8"),  # the event that a challenge would take back, or -1
        ("drawn", "i8"),  # tiles drawn after it
        ("new_count", "i8"),
        ("new_squares", "i8", (_SIDE,)),
        ("new_tiles", "i1", (_SIDE,)),
        ("spare", "i8", (BLANK + 1,)),  # counts of the rack's tiles
        ("text_ends", "i8", (4,)),
    ],
    align=True,
)
ACROSS, DOWN = 1, _SIDE  # a direction is a stride through the board
MOVE_TEXT, WORDS_TEXT, INVALID_TEXT, TILES_TEXT = range(4)


def new_table(rules: Rules) -> Table:
    """An array of one record, holding the rules."""
    tables = np.zeros(1, TABLE)
    table = tables[0]
    table["width"], table["height"], table["tile_count"] = rules.width, rules.height, rules.tiles.size
    table["rack_size"], table["bonus"] = rules.rack_size, rules.bonus
    table["values"][1 : len(rules.tiles.values) + 1] = rules.tiles.values
    for field, premiums in (("letter_premium", LETTER_PREMIUMS), ("word_premium", WORD_PREMIUMS)):
        table[field].reshape(_SIDE, _SIDE)[1 : rules.height + 1, 1 : rules.width + 1] = rules.factors(
            premiums
        )
    return tables
