"""Compiling kernels with Numba, and teaching it the machine instructions for the functions of `bits`."""

import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import llvmlite.ir
import numba
from numba.core import cgutils, codegen, compiler, ir, rewrites
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import lower_builtin, register_jitable, type_callable

from lexmill.jit import bits, kernels

LOCK = global_compiler_lock  # reentrant; Numba holds it whenever it compiles
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compile_kernel(function: Callable[..., Any]) -> Any:
    """Return Numba's dispatcher for a kernel, which compiles it at the first call with each set of types."""
    return numba.njit(nogil=True, **_OPTIONS)(function)


class _StepLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """This makes no machine code. Each kernel has its own copy of a step; one more adds half to the wait."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _StepCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _StepLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def register_step(function: Callable[..., Any], always_inline: bool) -> None:
    """Let kernels call a plain Python function."""
    register_jitable(forceinline=always_inline, pipeline_class=_StepCompiler, **_OPTIONS)(function)


def code_address(compiled: Any, arguments: tuple[object, ...]) -> int:
    """Compile a kernel for the types of these arguments, and return the address of its machine code."""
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


def _register_instruction(function: Callable[..., int], emit: Callable[..., Any]) -> None:
    """Have kernels run the LLVM instructions that `emit` builds in place of a function of `bits`."""
    signature = numba.int64(*[numba.int64] * function.__code__.co_argcount)
    typer: Any = lambda *types: signature  # noqa: E731
    typer.__signature__ = inspect.signature(function)
    type_callable(function)(lambda context: typer)
    lower_builtin(function, *signature.args)(lambda context, builder, _, values: emit(builder, *values))


def _rotate_right(builder: Any, value: Any, by: Any) -> Any:
    by = builder.and_(by, by.type(63))
    back = builder.and_(builder.neg(by), by.type(63))
    return builder.or_(builder.lshr(value, by), builder.shl(value, back))


def _prefetch(builder: Any, address: Any) -> Any:
    pointer, flag = cgutils.voidptr_t, cgutils.int32_t
    kind = llvmlite.ir.FunctionType(llvmlite.ir.VoidType(), [pointer, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [builder.inttoptr(address, pointer), flag(0), flag(3), flag(1)])
    return address


def _bytes_above(builder: Any, address: Any, limit: Any) -> Any:
    values = _load_vector(builder, address, 8, bits.BYTES_AT_ONCE)
    return _to_bit_mask(builder, builder.icmp_unsigned(">", values, _broadcast(builder, limit, values)))


def _numbers_sharing(builder: Any, address: Any, wanted: Any) -> Any:
    numbers = _load_vector(builder, address, 32, bits.NUMBERS_AT_ONCE)
    shared = builder.and_(numbers, _broadcast(builder, wanted, numbers))
    return _to_bit_mask(builder, builder.icmp_unsigned("!=", shared, shared.type(None)))


def _sums_reaching(builder: Any, values: Any, weight: Any, terms: Any, limit: Any) -> Any:
    values, terms = (_load_vector(builder, address, 32, bits.NUMBERS_AT_ONCE) for address in (values, terms))
    sums = builder.add(builder.mul(values, _broadcast(builder, weight, values)), terms)
    return _to_bit_mask(builder, builder.icmp_signed(">=", sums, _broadcast(builder, limit, sums)))


def _load_vector(builder: Any, address: Any, width: int, count: int) -> Any:
    kind = llvmlite.ir.VectorType(llvmlite.ir.IntType(width), count)
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=1, typ=kind)


def _broadcast(builder: Any, number: Any, like: Any) -> Any:
    """Emit a vector of the same type as `like`, with the number in every lane."""
    kind = like.type
    first = builder.insert_element(kind(None), builder.trunc(number, kind.element), cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, llvmlite.ir.VectorType(cgutils.int32_t, kind.count)(None))


def _to_bit_mask(builder: Any, truths: Any) -> Any:
    bits = builder.bitcast(truths, llvmlite.ir.IntType(truths.type.count))
    return builder.zext(bits, llvmlite.ir.IntType(64))


_register_instruction(bits.count_bits, lambda builder, value: builder.ctpop(value))
_register_instruction(bits.lowest_bit, lambda builder, value: builder.cttz(value, cgutils.false_bit))
_register_instruction(bits.rotate_right, _rotate_right)
_register_instruction(bits.prefetch, _prefetch)
_register_instruction(bits.bytes_above, _bytes_above)
_register_instruction(bits.numbers_sharing, _numbers_sharing)
_register_instruction(bits.sums_reaching, _sums_reaching)


@rewrites.register_rewrite("after-inference")
class _UnsignedIndices(rewrites.Rewrite):  # type: ignore[misc]
    """Our kernels never count from the end of an array, so spare each access the test for that.

    It also lets NUMBA_BOUNDSCHECK catch an index that is negative by mistake.
    """

    def match(self, function: Any, block: Any, types: Any, calls: Any) -> bool:
        if function.func_id.modname.startswith("lexmill."):
            for access in [*block.find_exprs("getitem"), *block.find_insts(ir.SetItem)]:
                array, index, *value = calls[access].args
                if isinstance(array, numba.types.Array):
                    calls[access] = calls.pop(access).replace(args=(array, _unsigned(index), *value))
        return False


def _unsigned(index: Any) -> Any:
    if isinstance(index, numba.types.BaseTuple):
        return numba.types.BaseTuple.from_types([_unsigned(part) for part in index])
    return numba.uint64 if isinstance(index, numba.types.Integer) else index
