"""The settings of a single-file command: its flags, and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline.cli.console import tell
from pipeline.errors import InputError
from pipeline.lexicon.wordlist import WordListFormat, open_wordlist
from pipeline.scrabble.rules import open_rules
from pipeline.settings.context import Choices, Context


@contextmanager
def context_for(
    file: Path,
    wordlist: Path | None,
    wordlist_format: WordListFormat,
    rules: str | None,
    top: str | None = None,
) -> Iterator[Context]:
    """Afterwards the file's warnings are told, and its last error is raised."""
    choices = Choices(
        wordlist=open_wordlist(wordlist, wordlist_format),
        rules=open_rules(rules) if rules else None,
        rules_are_forced=bool(rules),
        top=None if top == "all" else int(top or 1),
    )
    context = Context(choices)
    yield context
    problems = sorted(context.problems, key=lambda problem: problem.line or 0)
    errors = [problem for problem in problems if problem.severity == "error"]
    for problem in problems:
        if problem not in errors[-1:]:
            tell(f"{problem.severity}: {problem.located(str(file))}")
    if errors:
        line, _, code, message = errors[-1]
        raise InputError(line, code, message)
