"""The operations that end a line, such as `lex NWL23; bb 35;`."""

import functools
import re
from typing import NamedTuple

from pipeline.errors import InputError, quoted
from pipeline.scrabble.declared import SUPER_BOARD, Declared
from pipeline.scrabble.rules import MAX_BONUS

_COMMENT = re.compile(r'("[^"]*")|\s#.*')
_TOKEN = re.compile(r'(?:"[^"]*"|[^\s;])+|;')
_DASHED_NAME = re.compile(r"-+([A-Za-z]{2,})")
_ROWS = re.compile(r"(?:[^\s/:]{1,99}/){10}")


class Operations(NamedTuple):
    text: str | None = None
    lexicon: str = ""
    declared: Declared = Declared()


NO_OPERATIONS = Operations()


def without_comment(text: str) -> str:
    return _COMMENT.sub(r"\1", text) if "#" in text else text


@functools.lru_cache(maxsize=1024)
def read_operations(text: str) -> Operations:
    parts = _split(without_comment(text))
    operands = {part[0].lower(): " ".join(part[1:]).strip('"') for part in parts}
    if "/" in text and any(_ROWS.match(token) for part in parts for token in part):
        raise InputError(None, "position", "there is a second board on this line; is a line break missing?")
    for name in ("lex", "ld", "bdn", "var"):
        if " " in operands.get(name, ""):
            raise InputError(None, "position", f"'{name}' is {quoted(operands[name])}; is a ; missing?")
    variant, bonus = operands.get("var", "classic").lower(), operands.get("bb")
    if variant not in ("classic", "classic_super"):
        raise InputError(None, "game-type", f"cannot solve the variant {quoted(variant)}; expected classic")
    if bonus is not None and not (re.fullmatch("[0-9]{1,5}", bonus) and int(bonus) <= MAX_BONUS):
        raise InputError(None, "position", f"'bb' is {quoted(bonus)}; expected a bonus from 0 to {MAX_BONUS}")
    board = operands.get("bdn", SUPER_BOARD if variant == "classic_super" else "")
    declared = Declared(operands.get("ld", ""), board, None if bonus is None else int(bonus))
    return Operations(" ".join(" ".join(part) + ";" for part in parts), operands.get("lex", ""), declared)


def _split(text: str) -> list[list[str]]:
    """Each as its name and operands. They end at a `;`, or at MAGPIE's `-name`, unless that is in quotes."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(text):
        if token == ";":
            parts.append([])
        elif dashed := _DASHED_NAME.fullmatch(token):
            parts.append([dashed[1]])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]
