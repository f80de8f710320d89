"""`lexmill status`."""

from typing import TYPE_CHECKING, Annotated

from lexmill.cli.console import show
from lexmill.cli.flags import DEFAULT_OUT, Out, option
from lexmill.support.errors import LexmillError, Problem, counted

if TYPE_CHECKING:
    from lexmill.store.snapshots import Snapshot

_RUNS_SHOWN = 5
_RUN_COLUMNS = ("run", "started", "outcome", "snapshot", "files", "solved", "removed", "rejected", "seconds")


def status(
    out: Out = DEFAULT_OUT,
    problems: Annotated[int, option("N", "How many problems to list.", min=0)] = 20,
) -> None:
    """Show the last runs, the tables, how much is reviewed, and the problems."""
    import polars as pl

    from lexmill.batch.execute import core_count
    from lexmill.cli.tables import show_table
    from lexmill.kinds.registry import TABLES
    from lexmill.reviews.coverage import coverage_lines
    from lexmill.store.runs import read_runs
    from lexmill.store.snapshots import check_format, open_snapshot
    from lexmill.tables.core import PROBLEMS

    check_format(out)
    runs = read_runs(out)
    if runs.height:
        show("Last runs")
        started = pl.col("started").dt.strftime("%Y-%m-%d %H:%M UTC")
        show_table(
            runs.tail(_RUNS_SHOWN).select(_RUN_COLUMNS).with_columns(started, pl.col("seconds").round(1))
        )
        if error := runs["error"][-1]:
            show(f"The last run: {error}")
    snapshot = open_snapshot(out)
    segments = snapshot.segments(TABLES)
    if damaged := [segment.path for segment in segments if not segment.is_whole()]:
        raise LexmillError(f"{damaged[0]} is damaged or missing; the next run rebuilds it")
    sizes = pl.DataFrame(
        [
            {"table": s.table.name, "rows": s.rows, "files": 1, "bytes": s.path.stat().st_size}
            for s in segments
        ]
    )
    older = (
        ""
        if snapshot.is_current(TABLES)
        else f" (format {snapshot.manifest.format}; the next run upgrades it)"
    )
    show(f"\nTables of snapshot {snapshot.name}{older}")
    show_table(sizes.group_by("table", maintain_order=True).sum())
    for line in coverage_lines(snapshot, runs, core_count()):
        show(f"\nReviewed: {line}")
    heard = snapshot.scan(PROBLEMS).select(pl.col("acknowledged").sum()).collect().item()
    also = f", and {heard:,} acknowledged" if heard else ""
    show(f"\n{counted(snapshot.row_count(PROBLEMS) - heard, 'problem')}{also}")
    for line in problem_lines(snapshot, problems):
        show(line)


def problem_lines(snapshot: "Snapshot", most: int) -> list[str]:
    """Errors first, and none that is acknowledged."""
    from lexmill.tables.core import PROBLEMS

    problems = snapshot.scan(PROBLEMS).filter(acknowledged=False)
    first = (
        problems.sort("severity", "source", "line", "message").head(most).select("source", *Problem._fields)
    )
    lines = [f"{row[1]}: {Problem(*row).located(source)}" for source, *row in first.collect().iter_rows()]
    if rest := problems.select("source").count().collect().item() - len(lines):
        lines.append(f"... and {rest:,} more in the table 'problems'")
    return lines
