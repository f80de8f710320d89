"""What the Python functions share: checking arguments, opening an input, and reporting its problems."""

import os
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar, get_args

from lexmill.kinds.gcg.encoding import declared_encoding
from lexmill.lexicon.wordlist import WordListFormat, open_wordlist
from lexmill.scrabble.leaves.leave_files import open_leaves
from lexmill.scrabble.rules import open_rules
from lexmill.settings.context import Context
from lexmill.settings.resolved import ResolvedSettings
from lexmill.support import limits
from lexmill.support.disk import local_path, read_at_most
from lexmill.support.errors import InputError, InputWarning, LexmillError, Problem, too_large
from lexmill.support.text import (
    OTHER_ALPHABET,
    WESTERN,
    Document,
    decode,
    is_other_alphabet,
    normalise_text,
    storable,
)
from lexmill.support.workbooks import is_workbook, only_sheet

File = str | os.PathLike[str]
Source = str | os.PathLike[str]
"""A text, or the Path of a file that holds it."""

OnProblem = Callable[[Problem], object]
Item = TypeVar("Item")

_PACKAGE = str(Path(__file__).parents[1])


def resolve_settings(
    wordlist: File | None, format: WordListFormat, rules: File | None, leaves: File | None = None, **more: Any
) -> ResolvedSettings:
    """Open the word list, rules and leaves that a caller named. They outrank what an input declares."""
    if format not in get_args(WordListFormat):
        cause = f"'wordlist_format' is {format!r}; expected auto, words or definitions"
        raise InputError(None, "settings", cause)
    with _as_input_error("wordlist"):
        words = open_wordlist(Path(wordlist) if wordlist else None, format)
    with _as_input_error("rules"):
        chosen = open_rules(os.fspath(rules)) if rules else None
    with _as_input_error("leaves"):
        table = open_leaves(Path(leaves)) if leaves else None
    return ResolvedSettings(
        words, bool(wordlist), rules=chosen, rules_are_forced=bool(rules), leaves=table, **more
    )


@contextmanager
def open_document(source: Source) -> Iterator[Document]:
    """Open a text or a file as a Document. An InputError in the block gains the file's name and line."""
    if not isinstance(source, str):
        local_path(source)
    data = b""
    try:
        if not isinstance(source, str):
            data = read_at_most(Path(source), limits.WHOLE_FILE_BYTES)
            data = only_sheet(data) if is_workbook(os.fspath(source)) else data
            yield Document(storable(Path(source).name), decode(data, declared_encoding(data) or WESTERN))
        elif len(source) > limits.WHOLE_FILE_BYTES:
            raise too_large(limits.WHOLE_FILE_BYTES)
        else:
            yield Document("", normalise_text(storable(source)))
    except InputError as error:
        if error.code != "binary" and not declared_encoding(data) and is_other_alphabet(data):
            error.add_advice(f"{OTHER_ALPHABET}; save it as UTF-8")
        error.file = "" if isinstance(source, str) else os.fspath(source)
        if error.line or error.file:
            error.add_note(f"in {error.file or 'the text'}" + (f", line {error.line}" if error.line else ""))
        if isinstance(source, str) and os.path.isfile(source):
            error.add_note("A str is the input's text. To read the file of that name, pass a pathlib.Path.")
        raise


@contextmanager
def open_context(settings: ResolvedSettings, on_problem: OnProblem | None) -> Iterator[Context]:
    """Yield a Context, and afterwards pass its problems to `on_problem` in the order of their lines."""
    context = Context(settings)
    try:
        yield context
    finally:  # a warning may explain the error that follows it
        for problem in sorted(context.problems, key=lambda problem: problem.line or 0):
            (on_problem or warn_or_raise)(problem)


def single(items: Sequence[Item], noun: str, instead: str) -> Item:
    """Return the only item. If there is not exactly one, the error points to the function `instead`."""
    if len(items) != 1:
        raise InputError(None, "several", f"expected one {noun}, found {len(items)}; use {instead}")
    return items[0]


def as_list(given: object) -> list[object]:
    """Turn an argument that is one value or several into a list, with paths as text and without None."""
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [os.fspath(one) if isinstance(one, os.PathLike) else one for one in several if one is not None]


@contextmanager
def _as_input_error(code: str) -> Iterator[None]:
    """Re-raise any other LexmillError from the block as an InputError with this problem code."""
    try:
        yield
    except InputError:
        raise
    except LexmillError as error:
        raise InputError(None, code, str(error)) from None


def warn_or_raise(problem: Problem) -> None:
    """Raise an error, or issue a warning, for a caller who gave no `on_problem`."""
    if problem.severity == "error":
        raise InputError(problem.line, problem.code, problem.message)
    where = f"line {problem.line}: " if problem.line else ""
    warnings.warn(where + problem.message, InputWarning, stacklevel=_frames_to_caller())


def _frames_to_caller() -> int:
    """Return the `stacklevel` that makes a warning point at the user's code, and not at lexmill's."""
    frames = reversed(traceback.extract_stack()[:-1])
    is_ours = (frame.filename.startswith(_PACKAGE) or "contextlib" in frame.filename for frame in frames)
    return 1 + sum(takewhile(bool, is_ours))
