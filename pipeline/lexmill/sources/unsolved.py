"""What is said of a file that no worker will solve."""

from typing import Literal

import msgspec

from lexmill.kinds.registry import kind_with_suffix
from lexmill.support.errors import Problem
from lexmill.support.hashes import short_hash
from lexmill.support.text import suffix_of

Status = Literal["ok", "warning", "rejected", "skipped"]
OTHER, ARCHIVE, SETTINGS = "other", "archive", "settings"  # values of `files.kind` that name no Kind
UNREADABLE = "unreadable"
WORKER = "worker-"  # and what happened to it


class Verdict(msgspec.Struct, frozen=True):
    kind: str = OTHER
    status: Status = "skipped"
    problems: tuple[Problem, ...] = ()
    sha256: str | None = None
    size: int | None = None
    reason: str | None = None  # why it is skipped

    @property
    def fingerprint(self) -> str:
        return short_hash(self)

    @property
    def blames_the_machine(self) -> bool:
        """Then it says nothing of the file's content, and what an earlier run found still stands."""
        return any(problem.code.startswith((UNREADABLE, WORKER)) for problem in self.problems)


CLUTTER = Verdict(reason="hidden, a backup, or left behind by the system")
NO_FILE = Verdict(reason="a link, a pipe or a device, not a regular file")
SEEN_ELSEWHERE = Verdict(reason="a folder that is read under another name")
_LEADS_UP = "a link to a folder that holds the input folder is not followed"
LEADS_UP = Verdict(problems=(Problem(None, "warning", "link", _LEADS_UP),), reason=_LEADS_UP)


def refusal(source: str, problem: Problem) -> Verdict:
    """For a file that cannot be looked into: rejected if its name says that it is ours, else skipped."""
    kind = kind_with_suffix(suffix_of(source))
    if kind or suffix_of(source) == ".zip":
        return Verdict(kind.name if kind else ARCHIVE, "rejected", (problem,))
    return Verdict(problems=(problem._replace(severity="warning"),), reason=problem.message)


def unreadable(source: str, error: OSError) -> Verdict:
    return refusal(source, Problem(None, "error", UNREADABLE, f"cannot be read: {error.strerror or error}"))
