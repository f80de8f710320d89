"""What a user can choose about the puzzles of a booklet."""

import fnmatch
import re
from typing import Annotated, Literal, NamedTuple

import msgspec

from lexmill.support.validation import difficulty_range

PuzzleKind = Literal["word-search", "board", "rack"]
Order = Literal["path", "difficulty"]


class Choice(msgspec.Struct, frozen=True):
    paths: tuple[str, ...] = ()
    kind: tuple[PuzzleKind, ...] = ()
    difficulty: int | str | None = None
    tag: tuple[str, ...] = ()
    count: Annotated[int, msgspec.Meta(ge=1)] | None = None
    order: Order = "path"

    def __post_init__(self) -> None:
        difficulty_range(self.difficulty)


class Match(NamedTuple):
    sources: list[str]
    items: tuple[int, int] | None = None  # the first and the last


def matching(path: str, sources: list[str]) -> Match:
    """A path is a source, a folder or a glob. It may end in `#3` or `#3-7`, unless a name really does."""
    if whole := _below(path, sources):
        return Match(whole)
    if found := re.fullmatch(r"(.+)#(\d{1,9})(?:-(\d{1,9}))?", path):
        return Match(_below(found[1], sources), (int(found[2]), int(found[3] or found[2])))
    return Match([])


def _below(path: str, sources: list[str]) -> list[str]:
    """A name with brackets in it is taken literally first."""
    name = "/".join(part for part in path.replace("\\", "/").split("/") if part not in ("", "."))
    folders = (f"{path}/", f"{name}/" if name else "")
    if literal := [source for source in sources if f"{source}/".startswith(folders)]:
        return literal
    glob = re.compile(fnmatch.translate(name.replace("**/", "*") + "/*"))
    return [source for source in sources if glob.match(f"{source}/")]
