"""Racks as people type them."""

import re

from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.rules import Rules
from lexmill.support.errors import InputError, quoted
from lexmill.support.text import plain_punctuation

RACK_LABEL = re.compile(r"(?:\w{1,12} )?(?:rack|tiles|letters|hand)\s*[:=]", re.I)
_BETWEEN_TILES = re.compile(r"[\s,;|\"']+")


def written_tiles(line: str) -> str | None:
    """Return the tiles typed on a line, in capitals and without separators, or None if it is a phrase."""
    line = plain_punctuation(line).strip(" \t\"',;")
    label = RACK_LABEL.match(line)
    parts = [part for part in _BETWEEN_TILES.split(line[label.end() :] if label else line) if part]
    if len(parts) == 1:
        return None if parts[0].endswith(":") else parts[0].upper()
    if (
        not parts
        or max(len(part.strip("[]")) for part in parts) > 3
        or sum(len(part) == 1 for part in parts) * 2 < len(parts)
    ):
        return None
    return "".join(part if len(part) == 1 else f"[{part.strip('[]')}]" for part in parts).upper()


def encode_rack(tiles: str, rules: Rules, line: int | None = None) -> bytes:
    """Return a rack's tile codes. Raise an InputError if it is empty, too long or has an unknown tile."""
    rack = rules.tiles.encode(tiles.upper(), apart=True)
    if len(rack) > rules.rack_size:  # perhaps a bare CH is one tile after all
        rack = rules.tiles.encode(tiles.upper())
    if not rack or max(rack) > BLANK:
        found = f"has {rules.tiles.unknown_in(tiles.upper(), '?_')!r}" if rack else "is empty"
        expected = f"tiles of the rules '{rules.name}', or ? for a blank"
        raise InputError(line, "rack", f"the rack {quoted(tiles)} {found}; expected {expected}")
    if len(rack) > rules.rack_size:
        raise InputError(
            line,
            "rack",
            f"the rack {quoted(tiles)} has {len(rack)} tiles; expected at most {rules.rack_size}",
        )
    return rack
