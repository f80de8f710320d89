"""`lexmill score`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.cli.console import show, telling_problems
from pipeline.cli.flags import RulesName, Wordlist, WordlistFormat


def score(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A GCG or Scrabble+ log.")],
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
) -> None:
    """Show a game turn by turn, and its final score."""
    with telling_problems(file) as tell:
        for game in api.read_games(file, wordlist, rules, wordlist_format=wordlist_format, on_problem=tell):
            show(str(game))
