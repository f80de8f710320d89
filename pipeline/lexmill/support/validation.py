"""Validate TOML and keyword arguments into typed records, with a message for each key that is wrong."""

import difflib
import functools
import os
import re
import tomllib
from collections.abc import Callable, Container, Iterable
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import msgspec

from lexmill.support import limits
from lexmill.support.disk import local_path, read_at_most
from lexmill.support.errors import InputError, LexmillError, OutOfReachError, Problem, quoted
from lexmill.support.text import decode, plain_syntax

_TITLE = re.compile(r"\A(\s*+)([^\n=:\[\]\"'#]++)(?=\n\s*\n)")

Record = TypeVar("Record", bound=msgspec.Struct)
WrongKeys = list[tuple[tuple[str, ...], str]]  # nested keys, and what is wrong with their value
Opener = Callable[[type, Any], Any]
"""An Opener makes a value of one of our own types, such as TextFile, from what the TOML says."""


class TextFile:
    """A setting that names a small text file, and stands for its content."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path, self.text = path, _read_text(path) if text is None else text


def _read_text(path: Path) -> str:
    if not os.path.isfile(local_path(path)):
        raise OutOfReachError(f"{path}: no such file")
    try:
        return decode(read_at_most(path, limits.SETTINGS_BYTES))
    except InputError as error:
        fault = OutOfReachError if error.code == "unreadable" else LexmillError
        raise fault(error.problem.located(str(path))) from None


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return the end of a message about an unknown name: "did you mean ...?", or the list of known names."""
    names = sorted(known)
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    return f"did you mean '{nearest[0]}'?" if nearest else f"expected one of {', '.join(names)}"


def read_toml(text: str, base: Record, opener: Opener | None = None) -> tuple[Record, list[Problem]]:
    """Return `base` updated with the valid keys of a TOML text, and an error for each of the other keys."""
    wrong_keys: WrongKeys = []
    record = _update(base, parse_toml(text, _types_of(type(base))), opener, (), wrong_keys)
    return record, [
        Problem(line_of_key(text, *keys), "error", "settings", _key_message(keys, cause))
        for keys, cause in wrong_keys[: limits.SETTINGS_MISTAKES]
    ]


def with_keywords(base: Record, given: dict[str, Any], opener: Opener) -> Record:
    """Return `base` updated with keyword arguments, or raise at a wrong one. None means not given."""
    wrong_keys: WrongKeys = []
    table = {key: value for key, value in given.items() if value is not None}
    record = _update(base, table, opener, (), wrong_keys)
    for keys, cause in wrong_keys:
        raise InputError(None, "settings", _key_message(keys, cause))
    return record


def difficulty_range(written: int | str | None) -> tuple[int, int] | None:
    """Parse a difficulty such as `3` or `2-4` into its lowest and highest level."""
    if written is None:
        return None
    found = re.fullmatch(r" *([1-5])(?: *- *([1-5]))? *", str(written))
    if not found or found[1] > (found[2] or found[1]):
        raise ValueError(f"{quoted(str(written))} is no difficulty; expected 1 to 5, or a range such as 2-4")
    return int(found[1]), int(found[2] or found[1])


def line_of_key(text: str, *keys: str) -> int | None:
    """Return the line number of a nested key in a TOML text, or of the deepest part of it that is there."""
    start = None
    for key in keys:
        written = re.compile(rf"(?:^|[\[{{,.])[ \t\"']*+(?P<key>{re.escape(key)})[\"' \t]*+[=\].]", re.M)
        start = found.start("key") if (found := written.search(text, start or 0)) else start
    return None if start is None else text.count("\n", 0, start) + 1


def as_toml(text: str, keys: Container[str] = ()) -> str:
    """Return a settings file as strict TOML: with straight quotes, and with its title as a comment.

    A first line that starts with one of the `keys` is no title, but a setting that lacks its `=`.
    """
    text = plain_syntax(text)
    return text if "".join(text.split(maxsplit=1)[:1]) in keys else _TITLE.sub(r"\1# \2", text)


def parse_toml(text: str, keys: Container[str] = ()) -> dict[str, Any]:
    try:
        return tomllib.loads(as_toml(text, keys))
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        advice = "Text goes in quotes, and a path with backslashes in single ones"
        cause = f"not valid TOML, so none of it is used: {error}. {advice}"
        raise InputError(int(line[1]) if line else None, "settings", cause) from None


def _update(
    record: Record, table: dict[str, Any], opener: Opener | None, path: tuple[str, ...], wrong_keys: WrongKeys
) -> Record:
    """Return `record` with a table's valid keys set, and add the others to `wrong_keys` under `path`."""
    types = _types_of(type(record))
    for key, written in table.items():
        try:
            if key not in types:
                raise ValueError(f"unknown key; {suggestion(key, types)}")
            inherited = getattr(record, key)
            value: Any
            if isinstance(written, dict) and isinstance(inherited, msgspec.Struct):
                value = _update(inherited, written, opener, (*path, key), wrong_keys)
            elif isinstance(written, dict) and (entry := _entry_type(types[key])):
                value = _convert_entries(record, key, entry, written, opener, wrong_keys)
            else:
                value = msgspec.convert(written, types[key], dec_hook=opener)
            if isinstance(inherited, dict) and isinstance(value, dict):
                value = inherited | value
            record = msgspec.structs.replace(record, **{key: value})
        except (ValueError, msgspec.ValidationError, LexmillError) as error:
            wrong_keys.append(((*path, key), _plain_cause(error)))
    return record


@functools.cache
def _types_of(record: type[msgspec.Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(record)}


def _entry_type(kind: Any) -> Any:
    """Return the record type of the values if `kind` is `dict[str, SomeRecord]`, or else None."""
    entry = get_args(kind)[-1] if get_origin(kind) is dict else None
    return entry if isinstance(entry, type) and issubclass(entry, msgspec.Struct) else None


def _convert_entries(
    record: Record, key: str, entry: Any, table: dict[str, Any], opener: Opener | None, wrong_keys: WrongKeys
) -> dict[str, Any]:
    """Convert a table of records by name one entry at a time, so that a wrong entry spoils no other."""
    entries = {}
    for name, written in table.items():
        try:
            if not isinstance(written, dict):
                raise ValueError(f"expected a table, such as {{ {entry.__struct_fields__[0]} = ... }}")
            value = _update(entry(), written, opener, (key, name), wrong_keys)
            msgspec.structs.replace(record, **{key: {name: value}})  # the record checks the name
            entries[name] = value
        except ValueError as error:
            wrong_keys.append(((key, name), _plain_cause(error)))
    return entries


def _plain_cause(error: Exception) -> str:
    """Return an error's message on one line, without the parts that only msgspec's users understand."""
    return str(error).replace(" | null", "").split(" - at `")[0].replace("\n", "\\n")


def _key_message(keys: tuple[str, ...], cause: str) -> str:
    return f"{quoted('.'.join(keys), 120)}: {cause}"
