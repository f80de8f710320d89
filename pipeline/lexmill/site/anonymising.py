"""Taking e-mail addresses and absolute paths out of text that people typed."""

import itertools
import re
from collections.abc import Callable

import polars as pl

from lexmill.support.text import EMAIL_ADDRESS, suffix_of

# An absolute path starts at a drive, a server, a home folder or the root. Its folders may have spaces.
_ABSOLUTE_PATH = (
    r"(?P<before>^|[^\w/\\.:~)\]]|:\s?)(?:file:/+|[A-Za-z]:[\\/]|\\\\|~[\\/]|/[^\s/]+/)"
    r"(?:[^\s\\/][^\n\\/]*[\\/])*\S*"
)
_PRIVATE = f"{EMAIL_ADDRESS}|{_ABSOLUTE_PATH}"
_IN_BRACKETS = re.compile(rf"[(<\[]?(?:{_PRIVATE})[)>\]]?")


def is_private(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_PRIVATE)


def scrub(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_PRIVATE, "${before}…")


def scrub_text(text: str) -> str:
    return str(pl.select(scrub(pl.lit(text.encode(errors="replace").decode()))).item())


def public_names(names: pl.Series, noun: str) -> dict[str, str]:
    """Give each name that has private text in it another, which nobody else has.

    It is what remains of the name, or else the noun and a number. `names` are in the order of those numbers.
    """

    def candidate(name: str, number: int) -> str:
        rest = " ".join(_IN_BRACKETS.sub(" ", name).split()).strip(" ,;:-")
        return f"{noun} {number}" if not rest else rest if number == 1 else f"{rest} ({number})"

    return _rename(names, candidate, names.str.contains(_PRIVATE))


def public_paths(sources: pl.Series) -> dict[str, str]:
    """Give each path with an e-mail address another. An extension is none of it: `ann@bob.gcg` stays."""

    def candidate(source: str, number: int) -> str:
        stem = source[: len(source) - len(suffix_of(source))]
        return re.sub(EMAIL_ADDRESS, "private", stem) + f" ({number})" * (number > 1) + source[len(stem) :]

    stems = sources.str.replace(r"\.[^./]*$", "")
    return _rename(sources, candidate, stems.str.contains(EMAIL_ADDRESS))


def _rename(names: pl.Series, candidate: Callable[[str, int], str], marked: pl.Series) -> dict[str, str]:
    """Map each `marked` name to its first candidate, counting from 1, that no other name has taken."""
    private = names.filter(marked)
    taken, renamed = set(names) if len(private) else set(), {}
    numbers: dict[str, itertools.count[int]] = {}
    for name in private.unique(maintain_order=True):
        counter = numbers.setdefault(candidate(name, 1), itertools.count(1))
        renamed[name] = next(each for number in counter if (each := candidate(name, number)) not in taken)
        taken.add(renamed[name])
    return renamed
