"""The joins as a settings file, each said as widely as it is true."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.errors import counted
from pipeline.suggest.joins import Joins
from pipeline.suggest.names import parsed
from pipeline.suggest.seats import Findings, Seat
from pipeline.text import folder_of, plain_name

_HEADING = """\
# Names that the archive shows to be one player, from `lexmill suggest`.
# Save this as lexmill.toml at the top of the inputs. If there is one, put this in place of its aliases.
"""
_DOUBTS = "# Doubtful. Remove the # before each join that is right."
_UNSAFE = re.compile('["\\\\\x00-\x1f\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u2060-\u206f\u3000\ufeff]')


class _Alias(NamedTuple):
    path: str
    name: str
    written: str
    evidence: str


def as_settings(joins: Joins) -> str:
    by_key: dict[str, list[Seat]] = defaultdict(list)
    for seat in joins.seats:
        by_key[seat.name.key].append(seat)
    aliases = sorted(alias for seats in by_key.values() for alias in _aliases(seats, joins.sure))
    lines = [_HEADING, "[aliases]", *(_line(alias) for alias in aliases if not alias.path)]
    doubts = {doubt.written: doubt for doubt in joins.doubts}  # a key may stand only once
    if doubts:
        lines += ["", _DOUBTS]
        lines += [f"# {_line(_Alias('', name, written, why))}" for written, name, why in doubts.values()]
    path = ""
    for alias in aliases:
        if alias.path and alias.path != path:
            lines += ["", f"[files.{_quoted(path := alias.path)}.aliases]"]
        lines += [_line(alias)] * bool(alias.path)
    return "\n".join(lines) + "\n"


def _aliases(seats: list[Seat], sure: Findings) -> Iterator[_Alias]:
    """For the seats of one name: everywhere if they all agree, else by folder, else by file."""
    if not any(seat in sure for seat in seats):
        return
    says: dict[str, set[str | None]] = defaultdict(set)
    for seat in seats:
        finding = sure.get(seat)
        says[plain_name(seat.source)].add(finding.name if finding else None)
        for folder in _folders(seat.source):
            says[folder].add(finding.name if finding and finding.is_general else None)
    groups: dict[tuple[str, str], list[Seat]] = defaultdict(list)
    for seat in filter(sure.__contains__, seats):
        file = plain_name(seat.source)
        widest = [path for path in _folders(seat.source) if says[path] == {sure[seat].name}]
        # Where the name is in doubt, the folders above may come to hold somebody else's games.
        path = "" if "" in widest else widest[0] if widest else file
        groups[path, "" if len(says[file]) == 1 else seat.nickname or ""].append(seat)
    for (path, nickname), own in groups.items():
        if len(says[path]) == 1 or (nickname and _is_nickname_enough(own, seats, sure)):
            written = Counter(seat.written for seat in own).most_common(1)[0][0]
            evidence = Counter(sure[seat].evidence for seat in own).most_common(1)[0][0]
            games = f"{counted(len(own), 'game')}: " if len(own) > 1 else ""
            yield _Alias(
                path, sure[own[0]].name, f"{written} ({nickname})" if nickname else written, games + evidence
            )


def _is_nickname_enough(own: list[Seat], seats: list[Seat], sure: Findings) -> bool:
    """To tell some seats from the others of their name in a file."""
    first = own[0]
    alike = [seat for seat in seats if (seat.source, seat.nickname) == (first.source, first.nickname)]
    is_other_word = parsed(first.nickname or "").key != first.name.key
    return is_other_word and all(seat in sure and sure[seat].name == sure[first].name for seat in alike)


def _folders(source: str) -> Iterator[str]:
    """The nearest first."""
    path = plain_name(source)
    while path:
        yield (path := folder_of(path))


def _line(alias: _Alias) -> str:
    evidence = _UNSAFE.sub(lambda found: found[0] if found[0] in '"\\' else " ", alias.evidence)
    return f"{_quoted(alias.written)} = {_quoted(alias.name)}  # {evidence}"


def _quoted(text: str) -> str:
    escaped = _UNSAFE.sub(
        lambda found: f"\\{found[0]}" if found[0] in '"\\' else f"\\u{ord(found[0]):04X}", text
    )
    return f'"{escaped}"'
