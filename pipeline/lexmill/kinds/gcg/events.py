"""The kinds, flaws and kernel record of an event: a `>` line of a log, for a turn or a change of score."""

from polars import col

from lexmill.jit.records import Record
from lexmill.scrabble.move import EXCHANGE, PASS, PLAY, MoveRecord
from lexmill.scrabble.notation import Square

NO_SQUARE: Square = (0, 0, False)


__all__ = ["EXCHANGE", "PASS", "PLAY"]

KINDS = ("pass", "play", "exchange", "withdrawn", "challenge_bonus", "end_rack", "time_penalty")
WITHDRAWN, CHALLENGE_BONUS, END_RACK, TIME_PENALTY = range(EXCHANGE + 1, len(KINDS))

EventLine = tuple[int, int, int, str, int, int, bool, str, int, int]
EVENT_FIELDS = ("line", "seat", "kind", "rack", "x", "y", "vertical", "subject", "score", "total")
"""The fields of an EventLine. Its `subject` is the word of a play, or the tiles exchanged or left over."""

# These are for frames of events.
IS_PLAY, IS_TURN, IS_END = col("kind") == PLAY, col("kind") <= EXCHANGE, col("kind") == END_RACK
IS_EXCHANGE = col("kind") == EXCHANGE
IS_COUNT = IS_EXCHANGE & col("subject").str.contains("^[0-9]+$")  # `-3`, as opposed to `-QVW`
STANDS = IS_PLAY & ~col("withdrawn")

RACK_STATUSES = ("unknown", "partial", "unreliable", "full")
UNKNOWN, PARTIAL, UNRELIABLE, FULL = range(len(RACK_STATUSES))

# These flaw bits follow those of `scrabble.plays`. A game is kept only up to a play that is impossible.
NOTHING_TO_WITHDRAW, BAD_RACK, LARGE_EXCHANGE = (1 << bit for bit in range(9, 12))
SCORE_DIFFERS, TILES_MISSING, IMPOSSIBLE_RACK = (1 << bit for bit in range(12, 15))


class GameEvent(Record):
    # These fields come from the log.
    turn: int  # from 1 in each game
    kind: int
    seat: int
    players: int
    x: int
    y: int
    vertical: int
    score: int
    trusted: int  # no line above it may be a play that could not be read
    rack_length: int  # -1 if the rack has a tile that the set lacks
    listed: int  # how many tiles were exchanged, or left at the end...
    listed_value: int  # ...and their face value
    # The replay fills in these.
    kept: int  # 0 from an impossible play to the end of its game
    bag: int  # tiles in it beforehand; two racks are dealt even if the log names one player
    flaws: int
    rack_status: int
    move: MoveRecord  # a pass, unless the event is a play
    blanks: int  # that the play puts on the board
    withdrawn: int
    computed_score: int  # for a challenge bonus or a time penalty, the recorded score
    computed_total: int
    tiles_seen: int  # the tiles on the board plus those listed as left over
    held: int  # tiles on the player's rack afterwards
