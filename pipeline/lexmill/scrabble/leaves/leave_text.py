"""Leaves as text: CSV, with a leave and its value on each line."""

import math
import re

import numpy as np

from lexmill.lexicon.spelling import Codes, to_matrix, to_text
from lexmill.lexicon.tiles import TileSet
from lexmill.scrabble.leaves.klv import Values
from lexmill.support import limits
from lexmill.support.errors import InputError, quoted
from lexmill.support.text import is_comment, plain_punctuation

# Spreadsheets may quote cells, part them by semicolons, or write a decimal comma.
_ROW = re.compile(
    r'"?([^\s,;"]*)"? *[,;\s] *"?([-+]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?)"?[,;\s]*', re.ASCII
)
_HEADER = re.compile(r"\D+")
_LAST_HEADER = re.compile(r'"?leaves?"? *[,;\t] *[^\s,;]', re.I)  # below it, a line without digits is a fault


def read_csv(text: str, tiles: TileSet) -> tuple[Codes, Values, list[int]]:
    """Return the leaves of a CSV text, their values, and the numbers of their lines."""
    leaves, values, lines, is_below_header = [], [], [], False
    for number, line in enumerate(plain_punctuation(text).split("\n"), 1):
        if row := _ROW.fullmatch(line.strip(" ")):
            leaves.append(row[1])
            values.append(float(row[2].replace(",", ".")))
            lines.append(number)
        elif not line.strip(",; \t") or is_comment(line):
            continue
        elif not lines and not is_below_header and _HEADER.fullmatch(line):
            is_below_header = _LAST_HEADER.match(line) is not None
        else:
            cause = f"cannot read {quoted(line.upper())}; expected a leave and its value, as in ?ERS,34.5"
            raise InputError(number, "leaves", cause)
    if (total := _total_row(leaves, values)) is not None:
        del leaves[total], values[total], lines[total]
    _refuse_labels(leaves, lines)
    codes, _ = to_matrix(tiles.encode("\n".join([*leaves, ""]).upper(), apart=True), limits.RACK_TILES)
    return codes, np.array(values, np.float64), lines


def looks_like_leaves(text: str) -> bool:
    """Say whether a text is mostly leaves with their values, under no heading or one that says so."""
    lines = [line.strip() for line in text.split("\n") if line.strip() and not is_comment(line)]
    rows = [row for row in map(_ROW.fullmatch, lines) if row and not any(map(str.isdigit, row[1]))]
    return len(rows) >= max(len(lines) / 2, 1) and bool(
        _ROW.fullmatch(lines[0]) or "leave" in lines[0].lower()
    )


def _total_row(leaves: list[str], values: list[float]) -> int | None:
    """Find a first or last row that is labelled with a word, and whose value is the sum of all others."""
    for row in (-1, 0) if len(values) > 2 else ():
        others = sum(values) - values[row]
        if _is_word(leaves[row]) and math.isclose(values[row], others, rel_tol=1e-3, abs_tol=0.01):
            return row
    return None


def _refuse_labels(leaves: list[str], lines: list[int]) -> None:
    """Refuse a word such as `Average` among leaves that are all in one case: it may be no leave."""
    capitalised = [row for row, leave in enumerate(leaves) if leave.istitle() and not leave.isupper()]
    if len(capitalised) > max(1, sum(len(leave) > 1 for leave in leaves) / 2):
        return  # that is how this file writes its leaves
    for row in capitalised:
        if _is_word(leaves[row]):
            advice = "delete the row, or write it in capitals if it is a leave"
            raise InputError(lines[row], "leaves", f"{quoted(leaves[row])} looks like a label; {advice}")


def _is_word(leave: str) -> bool:
    """Say whether a leave looks like a word: its letters are not in alphabetical order, as a leave's are."""
    letters = list(leave.upper().rstrip(":"))
    return "".join(letters).isalpha() and letters != sorted(letters)


def write_csv(leaves: Codes, values: Values, tiles: TileSet) -> bytes:
    rows = map("{},{:.3f}\n".format, to_text(leaves, tiles), values.tolist())
    return "".join(["leave,value\n", *rows]).encode()
