"""What every command shares: reading one file, and printing users' text safely."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline import limits
from pipeline.errors import InputError, LexmillError, Problem, Warn
from pipeline.text import Document, decode

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def show(text: str = "") -> None:
    """A result, on stdout."""
    print(printable(text))


def tell(text: str) -> None:
    """Progress, a warning or an error, on stderr."""
    print(printable(text), file=sys.stderr, flush=True)


def warner(name: str) -> Warn:
    def warn(line: int | None, code: str, message: str) -> None:
        tell("warning: " + Problem(line, "warning", code, message).located(name))

    return warn


@contextmanager
def reading(path: Path) -> Iterator[Document]:
    """A file's text (`-` is standard input). An InputError in the block gains the file's name."""
    try:
        yield Document(path.name, decode(_read(path)))
    except InputError as error:
        raise LexmillError(error.problem.located(str(path))) from None


def _read(path: Path) -> bytes:
    try:
        with open(0 if str(path) == "-" else path, "rb") as file:
            data = file.read(limits.WHOLE_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(None, "unreadable", str(error.strerror)) from None
    if len(data) > limits.WHOLE_FILE_BYTES:
        raise InputError(None, "too-large", f"larger than {limits.WHOLE_FILE_BYTES // limits.MIB} MiB")
    return data
