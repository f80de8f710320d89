"""Putting what the replay found into words."""

from collections.abc import Iterator
from typing import Any

from pipeline.errors import quoted
from pipeline.kinds.gcg import events as r
from pipeline.scrabble.rules import Rules

_STOPS = "; the game is kept up to here, as unfinished"
_MESSAGES = {
    r.OFF_BOARD: ("impossible-play", "{subject} runs off the board" + _STOPS),
    r.NO_SUCH_TILE: (
        "impossible-play",
        "{subject} has {unknown!r}, which is no tile of the rules '{rules}'" + _STOPS,
    ),
    r.NOTHING_THERE: ("impossible-play", "{subject} is played through a square that is empty" + _STOPS),
    r.SQUARE_TAKEN: ("impossible-play", "{subject} needs a square that holds another letter" + _STOPS),
    r.NOTHING_NEW: ("impossible-play", "{subject} adds no tile to the board" + _STOPS),
    r.DETACHED: ("illegal-play", "{subject} touches no tile on the board"),
    r.BAD_OPENING: (
        "illegal-play",
        "{subject} opens the game, so it should cover the centre with two tiles or more",
    ),
    r.TOO_MANY_TILES: ("illegal-play", "{subject} uses {tiles_used} tiles; a rack holds {rack_size}"),
    r.NOT_ON_RACK: ("rack", "{subject} uses tiles that are not on the rack {rack}; the turn is not graded"),
    r.NOTHING_TO_WITHDRAW: ("withdrawal", "there is no play of this player's to withdraw"),
}


def describe(event: dict[str, Any], rules: Rules) -> Iterator[tuple[str, str]]:
    """A code and a message for each flaw of one event."""
    facts = event | {
        "subject": quoted(event["subject"]),
        "rack": quoted(event["rack"]),
        "unknown": rules.tiles.unknown_in(event["subject"], ".()"),
        "rules": rules.name,
        "rack_size": rules.rack_size,
    }
    for flaw, (code, message) in _MESSAGES.items():
        if event["flaws"] & flaw:
            yield code, message.format_map(facts)
    if not event["kept"]:
        return
    if event["rack_status"] == r.UNRELIABLE and not event["flaws"] & r.NOT_ON_RACK:
        expected = f"at most {rules.rack_size} tiles of the rules '{rules.name}'"
        yield "rack", f"the rack is {facts['rack']}; expected {expected}. The turn is not graded"
    if event["kind"] == r.EXCHANGE and _exceeds_rack(event["subject"], rules):
        yield (
            "exchange",
            f"the exchange of {facts['subject']} is more than the {rules.rack_size} tiles of a rack",
        )
    if event["score_differs"]:
        yield (
            "score-differs",
            f"the recorded score is {event['score']}; the computed one is {event['computed_score']}",
        )
    if event["tiles_seen"] not in (None, rules.tiles.size):
        yield (
            "tile-count",
            f"the board and the leftover tiles come to {event['tiles_seen']}; the set has {rules.tiles.size}",
        )


def _exceeds_rack(exchanged: str, rules: Rules) -> bool:
    """`exchanged` is a count, of any length, or the tiles themselves."""
    count = float(exchanged) if exchanged.isdecimal() else len(rules.tiles.encode(exchanged.upper()))
    return count > rules.rack_size
