"""The installed command. It imports little, so that a run's first worker starts without delay."""

import gc
import sys
from contextlib import suppress

from pipeline.batch.workers import Pool


def launch() -> None:
    gc.set_threshold(200_000, 50, 50)  # nearly all objects come from imports, so collecting is time lost
    pool = Pool()
    try:
        if sys.argv[1:2] == ["run"]:
            with suppress(OSError):  # the run tries again, and then says why it cannot
                pool.start_one()
        from pipeline.cli.app import main

        status = main(pool=pool)
    except KeyboardInterrupt:  # too early for Typer to see it
        status = 130
    finally:
        pool.close()
    gc.freeze()
    sys.exit(status)
