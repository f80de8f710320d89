"""`lexmill report`."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

from lexmill.cli.console import show
from lexmill.cli.flags import Today, day_of, option
from lexmill.support import limits


def report(
    out: Annotated[Path | None, option("DIR", "The output folder. Default: outputs.")] = None,
    job: Annotated[Path | None, option("FILE", "A job file. Flags outrank it.")] = None,
    title: Annotated[str | None, option("TEXT", "The heading of the report.")] = None,
    min_games: Annotated[
        int | None, option("N", "List only players with N games.", min=1, max=limits.MIN_GAMES)
    ] = None,
    enough_games: Annotated[
        int | None, option("N", "Games that a rank in play and accuracy takes.", min=1, max=limits.MIN_GAMES)
    ] = None,
    event: Annotated[list[str] | None, option("NAME", "Count only this event. May be repeated.")] = None,
    player: Annotated[list[str] | None, option("NAME", "Show only this player. May be repeated.")] = None,
    since: Annotated[date | None, option("DATE", "Count only games from this day on.", parser=day_of)] = None,
    until: Annotated[date | None, option("DATE", "Count only games up to this day.", parser=day_of)] = None,
    today: Today = None,
) -> None:
    """Write the public DIR/report and the keeper's DIR/private from the tables, and print the leaderboard."""
    if since and until and since > until:
        raise typer.BadParameter(f"--since {since} is after --until {until}")
    from lexmill.api.reports import write_both_sites
    from lexmill.cli.summary import site_lines
    from lexmill.cli.tables import show_standings
    from lexmill.leaderboards.exports import read_leaderboard

    options: dict[str, Any] = {"title": title, "min_games": min_games, "since": since, "until": until}
    options |= {"enough_games": enough_games, "events": event, "players": player}
    written = write_both_sites(out, job, today, {key: value for key, value in options.items() if value})
    show_standings(read_leaderboard(written.private.parent, "standings"))
    show()
    for label, text in site_lines(written):
        show(f"{label}: {text}")
