"""Bounds checks change the machine code: it is not vectorised. So the build that users run is tested too."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# The oracle is slow, so it is asked about a third of the seeds.
AGAIN = [
    "test_search.py::test_same_moves_scores_and_order_as_the_oracle[0]",
    "test_search.py::test_the_largest_board_rack_and_alphabet_fit_in_memory",
    "test_search.py::test_many_blanks_fit_in_memory_though_every_look_up_collides",
    "test_search.py::test_known_move_counts",
    "test_cutoffs.py::test_same_equities_as_the_oracle[0]",
]


@pytest.mark.slow
def test_the_kernel_as_shipped_agrees_with_the_oracle_and_the_known_counts():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run(
        [*command, *(f"{Path(__file__).parent}/{test}" for test in AGAIN)],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
