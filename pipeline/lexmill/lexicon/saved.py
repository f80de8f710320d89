"""Keeping flat arrays in the cache, which spares each process deriving them."""

import functools
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from lexmill.jit.records import aligned_zeros
from lexmill.lexicon.arrays import Lexicon
from lexmill.support.cache import note_damage
from lexmill.support.disk import write_whole
from lexmill.support.hashes import digest_of


def write_arrays(folder: Path, lexicon: Lexicon) -> None:
    for earlier in set(folder.glob("arrays-*")) - {folder / _arrays_file_name()}:
        earlier.unlink(missing_ok=True)
    save_arrays(folder / _arrays_file_name(), lexicon)


def read_arrays(folder: Path) -> Lexicon | None:
    arrays = load_arrays(folder / _arrays_file_name())
    return Lexicon(*arrays) if arrays else None


def save_arrays(path: Path, arrays: Iterable[Any]) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, *arrays)
    write_whole(path, buffer.getvalue())


def load_arrays(path: Path) -> list[Any] | None:
    """Return the arrays that `save_arrays` wrote, or None if they are missing or fail their checksums."""
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return list(arrays.values())
    except FileNotFoundError:
        return None
    except Exception:  # NumPy and zipfile have a dozen ways to say it
        note_damage()
        return None


def with_aligned_filters(lexicon: Lexicon) -> Lexicon:
    return lexicon._replace(
        completion_filter=_align_filter(lexicon.completion_filter),
        neighbour_filter=_align_filter(lexicon.neighbour_filter),
    )


@functools.cache
def _arrays_file_name() -> str:
    """Name the cached arrays by a hash of this package's code, since another layout would be misread."""
    return f"arrays-{digest_of(Path(__file__).parent.glob('*.py'))}.npz"


def _align_filter(cells: Any) -> Any:
    """Copy a filter so that no group of four cells lies across two cache lines."""
    copy = aligned_zeros(len(cells), cells.dtype)
    copy[:] = cells
    return copy
