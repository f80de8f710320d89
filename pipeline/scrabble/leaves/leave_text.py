"""Leaves as text: CSV, with a leave and its value on each line."""

import re

import numpy as np

from pipeline import limits
from pipeline.errors import InputError, quoted
from pipeline.lexicon.spelling import Codes, to_matrix, to_text
from pipeline.lexicon.tiles import TileSet
from pipeline.scrabble.leaves.klv import Values
from pipeline.text import is_comment, plain_punctuation

# Spreadsheets may quote cells, part them by semicolons, or write a decimal comma.
_ROW = re.compile(r'"?([^\s,;"]*)"? *[,;\s] *"?([-+]?(?:\d+[.,]?\d*|\.\d+)(?:E[-+]?\d+)?)"?[,;\s]*', re.ASCII)
_HEADER = re.compile(r"\D+")


def read_csv(text: str, tiles: TileSet) -> tuple[Codes, Values, list[int]]:
    """The leaves, their values, and their lines."""
    leaves, values, lines = [], [], []
    for number, line in enumerate(plain_punctuation(text).upper().split("\n"), 1):
        if row := _ROW.fullmatch(line.strip(" ")):
            leaves.append(row[1])
            values.append(float(row[2].replace(",", ".")))
            lines.append(number)
        elif line.strip(",; \t") and not is_comment(line) and (lines or not _HEADER.fullmatch(line)):
            cause = f"cannot read {quoted(line)}; expected a leave and its value, as in ?ERS,34.5"
            raise InputError(number, "leaves", cause)
    codes, _ = to_matrix(tiles.encode("\n".join([*leaves, ""]), apart=True), limits.RACK_TILES)
    return codes, np.array(values, np.float64), lines


def write_csv(leaves: Codes, values: Values, tiles: TileSet) -> bytes:
    rows = map("{},{:.3f}\n".format, to_text(leaves, tiles), values.tolist())
    return "".join(["leave,value\n", *rows]).encode()
