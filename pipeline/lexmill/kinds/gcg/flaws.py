"""Putting what the replay found into words."""

from collections.abc import Iterator
from typing import Any

from lexmill.kinds.gcg import events as e
from lexmill.scrabble import plays
from lexmill.scrabble.rules import Rules
from lexmill.support.errors import quoted

_STOPS = "; the game is kept up to here, as unfinished"
_MESSAGES = {
    plays.OFF_BOARD: ("impossible-play", "{subject} runs off the board" + _STOPS),
    plays.NO_SUCH_TILE: (
        "impossible-play",
        "{subject} has {unknown!r}, which is no tile of the rules '{rules}'" + _STOPS,
    ),
    plays.NOTHING_THERE: ("impossible-play", "{subject} is played through a square that is empty" + _STOPS),
    plays.SQUARE_TAKEN: ("impossible-play", "{subject} needs a square that holds another letter" + _STOPS),
    plays.NOTHING_NEW: ("impossible-play", "{subject} adds no tile to the board" + _STOPS),
    plays.DETACHED: ("illegal-play", "{subject} touches no tile on the board"),
    plays.BAD_OPENING: (
        "illegal-play",
        "{subject} opens the game, so it should cover the centre with two tiles or more",
    ),
    plays.TOO_MANY_TILES: ("illegal-play", "{subject} uses {tiles_used} tiles; a rack holds {rack_size}"),
    plays.NOT_ON_RACK: (
        "rack",
        "{subject} uses tiles that are not on the rack {rack}; the turn is not graded",
    ),
    e.IMPOSSIBLE_RACK: ("rack", "{surplus}; the turn is not graded"),
    e.NOTHING_TO_WITHDRAW: ("withdrawal", "there is no play of this player's to withdraw"),
    e.BAD_RACK: (
        "rack",
        "the rack is {rack}; expected at most {rack_size} tiles of the rules '{rules}'. "
        "The turn is not graded",
    ),
    e.LARGE_EXCHANGE: ("exchange", "the exchange of {subject} is more than the {rack_size} tiles of a rack"),
    e.SCORE_DIFFERS: ("score-differs", "the recorded score is {score}; the computed one is {computed_score}"),
    e.TILES_MISSING: (
        "tile-count",
        "the board and the leftover tiles come to {tiles_seen}; the set has {set}",
    ),
}


def describe(event: dict[str, Any], rules: Rules) -> Iterator[tuple[str, str]]:
    """A code and a message for each flaw of one event."""
    facts = event | {
        "subject": quoted(event["subject"]),
        "rack": quoted(event["rack"]),
        "unknown": rules.tiles.unknown_in(event["subject"], ".()"),
        "rules": rules.name,
        "rack_size": rules.rack_size,
        "set": rules.tiles.size,
    }
    for flaw, (code, message) in _MESSAGES.items():
        if event["flaws"] & flaw:
            yield code, message.format_map(facts)
