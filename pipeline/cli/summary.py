"""What `lexmill run` says when it is done."""

import polars as pl
from polars import col

from pipeline.batch.nightly import Outcome
from pipeline.cli.console import show, tell
from pipeline.cli.status import problem_lines
from pipeline.cli.tables import show_leaderboard
from pipeline.errors import counted
from pipeline.settings.files import Job
from pipeline.store.names import GENERATED, LATEST
from pipeline.store.snapshots import Snapshot

_FOUND = {
    "positions": "position",
    "games": "game",
    "turns": "turn",
    "rack_words": "rack word",
    "puzzles": "puzzle",
}
_PROBLEMS_SHOWN = 5


def show_summary(outcome: Outcome, job: Job) -> None:
    figures, snapshot = outcome.figures, outcome.snapshot
    for line in problem_lines(snapshot, _PROBLEMS_SHOWN):
        tell(line)
    is_news = figures["outcome"] == "published"
    work = f"Solved {counted(figures['solved'] + figures['resumed'], 'file')}" if is_news else "Nothing new"
    show(f"{work} in {figures['seconds']:.1f} s.")
    _line(
        "Changes", [f"{figures[name]:,} {name}" for name in ("added", "changed", "removed") if figures[name]]
    )
    statuses = dict(outcome.files["status"].value_counts().iter_rows())
    labels = {"ok": "ok", "warning": "with warnings", "rejected": "rejected", "skipped": "skipped"}
    _line(
        "Files", [f"{statuses[status]:,} {label}" for status, label in labels.items() if status in statuses]
    )
    _line(
        "Found",
        [counted(rows, noun) for table, noun in _FOUND.items() if (rows := snapshot.row_count(table))],
    )
    for index, files in outcome.indices:
        use = f"{index.lexicon} ({counted(index.words, 'word')}) for {counted(files, 'file')}"
        _line("Word list", ["; ".join([use, *index.remarks()])])
    for declared, used in _stand_ins(snapshot):
        _line("Word list", [f"{used} stands in for {declared}, which some files name"])
    _line("Tables", [f"{job.out / LATEST} (snapshot {snapshot.name})"])
    if any((job.out / GENERATED).glob("*.txt")):
        _line("Puzzles", [str(job.out / GENERATED)])
    if outcome.report:
        _line("Report", [str(outcome.report)])
    show_leaderboard(snapshot, job.report)


def _line(label: str, parts: list[str]) -> None:
    if parts:
        show(f"  {label + ':':<11}{', '.join(parts)}")


def _stand_ins(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Each word list that was used in place of ones that files declare."""
    pairs = pl.concat(
        snapshot.scan(table).select("declared_lexicon", "lexicon") for table in ("games", "positions")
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
