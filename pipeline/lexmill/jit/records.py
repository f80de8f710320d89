"""Records: kernels' memory, declared as classes so that fields have types, and laid out by NumPy.

A kernel gets a record as one pointer, and every field, however deeply nested, is a fixed offset from it.
"""

from typing import Any, ClassVar, Protocol, Self, TypeVar, cast

import numpy as np

_CACHE_LINE = 64  # bytes

Item = TypeVar("Item")
Records = np.typing.NDArray[np.void]
"""This is an array of some Record. In Python, `records["score"]` is a column."""


class Array(Protocol[Item]):
    ctypes: Any

    def __len__(self) -> int: ...
    def __getitem__(self, index: int) -> Item: ...
    def __setitem__(self, index: int, item: Item) -> None: ...


class Matrix(Protocol[Item]):
    ctypes: Any

    def __getitem__(self, index: tuple[int, int]) -> Item: ...
    def __setitem__(self, index: tuple[int, int], item: Item) -> None: ...


def field(item: Any, *shape: int) -> Any:
    """Declare a field that is an array of a NumPy type or of a Record, or without a shape one number."""
    return np.dtype((item, shape))


class Record:
    """A subclass declares a C-like struct. A field annotated `int` has 64 bits unless `field` types it."""

    dtype: ClassVar[np.dtype[np.void]]  # NumPy takes a class that has one for a type

    def __init_subclass__(cls) -> None:
        kinds = {name: np.dtype(vars(cls).get(name, kind)) for name, kind in cls.__annotations__.items()}
        offsets, end = [], 0
        for kind in kinds.values():
            offsets.append(end + -end % _alignment(kind))
            end = offsets[-1] + kind.itemsize
        size = end + -end % max(map(_alignment, kinds.values()))
        layout: Any = {"names": [*kinds], "formats": [*kinds.values()], "offsets": offsets, "itemsize": size}
        cls.dtype = np.dtype(layout, align=True)

    @classmethod
    def zeroed(cls) -> Self:
        return cast(Self, aligned_zeros(1, cls.dtype).view(np.recarray)[0])


def aligned_zeros(count: int, kind: np.dtype[Any]) -> np.typing.NDArray[Any]:
    """Return an array of zeros that starts at the start of a cache line."""
    room = np.zeros(count * kind.itemsize + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][: count * kind.itemsize].view(kind)


def _alignment(kind: np.dtype[Any]) -> int:
    """A large field starts a cache line, so that reading many of its numbers at once straddles none."""
    return _CACHE_LINE if kind.itemsize >= 4 * _CACHE_LINE else kind.alignment
