"""Files of win probabilities (`*.chances.csv`), for the player to move, by lead and unseen tiles."""

import csv
import functools
import re
from pathlib import Path

import numpy as np

from lexmill.lexicon.arrays import Int32s
from lexmill.scrabble.leaves.formats import Values
from lexmill.support import limits
from lexmill.support.disk import read_at_most
from lexmill.support.errors import InputError, LexmillError, OutOfReachError, quoted
from lexmill.support.text import decode, is_comment, plain_punctuation

MOST_LEAD = 400  # a greater one counts as this
LEADS = np.arange(-MOST_LEAD, MOST_LEAD + 1)
CERTAIN = 10_000  # probabilities are whole numbers, so that their sums are the same on any machine
SUFFIX = ".chances.csv"

# Spreadsheets may write a decimal comma or a percentage.
_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?) ?(%?)", re.ASCII)

WinProbabilities = Int32s  # out of CERTAIN; by unseen tiles from 1, and by lead from -MOST_LEAD


def path_beside(leaves: Path) -> Path:
    """Return the path of the win probabilities that go with a file of leaves."""
    return leaves.with_name(re.sub(r"(?i)\.(gz|xz|bz2)$", "", leaves.name)).with_suffix(SUFFIX)


def write_csv(chances: Values) -> bytes:
    """Write CSV with a row for each lead, and a column for each count of unseen tiles."""
    rows = [["lead", *range(1, len(chances) + 1)]]
    rows += [[lead, *map("{:.4f}".format, row)] for lead, row in zip(LEADS, chances.T, strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


@functools.lru_cache(maxsize=4)
def load_table(path: Path, sha256: str) -> WinProbabilities:
    """Read a file of win probabilities. `sha256` only keeps an edited file from being served from memory."""
    try:
        table = _read_csv(decode(read_at_most(path, limits.WHOLE_FILE_BYTES)))
    except InputError as error:
        fault = OutOfReachError if error.code == "unreadable" else LexmillError
        raise fault(f"chances {error.problem.located(str(path))}") from None
    return np.ascontiguousarray(np.rint(CERTAIN * table.T), np.int32)


def _read_csv(text: str) -> Values:
    """Return the probabilities by lead and by unseen tiles. Rows and headed columns may be in any order."""
    rows = _split_rows(text)
    first = next((at for at, (_, cells) in enumerate(rows) if len(cells) > 1 and _is_number(cells[0])), None)
    if first is None:
        raise _fault(None, "there are no chances; expected a row for each lead, as in -400,0.01,0.02")
    heading = rows[first - 1][1][1:] if first else []
    is_numbered = bool(heading) and all(map(str.isdecimal, heading))
    unseen = list(map(int, heading if is_numbered else range(1, len(rows[first][1]))))
    if sorted(unseen) != list(range(1, len(unseen) + 1)):
        raise _fault(rows[first - 1][0], f"expected a column for each count of tiles from 1 to {max(unseen)}")
    by_lead: dict[float, list[float]] = {}
    for line, (written, *cells) in rows[first:]:
        if (lead := _read_number(line, written)) not in LEADS:
            raise _fault(line, f"the lead is {written}; expected a whole number within {MOST_LEAD}")
        if len(cells) != len(unseen):
            raise _fault(line, f"this row has {len(cells)} chances; expected {len(unseen)}")
        chances = [_read_number(line, cell) for cell in cells]
        if wrong := [cell for cell, chance in zip(cells, chances, strict=True) if not 0 <= chance <= 1]:
            raise _fault(line, f"{quoted(wrong[0])} is no chance; expected a value from 0 to 1")
        if by_lead.setdefault(lead, chances) != chances:
            raise _fault(line, f"the lead {written} is listed twice, with different chances")
    if lacking := [lead for lead in LEADS if lead not in by_lead]:
        raise _fault(None, f"there is no row for the lead {lacking[0]}; expected all within {MOST_LEAD}")
    return np.array([by_lead[lead] for lead in LEADS.tolist()])[:, np.argsort(unseen)]


def _split_rows(text: str) -> list[tuple[int, list[str]]]:
    """Return the line and the cells of each row that has any, without the empty cells at its ends."""
    # Commas come last, since they may be decimal ones.
    delimiter = next((mark for mark in "\t;|" if text.count(mark) >= len(LEADS)), ",")
    reader = csv.reader(plain_punctuation(text).split("\n"), delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for cells in reader:
            filled = [at for at, cell in enumerate(cells) if cell.strip()]
            if filled and not is_comment(cells[0]):
                rows.append((reader.line_num, filled[0], [cell.strip() for cell in cells[: filled[-1] + 1]]))
    except csv.Error as error:
        raise _fault(reader.line_num, f"this is not valid CSV: {error}") from None
    margin = min((start for _, start, cells in rows if len(cells) > start + 1), default=0)
    return [(line, cells[min(margin, start) :]) for line, start, cells in rows]


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _read_number(line: int, cell: str) -> float:
    if not (found := _NUMBER.fullmatch(cell)):
        raise _fault(line, f"cannot read {quoted(cell)}; expected a number")
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1)


def _fault(line: int | None, cause: str) -> InputError:
    return InputError(line, "leaves", cause)
