"""Files of chances: how often the player to move wins, by lead and unseen tiles."""

import functools
import re
from pathlib import Path

import numpy as np

from pipeline import limits
from pipeline.disk import read_at_most
from pipeline.errors import InputError, LexmillError
from pipeline.lexicon.arrays import Int32s
from pipeline.scrabble.leaves.klv import Values
from pipeline.text import decode

MOST_LEAD = 400  # a greater one counts as this
LEADS = np.arange(-MOST_LEAD, MOST_LEAD + 1)
CERTAIN = 10_000  # chances are whole numbers, so that their sums are the same on any machine

Chances = Int32s
"""By unseen tiles from 1, and by lead from -MOST_LEAD."""


def chances_beside(leaves: Path) -> Path:
    return leaves.with_name(re.sub(r"(?i)\.(gz|xz|bz2)$", "", leaves.name)).with_suffix(".chances.csv")


def write_chances(chances: Values) -> bytes:
    """CSV: a row for each lead, and a column for each count of unseen tiles."""
    rows = [["lead", *range(1, len(chances) + 1)]]
    rows += [[lead, *map("{:.4f}".format, row)] for lead, row in zip(LEADS, chances.T, strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


@functools.lru_cache(maxsize=4)
def load_chances(path: Path, sha256: str) -> Chances:
    """The hash keeps an edited file from being served from memory."""
    try:
        lines = decode(read_at_most(path, limits.WHOLE_FILE_BYTES)).split("\n")[1:]
        table = np.array([line.split(",") for line in lines if line.strip()], float, ndmin=2)
    except (InputError, ValueError) as error:
        raise LexmillError(f"chances {path}: {error}") from None
    chances = table[:, 1:].T
    if not chances.size or not np.array_equal(table[:, 0], LEADS) or not (abs(chances - 0.5) <= 0.5).all():
        raise LexmillError(
            f"chances {path}: expected a row of values from 0 to 1 for each lead within {MOST_LEAD}"
        )
    return np.ascontiguousarray(np.rint(CERTAIN * chances), np.int32)
