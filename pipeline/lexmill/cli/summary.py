"""What the commands say about an output folder: the summary of a run, the status, and the leaders."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from polars import col

from lexmill.batch.execute import core_count
from lexmill.cli.console import show, show_columns, show_table, tell
from lexmill.cli.word_lists import word_list_advice, word_list_lines
from lexmill.kinds.answers.kind import solvers
from lexmill.kinds.positions.tables import POSITIONS
from lexmill.kinds.registry import HOOKS, TABLES
from lexmill.leaderboards.columns import Fields, format_column
from lexmill.leaderboards.exports import read_leaderboard
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.selection import VARIANTS
from lexmill.leaderboards.standings import ratings
from lexmill.reviews.backlog import coverage_lines
from lexmill.site.sites import WrittenSites
from lexmill.site.withholding import withheld_lines
from lexmill.sources.skipping import LOOKS_LIKE
from lexmill.store.names import LATEST, PREVIEW
from lexmill.store.runs import RunRecord, read_runs
from lexmill.store.snapshots import Snapshot, check_format, open_snapshot
from lexmill.support.addresses import address_of
from lexmill.support.errors import Problem, counted
from lexmill.tables.core import FILES, PROBLEMS
from lexmill.tables.games import GAMES

if TYPE_CHECKING:
    from lexmill.batch.nightly import Outcome

_PROBLEMS_SHOWN = 5
_FILES_NAMED = 3
_LEADERS_SHOWN = 10
_RUNS_SHOWN = 5
_RUN_COLUMNS = ("run", "started", "outcome", "snapshot", "files", "solved", "removed", "rejected", "seconds")
_PLAYER_COLUMNS = ("player", "rating", "rating_margin", "games", "wins", "losses", "draws")
_GAMES_SAMPLED = 2000  # in looking for players who have several names


def tell_problems(snapshot: Snapshot) -> None:
    """Print the first few problems on stderr."""
    for line in _problem_lines(snapshot, _PROBLEMS_SHOWN):
        tell(line)


def show_summary(outcome: "Outcome") -> None:
    """Print what `lexmill run` says when it is done."""
    figures, snapshot = outcome.record, outcome.snapshot
    show(f"{_work_done(figures)} in {figures['seconds']:.1f} s.")
    for label, text in _summary_lines(outcome):
        if text:
            show(f"  {label + ':':<11}{text}")
    if outcome.sites:
        show_rankings(outcome.sites)
    else:
        context = QueryContext(snapshot, outcome.job.report)
        _show_rankings(ratings.rows(context), solvers.rows(context))


def show_status(out: Path, most_problems: int) -> None:
    """Print what `lexmill status` says: the last runs, the tables, the reviews and the problems."""
    check_format(out)
    runs = read_runs(out)
    if runs.height:
        show("Last runs")
        last = runs.tail(_RUNS_SHOWN).select(_RUN_COLUMNS)
        started = col("started").dt.strftime("%Y-%m-%d %H:%M UTC")
        show_table(last.with_columns(started, col("seconds").round(1)))
        if error := runs["error"][-1]:
            show(f"The last run: {error}")
    snapshot = open_snapshot(out)
    snapshot.check_whole()
    segments = snapshot.segments(TABLES)
    older = f" (format {snapshot.manifest.format}; the next run upgrades it)"
    show(f"\nTables of snapshot {snapshot.name}{'' if snapshot.is_current(TABLES) else older}")
    sizes = pl.DataFrame(
        {"table": s.table.name, "rows": s.rows, "files": 1, "bytes": s.path.stat().st_size} for s in segments
    )
    show_table(sizes.group_by("table", maintain_order=True).sum())
    for line in coverage_lines(snapshot, runs, core_count()):
        show(f"\nReviewed: {line}")
    acknowledged = snapshot.scan(PROBLEMS).select(col("acknowledged").sum()).collect().item()
    also = f", and {acknowledged:,} acknowledged" if acknowledged else ""
    show(f"\n{counted(snapshot.row_count(PROBLEMS) - acknowledged, 'problem')}{also}")
    for line in _problem_lines(snapshot, most_problems):
        show(line)


def show_rankings(sites: "WrittenSites") -> None:
    """Print the leading players and solvers from a site's own files, since ratings take long to work out."""
    _show_rankings(*(read_leaderboard(sites.private.parent, each.name) for each in (ratings, solvers)))


def _show_rankings(players: pl.DataFrame, solved: pl.DataFrame) -> None:
    """Print the players of each variant by rating, as the front page does, and then the solvers."""
    for variant, title in VARIANTS.items():
        own = players.filter(variant=variant).select(col("qualified_rank").alias("rank"), *_PLAYER_COLUMNS)
        _show_leaders(own, ratings.fields, f"{title} ratings", "player")
    _show_leaders(solved, solvers.fields, "Solvers' standings", "solver")


def _show_leaders(ranking: pl.DataFrame, fields: Fields, title: str, noun: str) -> None:
    """Print the top of a ranking, if it has anyone."""
    if ranking.is_empty():
        return
    top = ranking.head(_LEADERS_SHOWN).select(format_column(name, fields[name]) for name in ranking.columns)
    some = f"top {_LEADERS_SHOWN} of " if ranking.height > _LEADERS_SHOWN else ""
    show(f"\n{title} ({some}{counted(ranking.height, noun)})")
    headed = [[fields[cells.name].heading, *cells] for cells in top]
    show_columns(headed, [fields[name].is_number for name in top.columns])


def site_lines(sites: "WrittenSites") -> Iterator[tuple[str, str]]:
    """Yield labelled lines that name both sites, and say what the public one lacks."""
    if sites.public.parent.name == PREVIEW:
        yield "Preview", f"{sites.public} (the public report is left as it was)"
    else:
        yield "Report", f"{sites.public} ({'left as it was' if sites.refusal else 'to publish'})"
    yield "Private", f"{sites.private} (has everything; do not publish it)"
    yield from (("Withheld", line) for line in withheld_lines(sites.states))


def _summary_lines(outcome: "Outcome") -> Iterator[tuple[str, str]]:
    """Yield the label and the text of each line of a run's summary. A text may be empty."""
    job, figures, snapshot = outcome.job, outcome.record, outcome.snapshot
    yield "Changes", _list_counts({name: figures[name] for name in ("added", "changed", "removed")})
    flawed = {"with warnings": figures["warnings"], "rejected": figures["rejected"]}
    flawed["skipped"] = figures["skipped"]
    yield "Files", _list_counts({"ok": figures["files"] - sum(flawed.values())} | flawed)
    yield from (("Skipped", line) for line in _skipped_data(snapshot))
    found = ((snapshot.row_count(table), table.row_noun) for table in TABLES)
    yield "Found", ", ".join(counted(rows, noun) for rows, noun in found if rows and noun)
    yield from word_list_lines(snapshot, outcome.indices)
    if figures["outcome"] == "published":  # it reads all turns, and has been given for these already
        yield from (("Advice", line) for line in word_list_advice(snapshot))
    yield "Rules", _plain_boards(snapshot)
    if figures["outcome"] == "published" and _has_split_names(snapshot):
        command = f"lexmill suggest --out {shlex.quote(str(job.out))}"
        yield "Names", f"some players seem to have several; {command} joins them"
    if "review_options" in figures:
        for line in coverage_lines(snapshot, read_runs(job.out), job.workers or core_count()):
            yield "Reviewed", line
    tables = snapshot.folder if address_of(job.out) else job.out / LATEST
    yield "Tables", f"{tables} (snapshot {snapshot.name})"
    for hooks in HOOKS:
        yield from hooks.summary(outcome.before, snapshot)
    if outcome.sites:
        yield from site_lines(outcome.sites)


def _problem_lines(snapshot: Snapshot, most: int) -> list[str]:
    """Describe at most `most` of the problems that are not acknowledged, errors first."""
    problems = snapshot.scan(PROBLEMS).filter(acknowledged=False)
    first = problems.sort("severity", "source", "line", "message").head(most)
    rows = first.select("source", *Problem._fields).collect().rows()
    lines = [f"{row[1]}: {Problem(*row).located(source)}" for source, *row in rows]
    if rest := problems.select("source").count().collect().item() - len(lines):
        lines.append(f"... and {rest:,} more in the table 'problems'")
    return lines


def _skipped_data(snapshot: Snapshot) -> Iterator[str]:
    """Name some of the skipped files that look like data, with a line for each reason."""
    skipped = snapshot.scan(FILES).filter(col("reason").str.starts_with(LOOKS_LIKE)).sort("source")
    groups = skipped.group_by("reason", maintain_order=True).agg(col("source").head(_FILES_NAMED), pl.len())
    for reason, sources, count in groups.collect().iter_rows():
        more = f" and {count - len(sources):,} more" * (count > len(sources))
        yield f"{', '.join(sources)}{more}: {reason}"


def _work_done(figures: RunRecord) -> str:
    files, turns = figures["solved"] + figures["resumed"], figures.get("reviewed_turns")
    solved = f"Solved {counted(files, 'file')}"
    if turns:
        reviewed = counted(turns, "turn")
        return f"{solved} and reviewed {reviewed}" if files else f"Reviewed {reviewed}"
    return solved if figures["outcome"] == "published" else "Nothing new"


def _list_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)


def _has_split_names(snapshot: Snapshot) -> bool:
    """Return whether a sample of the games suggests that some player goes by several names."""
    if not snapshot.row_count(GAMES):
        return False
    from lexmill.metadata.suggest.joins import find_joins  # a night with nothing new does without it
    from lexmill.metadata.suggest.seats import read_pairings

    return bool(find_joins(read_pairings(snapshot, _GAMES_SAMPLED)).changed_names())


def _plain_boards(snapshot: Snapshot) -> str:
    """Say how many files of boards were scored without premium squares, if any were."""
    files = snapshot.scan(POSITIONS).filter(rules="plain").select(col("source").n_unique()).collect().item()
    return f"no premium squares (plain) for the boards of {counted(files, 'file')}" if files else ""
