"""`lexmill best-move`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import flags
from pipeline.cli.console import reading, show


def best_move(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A board file, or CGP with one position a line.")
    ],
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
    top: flags.Top = None,
    explain: Annotated[bool, typer.Option("--show", help="Draw the board and explain the score.")] = False,
) -> None:
    """Print the best move as (x,y,vertical,word)."""
    from pipeline.cli.drawing import draw_move
    from pipeline.cli.single import context_for
    from pipeline.errors import Problem
    from pipeline.kinds.positions.cgp_boards import is_cgp
    from pipeline.kinds.positions.groups import ranked_moves, read_board_file, read_cgp_file

    with reading(file) as document, context_for(file, wordlist, wordlist_format, rules, top) as context:
        is_board_file = not is_cgp(document) and document.suffix != ".cgp"
        groups = (read_board_file if is_board_file else read_cgp_file)(document, context)
        for position in ranked_moves(groups):
            if not position.moves:
                context.problems.append(Problem(position.line, "error", "no-move", "there is no legal move"))
            for move in position.moves:
                show(f"({move.x},{move.y},{str(move.vertical).lower()},{move.word.lower()})")
                if explain:
                    show(draw_move(position.board, move, position.rules))
