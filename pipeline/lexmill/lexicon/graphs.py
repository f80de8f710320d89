"""Word graphs, as the engines compile them: listing every path, or refusing a damaged graph.

A few nodes can hold more paths than any memory, so paths are measured and counted before one is listed.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.lexicon.tiles import Codes
from lexmill.support.errors import InputError

Booleans = NDArray[np.bool_]
Numbers = NDArray[np.int64]

KWG_CHILD = (1 << 22) - 1
KWG_LAST = 1 << 22
KWG_ACCEPTS = 1 << 23
KWG_TILE_SHIFT = 24
_MOST_TILES = 255  # a tile's number plus one is a byte
MOST_NODES = KWG_CHILD + _MOST_TILES  # a KWG's pointers reach no further


class Graph(NamedTuple):
    """Each array has a value for each node. Siblings are consecutive; node 0 points to the first tiles."""

    tiles: Codes
    accepts: Booleans  # a path may end here
    is_last: Booleans  # of its siblings
    children: Numbers  # the first; 0 for none


def kwg_graph(nodes: NDArray[np.uint32]) -> Graph:
    """Unpack the 32-bit nodes of a KWG word list, or of a KLV2 table of leaves."""
    check_size(len(nodes))
    tiles, children = (nodes >> KWG_TILE_SHIFT).astype(np.uint8), (nodes & KWG_CHILD).astype(np.int64)
    return Graph(tiles, nodes & KWG_ACCEPTS != 0, nodes & KWG_LAST != 0, children)


def graph_paths(graph: Graph, longest: int, most: int, width: int) -> Codes:
    """List the accepted paths depth first, as rows of tile numbers plus one, padded or cut to `width`.

    A graph with more than `most` paths, or with one of more than `longest` tiles, is refused.
    """
    stops = _children_stops(graph)
    depth = _depth(graph, stops, longest)
    counts = _path_counts(graph, stops, depth, most)
    total = int(counts[graph.children[0] : stops[0]].sum())
    if total > most:
        raise InputError(None, "wordlist", f"its graph has more than {most:,} entries")
    paths = np.zeros((total, width), np.uint8)
    level, rows = np.zeros(1, np.int64), np.arange(total)
    for column in range(min(depth, width)):
        # A level is in depth-first order, so its nodes share out the unfinished rows in turn.
        level = _concatenate_ranges(graph.children[level], stops[level])
        shares = counts[level]
        paths[rows, column] = np.repeat(graph.tiles[level] + 1, shares)
        rows = np.delete(rows, (np.cumsum(shares) - shares)[graph.accepts[level]])
    return paths


def damaged_graph_error(cause: str) -> InputError:
    return InputError(None, "wordlist", f"its graph is damaged or cut short: {cause}")


def check_size(nodes: int) -> None:
    if not nodes:
        raise damaged_graph_error("it has no nodes")
    if nodes > MOST_NODES:
        raise InputError(None, "wordlist", f"its graph has more than {MOST_NODES:,} nodes")


def _children_stops(graph: Graph) -> Numbers:
    """Return the index after each node's last child. Every node is checked, to show a file cut short."""
    if graph.children.max() >= len(graph.children):
        raise damaged_graph_error("a node points past the end")
    if len(graph.is_last) > 1 and not graph.is_last[-1]:
        raise damaged_graph_error("the last siblings do not end")
    stops = np.append(np.flatnonzero(graph.is_last) + 1, 1)[np.cumsum(graph.is_last) - graph.is_last]
    return np.where(graph.children > 0, stops[graph.children], 0)


def _depth(graph: Graph, stops: Numbers, longest: int) -> int:
    """Return the length of the longest path. A level holds a node once, however many paths lead to it."""
    level = np.zeros(1, np.int64)
    for depth in range(longest + 1):
        level = _distinct_children(graph, stops, level)
        if not len(level):
            return depth
        if not (graph.accepts[level] | (graph.children[level] > 0)).all():
            raise damaged_graph_error("a path leads to no entry")
        if graph.tiles[level].max() >= _MOST_TILES:
            raise damaged_graph_error("a node has no tile")
    raise InputError(None, "wordlist", f"its graph has a cycle, or an entry of more than {longest} tiles")


def _distinct_children(graph: Graph, stops: Numbers, level: Numbers) -> Numbers:
    """List the children of a level's nodes once each, though nodes may share the tail of their children."""
    starts = np.full(len(stops) + 1, len(stops))
    np.minimum.at(starts, stops[level], graph.children[level])
    used = np.flatnonzero(starts < np.arange(len(starts)))
    return _concatenate_ranges(starts[used], used)


def _path_counts(graph: Graph, stops: Numbers, depth: int, most: int) -> Numbers:
    """Count the accepted paths at or below each node, only to just past `most` so as not to overflow."""
    counts, before = graph.accepts.astype(np.int64), np.zeros(len(stops) + 1, np.int64)
    for _ in range(depth - 1):
        np.cumsum(counts, out=before[1:])
        counts = np.minimum(graph.accepts + before[stops] - before[graph.children], most + 1)
    return counts


def _concatenate_ranges(starts: Numbers, stops: Numbers) -> Numbers:
    sizes = stops - starts
    return np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
