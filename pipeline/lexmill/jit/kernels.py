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

from lexmill.support.cache import QUICK_STEP, SetupStep, cache_entry, running_step

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
_unregistered: list[tuple[Callable[..., Any], bool]] = []
_addresses: dict[object, int] = {}


def kernel(function: Function, title: str = "") -> Function:
    """Mark a function as a kernel, which Python calls. It is compiled at its first call, and cached."""
    made: list[Callable[..., Any]] = []

    def compiled() -> Callable[..., Any]:
        if not made:
            with running_step(QUICK_STEP):
                from lexmill.jit import code_cache, compiler

            # No thread may compile while steps are half registered, and an address needs one lasting copy.
            with compiler.LOCK:
                while _unregistered:
                    compiler.register_step(*_unregistered.pop())
                if not made:
                    setup_step = SetupStep(title and f"Compiling {title}", is_compiling=True)
                    dispatcher = compiler.compile_kernel(function)
                    code_cache.enable_caching(dispatcher, code_folder(), setup_step)
                    made.append(dispatcher)
        return made[0]

    call: Any = functools.wraps(function)(lambda *arguments: compiled()(*arguments))
    call.compiled = compiled
    return cast(Function, call)


def large_kernel(title: str) -> Callable[[Function], Function]:
    """Mark a function as a kernel that takes so long to compile that users are told, by this title."""
    return functools.partial(kernel, title=title)


def code_address(function: Any, *arguments: object) -> int:
    """Return the address of a kernel's machine code, to give to `call_at`.

    Its arguments must always have the types of the first ones, since working those out takes Numba long.
    """
    from lexmill.jit import compiler

    if function not in _addresses:
        _addresses[function] = compiler.code_address(function.compiled(), arguments)
    return _addresses[function]


def call_at(address: int, arguments: tuple[object, ...]) -> int:
    """Call one kernel from another. Unlike a step, the callee is not compiled again for each caller."""
    raise NotImplementedError("only kernels can")


def step(function: Function) -> Function:
    """Mark a function as a step: a helper that kernels may call, and Python too."""
    _unregistered.append((function, False))
    return function


def inline(function: Function) -> Function:
    """Mark a function as a step that is always merged into its caller, because it sits in a hot loop."""
    _unregistered.append((function, True))
    return function


@functools.cache
def code_folder() -> Path:
    """Return the cache folder for machine code, which is named by a hash of all the kernels' sources."""
    # Numba's own cache would miss an edit to a step in another file.
    numba = importlib.util.find_spec("numba")
    sources = [Path(str(numba and numba.origin)).with_name("_version.py"), _PACKAGE / "support/limits.py"]
    for name in ("jit", "lexicon", "scrabble", "kinds/gcg"):
        sources += sorted((_PACKAGE / name).rglob("*.py"))
    installation = (sys.version, os.environ.get("NUMBA_BOUNDSCHECK"), _PACKAGE)
    digest = hashlib.sha256(repr(installation).encode())
    for source in sources:
        digest.update(source.read_bytes())
    return cache_entry("kernels", digest.hexdigest()[:16], installation)
