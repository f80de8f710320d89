"""`lexmill report`."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from pipeline.cli.console import show
from pipeline.cli.flags import DEFAULT_OUT
from pipeline.settings.files import MOST_GAMES, ReportOptions


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("expected a date such as 2026-03-31") from None


def _check_games(games: int | None) -> int | None:
    if games is not None and not 1 <= games <= MOST_GAMES:
        raise typer.BadParameter(f"expected a number from 1 to {MOST_GAMES:,}")
    return games


def _option(metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, **more)


def report(
    out: Annotated[Path | None, _option("DIR", "The output folder. Default: outputs.")] = None,
    job: Annotated[Path | None, _option("FILE", "A job file. Flags outrank it.")] = None,
    title: Annotated[str | None, _option("TEXT", "The heading of the report.")] = None,
    min_games: Annotated[
        int | None, _option("N", "List only players with N games.", callback=_check_games)
    ] = None,
    event: Annotated[list[str] | None, _option("NAME", "Count only this event. May be repeated.")] = None,
    player: Annotated[list[str] | None, _option("NAME", "Show only this player. May be repeated.")] = None,
    since: Annotated[date | None, _option("DATE", "Count only games from this day on.", parser=_day)] = None,
    until: Annotated[date | None, _option("DATE", "Count only games up to this day.", parser=_day)] = None,
) -> None:
    """Write DIR/report/index.html from the tables, and print the leaderboard."""
    if since and until and since > until:
        raise typer.BadParameter(f"--since {since} is after --until {until}")
    flags: dict[str, Any] = {"title": title, "min_games": min_games, "since": since, "until": until}
    flags |= {"events": tuple(event or ()), "players": tuple(player or ())}
    usual_out, usual = _read_job(job) if job else (DEFAULT_OUT, ReportOptions())
    _write(
        out or usual_out,
        msgspec.structs.replace(usual, **{key: value for key, value in flags.items() if value}),
    )


def _read_job(path: Path) -> tuple[Path, ReportOptions]:
    from pipeline.settings.files import SettingsReader

    job = SettingsReader().read_job(path)
    return job.out, job.report


def _write(out: Path, options: ReportOptions) -> None:
    from pipeline.cli.tables import show_standings
    from pipeline.leaderboards.selection import check_filters
    from pipeline.site.swap import read_leaderboard, write_report
    from pipeline.store.lock import holding
    from pipeline.store.snapshots import open_snapshot
    from pipeline.store.sql import naming_damage

    open_snapshot(out)  # before the lock, which would make a mistyped folder
    with holding(out), naming_damage(snapshot := open_snapshot(out)):
        check_filters(snapshot, options)
        page = write_report(out, snapshot, options)
        standings = read_leaderboard(out, "standings")
    show_standings(standings)
    show(f"\nReport: {page}")
