"""`lexmill report`."""

import datetime
from typing import Annotated

import typer

from pipeline.cli.console import show
from pipeline.cli.options import DEFAULT_OUT, Out
from pipeline.report.options import MOST_GAMES, ReportOptions

_DEFAULT = ReportOptions()


def _day(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("expected a date such as 2026-03-31") from None


def _check_games(games: int) -> int:
    if not 1 <= games <= MOST_GAMES:
        raise typer.BadParameter(f"expected a number from 1 to {MOST_GAMES:,}")
    return games


def report(
    out: Out = DEFAULT_OUT,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The heading of the report.")] = _DEFAULT.title,
    min_games: Annotated[
        int, typer.Option(metavar="N", callback=_check_games, help="List only players with this many games.")
    ] = _DEFAULT.min_games,
    event: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Count only this event's games. May be repeated.")
    ] = None,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Show only this player. May be repeated.")
    ] = None,
    since: Annotated[
        datetime.date | None,
        typer.Option(metavar="DATE", parser=_day, help="Count only games from this day on."),
    ] = None,
    until: Annotated[
        datetime.date | None,
        typer.Option(metavar="DATE", parser=_day, help="Count only games up to this day."),
    ] = None,
) -> None:
    """Write DIR/report/index.html from the tables, and print the leaderboard."""
    from pipeline.cli.tables import show_standings
    from pipeline.report.publish import read_leaderboard, write_report
    from pipeline.report.selection import check_filters
    from pipeline.store.lock import holding
    from pipeline.store.snapshots import open_snapshot
    from pipeline.store.sql import naming_damage

    if since and until and since > until:
        raise typer.BadParameter(f"--since {since} is after --until {until}")
    options = ReportOptions(title, min_games, tuple(event or ()), tuple(player or ()), since, until)
    open_snapshot(out)  # before the lock, which would make a mistyped folder
    with holding(out):
        snapshot = open_snapshot(out)
        with naming_damage(snapshot):
            check_filters(snapshot, options)
            page = write_report(out, snapshot, options)
        show_standings(read_leaderboard(out, "standings"))
    show(f"\nReport: {page}")
