"""Everything that needs Numba itself."""

import functools
import logging
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, cast

import llvmlite.ir
import numba
from numba.core import cgutils, ir, rewrites, serialize
from numba.extending import lower_builtin, register_jitable, type_callable

from pipeline.cache import read_checked, write_checked
from pipeline.disk import short_hash
from pipeline.jit import bits, kernels

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _MachineCode(NamedTuple):
    """In place of Numba's own files, which it would load and run however damaged they were."""

    stem: Path

    def load(self, key: object) -> Any:
        if data := read_checked(self._path(key)):
            saved_key, code = pickle.loads(data)
            if saved_key == key:
                return code
        _explain_the_wait()
        return None

    def save(self, key: object, code: object) -> None:
        write_checked(self._path(key), serialize.dumps((key, code)))

    def _path(self, key: object) -> Path:
        return self.stem.with_name(f"{self.stem.name}-{short_hash(key)}.kernel")


def compile_kernel(function: Callable[..., Any], cache: Path) -> Callable[..., Any]:
    users_cache, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache)
    try:
        compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_cache
    # Numba readies its whole compiler before it looks in its cache, though our machine code needs none of it.
    compiled._cache.load_overload = compiled._cache._load_overload
    compiled._cache._cache_file = _MachineCode(cache / f"{function.__module__}.{function.__name__}")
    return cast(Callable[..., Any], compiled)


@functools.cache
def _explain_the_wait() -> None:
    logging.getLogger(__name__).info("Compiling the solvers for this machine. This happens once.")


def register_step(function: Callable[..., Any], always_inline: bool) -> None:
    register_jitable(forceinline=always_inline, **_OPTIONS)(function)


def address_of(compiled: Any, arguments: tuple[object, ...]) -> int:
    types = tuple(map(numba.typeof, arguments))
    compiled.compile(types)
    result = compiled.overloads[types]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


@type_callable(kernels.call_at)  # type: ignore[untyped-decorator]
def _type_call_at(context: Any) -> Any:
    return lambda address, arguments: numba.int64


@lower_builtin(kernels.call_at, numba.int64, numba.types.BaseTuple)  # type: ignore[untyped-decorator]
def _call_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    types, convention = signature.args[1].types, context.call_conv
    function = builder.inttoptr(values[0], convention.get_function_type(numba.int64, types).as_pointer())
    arguments = cgutils.unpack_tuple(builder, values[1])
    status, result = convention.call_function(builder, function, numba.int64, types, arguments)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


def _instruction(function: Callable[..., int], emit: Callable[..., Any]) -> None:
    """Have kernels use what `emit` builds in place of a function of `bits`."""
    count = function.__code__.co_argcount
    signature = numba.int64(*[numba.int64] * count)
    type_callable(function)(lambda context: (lambda a: signature) if count == 1 else (lambda a, b: signature))
    lower_builtin(function, *signature.args)(lambda context, builder, _, values: emit(builder, *values))


def _rotate_right(builder: Any, value: Any, by: Any) -> Any:
    by = builder.and_(by, by.type(63))
    return builder.or_(
        builder.lshr(value, by), builder.shl(value, builder.and_(builder.neg(by), by.type(63)))
    )


def _prefetch(builder: Any, address: Any) -> Any:
    pointer, flag = cgutils.voidptr_t, cgutils.int32_t
    kind = llvmlite.ir.FunctionType(llvmlite.ir.VoidType(), [pointer, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [builder.inttoptr(address, pointer), flag(0), flag(3), flag(1)])
    return address


def _bytes_above(builder: Any, address: Any, limit: Any) -> Any:
    lanes = llvmlite.ir.VectorType(cgutils.int8_t, bits.BYTES_AT_ONCE)
    values = builder.load(builder.inttoptr(address, lanes.as_pointer()), align=1, typ=lanes)
    first = builder.insert_element(lanes(None), builder.trunc(limit, cgutils.int8_t), cgutils.int32_t(0))
    limits = builder.shuffle_vector(
        first, first, llvmlite.ir.VectorType(cgutils.int32_t, bits.BYTES_AT_ONCE)(None)
    )
    return builder.bitcast(builder.icmp_unsigned(">", values, limits), limit.type)


_instruction(bits.count_bits, lambda builder, value: builder.ctpop(value))
_instruction(bits.lowest_bit, lambda builder, value: builder.cttz(value, cgutils.false_bit))
_instruction(bits.rotate_right, _rotate_right)
_instruction(bits.prefetch, _prefetch)
_instruction(bits.bytes_above, _bytes_above)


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
