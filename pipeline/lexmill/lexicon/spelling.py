"""Between text and matrices of tile codes: one word a row, padded with zeros."""

import numpy as np
from numpy.typing import NDArray

from lexmill.lexicon.tiles import TileSet, mark

Codes = NDArray[np.uint8]
NEWLINE = mark("\n")


def to_matrix(lines: bytes, width: int) -> tuple[Codes, NDArray[np.int64]]:
    """Turn encoded lines, each ended by NEWLINE, into rows cut to `width`, and give their full lengths."""
    codes = np.frombuffer(lines + bytes(width), np.uint8)
    ends = np.flatnonzero(codes == NEWLINE)
    lengths = np.diff(ends, prepend=-1) - 1
    rows = np.lib.stride_tricks.sliding_window_view(codes, width)[ends - lengths]
    rows *= np.arange(width) < lengths[:, None]
    return rows, lengths


def to_text(rows: Codes, tiles: TileSet, *, brackets: bool = True) -> list[str]:
    """Decode each row of tile codes to a string, skipping zeros."""
    ended = np.column_stack([rows, np.full(len(rows), NEWLINE, np.uint8)])
    return split_text(ended[ended != 0], tiles, brackets=brackets)


def split_text(lines: Codes, tiles: TileSet, *, brackets: bool = True) -> list[str]:
    """Decode lines of tile codes, each ended by NEWLINE, to strings."""
    return tiles.decode(lines.tobytes(), brackets=brackets).split("\n")[:-1]


def sort_letters(rows: Codes) -> Codes:
    """Sort the letters of each row, which gives its signature. The padding stays last."""
    return np.sort(rows - np.uint8(1), axis=1, kind="stable") + np.uint8(1)
