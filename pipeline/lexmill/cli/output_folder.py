"""The commands that write or describe an output folder: `run`, `index`, `status`, `report` and `suggest`."""

from contextlib import nullcontext
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import lexmill
from lexmill.cli import flags
from lexmill.cli.console import progress_display, show, tell
from lexmill.cli.flags import as_day, as_minutes, option
from lexmill.cli.monitoring import check_last_run, contents, fill_status, printing_json
from lexmill.support import limits
from lexmill.support.addresses import path_for
from lexmill.support.errors import counted


def run(
    inputs: Annotated[
        Path | None, typer.Argument(metavar="[INPUTS]", help="The input folder. Default: inputs.")
    ] = None,
    out: Annotated[Path | None, option("DIR", "The output folder. Default: outputs.")] = None,
    job: Annotated[Path | None, option("FILE", "A job file. Flags outrank it.")] = None,
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
    leaves: flags.Leaves = None,
    top: flags.Top = None,
    rank: flags.RankBy = None,
    review: Annotated[
        Any,
        option("off|all|MINUTES", "Review turns and positions afterwards. Default: off.", parser=as_minutes),
    ] = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    timeout: Annotated[
        float | None, option("SECONDS", "For one batch of files. Default: 300.", min=0.001, max=1e6)
    ] = None,
    fail_on: Annotated[
        Literal["error", "warning"] | None, typer.Option(help="Exit 1 if any file has a problem that bad.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="The same as --fail-on error.")] = False,
    no_report: Annotated[bool, typer.Option("--no-report", help="Write the tables only.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Solve every file again.")] = False,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Publish even if most results would be lost.")
    ] = False,
    today: flags.Today = None,
    regenerate: Annotated[
        list[str] | None, option("PATH", "Make the frozen puzzles at this path anew. May be repeated.")
    ] = None,
    format: flags.Format = "text",
) -> None:
    """Solve a folder into tables, and write the report."""
    from lexmill.api.output_folder import run_job

    given: dict[str, Any] = {"inputs": inputs, "out": out, "top": top, "rank": rank, "strict": strict or None}
    given |= {"workers": workers, "scheduler": scheduler, "timeout": timeout, "review": review}
    given |= {"write_report": False if no_report else None, "fail_on": fail_on}
    forced = {"wordlist": wordlist, "wordlist_format": wordlist_format, "rules": rules, "leaves": leaves}
    asked = {"full": full, "accept_loss": accept_loss, "today": today, "regenerate": tuple(regenerate or ())}
    summary: dict[str, Any] = {}
    with printing_json(summary) if format == "json" else nullcontext():
        try:
            with progress_display() as solving, progress_display("Reviewing", "turns") as reviewing:
                told = {"progress": solving, "review_progress": reviewing, "record": summary}
                outcome = run_job(job, given, forced, **told, **asked)
        except KeyboardInterrupt:
            tell("Interrupted. Nothing is lost: the next run goes on from here.")
            raise

        from lexmill.cli.summary import show_summary, tell_problems

        tell_problems(outcome.snapshot)
        if format == "json":
            summary |= contents(outcome.snapshot)
        else:
            show_summary(outcome)
        outcome.check()


def index(
    wordlist: flags.Wordlist = None,
    out: flags.Out = flags.DEFAULT_OUT,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
) -> None:
    """Build a word list's Parquet index. `run` does so by itself."""
    from lexmill.buckets.output.folders import for_writing
    from lexmill.lexicon.indices import cached_index, publish_index
    from lexmill.lexicon.wordlist import open_wordlist
    from lexmill.scrabble.rules import open_rules
    from lexmill.store.lock import output_lock
    from lexmill.store.names import INDICES
    from lexmill.store.publish import claim

    words, tiles = open_wordlist(wordlist, wordlist_format), open_rules(rules or "standard").tiles
    cached_index(words, tiles)  # a list that is no good leaves no folder behind
    with for_writing(out := path_for(out, "writing")):
        claim(out)
        with output_lock(out):
            built = publish_index(words, tiles, out / INDICES)
    show("; ".join([f"{built.lexicon}: {counted(built.words, 'word')}", *built.remarks()]))
    show(str(out / INDICES / built.name))


def status(
    out: flags.Out = flags.DEFAULT_OUT,
    problems: Annotated[int, option("N", "How many problems to list.", min=0)] = 20,
    format: flags.Format = "text",
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if the last run failed.")] = False,
    max_age: Annotated[
        timedelta | None,
        option("AGE", "Check also that the last run is no older, such as 26h.", parser=flags.as_age),
    ] = None,
) -> None:
    """Show the last runs, the tables, how much is reviewed, and the problems."""
    from lexmill.buckets.output.folders import for_reading
    from lexmill.cli.summary import show_status

    summary: dict[str, Any] = {}
    with printing_json(summary) if format == "json" else nullcontext():
        out = for_reading(out)
        if format == "json":
            fill_status(summary, out)
        else:
            show_status(out, problems)
        if check or max_age is not None:
            check_last_run(out, max_age)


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
    since: Annotated[date | None, option("DATE", "Count only games from this day on.", parser=as_day)] = None,
    until: Annotated[date | None, option("DATE", "Count only games up to this day.", parser=as_day)] = None,
    today: flags.Today = None,
) -> None:
    """Write the public DIR/report and the keeper's DIR/private from the tables, and print the leaderboard."""
    if since and until and since > until:
        raise typer.BadParameter(f"--since {since} is after --until {until}")
    from lexmill.api.output_folder import write_both_sites
    from lexmill.cli.summary import show_rankings, site_lines

    options: dict[str, Any] = {"title": title, "min_games": min_games, "since": since, "until": until}
    options |= {"enough_games": enough_games, "events": event, "players": player}
    written = write_both_sites(out, job, today, {key: value for key, value in options.items() if value})
    show_rankings(written)
    show()
    for label, text in site_lines(written):
        show(f"{label}: {text}")


def suggest(out: flags.Out = flags.DEFAULT_OUT) -> None:
    """Print settings that join the names which the archive shows to be one player."""
    show(lexmill.suggest(out).removesuffix("\n"))
