"""Operations on 64-bit integers. In a kernel, each is one machine instruction."""

_MASK = (1 << 64) - 1


def count_bits(bits: int) -> int:
    return (bits & _MASK).bit_count()


def lowest_bit(bits: int) -> int:
    """Its place, from 0; or 64 if no bit is set."""
    return (bits & -bits).bit_length() - 1 if bits else 64


def rotate_right(bits: int, by: int) -> int:
    rotated = ((bits & _MASK) * ((1 << 64) + 1) >> (by & 63)) & _MASK
    return rotated - (rotated >> 63 << 64)


def prefetch(address: int) -> int:
    """Start to fetch this memory, without waiting for it."""
    return address
