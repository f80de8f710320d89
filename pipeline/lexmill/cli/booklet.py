"""`lexmill booklet`: print the archive's puzzles."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lexmill
from lexmill.cli.console import show, telling_problems
from lexmill.cli.flags import DEFAULT_OUT, Difficulties, Font, Force, Out, PaperSize, option, printed_file
from lexmill.printing.choosing import Order
from lexmill.printing.printables import MOST_PER_PAGE
from lexmill.support.errors import counted


def booklet(
    output: Annotated[
        Path, option("FILE", "A .pdf file, or .svg for one puzzle.", "--output", "-o", parser=printed_file)
    ],
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="A file, folder or quoted glob below the input folder. FILE#3 is one item of a file, "
            "counted from 0, and FILE#3-7 several. Default: all.",
        ),
    ] = None,
    out: Out = DEFAULT_OUT,
    kind: Annotated[list[str] | None, option("KIND", "word-search, board or rack. May be repeated.")] = None,
    difficulty: Difficulties = None,
    tag: Annotated[list[str] | None, option("TAG", "Only boards with this tag. May be repeated.")] = None,
    count: Annotated[int | None, option("N", "Only the first N.", min=1)] = None,
    order: Annotated[Order, typer.Option(help="By path, or the easiest first.")] = "path",
    title: Annotated[str, option("TEXT", "A title above each page.")] = "",
    paper: PaperSize = "a4",
    per_page: Annotated[
        int | None, option("N", "Puzzles to a page. Default: as suits them.", min=1, max=MOST_PER_PAGE)
    ] = None,
    answers: Annotated[
        bool | None,
        typer.Option("--answers/--no-answers", help="Give the answers. Default: at the back of a PDF."),
    ] = None,
    font: Font = None,
    force: Force = False,
) -> None:
    """Print the archive's word searches, boards and racks, with the answers at the back."""
    options: dict[str, Any] = {"paths": paths, "kind": kind, "difficulty": difficulty, "tag": tag}
    options |= {"count": count, "order": order, "title": title, "paper": paper, "per_page": per_page}
    with telling_problems(None):
        made = lexmill.booklet(out, output, answers=answers, font=font, force=force, **options)
    show(f"{output}: {counted(len(made.puzzles), 'puzzle')} on {counted(made.pages, 'page')}")
