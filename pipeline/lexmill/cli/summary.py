"""What `lexmill run` says when it is done."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

import polars as pl
from polars import col

from lexmill.batch.execute import core_count
from lexmill.batch.nightly import Outcome
from lexmill.cli.console import show, tell
from lexmill.cli.status import problem_lines
from lexmill.cli.tables import show_leaderboard, show_standings
from lexmill.kinds.registry import HOOKS, TABLES
from lexmill.leaderboards.exports import read_leaderboard
from lexmill.reviews.coverage import coverage_lines
from lexmill.settings.files import Job
from lexmill.site.withholding import withheld_lines
from lexmill.store.names import LATEST, PREVIEW
from lexmill.store.runs import RunRecord, read_runs
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import counted
from lexmill.tables.games import GAMES, TURNS
from lexmill.tables.table import ITEM

if TYPE_CHECKING:
    from lexmill.site.sites import WrittenSites

_PROBLEMS_SHOWN = 5
_GAMES_SAMPLED = 2000  # for split names
# In real games, 1% of the plays that stand are phonies. A nearly right list lacks 5%, a wrong one 25%.
_MISSING_SHARE = 0.03
_MISSING_PLAYS = 20  # fewer can be one bold player


def show_summary(outcome: Outcome) -> None:
    job, figures, snapshot = outcome.job, outcome.record, outcome.snapshot
    for line in problem_lines(snapshot, _PROBLEMS_SHOWN):
        tell(line)
    is_news = figures["outcome"] == "published"
    show(f"{_work_done(figures)} in {figures['seconds']:.1f} s.")
    _line(
        "Changes", [f"{figures[name]:,} {name}" for name in ("added", "changed", "removed") if figures[name]]
    )
    statuses = {
        "with warnings": figures["warnings"],
        "rejected": figures["rejected"],
        "skipped": figures["skipped"],
    }
    statuses = {"ok": figures["files"] - sum(statuses.values())} | statuses
    _line("Files", [f"{count:,} {label}" for label, count in statuses.items() if count])
    found = ((snapshot.row_count(table), table.row_noun) for table in TABLES)
    _line("Found", [counted(rows, noun) for rows, noun in found if rows and noun])
    for line in _wordlist_lines(outcome):
        _line("Word list", [line])
    if is_news:
        _line("Names", _split_names(snapshot, job))
    if "review_options" in figures:
        for line in coverage_lines(snapshot, read_runs(job.out), job.workers or core_count()):
            _line("Reviewed", [line])
    _line("Tables", [f"{job.out / LATEST} (snapshot {snapshot.name})"])
    for hooks in HOOKS:
        for label, line in hooks.summary(outcome.before, snapshot):
            _line(label, [line])
    if outcome.sites:
        for label, text in site_lines(outcome.sites):
            _line(label, [text])
        show_standings(read_leaderboard(outcome.sites.private.parent, "standings"))  # ratings take long
    else:
        show_leaderboard(snapshot, job.report)


def site_lines(written: "WrittenSites") -> Iterator[tuple[str, str]]:
    """Name both sites, and say what the public one lacks."""
    if written.public.parent.name == PREVIEW:
        yield "Preview", f"{written.public} (the public report is left as it was)"
    else:
        yield "Report", f"{written.public} ({'left as it was' if written.refusal else 'to publish'})"
    yield "Private", f"{written.private} (has everything; do not publish it)"
    yield from (("Withheld", line) for line in withheld_lines(written.stages))


def _wordlist_lines(outcome: Outcome) -> Iterator[str]:
    for index, files in outcome.indices:
        use = f"{index.lexicon} ({counted(index.words, 'word')}) for {counted(files, 'file')}"
        yield "; ".join([use, *index.remarks()])
    for declared, used in _stand_ins(outcome.snapshot):
        yield f"{used} stands in for {declared}, which some files name"
    yield from _misfit(outcome.snapshot)


def _work_done(figures: RunRecord) -> str:
    files, turns = figures["solved"] + figures["resumed"], figures.get("reviewed_turns")
    solved = f"Solved {counted(files, 'file')}"
    if turns:
        return (
            f"{solved} and reviewed {counted(turns, 'turn')}"
            if files
            else f"Reviewed {counted(turns, 'turn')}"
        )
    return solved if figures["outcome"] == "published" else "Nothing new"


def _line(label: str, parts: list[str]) -> None:
    if parts:
        show(f"  {label + ':':<11}{', '.join(parts)}")


def _split_names(snapshot: Snapshot, job: Job) -> list[str]:
    if not snapshot.row_count(GAMES):
        return []
    from lexmill.metadata.suggest.joins import find_joins  # most nights have no news
    from lexmill.metadata.suggest.seats import read_pairings

    if not find_joins(read_pairings(snapshot, _GAMES_SAMPLED)).changed_names():
        return []
    return [
        f"some players seem to have several; lexmill suggest --out {shlex.quote(str(job.out))} joins them"
    ]


def _misfit(snapshot: Snapshot) -> list[str]:
    """Advice on the list that lacks the most plays, if those are too many to be phonies."""
    misfits = _missing_plays(snapshot).filter(
        col("missing") >= _MISSING_PLAYS, col("missing") >= _MISSING_SHARE * col("plays")
    )
    if misfits.is_empty():
        return []
    lexicon, is_declared, missing, plays = misfits.sort("missing", "lexicon", "is_declared").row(-1)
    cure = (
        'The logs name their lexicon: set lexicon_folder = "DIR" or [lexicons] in the job file'
        if is_declared
        else "Give the players' list with --wordlist, or wordlist in the settings"
    )
    figures = f"{missing:,} of {plays:,} plays that stood ({missing / plays:.0%})"
    return [f"{lexicon} lacks a word of {figures}, so its grades mislead. {cure}."]


def _missing_plays(snapshot: Snapshot) -> pl.DataFrame:
    """By word list, and by whether the logs name a lexicon, since that decides the cure."""
    games = (
        snapshot.scan(GAMES)
        .filter(col("lexicon").is_not_null(), col("duplicate_of").is_null())
        .select(*ITEM, "lexicon", is_declared=col("declared_lexicon").is_not_null())
    )
    return (
        snapshot.scan(TURNS)
        .filter(col("kind") == "play", ~col("withdrawn"))
        .group_by(ITEM)
        .agg(missing=col("invalid_words").count(), plays=pl.len())
        .join(games, on=ITEM)
        .group_by("lexicon", "is_declared")
        .agg(col("missing", "plays").sum())
        .collect(engine="streaming")
    )


def _stand_ins(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Each word list that was used in place of ones that files declare."""
    pairs = pl.concat(
        snapshot.scan(table).select("declared_lexicon", "lexicon")
        for table in TABLES
        if "declared_lexicon" in table.columns
    )
    other = (
        pairs.drop_nulls()
        .unique()
        .filter(col("declared_lexicon").str.to_uppercase() != col("lexicon").str.to_uppercase())
    )
    named = col("declared_lexicon").sort().head(8).str.join(", ")
    return (
        other.group_by("lexicon")
        .agg(named)
        .sort("lexicon")
        .select("declared_lexicon", "lexicon")
        .collect()
        .rows()
    )
