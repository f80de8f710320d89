"""`lexmill mine`: turn the archive's games into puzzles."""

from pathlib import Path
from typing import Annotated, Any

import lexmill
from lexmill.cli.console import show, tell, telling_problems
from lexmill.cli.flags import DEFAULT_OUT, Difficulties, Force, Out, PaperSize, option
from lexmill.mining.mine_options import TAGS, USUAL_MARGIN
from lexmill.support.errors import counted


def mine(
    into: Annotated[Path, option("FILE", "A .cgp file of positions, or a .pdf quiz.")],
    out: Out = DEFAULT_OUT,
    count: Annotated[int | None, option("N", "Only the first N, the newest games first.", min=1)] = None,
    tag: Annotated[
        list[str] | None, option("TAG", f"{', '.join(TAGS)}. Repeat it to ask for several at once.")
    ] = None,
    player: Annotated[list[str] | None, option("NAME", "Only this player's turns. May be repeated.")] = None,
    event: Annotated[list[str] | None, option("NAME", "Only this event. May be repeated.")] = None,
    difficulty: Difficulties = None,
    margin: Annotated[
        float | None,
        option("EQUITY", f"The answer's lead over the next move. Default: {USUAL_MARGIN}.", min=0),
    ] = None,
    title: Annotated[str, option("TEXT", "A title above each page of a quiz.")] = "",
    paper: PaperSize = "a4",
    force: Force = False,
) -> None:
    """Write the turns of the archive's games that have one clear answer, as puzzles."""
    options: dict[str, Any] = {"tags": tag or (), "players": player or (), "events": event or ()}
    options |= {"difficulty": difficulty, "margin": margin, "count": count, "title": title, "paper": paper}
    with telling_problems(None):
        puzzles = lexmill.mine(out, into, force=force, **options)
    show(f"{into}: {counted(puzzles.height, 'puzzle')}")
    if puzzles.is_empty():
        tell(f"No turn was found, so nothing was written to {into}.")
