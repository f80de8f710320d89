"""The operations that end a line, such as `lex NWL23; bb 35;`."""

import functools
import re
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from lexmill.scrabble.declared_rules import SUPER_BOARD, Declared
from lexmill.scrabble.rules import MAX_BONUS
from lexmill.support.errors import InputError, quoted

_COMMENT = re.compile(r'("[^"]*")|\s#.*')
_TOKEN = re.compile(r'(?:"[^"]*"|[^\s;])+|;')
_DASHED_NAME = re.compile(r"-+([A-Za-z]\w+)")
_UNQUOTABLE = re.compile(r"[\"%]|[^\w -~]")
_ROWS = re.compile(r"(?:[^\s/:]{1,99}/){10}")


class Notes(NamedTuple):
    """What a puzzle says of itself: these columns of `positions`. Each is an operation of the same name."""

    answer: str | None = None
    origin: str | None = None
    origin_item: int | None = None
    origin_turn: int | None = None
    tags: str | None = None
    caption: str | None = None

    def __str__(self) -> str:
        said = ((name, value) for name, value in self._asdict().items() if value is not None)
        return " ".join(f"{name} {_operand(value)};" for name, value in said)


class Operations(NamedTuple):
    text: str | None = None
    lexicon: str = ""
    declared: Declared = Declared()
    notes: Notes = Notes()

    def named(self, name: str) -> "Operations":
        return self._replace(notes=self.notes._replace(caption=self.notes.caption or name))


NO_OPERATIONS = Operations()


def without_comment(text: str) -> str:
    return _COMMENT.sub(r"\1", text) if "#" in text else text


@functools.lru_cache(maxsize=1024)
def read_operations(text: str) -> Operations:
    parts = _split(without_comment(text))
    operands = {part[0].lower(): " ".join(part[1:]).strip('"') for part in parts}
    if "/" in text and any(token[0] != '"' and _ROWS.match(token) for part in parts for token in part):
        raise InputError(None, "position", "there is a second board on this line; is a line break missing?")
    for name in ("lex", "l1", "ld", "bdn", "var"):
        if " " in operands.get(name, ""):
            raise InputError(None, "position", f"'{name}' is {quoted(operands[name])}; is a ; missing?")
    variant, bonus = operands.get("var", "classic").lower(), operands.get("bb")
    if variant not in ("classic", "classic_super"):
        raise InputError(None, "game-type", f"cannot solve the variant {quoted(variant)}; expected classic")
    if bonus is not None and not (re.fullmatch("[0-9]{1,5}", bonus) and int(bonus) <= MAX_BONUS):
        raise InputError(None, "position", f"'bb' is {quoted(bonus)}; expected a bonus from 0 to {MAX_BONUS}")
    board = operands.get("bdn", SUPER_BOARD if variant == "classic_super" else "")
    declared = Declared(operands.get("ld", ""), board, None if bonus is None else int(bonus))
    written = " ".join(" ".join(part) + ";" for part in parts)
    # MAGPIE can give each player a lexicon. The first is the player to move.
    return Operations(written, operands.get("l1") or operands.get("lex", ""), declared, _notes(operands))


def _notes(operands: dict[str, str]) -> Notes:
    said: dict[str, Any] = {name: unquote(operands[name]) for name in Notes._fields if operands.get(name)}
    for name in said.keys() & {"origin_item", "origin_turn"}:
        if not re.fullmatch("[0-9]{1,9}", said[name]):
            raise InputError(None, "position", f"'{name}' is {quoted(said[name])}; expected a number")
        said[name] = int(said[name])
    return Notes(**said)


def _split(text: str) -> list[list[str]]:
    """Each as its name and operands. They end at a `;`, or at MAGPIE's `-name`, unless that is in quotes."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(text):
        if token == ";":
            parts.append([])
        elif (dashed := _DASHED_NAME.fullmatch(token)) and parts[-1] != ["lm"]:  # `lm -QU` is an exchange
            parts.append([dashed[1]])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _operand(value: str | int) -> str:
    """CGP has no way to put a quote or a line end within quotes, so they are escaped as in a URL."""
    return str(value) if isinstance(value, int) else f'"{_UNQUOTABLE.sub(lambda c: quote(c[0]), value)}"'
