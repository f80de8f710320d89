"""The two formats for a table of leaves: KLV2, which the engines use, and CSV with a leave on each line."""

import functools
import math
import re

import numpy as np
from numpy.typing import NDArray

from lexmill.lexicon.graphs import KWG_ACCEPTS, KWG_LAST, KWG_TILE_SHIFT, graph_paths, kwg_graph
from lexmill.lexicon.tiles import BLANK, UNKNOWN, Codes, TileSet, to_matrix, to_text
from lexmill.scrabble.rules import Rules
from lexmill.support import limits
from lexmill.support.errors import InputError, quoted
from lexmill.support.text import is_comment, plain_punctuation

Values = NDArray[np.float64]

_KLV_STEPS = 256  # to a point, in a 16-bit value
# Spreadsheets may quote cells, part them by semicolons, or write a decimal comma.
_ROW = re.compile(
    r'"?([^\s,;"]*)"? *[,;\s] *"?([-+]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?)"?[,;\s]*', re.ASCII
)
_HEADER = re.compile(r"\D+")
_LAST_HEADER = re.compile(r'"?leaves?"? *[,;\t] *[^\s,;]', re.I)  # below it, a line without digits is a fault


def is_klv(data: bytes) -> bool:
    """Say whether data is KLV or KLV2, which opens with a count of nodes whose high byte no text has."""
    return data[3:4] == b"\0" and data[:2] != b"\xff\xfe"


def read_klv(data: bytes) -> tuple[Codes, Values]:
    """Return the leaves and values of a KLV file: a graph of leaves, then their values, depth first.

    Only the length tells KLV2, whose values are floats, from the older KLV, whose values have 16 bits.
    """
    numbers = np.frombuffer(data, "<u4", len(data) // 4)
    nodes = int(numbers[0])
    count, stored = int(numbers[nodes + 1]) if len(numbers) > nodes + 1 else -1, data[4 * (nodes + 2) :]
    if len(stored) not in (4 * count, 2 * count):
        cause = "this KLV2 file is damaged or cut short: its length is not as it says"
        raise InputError(None, "leaves", cause)
    graph = kwg_graph(numbers[1 : nodes + 1])
    is_klv2 = len(stored) == 4 * count
    values = np.frombuffer(stored, "<f4") if is_klv2 else np.frombuffer(stored, "<i2") / _KLV_STEPS
    paths = graph_paths(graph, limits.RACK_TILES, limits.LEAVES, width=limits.RACK_TILES)
    if len(paths) != len(values):
        cause = f"this KLV2 file has {len(paths):,} leaves and {len(values):,} values"
        raise InputError(None, "leaves", cause)
    tiles = np.full(256, UNKNOWN, np.uint8)
    tiles[: BLANK + 1] = [0, BLANK, *range(1, BLANK)]
    with np.errstate(invalid="ignore"):  # damage may read as a signalling NaN
        return tiles[paths], values.astype(np.float64)


def write_klv(rules: Rules, values: Values) -> bytes:
    """Write a KLV2 file, given a value for each of `possible_leaves`."""
    copies, nodes = (rules.tiles.blanks, *rules.tiles.counts), [KWG_LAST, KWG_LAST]

    @functools.cache
    def siblings(last: int, used: int, room: int) -> int:
        """Add the nodes that may follow so many copies of a tile, and return the index of the first."""
        row = []
        for tile in range(last, len(copies) if room else 0):
            before = used if tile == last else 0
            if before < copies[tile]:
                row.append(tile << KWG_TILE_SHIFT | KWG_ACCEPTS | siblings(tile, before + 1, room - 1))
        if not row:
            return 0
        nodes.extend([*row[:-1], row[-1] | KWG_LAST])
        return len(nodes) - len(row)

    nodes[0] |= siblings(0, 0, rules.rack_size - 1)
    return np.array([len(nodes), *nodes, len(values)], "<u4").tobytes() + values.astype("<f4").tobytes()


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
    is_mostly_rows = len(rows) >= max(len(lines) / 2, 1)
    return is_mostly_rows and bool(_ROW.fullmatch(lines[0]) or "leave" in lines[0].lower())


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
