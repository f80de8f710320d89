"""Puzzles from an archive's games."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexmill.api.inputs import File, one_or_several
from lexmill.api.replacing import check_output
from lexmill.api.saving import print_options
from lexmill.mining.mine_options import MineOptions, Tag
from lexmill.mining.miner import mine_puzzles
from lexmill.printing.graphics import Paper
from lexmill.printing.printables import is_picture_or_document
from lexmill.settings.files import SettingsReader
from lexmill.store.destinations import write_to
from lexmill.store.snapshots import naming_damage, open_snapshot
from lexmill.support.disk import local_path
from lexmill.support.errors import InputError, quoted


def mine(
    out: File = "outputs",
    into: File | None = None,
    *,
    tags: Iterable[Tag] = (),
    players: Iterable[str] = (),
    events: Iterable[str] = (),
    difficulty: int | str | None = None,
    margin: float | None = None,
    count: int | None = None,
    title: str = "",
    paper: Paper = "a4",
    force: bool = False,
) -> pl.DataFrame:
    """Turns with one clear answer, the newest games first. `into` is a CGP file, or a PDF quiz.

    If no turn is found, `into` is left as it was.
    """
    several = {"tags": tags, "players": players, "events": events}
    given = {key: one_or_several(each) for key, each in several.items()}
    options = SettingsReader().with_keywords(
        MineOptions(), given | {"difficulty": difficulty, "margin": margin, "count": count}
    )
    is_quiz = into is not None and _is_quiz(Path(into))
    if into is not None:
        check_output(Path(into), force, out=out)
    with naming_damage(snapshot := open_snapshot(local_path(out))):
        puzzles = mine_puzzles(Path(out), snapshot, options)
    if into is not None:
        write_to(Path(into), _quiz(puzzles, title, paper) if is_quiz else _cgp(puzzles))
    return puzzles


def _is_quiz(into: Path) -> bool:
    """Whether the name asks for a PDF. That of any other picture or document is an error."""
    if into.suffix.lower() != ".pdf" and is_picture_or_document(into):
        raise InputError(
            None, "settings", f"cannot write {quoted(into.name, 200)}; expected a .cgp or .pdf file"
        )
    return into.suffix.lower() == ".pdf"


def _cgp(puzzles: pl.DataFrame) -> bytes:
    return "".join(f"{line}\n" for line in puzzles["cgp"]).encode()


def _quiz(puzzles: pl.DataFrame, title: str, paper: Paper) -> bytes:
    from lexmill.printing.documents import booklet_pdf, check_count
    from lexmill.printing.from_tables import board_puzzles

    check_count(puzzles.height, "pdf", ", so set --count")
    return booklet_pdf(board_puzzles(puzzles), print_options(title=title, paper=paper))
