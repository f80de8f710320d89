"""Which settings hold in which folder: flags first, then the nearest `lexmill.toml`, then the job file."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pipeline.disk import short_hash
from pipeline.errors import Problem
from pipeline.lexicon.wordlist import WordList, WordListFormat, open_wordlist
from pipeline.scrabble.leaves.leave_files import LeaveFile, open_leaves
from pipeline.scrabble.rules import Rules, open_rules
from pipeline.settings.context import Choices
from pipeline.settings.files import Job, Settings, SettingsReader
from pipeline.text import ARCHIVE_ENDING, folder_of, name_key, storable

_ARCHIVE_ENDING = re.compile(r"(\.tar)?" + ARCHIVE_ENDING, re.I)


@dataclass(frozen=True)
class Flags:
    """The command line's settings that outrank everything a file or a folder says."""

    wordlist: WordList | None = None
    wordlist_format: WordListFormat = "auto"
    rules: Rules | None = None
    leaves: LeaveFile | None = None


class Folders:
    """A folder is named as `source` names it; the input folder itself is ""."""

    def __init__(self, job: Job, flags: Flags, reader: SettingsReader) -> None:
        self.job, self.flags, self.reader = job, flags, reader
        inputs = job.inputs.resolve()
        self._root_name = storable((inputs.parent if inputs.is_file() else inputs).name)
        self._bundled = open_wordlist()
        self._from_job = Settings(**{name: getattr(job, name) for name in Settings.__struct_fields__})
        named = [*(job.lexicon_folder.lexicons if job.lexicon_folder else {}).items(), *job.lexicons.items()]
        self._lexicons = {
            name.upper(): replace(setting.wordlist, name=name, format=job.wordlist_format)
            for name, setting in named
            if setting.wordlist
        }
        self._paired_leaves = {name.upper(): setting.leaves for name, setting in named if setting.leaves}
        self._own: dict[str, Settings] = {}
        self._choices: dict[str, Choices] = {}
        self._aliases: dict[int, dict[str, str]] = {}  # by id of the Settings, which folders share

    def add(self, folder: str, text: str, path: Path | None) -> list[Problem]:
        """Read a folder's settings file, after those of the folders above it."""
        self._own[folder], problems = self.reader.read(text, self._settings(folder), path)
        return problems

    def choices(self, folder: str) -> Choices:
        if folder not in self._choices:
            self._choices[folder] = self._resolve(self._settings(folder), self._event_of(folder))
        return self._choices[folder]

    def run_choices(self) -> Choices:
        """Those of the flags and the job file alone."""
        return self._resolve(self.job, "")

    def aliases(self, folder: str) -> dict[str, str]:
        """From the key of each alias to the player's name."""
        settings = self._settings(folder)
        if id(settings) not in self._aliases:
            self._aliases[id(settings)] = _alias_table(settings.aliases)
        return self._aliases[id(settings)]

    def aliases_digest(self) -> str:
        return short_hash(
            self.job.aliases, sorted((folder, repr(own.aliases)) for folder, own in self._own.items())
        )

    def _settings(self, folder: str) -> Settings:
        while folder and folder not in self._own:
            folder = folder_of(folder)
        return self._own.get(folder, self._from_job)

    def _resolve(self, settings: Settings, event: str) -> Choices:
        flagged = self.flags.wordlist_format
        wordlist_format = settings.wordlist_format if flagged == "auto" else flagged
        chosen = self.flags.wordlist or (settings.wordlist and settings.wordlist.wordlist)
        return Choices(
            wordlist=replace(chosen, format=wordlist_format) if chosen else self._bundled,
            wordlist_is_forced=self.flags.wordlist is not None,
            lexicons=self._lexicons,
            rules=self.flags.rules or (settings.rules.rules if settings.rules else None),
            rules_are_forced=self.flags.rules is not None,
            leaves=self.flags.leaves or (settings.leaves.leaves if settings.leaves else None),
            leaves_are_forced=self.flags.leaves is not None,
            paired_leaves=self._paired_leaves,
            rank=self.job.rank,
            top=None if self.job.top == "all" else self.job.top,
            event=settings.event or event,
            date=settings.date.date if settings.date else None,
            search=settings.search,
            generate=settings.generate,
        )

    def _event_of(self, folder: str) -> str:
        """The folder's name. A lone compressed file is no folder, so it takes the name of the one above."""
        above, _, name = folder.rpartition("/")
        if re.search(r"(?<!\.tar)\.(gz|bz2|xz)$", name, re.I):
            return self._event_of(above)
        return _ARCHIVE_ENDING.sub("", name) or self._root_name


def open_folders(
    job_file: Path | None,
    given: dict[str, Any],
    wordlist: Path | None = None,
    wordlist_format: WordListFormat = "auto",
    rules: str | None = None,
    leaves: Path | None = None,
) -> Folders:
    """`given` has keys of the job file, which outrank it. The last four are the Flags."""
    reader = SettingsReader()
    job = reader.with_keywords(reader.read_job(job_file) if job_file else Job(), given)
    reader.files_used |= {Path(named) for named in (wordlist, rules, leaves) if named}
    flags = Flags(
        open_wordlist(wordlist) if wordlist else None,
        wordlist_format,
        open_rules(rules) if rules else None,
        open_leaves(leaves) if leaves else None,
    )
    return Folders(job, flags, reader)


def _alias_table(written: dict[str, str | list[str]]) -> dict[str, str]:
    """`alias = "Name"` and `"Name" = ["alias", ...]` both work, and an alias of an alias is followed."""
    direct: dict[str, str] = {}
    for left, right in written.items():
        pairs = [(left, right)] if isinstance(right, str) else [(alias, left) for alias in right]
        direct |= {name_key(alias): name for alias, name in pairs}
    table = {name_key(name): name for name in direct.values()}
    for key, name in direct.items():
        chain = [name]
        while (further := direct.get(name_key(chain[-1]), chain[-1])) not in chain:
            chain.append(further)
        table[key] = min(chain[chain.index(further) :])  # one name, even if the aliases go round in a ring
    return table
