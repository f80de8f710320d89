"""A booklet of an archive's puzzles."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lexmill.api.inputs import File, one_or_several
from lexmill.api.replacing import check_output
from lexmill.api.saving import print_options
from lexmill.printing.choosing import Choice, Order, PuzzleKind
from lexmill.printing.documents import check_count, log_warnings, print_puzzles
from lexmill.printing.extensions import print_format
from lexmill.printing.faults import fault_warnings
from lexmill.printing.gathering import choose, gather
from lexmill.printing.page_marks import Paper
from lexmill.settings.files import SettingsReader
from lexmill.store.destinations import write_to
from lexmill.store.frozen_puzzles import freeze
from lexmill.store.snapshots import Snapshot, open_snapshot
from lexmill.store.sql import naming_damage
from lexmill.support.disk import local_path


@dataclass(frozen=True)
class Booklet:
    puzzles: list[tuple[str, int]]  # the source and item of each, in the order of their numbers
    pages: int
    warnings: list[str]
    content: bytes = field(repr=False)


def booklet(
    out: File = "outputs",
    output: File | None = None,
    *,
    paths: File | Iterable[File] = (),
    kind: PuzzleKind | Iterable[PuzzleKind] = (),
    difficulty: int | str | None = None,
    tag: str | Iterable[str] = (),
    count: int | None = None,
    order: Order = "path",
    title: str = "",
    paper: Paper = "a4",
    per_page: int | None = None,
    answers: bool | None = None,
    font: File | None = None,
    force: bool = False,
) -> Booklet:
    """The chosen puzzles as a PDF, with the answers at the back. It is written to `output`, if any."""
    given = {key: one_or_several(each) for key, each in (("paths", paths), ("kind", kind), ("tag", tag))}
    choice = SettingsReader().with_keywords(
        Choice(), given | {"difficulty": difficulty, "count": count, "order": order}
    )
    options = print_options(title=title, paper=paper, per_page=per_page, answers=answers, font=font)
    format = "pdf" if output is None else print_format(Path(output))
    if output is not None:
        check_output(Path(output), force, reads=[font], out=out)
    with naming_damage(snapshot := open_snapshot(local_path(out))):
        chosen = choose(snapshot, choice)
        check_count(chosen.height, format, ", or select fewer by path, --kind, --difficulty or --count")
        printed = print_puzzles(gather(snapshot, chosen), format, options)
        warnings = [*printed.warnings, *fault_warnings(snapshot, printed.puzzles)]
        warnings += _freeze(snapshot, [each.source for each in printed.puzzles])
    log_warnings(warnings)
    if output is not None:
        write_to(Path(output), printed.content)
    return Booklet(
        [(each.source, each.item) for each in printed.puzzles], printed.pages, warnings, printed.content
    )


def _freeze(snapshot: Snapshot, sources: list[str]) -> list[str]:
    """Someone who may only read the output folder still gets the booklet, with a warning."""
    try:
        freeze(snapshot.out, snapshot.segments(), sources)
    except OSError as error:
        return [f"the generated puzzles cannot be frozen, so a later run may change them: {error.strerror}"]
    return []
