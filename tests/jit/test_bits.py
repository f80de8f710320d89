"""Each operation's machine code against its definition in Python."""

import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import pipeline.jit.compiler  # noqa: F401 (it teaches Numba the operations)
from pipeline.jit.bits import BYTES_AT_ONCE, bytes_above, count_bits, lowest_bit, rotate_right


@numba.njit
def operations(bits, by, address, limit):
    return count_bits(bits), lowest_bit(bits), rotate_right(bits, by), bytes_above(address, limit)


INT64 = st.integers(-(1 << 63), (1 << 63) - 1)


@given(INT64, INT64, st.binary(min_size=BYTES_AT_ONCE, max_size=BYTES_AT_ONCE), st.integers(0, 255))
def test_machine_code_agrees_with_python(bits, by, data, limit):
    arguments = (bits, by, np.frombuffer(data, np.uint8).ctypes.data, limit)
    assert operations(*arguments) == operations.py_func(*arguments)
