"""What every command shares: printing results, problems and users' text safely."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from lexmill.support.errors import InputError, Problem
from lexmill.support.text import DIRECTION_MARKS

_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff{DIRECTION_MARKS}]")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def show(text: str = "") -> None:
    """A result, on stdout."""
    print(printable(text))


def tell(text: str) -> None:
    """Progress, a warning or an error, on stderr."""
    print(printable(text), file=sys.stderr, flush=True)


@contextmanager
def telling_problems(file: object) -> Iterator[Callable[[Problem], None]]:
    """Each is told at once. If one was an error, the command fails when it has done the rest."""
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
