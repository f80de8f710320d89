"""`lexmill score`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import flags
from pipeline.cli.console import reading, show, warner


def score(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A GCG or Scrabble+ log.")],
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
) -> None:
    """Show a game turn by turn, and its final score."""
    from pipeline.kinds.plus import plus_log

    with reading(file) as document:
        if plus_log.is_plus(document) or document.suffix == ".json":
            from pipeline.kinds.plus.plus_trace import plus_trace

            lines = [
                line for log in plus_log.read_logs(document) for line in plus_trace(log, warner(str(file)))
            ]
        else:
            from pipeline.cli.single import context_for
            from pipeline.kinds.gcg.gcg_trace import gcg_trace

            with context_for(file, wordlist, wordlist_format, rules) as context:
                lines = list(gcg_trace(document, context))
    show("\n".join(lines))
