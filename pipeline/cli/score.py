"""`lexmill score`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options
from pipeline.cli.console import reading, show, warner


def score(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A GCG or Scrabble+ log.")],
    wordlist: options.Wordlist = None,
    wordlist_format: options.WordlistFormat = "auto",
    rules: options.RulesName = None,
) -> None:
    """Show a game turn by turn, and its final score."""
    from pipeline.formats import plus

    with reading(file) as document:
        if plus.is_plus(document) or document.suffix == ".json":
            from pipeline.cli.plus_trace import plus_trace

            lines = [line for log in plus.read_logs(document) for line in plus_trace(log, warner(str(file)))]
        else:
            from pipeline.cli.gcg_trace import gcg_trace
            from pipeline.cli.single import context_for

            with context_for(file, wordlist, wordlist_format, rules) as context:
                lines = list(gcg_trace(document, context))
    show("\n".join(lines))
