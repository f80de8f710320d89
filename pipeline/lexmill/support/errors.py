"""What can go wrong, in words fit to show a user."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol, Self, TypeVar

from lexmill.support import limits

BUCKET_CACHE = "s3-paths"  # the folder of the cache whose paths stand for addresses

Warn = Callable[[int | None, str, str], None]
"""How a reader reports a flaw that it can work round: `warn(line, code, message)`."""


class Problem(NamedTuple):
    """A warning or an error, at a line counted from 1 (None: the file as a whole)."""

    line: int | None
    severity: Literal["warning", "error"]
    code: str
    message: str
    item: int | None = None  # the game, position or puzzle that has it, counted from 0

    def located(self, name: str) -> str:
        return f"{name}: {self.message}" if self.line is None else f"{name}:{self.line}: {self.message}"


class LexmillError(Exception):
    """The work cannot be done. The message says why, and is all that the user sees."""

    def __str__(self) -> str:
        if BUCKET_CACHE not in (message := super().__str__()):
            return message
        from lexmill.support.addresses import with_addresses  # which imports this module

        return with_addresses(message)


class OutOfReachError(LexmillError):
    """A word list or the like cannot be opened just now, which says nothing about any input."""


class InputError(LexmillError):
    """One input cannot be used. A run rejects that file and carries on."""

    file: str = ""  # known once it has passed the code that opened one

    def __init__(self, line: int | None, code: str, message: str) -> None:
        super().__init__(line, code, message)
        self.line, self.code, self.cause = line, code, message
        self.problem = Problem(line, "error", code, message)

    def __str__(self) -> str:
        return self.cause

    def add_advice(self, advice: str) -> None:
        """Add to the cause something that the reader which raised this could not know."""
        self.cause = f"{self.cause.rstrip('.')}. {advice[0].upper()}{advice[1:]}"
        self.problem = self.problem._replace(message=self.cause)


class InputWarning(UserWarning):
    """A flaw in an input, which was worked round."""


class _Flaw(Protocol):
    @property
    def code(self) -> str: ...
    @property
    def message(self) -> str: ...
    def _replace(self, *, message: str) -> Self: ...


Flaw = TypeVar("Flaw", bound=_Flaw)


def first_few(flaws: Sequence[Flaw], most: int) -> list[Flaw]:
    """Keep the first `most` problems of each code. The last of them says how many more there are."""
    totals, seen, kept = Counter(flaw.code for flaw in flaws), Counter[str](), []
    for flaw in flaws:
        seen[flaw.code] += 1
        if seen[flaw.code] < most:
            kept.append(flaw)
        elif seen[flaw.code] == most:
            kept.append(flaw._replace(message=flaw.message + and_more(totals[flaw.code] - most)))
    return kept


def and_more(count: int) -> str:
    """Return the end of a message that stands for so many others too."""
    return f" (and {count:,} more like it)" if count else ""


def too_large(limit: int = limits.FILE_BYTES) -> InputError:
    return InputError(None, "too-large", f"larger than {limit // limits.MIB} MiB")


def quoted(text: str, longest: int = 40) -> str:
    """Quote a user's text for a message, cut short and with control characters spelt out."""
    return repr(text if len(text) <= longest else text[:longest] + "...")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def ignore_warning(line: int | None, code: str, message: str) -> None:
    pass
