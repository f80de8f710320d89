"""Operations on 64-bit integers. In a kernel, each is one machine instruction, or a few."""

import ctypes

BYTES_AT_ONCE = 64
NUMBERS_AT_ONCE = 8
_MASK = (1 << 64) - 1


def count_bits(bits: int) -> int:
    return (bits & _MASK).bit_count()


def lowest_bit(bits: int) -> int:
    """Return the place of the lowest set bit, counted from 0, or 64 if no bit is set."""
    return (bits & -bits).bit_length() - 1 if bits else 64


def rotate_right(bits: int, by: int) -> int:
    return _signed(((bits & _MASK) * ((1 << 64) + 1) >> (by & 63)) & _MASK)


def prefetch(address: int) -> int:
    """Start to fetch the memory at an address, without waiting for it."""
    return address


def bytes_above(address: int, limit: int) -> int:
    """Compare the 64 bytes at an address with a limit, and return a bit for each that is above it."""
    values = ctypes.string_at(address, BYTES_AT_ONCE)
    return _signed(sum((value > limit) << place for place, value in enumerate(values)))


def numbers_sharing(address: int, bits: int) -> int:
    """Test the eight 32-bit numbers at an address, and return a bit for each that has any of `bits`."""
    numbers = (ctypes.c_uint32 * NUMBERS_AT_ONCE).from_address(address)
    return sum((number & bits != 0) << place for place, number in enumerate(numbers))


def sums_reaching(values: int, weight: int, terms: int, limit: int) -> int:
    """Read eight 32-bit values and terms, and return a bit for each `value * weight + term >= limit`."""
    rows = ((ctypes.c_int32 * NUMBERS_AT_ONCE).from_address(address) for address in (values, terms))
    pairs = zip(*rows, strict=True)
    return sum((value * weight + term >= limit) << place for place, (value, term) in enumerate(pairs))


def _signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)
