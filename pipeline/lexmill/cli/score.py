"""`lexmill score`."""

from pathlib import Path
from typing import Annotated

import typer

import lexmill
from lexmill.cli.console import show, telling_problems
from lexmill.cli.flags import Leaves, RulesName, Wordlist, WordlistFormat
from lexmill.support.errors import Problem


def score(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A GCG or Scrabble+ log.")],
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
    leaves: Leaves = None,
    equity: Annotated[bool, typer.Option("--equity", help="Judge each turn by equity, not score.")] = False,
) -> None:
    """Show a game turn by turn, and its final score."""
    with telling_problems(file) as on_problem:
        for game in lexmill.read_games(
            file, wordlist, rules, leaves=leaves, wordlist_format=wordlist_format, on_problem=on_problem
        ):
            if equity and not game.leaves:
                on_problem(Problem(None, "warning", "no-leaves", "this game has no leaves; judged by score"))
            show(game.trace(equity))
