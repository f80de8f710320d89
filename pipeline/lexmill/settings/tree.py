"""Which settings hold in which folder: flags first, then the nearest `lexmill.toml`, then the job file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from lexmill.lexicon.wordlist import WordList, WordListFormat, open_wordlist
from lexmill.scrabble.leaves.leave_files import LeaveFile, open_leaves
from lexmill.scrabble.rules import Rules, open_rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.annotations import Annotations, FileAnnotations, Result, Years
from lexmill.settings.files import Era, Job, Sections, Settings, SettingsReader, with_sections
from lexmill.settings.needs import possible_setups
from lexmill.settings.resolved import Attachment, ResolvedSettings
from lexmill.settings.scopes import Scope, Scopes
from lexmill.support.errors import Problem
from lexmill.support.text import folder_of, plain_name, storable

_ALWAYS = Years()


@dataclass(frozen=True)
class Flags:
    """The command line's settings that outrank everything a file or a folder says."""

    wordlist: WordList | None = None
    wordlist_format: WordListFormat = "auto"
    rules: Rules | None = None
    leaves: LeaveFile | None = None


class _Inherited(NamedTuple):
    """What decides how a folder's files are solved."""

    settings: Settings  # for `wordlist_format` and the sections, on top of which a settings file is read
    eras: tuple[tuple[Years, Era], ...]  # a later one outranks an earlier


class SettingsTree:
    """A folder is named as `source` names it; the input folder itself is ""."""

    def __init__(self, job: Job, flags: Flags, reader: SettingsReader, sections: Sections) -> None:
        self.job, self.flags, self.reader = job, flags, reader
        self._sections, self._record = sections, with_sections(Settings, sections)
        inputs = job.inputs.resolve()
        self.scopes = Scopes(storable((inputs.parent if inputs.is_file() else inputs).name), job.timezone)
        self._bundled = open_wordlist()
        named = [*(job.lexicon_folder.lexicons if job.lexicon_folder else {}).items(), *job.lexicons.items()]
        self._lexicons = {
            name.upper(): replace(setting.wordlist, name=name, format=job.wordlist_format)
            for name, setting in named
            if setting.wordlist
        }
        self._paired_leaves = {name.upper(): setting.leaves for name, setting in named if setting.leaves}
        self._from_job = _Inherited(job, _eras(job))
        self._own: dict[str, _Inherited] = {}
        self._resolved: dict[tuple[Any, ...], ResolvedSettings] = {}
        self.by_file: dict[str, ResolvedSettings] = {}  # of the files that have attachments
        self._add_scopes("", job, "", "")

    def add(self, source: str, text: str, path: Path | None) -> list[Problem]:
        """Read a folder's settings file, after those of the folders above it."""
        folder = folder_of(source)
        above = self._inherited(folder)
        merged = ("wordlist_format", *self._sections)
        base = self._record(**{key: getattr(above.settings, key) for key in merged})
        own, problems = self.reader.read(text, base, path)
        if _eras(own) or any(getattr(own, key) is not getattr(base, key) for key in merged):
            self._own[folder] = _Inherited(own, above.eras + _eras(own))
        self._add_scopes(folder, own, source, text)
        return problems

    def attach(self, source: str, name: str, attachment: Attachment) -> None:
        """Attach something to a file. Call this only after all settings files are read."""
        self.by_file[source] = self.for_file(source).with_attachment(name, attachment)

    def for_file(self, source: str) -> ResolvedSettings:
        """Resolve the settings of a file. Files whose settings are alike share one object."""
        if source in self.by_file:
            return self.by_file[source]
        inherited, nearest = self._inherited(folder_of(source)), self.scopes.chain(source)
        results = next(filter(None, (_results(scope, source) for scope in nearest)), ())
        year, is_stated = None, False
        if any(years != _ALWAYS for years, _ in inherited.eras):
            found = self.scopes.whereabouts(source)
            year, is_stated = found.year, found.stated.when.year is not None
        key = (id(inherited), results, year, is_stated)
        if key not in self._resolved:
            self._resolved[key] = replace(self._resolve(inherited), results=results).dated(year, is_stated)
        return self._resolved[key]

    def setups(self, source: str, needs: str, layout: str) -> dict[str, Setup]:
        """Return, by digest, the setups that a file's boards may have been solved with."""
        return {setup.digest: setup for setup in possible_setups(self.for_file(source), needs, layout)}

    def differ_by_file(self) -> bool:
        """Whether two files of one folder may have different choices."""
        eras = (years for each in (self._from_job, *self._own.values()) for years, _ in each.eras)
        results = (_results(scope, scope.path) for scope in self.scopes.all)
        return any(years != _ALWAYS for years in eras) or any(results)

    def for_run(self) -> ResolvedSettings:
        """Resolve the flags and the job file alone."""
        return self._resolve(self._from_job).dated(None, False)

    def _add_scopes(self, folder: str, own: Settings, source: str, text: str) -> None:
        self.scopes.add(Scope(plain_name(folder), _annotations(own), own.paths, source, text))
        for entry, annotations in own.files.items():
            names = (
                name for name in f"{folder}/{entry}".replace("\\", "/").split("/") if name not in ("", ".")
            )
            self.scopes.add(Scope(plain_name("/".join(names)), annotations, [], source, text, entry))

    def _inherited(self, folder: str) -> _Inherited:
        while folder and folder not in self._own:
            folder = folder_of(folder)
        return self._own.get(folder, self._from_job)

    def _resolve(self, inherited: _Inherited) -> ResolvedSettings:
        flags, settings = self.flags, inherited.settings
        format = settings.wordlist_format if flags.wordlist_format == "auto" else flags.wordlist_format

        def chosen(era: Era) -> dict[str, Any]:
            wordlist = flags.wordlist or (era.wordlist and era.wordlist.wordlist)
            found = {
                "wordlist": wordlist and replace(wordlist, format=format),
                "rules": flags.rules or (era.rules and era.rules.rules),
                "leaves": flags.leaves or (era.leaves and era.leaves.leaves),
            }
            return {key: value for key, value in found.items() if value}

        return ResolvedSettings(
            wordlist=self._bundled,
            wordlist_is_forced=flags.wordlist is not None,
            lexicons=self._lexicons,
            rules_are_forced=flags.rules is not None,
            leaves_are_forced=flags.leaves is not None,
            paired_leaves=self._paired_leaves,
            rank=self.job.rank,
            top=None if self.job.top == "all" else self.job.top,
            sections={name: getattr(settings, name) for name in self._sections},
            eras=tuple((years, chosen(era)) for years, era in ((_ALWAYS, Era()), *inherited.eras)),
        )


def open_settings(
    sections: Sections,
    job_file: Path | None,
    given: dict[str, Any],
    wordlist: Path | None = None,
    wordlist_format: WordListFormat = "auto",
    rules: str | None = None,
    leaves: Path | None = None,
) -> SettingsTree:
    """`given` has keys of the job file, which outrank it. The last four are the Flags."""
    reader, defaults = SettingsReader(), with_sections(Job, sections)()
    job = reader.with_keywords(reader.read_job(job_file, defaults) if job_file else defaults, given)
    reader.files_used |= {Path(named) for named in (wordlist, rules, leaves) if named}
    flags = Flags(
        open_wordlist(wordlist) if wordlist else None,
        wordlist_format,
        open_rules(rules) if rules else None,
        open_leaves(leaves) if leaves else None,
    )
    return SettingsTree(job, flags, reader, sections)


def _eras(own: Settings) -> tuple[tuple[Years, Era], ...]:
    always = Era(own.wordlist, own.rules, own.leaves)
    dated = ((Years.parse(written), era) for written, era in own.years.items())
    return tuple((years, era) for years, era in ((_ALWAYS, always), *dated) if era != Era())


def _annotations(own: Settings) -> Annotations:
    return Annotations(**{key: getattr(own, key) for key in Annotations.__struct_fields__})


def _results(scope: Scope, source: str) -> tuple[tuple[int, Result], ...]:
    annotations = scope.annotations
    return (
        annotations.results()
        if isinstance(annotations, FileAnnotations) and scope.path == plain_name(source)
        else ()
    )
