"""Path patterns, such as `{year}/{event}/Rd {round} *`, with which settings describe an archive's layout."""

import re

from lexmill.metadata.parsing.dates import MONTHS, When, when_of
from lexmill.metadata.parsing.occasion import Occasion
from lexmill.support.errors import quoted
from lexmill.support.text import plain_name

_TEXT = "[^/]+?"
_PARTS = {
    "event": _TEXT,
    "stage": _TEXT,
    "round": r"\d{1,6}",
    "year": r"\d{4}|\d\d",
    "month": r"\d\d?|" + "|".join(f"{month}|{month[:3]}" for month in MONTHS),
    "day": r"\d\d?",
}
_MOST_TEXTS = 4  # in one name; each more multiplies the ways to match


class PathPattern:
    """It matches a whole path, with or without its extension, or the folders that a path starts with."""

    def __init__(self, written: object) -> None:
        if not isinstance(written, str):
            raise ValueError(f"Expected `str`, got `{type(written).__name__}`")
        self.written = written
        text = plain_name(written).replace("\\", "/").strip("/").replace("{date}", "{year}-{month}-{day}")
        named = re.findall(r"\{([^{}]*)\}", text)
        for name in named:
            if name not in _PARTS or named.count(name) > 1:
                raise ValueError(
                    f"{quoted(written)} has {{{name}}}; expected * for any text, "
                    f"or one each of {', '.join(_PARTS)} and date"
                )
        if any(len(re.findall(r"\*|\{event|\{stage", name)) > _MOST_TEXTS for name in text.split("/")):
            raise ValueError(f"{quoted(written)} has more than {_MOST_TEXTS} free parts in one name")
        pieces = map(_expression, re.split(r"(\{\w+\}|\*)", text))
        self._expression = re.compile("".join(pieces) + r"(?:\.\w+)?(?:/.*)?", re.I | re.S)

    def __repr__(self) -> str:
        return f"PathPattern({self.written!r})"

    def read(self, path: str) -> Occasion | None:
        found = self._expression.fullmatch(path)
        if not found:
            return None
        parts = found.groupdict()
        when = when_of(parts.get("year"), parts.get("month"), parts.get("day"))
        number = int(parts["round"]) if "round" in parts else None
        return Occasion(when if when.is_possible else When(), number, parts.get("stage"), parts.get("event"))


def _expression(piece: str) -> str:
    if piece[1:-1] in _PARTS and piece[0] == "{":
        return f"(?P<{piece[1:-1]}>{_PARTS[piece[1:-1]]})"
    return "[^/]*?" if piece == "*" else re.escape(piece)
