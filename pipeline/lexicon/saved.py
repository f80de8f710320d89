"""Keeping an index's flat arrays in the cache, which spares each process deriving them."""

import functools
import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.disk import short_hash, write_whole
from pipeline.lexicon.arrays import Lexicon

_CACHE_LINE = 64


def write_arrays(folder: Path, lexicon: Lexicon) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, **lexicon._asdict())
    write_whole(folder / _file_name(), buffer.getvalue())


def read_arrays(folder: Path) -> Lexicon | None:
    """None if they are missing or damaged, which the zip format's checksums notice."""
    try:
        with (folder / _file_name()).open("rb") as file, np.load(file) as arrays:
            return Lexicon(*(arrays[field] for field in Lexicon._fields))
    except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None


def with_aligned_filters(lexicon: Lexicon) -> Lexicon:
    return lexicon._replace(
        completion_filter=_aligned(lexicon.completion_filter),
        neighbour_filter=_aligned(lexicon.neighbour_filter),
    )


@functools.cache
def _file_name() -> str:
    """Arrays of another layout would give wrong answers, so the name stands for the code that makes them."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return f"arrays-{short_hash([source.read_bytes() for source in sources])}.npz"


def _aligned(cells: Any) -> Any:
    """A copy in which no group of four cells lies across two cache lines."""
    room = np.empty(cells.nbytes + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][: cells.nbytes].view(cells.dtype)
    copy[:] = cells
    return copy
