"""`lexmill best-move`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

import lexmill
from lexmill.cli.console import show, telling_problems
from lexmill.cli.flags import (
    Font,
    Force,
    Leaves,
    PaperSize,
    RankBy,
    RulesName,
    SaveAnswers,
    SaveAs,
    SaveItem,
    Top,
    Wordlist,
    WordlistFormat,
    check_saving,
)
from lexmill.support.errors import Problem


def best_move(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A board file, or CGP with one position a line.")
    ],
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
    leaves: Leaves = None,
    top: Top = None,
    rank: RankBy = None,
    explain: Annotated[
        bool, typer.Option("--show", help="Draw the board, explain the score, and give equities.")
    ] = False,
    output: SaveAs = None,
    item: SaveItem = None,
    answers: SaveAnswers = None,
    paper: PaperSize = "a4",
    font: Font = None,
    force: Force = False,
) -> None:
    """Print the best move as (x,y,vertical,word), or an exchange as -AEI."""
    check_saving(output, force, [file, wordlist, rules, leaves], item, answers, font)
    with telling_problems(file) as on_problem:
        positions = lexmill.solve_positions(
            file,
            top or 1,
            rank or "score",
            wordlist,
            rules,
            leaves=leaves,
            wordlist_format=wordlist_format,
            on_problem=on_problem,
        )
        for position in positions:
            if not position.moves:
                on_problem(Problem(position.line, "error", "no-move", "there is no legal move"))
            for move in position.moves:
                place = f"({move.x},{move.y},{str(move.vertical).lower()},{move.word.lower()})"
                show(place if move.word else str(move))
                if explain:
                    show(move.explain())
            if explain and position.moves and (top or position.moves[0].equity is not None):
                show("\n".join([*_ranked_table(position.moves), ""]))
        if output:
            lexmill.save(positions, output, item=item, answers=answers, paper=paper, font=font, force=force)


def _ranked_table(moves: "list[lexmill.Move]") -> Iterable[str]:
    """Lay out moves as a table. A blank is in lower case, to tell apart moves that spell the same word."""
    from lexmill.support.aligning import align_columns, in_tenths

    rows = [("#", "Move", "Score", "Leave", "Equity")]
    for rank, move in enumerate(moves, 1):
        rows.append((str(rank), str(move), str(move.score), move.leave or "", in_tenths(move.equity or 0)))
    columns = list(zip(*rows, strict=True))
    return align_columns(columns[:3] if moves[0].equity is None else columns, (0, 2, 4))
