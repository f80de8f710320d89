"""Add the joins to the text of the top settings file as aliases, each for the widest path where it holds."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from lexmill.metadata.suggest.joins import Joins
from lexmill.metadata.suggest.seats import Identities, Seat, parse_name
from lexmill.support.errors import InputError, LexmillError, counted
from lexmill.support.text import folder_of, name_key, plain_name
from lexmill.support.validation import TextFile, as_toml, parse_toml

_HEADING = """\
# From `lexmill suggest`: the settings at the top of the inputs, with aliases for names that are one player.
# Save this there as lexmill.toml, in place of any that there is.
"""
_DOUBTS = "# Doubtful. Remove the # before each join that is right."
_BY_HAND = "# Add these to the table {} by hand, since it is written between braces above."
_UNSAFE = re.compile('["\\\\\x00-\x1f\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u2060-\u206f\u3000\ufeff]')


class _Alias(NamedTuple):
    path: str
    name: str
    written: str
    evidence: str


def settings_with_aliases(joins: Joins, top: TextFile | None) -> str:
    """Return the text of `top` with the joins added. All that it says stays, comments included."""
    by_key: dict[str, list[Seat]] = defaultdict(list)
    for seat in joins.seats:
        by_key[seat.name.key].append(seat)
    by_path: dict[str, list[_Alias]] = {}
    for alias in sorted(alias for seats in by_key.values() for alias in _aliases_for_name(seats, joins.sure)):
        by_path.setdefault(alias.path, []).append(alias)
    text, settings = _read_settings(top)
    text = (_HEADING + "\n" + text.removeprefix(_HEADING).strip("\n")).rstrip("\n") + "\n"
    entries = {key.removeprefix("./").strip("/") for key in _subtable(settings, "files")}
    # Tables for paths that the settings do not name can all go at the end, unless `files` is between braces.
    is_open, at_end = _try_parse(f"{text}[files.{_toml_string('./.')}]") is not None, ""
    doubts: dict[str, dict[str, _Alias]] = defaultdict(dict)
    for written, name, why, source in joins.doubts:  # a key may stand only once in a table
        doubts[plain_name(source)][name_key(written)] = _Alias(plain_name(source), name, written, why)
    for path in sorted(by_path.keys() | doubts.keys()):
        is_new = path and is_open and path not in entries
        existing = set() if is_new else _names_in(settings, path)
        lines = [
            _alias_line(each) for each in by_path.get(path, []) if name_key(each.written) not in existing
        ]
        offered = [each for key, each in doubts[path].items() if key not in existing]
        lines += _doubt_lines(offered, "" if is_new else text)
        if is_new:
            at_end += "\n".join(["", _header(path), *lines, ""])
        else:
            text = _add_alias_lines(text, path, lines)
    return text + at_end


def _doubt_lines(doubts: list[_Alias], text: str) -> list[str]:
    """Write doubtful joins as comments, leaving out those that the text already offers."""
    lines = [
        f"# {_alias_line(doubt)}"
        for doubt in doubts
        if f"# {_toml_string(doubt.written)} = {_toml_string(doubt.name)}" not in text
    ]
    return [_DOUBTS, *lines] if lines else []


def _read_settings(top: TextFile | None) -> tuple[str, dict[str, Any]]:
    """Return the text of the top settings file as strict TOML, and its parsed keys."""
    try:
        return (as_toml(top.text), parse_toml(top.text)) if top else ("", {})
    except InputError as error:
        raise LexmillError(error.problem.located(str(top and top.path))) from None


def _names_in(settings: dict[str, Any], path: str) -> set[str]:
    """Return the key of each name that is already an alias at this path, or that has a list of them."""
    entries = _subtable(settings, "files")
    tables = [_subtable(entries, key) for key in entries if key.removeprefix("./").strip("/") == path]
    names: list[object] = []
    for table in tables if path else [settings, *tables]:
        for left, right in _subtable(table, "aliases").items():
            names += [left, *right] if isinstance(right, list) else [left]
    return {name_key(str(name)) for name in names}


def _subtable(parent: dict[str, Any], key: str) -> dict[str, Any]:
    return found if isinstance(found := parent.get(key), dict) else {}


def _add_alias_lines(text: str, path: str, lines: list[str]) -> str:
    """Add lines to the aliases of a path: under their table's header, or else in a new table at the end."""
    header = _header(path)
    block = "".join(f"{line}\n" for line in lines)
    if not lines:
        return text
    # TOML cannot reopen a table that was written between braces, but `./` gives its path a second entry.
    for each in (header, _header(f"./{path}")):
        if (end := _end_of_table(text, each)) is not None:
            return text[:end] + block + text[end:]
        if _try_parse(longer := f"{text.rstrip()}\n\n{each}\n{block}") is not None:
            return longer
    return "".join([text, "\n", _BY_HAND.format(header), "\n", *(f"# {line}\n" for line in lines)])


def _header(path: str) -> str:
    return f"[files.{_toml_string(path)}.aliases]" if path else "[aliases]"


def _end_of_table(text: str, header: str) -> int | None:
    """Find where the keys under a header end, however it is quoted and spaced."""
    wanted = _try_parse(header)
    for found in re.finditer(r"(?m)^[ \t]*\[.*aliases.*\n", text):
        # A header within a string would leave the text before it unparsable.
        if _try_parse(found[0]) == wanted and _try_parse(text[: found.start()]) is not None:
            after = re.compile(r"(?m)^(?:[ \t]*(?:#.*)?\n)*+(?:[ \t]*\[|\Z)").search(text, found.end())
            return after.start() if after else len(text)
    return None


def _try_parse(text: str) -> dict[str, Any] | None:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return None


def _aliases_for_name(seats: list[Seat], sure: Identities) -> Iterator[_Alias]:
    """Yield the aliases for the seats of one name: global if all agree, else by folder, else by file."""
    if not any(seat in sure for seat in seats):
        return
    names_by_path: dict[str, set[str | None]] = defaultdict(set)
    for seat in seats:
        identity = sure.get(seat)
        names_by_path[plain_name(seat.source)].add(identity.name if identity else None)
        for folder in _folders_above(seat.source):
            names_by_path[folder].add(identity.name if identity and identity.is_general else None)
    groups: dict[tuple[str, str], list[Seat]] = defaultdict(list)
    for seat in filter(sure.__contains__, seats):
        file = plain_name(seat.source)
        widest = [path for path in _folders_above(seat.source) if names_by_path[path] == {sure[seat].name}]
        # Where the name is in doubt, the folders above may come to hold somebody else's games.
        path = "" if "" in widest else widest[0] if widest else file
        groups[path, "" if len(names_by_path[file]) == 1 else seat.nickname or ""].append(seat)
    for (path, nickname), own in groups.items():
        if len(names_by_path[path]) == 1 or (nickname and _is_nickname_enough(own, seats, sure)):
            written = Counter(seat.written for seat in own).most_common(1)[0][0]
            evidence = Counter(sure[seat].evidence for seat in own).most_common(1)[0][0]
            games = f"{counted(len(own), 'game')}: " if len(own) > 1 else ""
            written = f"{written} ({nickname})" if nickname else written
            yield _Alias(path, sure[own[0]].name, written, games + evidence)


def _is_nickname_enough(own: list[Seat], seats: list[Seat], sure: Identities) -> bool:
    """Return whether a nickname tells the seats `own` from the others with their name in the same file."""
    first = own[0]
    alike = [seat for seat in seats if (seat.source, seat.nickname) == (first.source, first.nickname)]
    is_other_word = parse_name(first.nickname or "").key != first.name.key
    return is_other_word and all(seat in sure and sure[seat].name == sure[first].name for seat in alike)


def _folders_above(source: str) -> Iterator[str]:
    """Yield the folders above a source, the nearest first, ending with the top, which is ""."""
    path = plain_name(source)
    while path:
        yield (path := folder_of(path))


def _alias_line(alias: _Alias) -> str:
    evidence = _UNSAFE.sub(lambda found: found[0] if found[0] in '"\\' else " ", alias.evidence)
    return f"{_toml_string(alias.written)} = {_toml_string(alias.name)}  # {evidence}"


def _toml_string(text: str) -> str:
    escaped = _UNSAFE.sub(
        lambda found: f"\\{found[0]}" if found[0] in '"\\' else f"\\u{ord(found[0]):04X}", text
    )
    return f'"{escaped}"'
