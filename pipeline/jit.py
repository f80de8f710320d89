"""How kernels are compiled, and where the machine code is kept.

Kernels allocate nothing: callers pass scratch memory in. That lets Numba drop reference counting,
which otherwise costs more than the work itself in small functions.
"""

import functools
import hashlib
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.ir
import numba
from numba.core import cgutils, event, ir, rewrites
from numba.extending import intrinsic, register_jitable

from pipeline.cache import cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@functools.cache
def code_folder(subpackage: str) -> Path:
    """Numba misses edits to helpers in other files, so the folder is named after every source in reach."""
    sources = [_PACKAGE / "jit.py", _PACKAGE / "limits.py"]
    for name in ("lexicon", subpackage):
        sources += sorted((_PACKAGE / name).rglob("*.py"))
    setting = (sys.version, numba.__version__, os.environ.get("NUMBA_BOUNDSCHECK"), str(_PACKAGE))
    digest = hashlib.sha256(repr(setting).encode())
    for source in sources:
        digest.update(b"%d %s" % (source.stat().st_mtime_ns, source.read_bytes()))
    return cache_dir() / "kernels" / f"{subpackage}-{digest.hexdigest()[:16]}"


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. The machine code is cached between runs."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(code_folder(function.__module__.split(".")[1]))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def step(function: Function) -> Function:
    """Compile a function that kernels call."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A step that is always merged into its caller, because it sits in a hot loop."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def _instruction(arguments: int, emit: Callable[..., Any]) -> Callable[..., int]:
    """One machine instruction on 64-bit integers."""
    signature = numba.int64(*[numba.int64] * arguments)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *values)

    typers = {1: lambda typing, a: (signature, lower), 2: lambda typing, a, b: (signature, lower)}
    return cast(Callable[..., int], intrinsic(typers[arguments]))


def _rotate_right(builder: Any, bits: Any, by: Any) -> Any:
    by = builder.and_(by, by.type(63))
    return builder.or_(builder.lshr(bits, by), builder.shl(bits, builder.and_(builder.neg(by), by.type(63))))


def _lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


def _prefetch(builder: Any, address: Any) -> Any:
    pointer, flag = cgutils.voidptr_t, cgutils.int32_t
    kind = llvmlite.ir.FunctionType(llvmlite.ir.VoidType(), [pointer, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [builder.inttoptr(address, pointer), flag(0), flag(3), flag(1)])
    return address


prefetch = _instruction(1, _prefetch)
count_bits = _instruction(1, lambda builder, bits: builder.ctpop(bits))
lowest_bit = _instruction(1, _lowest_bit)
rotate_right = _instruction(2, _rotate_right)


@rewrites.register_rewrite("after-inference")
class _UnsignedIndices(rewrites.Rewrite):  # type: ignore[misc]
    """Our kernels never count from the end of an array, so spare each access the test for that.

    It also lets NUMBA_BOUNDSCHECK catch an index that is negative by mistake.
    """

    def match(self, function: Any, block: Any, types: Any, calls: Any) -> bool:
        if function.func_id.modname.startswith("pipeline."):
            for access in [*block.find_exprs("getitem"), *block.find_insts(ir.SetItem)]:
                array, index, *value = calls[access].args
                if isinstance(array, numba.types.Array):
                    calls[access] = calls.pop(access).replace(args=(array, _unsigned(index), *value))
        return False


def _unsigned(index: Any) -> Any:
    if isinstance(index, numba.types.BaseTuple):
        return numba.types.BaseTuple.from_types([_unsigned(part) for part in index])
    return numba.uint64 if isinstance(index, numba.types.Integer) else index


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, the first time that anything has to be compiled."""

    given = False

    def on_start(self, _: Any) -> None:
        if not self.given:
            self.given = True
            logging.getLogger(__name__).info("Compiling the solvers for this machine. This happens once.")

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
