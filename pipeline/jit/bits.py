"""Operations on 64-bit integers. In a kernel, each is one machine instruction, or a few."""

import ctypes

BYTES_AT_ONCE = 64
_MASK = (1 << 64) - 1


def count_bits(bits: int) -> int:
    return (bits & _MASK).bit_count()


def lowest_bit(bits: int) -> int:
    """Its place, from 0; or 64 if no bit is set."""
    return (bits & -bits).bit_length() - 1 if bits else 64


def rotate_right(bits: int, by: int) -> int:
    return _signed(((bits & _MASK) * ((1 << 64) + 1) >> (by & 63)) & _MASK)


def prefetch(address: int) -> int:
    """Start to fetch this memory, without waiting for it."""
    return address


def bytes_above(address: int, limit: int) -> int:
    """A bit for each of the 64 bytes from this address on that is above the limit, itself a byte."""
    values = ctypes.string_at(address, BYTES_AT_ONCE)
    return _signed(sum((value > limit) << place for place, value in enumerate(values)))


def _signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)
