"""KLV2, the engines' file of leaves: a graph of sorted leaves, then a value for each in depth-first order."""

import functools

import numpy as np
from numpy.typing import NDArray

from lexmill.lexicon.graphs import KWG_ACCEPTS, KWG_LAST, KWG_TILE_SHIFT, graph_paths, kwg_graph
from lexmill.lexicon.spelling import Codes
from lexmill.lexicon.tiles import BLANK, UNKNOWN
from lexmill.scrabble.rules import Rules
from lexmill.support import limits
from lexmill.support.errors import InputError

Values = NDArray[np.float64]


def is_klv(data: bytes) -> bool:
    """Say whether data is KLV2, which opens with a count of nodes whose high byte no text has."""
    return data[3:4] == b"\0" and data[:2] != b"\xff\xfe"


def read_klv(data: bytes) -> tuple[Codes, Values]:
    """Return the leaves of a KLV2 file, as rows of tiles, and their values."""
    numbers = np.frombuffer(data, "<u4", len(data) // 4)
    nodes = int(numbers[0])
    if len(numbers) < nodes + 2 or len(data) != 4 * (nodes + 2 + int(numbers[nodes + 1])):
        raise InputError(
            None, "leaves", "this KLV2 file is damaged or cut short: its length is not as it says"
        )
    graph, values = kwg_graph(numbers[1 : nodes + 1]), numbers[nodes + 2 :]
    paths = graph_paths(graph, limits.RACK_TILES, limits.LEAVES, width=limits.RACK_TILES)
    if len(paths) != len(values):
        raise InputError(
            None, "leaves", f"this KLV2 file has {len(paths):,} leaves and {len(values):,} values"
        )
    tiles = np.full(256, UNKNOWN, np.uint8)
    tiles[: BLANK + 1] = [0, BLANK, *range(1, BLANK)]
    with np.errstate(invalid="ignore"):  # damage may read as a signalling NaN
        return tiles[paths], values.view("<f4").astype(np.float64)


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
