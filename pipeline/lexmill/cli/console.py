"""Print results, tables, problems and progress, in such a way that no user's text can steer the terminal."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from lexmill.support.addresses import with_addresses
from lexmill.support.errors import InputError, LexmillError, Problem
from lexmill.support.text import DIRECTION_MARKS

if TYPE_CHECKING:
    import polars as pl

_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff{DIRECTION_MARKS}]")
_LOG_EVERY_SECONDS = 15
_ESCAPES = str.maketrans({"\n": "\\n", "\t": "\\t"})


def printable(text: str) -> str:
    """Replace the characters that could steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def show(text: str = "") -> None:
    """Print a result on stdout."""
    print(printable(with_addresses(text)))


def tell(text: str) -> None:
    """Print progress, a warning or an error on stderr."""
    print(printable(with_addresses(text)), file=sys.stderr, flush=True)


def error_message(error: Exception) -> str:
    if isinstance(error, InputError) and error.file:
        return error.problem.located(error.file)
    if isinstance(error, LexmillError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"a fault in lexmill ({type(error).__name__}: {error}). Set LEXMILL_TRACEBACK=1 to see where."


def show_table(frame: "pl.DataFrame") -> None:
    """Print a frame, with numbers to the right, text to the left, and nothing for null."""
    import polars.selectors as cs

    from lexmill.leaderboards.exports import flatten  # Polars is slow to import

    flat = flatten(frame)
    rounded = flat.with_columns(cs.float().round(4), cs.datetime().dt.to_string("%Y-%m-%d %H:%M:%S"))
    columns = [[each.name, *each.cast(str).fill_null("").to_list()] for each in rounded]
    show_columns(columns, [dtype.is_numeric() for dtype in flat.dtypes])


def show_columns(columns: list[list[str]], are_numbers: list[bool]) -> None:
    """Print columns of text side by side. The first cell of each is its heading."""
    from lexmill.support.aligning import align_columns

    plain = (
        [text if text.isprintable() else printable(text.translate(_ESCAPES)) for text in cells]
        for cells in columns
    )
    to_the_right = [n for n, is_number in enumerate(are_numbers) if is_number]
    show("\n".join(align_columns(plain, to_the_right, ruled=True)))


@contextmanager
def telling_problems(file: object) -> Iterator[Callable[[Problem], None]]:
    """Yield a function that prints a problem. If any was an error, the command fails after the block."""
    severities = set()

    def on_problem(problem: Problem) -> None:
        tell(f"{problem.severity}: {problem.located(str(file)) if file else problem.message}")
        severities.add(problem.severity)

    try:
        yield on_problem
    except InputError as error:
        if error.code == "settings":  # a flag, since these commands read no settings file
            raise typer.BadParameter(error.cause) from None
        raise
    if "error" in severities:
        raise typer.Exit(1)


@contextmanager
def progress_display(doing: str = "Solving", unit: str = "bytes") -> Iterator[Callable[[int, int], None]]:
    """Yield a function `update(done, total)`. It draws a bar on a terminal, and plain lines elsewhere."""
    if not sys.stderr.isatty():
        yield _log_lines(doing, unit)
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task(doing)

    def update(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start() if done < total else bar.stop()  # a later step has a bar of its own

    try:
        yield update
    finally:
        bar.stop()


def _log_lines(doing: str, unit: str) -> Callable[[int, int], None]:
    """Return a progress function for a log, which prints a line now and then."""
    last: float | None = None

    def update(done: int, total: int) -> None:
        nonlocal last
        if last is None or time.monotonic() - last > _LOG_EVERY_SECONDS:
            last = time.monotonic()
            size = f"{total / 1e6:,.1f} MB" if unit == "bytes" and total >= 100_000 else f"{total:,} {unit}"
            tell(f"{doing} {size}: {min(100, 100 * done // max(total, 1))}%")

    return update
