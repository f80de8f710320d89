import numpy as np
import pytest

from lexmill.jit.kernels import call_at, code_address, kernel
from lexmill.lexicon.arrays import next_letters


@kernel
def letters_through(address, tree, prefix):
    return call_at(address, (tree, prefix))


def test_a_kernel_called_at_its_address_gives_its_result_and_its_errors():
    tree = np.array([[1, 0], [2, 0]])
    callee = kernel(next_letters)
    address = code_address(callee, tree, 0)
    assert [letters_through(address, tree, prefix) for prefix in (0, 1)] == [1, 2]
    with pytest.raises(IndexError):  # tests check bounds
        letters_through(address, tree, 2)
