"""`lexmill review`."""

from pathlib import Path
from typing import Annotated

import typer

import lexmill
from lexmill.cli.console import show, telling_problems
from lexmill.cli.flags import Force, Leaves, RulesName, Wordlist, WordlistFormat, option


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
    force: Force = False,
) -> None:
    """Show a game's mistakes, a position's candidates, or an endgame's best line."""
    from lexmill.api.replacing import check_output
    from lexmill.kinds.gcg.writer import has_findings, without_findings
    from lexmill.store.destinations import write_to

    if output:
        check_output(output, force, reads=[file, wordlist, rules, leaves], is_own=has_findings)
    options = {
        "plies": plies,
        "candidates": candidates,
        "iterations": iterations,
        "nodes": nodes,
        "seed": seed,
    }
    with telling_problems(file) as on_problem:
        logs, gap = [], ""
        for found in lexmill.review_each(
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
            text = "".join(logs)
            # An earlier review may be replaced if only its findings differ: else notes or a game would go.
            check_output(output, force, is_own=lambda old: without_findings(old) == without_findings(text))
            write_to(output, text.encode())
