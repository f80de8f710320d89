"""Marking functions as kernels. Numba is slow to import, so that waits until a kernel is first called.

Kernels allocate nothing: callers pass scratch memory in. That lets Numba drop reference counting,
which otherwise costs more than the work itself in small functions. They never index from the end.
"""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from lexmill.support.cache import QUICK, Chore, busy_with, entry

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
_unregistered: list[tuple[Callable[..., Any], bool]] = []


def kernel(function: Function, title: str = "") -> Function:
    """A function that Python calls. It is compiled at its first call, and cached between runs."""
    made: list[Callable[..., Any]] = []

    def compiled() -> Callable[..., Any]:
        if not made:
            with busy_with(QUICK):
                from lexmill.jit import compiler

            # No thread may compile while steps are half registered, and `address_of` needs one lasting copy.
            with compiler.LOCK:
                while _unregistered:
                    compiler.register_step(*_unregistered.pop())
                if not made:
                    chore = Chore(title and f"Compiling {title}", is_compiling=True)
                    made.append(compiler.compile_kernel(function, code_folder(), chore))
        return made[0]

    call: Any = functools.wraps(function)(lambda *arguments: compiled()(*arguments))
    call.compiled = compiled
    return cast(Function, call)


def large_kernel(title: str) -> Callable[[Function], Function]:
    """One that takes so long to compile that users are told."""
    return functools.partial(kernel, title=title)


def address_of(function: Any, *arguments: object) -> int:
    """Of a kernel's machine code for arguments like these; see `call_at`."""
    from lexmill.jit import compiler

    return compiler.address_of(function.compiled(), arguments)


def call_at(address: int, arguments: tuple[object, ...]) -> int:
    """In a kernel: call another, which returns a number. A step is compiled again for each caller."""
    raise NotImplementedError("only kernels can")


def step(function: Function) -> Function:
    """A function that kernels call."""
    _unregistered.append((function, False))
    return function


def inline(function: Function) -> Function:
    """A step that is always merged into its caller, because it sits in a hot loop."""
    _unregistered.append((function, True))
    return function


@functools.cache
def code_folder() -> Path:
    """Numba misses edits to steps in other files, so the folder is named after every source in reach."""
    numba = importlib.util.find_spec("numba")
    sources = [Path(str(numba and numba.origin)), _PACKAGE / "support/limits.py"]
    for name in ("jit", "lexicon", "scrabble", "kinds/gcg", "learning"):
        sources += sorted((_PACKAGE / name).rglob("*.py"))
    installation = (sys.version, os.environ.get("NUMBA_BOUNDSCHECK"), _PACKAGE)
    digest = hashlib.sha256(repr(installation).encode())
    for source in sources:
        digest.update(b"%d %s" % (source.stat().st_mtime_ns, source.read_bytes()))
    return entry("kernels", digest.hexdigest()[:16], installation)
