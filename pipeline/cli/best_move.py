"""`lexmill best-move`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.cli.console import show, telling_problems
from pipeline.cli.flags import RulesName, Top, Wordlist, WordlistFormat
from pipeline.errors import Problem


def best_move(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A board file, or CGP with one position a line.")
    ],
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
    top: Top = None,
    explain: Annotated[bool, typer.Option("--show", help="Draw the board and explain the score.")] = False,
) -> None:
    """Print the best move as (x,y,vertical,word)."""
    with telling_problems(file) as tell:
        for position in api.solve_positions(
            file, top or 1, "score", wordlist, rules, wordlist_format=wordlist_format, on_problem=tell
        ):
            if not position.moves:
                tell(Problem(position.line, "error", "no-move", "there is no legal move"))
            for move in position.moves:
                show(f"({move.x},{move.y},{str(move.vertical).lower()},{move.word.lower()})")
                if explain:
                    show(move.explain())
