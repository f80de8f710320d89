"""The entry point of the installed command, which tunes the interpreter before it imports the rest."""

import gc
import os
import sys

from lexmill.support.interrupts import INTERRUPTED, stop_at_once_on_second_interrupt


def launch() -> None:
    gc.set_threshold(200_000, 50, 50)  # nearly all objects come from imports, so collecting is time lost
    # Polars' allocator would keep freed pages for a further second, which adds much to a large run's peak.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "muzzy_decay_ms:0")
    try:
        stop_at_once_on_second_interrupt()
        from lexmill.cli.app import main

        status = main()
    except KeyboardInterrupt:  # too early or too late for Typer to see it
        status = INTERRUPTED
    gc.freeze()
    sys.exit(status)
