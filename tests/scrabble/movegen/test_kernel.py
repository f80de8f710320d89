"""Bounds checks change the machine code: it is not vectorised. So the build that users run is tested too."""

import os
import subprocess
import sys
from pathlib import Path


def test_the_kernel_as_shipped_agrees_with_the_oracle_and_the_known_counts():
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        *(Path(__file__).with_name(name) for name in ("test_ranking.py", "test_goal.py")),
    ]
    done = subprocess.run(
        command, env=os.environ | {"NUMBA_BOUNDSCHECK": "0"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
