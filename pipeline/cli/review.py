"""`lexmill review`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline import api
from pipeline.cli.console import show, telling_problems
from pipeline.cli.flags import Leaves, RulesName, Wordlist, WordlistFormat, option
from pipeline.errors import LexmillError


def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game log, CGP or a board file.")],
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
    leaves: Leaves = None,
    plies: Annotated[int | None, option("N", "Turns to play after a candidate. Default: 2.")] = None,
    candidates: Annotated[int | None, option("N", "Moves to weigh. Default: 12.")] = None,
    iterations: Annotated[int | None, option("N", "Deals for a candidate. Default: 500.")] = None,
    nodes: Annotated[int | None, option("N", "Positions to search in an endgame. Default: 200000.")] = None,
    seed: Annotated[int | None, option("N", "For other deals. Default: 0.")] = None,
    output: Annotated[
        Path | None, option("FILE", "Write the game as GCG, with the findings as notes.")
    ] = None,
) -> None:
    """Show a game's mistakes, a position's candidates, or an endgame's best line."""
    from pipeline.store.destinations import check_destination, write_to

    if output and output.exists() and file.exists() and output.samefile(file):
        raise LexmillError(f"{output} is the log itself; give --output another name")
    if output:
        check_destination(output)
    options = {
        "plies": plies,
        "candidates": candidates,
        "iterations": iterations,
        "nodes": nodes,
        "seed": seed,
    }
    with telling_problems(file) as on_problem:
        logs, gap = [], ""
        for found in api.review_each(
            file,
            wordlist,
            rules,
            leaves=leaves,
            wordlist_format=wordlist_format,
            on_problem=on_problem,
            **options,
        ):
            show(f"{gap}{found}")
            gap = "\n"
            logs += [found.gcg()] if output else []
        if output and logs:
            write_to(output, "".join(logs).encode())
