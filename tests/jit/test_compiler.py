"""`jit/compiler.py` leans on Numba's internals. These fail when that stops working, as does test_cache."""

import subprocess
import sys

import numpy as np
import pytest

from lexmill.jit.kernels import kernel
from lexmill.lexicon.lookup import next_letters

LOAD = """
import sys
from lexmill.scrabble.notation import read_boards
from lexmill.scrabble.rules import shipped_rules
boards, _ = read_boards(["A"], shipped_rules("plain").for_board(1, 1))
print(boards.item(), "numba.cpython.unicode" in sys.modules)
"""


def test_a_cached_kernel_is_loaded_without_readying_the_compiler():
    subprocess.run([sys.executable, "-c", LOAD], check=True, capture_output=True)
    assert subprocess.check_output([sys.executable, "-c", LOAD], text=True).split() == ["1", "False"]


def test_our_kernels_alone_never_count_from_the_end():
    def elsewhere(tree, prefix):
        return tree[prefix, 0]

    tree = np.array([[1, 0], [2, 0]])
    assert kernel(elsewhere)(tree, -1) == 2
    assert kernel(next_letters)(tree, 1) == 2
    with pytest.raises(IndexError):  # tests check bounds
        kernel(next_letters)(tree, -1)
