import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexmill.lexicon.graphs import graph_paths, kwg_graph
from lexmill.support.errors import InputError
from tests.graph_files import kwg_of, tree_nodes

ROOT = [0, False, True, 1]


def paths(nodes, longest=4, most=100):
    return graph_paths(kwg_graph(np.frombuffer(kwg_of(nodes), "<u4")), longest, most, longest).tolist()


@given(st.sets(st.lists(st.integers(0, 3), min_size=1, max_size=4).map(tuple)))
def test_paths_come_depth_first(words):
    expected = [[tile + 1 for tile in word] + [0] * (4 - len(word)) for word in sorted(words)]
    assert paths(tree_nodes(words), most=len(words)) == expected


def test_nodes_may_share_the_tail_of_their_children():
    nodes = [ROOT, [0, False, False, 3], [1, True, True, 4], [2, True, False, 0], [3, True, True, 0]]
    assert paths(nodes, longest=2) == [[1, 3], [1, 4], [2, 0], [2, 4]]


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([], "no nodes"),
        ([ROOT, [1, True, True, 2]], "points past the end"),
        ([ROOT, [1, True, False, 0]], "siblings do not end"),
        ([ROOT, [1, False, True, 0]], "leads to no entry"),
        ([ROOT, [255, True, True, 0]], "has no tile"),
        ([ROOT, [1, True, True, 1]], "a cycle"),
        (tree_nodes([[1] * 5]), "more than 4 tiles"),
        (tree_nodes([[tile] for tile in range(101)]), "more than 100 entries"),
    ],
)
def test_damage_is_refused(nodes, cause):
    with pytest.raises(InputError, match=cause):
        paths(nodes)


def test_more_paths_than_64_bits_can_count_are_refused():
    levels = [[tile, True, tile == 15, (17 + 16 * level) % 513] for level in range(32) for tile in range(16)]
    with pytest.raises(InputError, match="more than 100 entries"):
        paths([ROOT, *levels], longest=32)
