"""Operations on 64-bit integers. In a kernel, each is one machine instruction, or a few."""

import ctypes

BYTES_AT_ONCE = 64
NUMBERS_AT_ONCE = 40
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


def numbers_sharing(address: int, bits: int) -> int:
    """A bit for each of the 40 numbers of 64 bits from this address on that has any of these bits."""
    numbers = (ctypes.c_int64 * NUMBERS_AT_ONCE).from_address(address)
    return sum((number & bits != 0) << place for place, number in enumerate(numbers))


def sums_reaching(values: int, weight: int, terms: int, limit: int) -> int:
    """Likewise for each `value * weight + term` that reaches the limit. All of these fit in 32 bits."""
    rows = ((ctypes.c_int32 * NUMBERS_AT_ONCE).from_address(address) for address in (values, terms))
    pairs = zip(*rows, strict=True)
    return sum((value * weight + term >= limit) << place for place, (value, term) in enumerate(pairs))


def _signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)
