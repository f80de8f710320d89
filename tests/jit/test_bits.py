"""Each operation's machine code against its definition in Python."""

import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import lexmill.jit.compiler  # noqa: F401 (it teaches Numba the operations)
from lexmill.jit.bits import (
    BYTES_AT_ONCE,
    NUMBERS_AT_ONCE,
    bytes_above,
    count_bits,
    lowest_bit,
    numbers_sharing,
    rotate_right,
    sums_reaching,
)


@numba.njit
def operations(bits, by, address, limit):
    return count_bits(bits), lowest_bit(bits), rotate_right(bits, by), bytes_above(address, limit)


INT64 = st.integers(-(1 << 63), (1 << 63) - 1)


@given(INT64, INT64, st.binary(min_size=BYTES_AT_ONCE, max_size=BYTES_AT_ONCE), st.integers(0, 255))
def test_machine_code_agrees_with_python(bits, by, data, limit):
    arguments = (bits, by, np.frombuffer(data, np.uint8).ctypes.data, limit)
    assert operations(*arguments) == operations.py_func(*arguments)


@numba.njit
def comparisons(sets, bits, values, weight, terms, limit):
    return numbers_sharing(sets, bits), sums_reaching(values, weight, terms, limit)


def test_many_numbers_are_compared_as_in_python():
    chance = np.random.default_rng(1)
    for _ in range(200):
        sets, (values, terms) = (
            1 << chance.integers(32, size=NUMBERS_AT_ONCE, dtype=np.uint32),
            chance.integers(-9, 9, (2, NUMBERS_AT_ONCE), np.int32),
        )
        bits, weight, limit = chance.integers([-(1 << 63), 1, -20], [1 << 62, 4, 20]).tolist()
        arguments = (sets.ctypes.data, bits, values.ctypes.data, weight, terms.ctypes.data, limit)
        assert comparisons(*arguments) == comparisons.py_func(*arguments)
