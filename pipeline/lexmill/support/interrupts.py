"""Ctrl-C: the first asks for an orderly stop, and a second ends the process at once.

Either is safe, since a run survives being killed at any point.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # the exit code


def stop_at_once_on_second_interrupt() -> None:
    """Make a second Ctrl-C kill the process, and not break into the first one's clean-up with a traceback."""

    def first(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, first)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back a first Ctrl-C until the block, whose steps belong together, is done."""
    usual, is_waiting = signal.getsignal(signal.SIGINT), False

    def wait(*_: object) -> None:
        nonlocal is_waiting
        is_waiting = True
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, wait)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if is_waiting:
        usual(signal.SIGINT, None)
