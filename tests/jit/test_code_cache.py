"""`jit/code_cache.py` leans on Numba's internals. This fails when that stops working, as does test_cache."""

import subprocess
import sys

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
