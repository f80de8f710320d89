"""`jit/compiler.py` leans on Numba's internals. This fails when that stops working."""

import numpy as np
import pytest

from lexmill.jit.kernels import kernel
from lexmill.lexicon.arrays import next_letters


def test_our_kernels_alone_never_count_from_the_end():
    def elsewhere(tree, prefix):
        return tree[prefix, 0]

    tree = np.array([[1, 0], [2, 0]])
    assert kernel(elsewhere)(tree, -1) == 2
    assert kernel(next_letters)(tree, 1) == 2
    with pytest.raises(IndexError):  # tests check bounds
        kernel(next_letters)(tree, -1)
