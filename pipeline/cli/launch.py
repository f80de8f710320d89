"""The installed command. It imports little, so that a run's first worker starts without delay."""

import gc
import sys
from contextlib import ExitStack, closing, suppress

from pipeline.interrupts import INTERRUPTED, stop_at_once_on_second_interrupt


def launch() -> None:
    gc.set_threshold(200_000, 50, 50)  # nearly all objects come from imports, so collecting is time lost
    try:
        stop_at_once_on_second_interrupt()
        status = _run_command()
    except KeyboardInterrupt:  # too early or too late for Typer to see it
        status = INTERRUPTED
    gc.freeze()
    sys.exit(status)


def _run_command() -> int:
    with ExitStack() as cleanup:
        pool = None
        if sys.argv[1:2] == ["run"]:
            from pipeline.batch.workers import Pool

            pool = cleanup.enter_context(closing(Pool()))
            with suppress(OSError):  # the run tries again, and then says why it cannot
                pool.start_one()
        from pipeline.cli.app import main

        return main(pool=pool)
