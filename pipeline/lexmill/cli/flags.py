"""Options that several commands share, so that they are spelt and explained alike."""

import re
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from lexmill.lexicon.wordlist import WordListFormat
from lexmill.printing.paper import PAPERS, paper_size
from lexmill.printing.printables import print_format
from lexmill.support.errors import InputError

DEFAULT_OUT = Path("outputs")


def option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **more)


Out = Annotated[Path, option("DIR", "The output folder.", "--out")]
Wordlist = Annotated[
    Path | None,
    option("FILE", "A word list, or a bundled one: letterpress (the default) or enable.", "--wordlist", "-w"),
]
WordlistFormat = Annotated[
    WordListFormat,
    typer.Option("--wordlist-format", help="Take every word of the list, or only the first of each line."),
]
RulesName = Annotated[
    str | None,
    option(
        "NAME|FILE",
        "plain, standard, super, catalan, dutch, french, german, norwegian, polish, slovene, spanish, "
        "swedish, wordfeud, words-with-friends, or a TOML file.",
        "--rules",
    ),
]
Leaves = Annotated[
    Path | None, option("FILE", "A table of leaves, CSV or KLV2. Default: the rule set's own.", "--leaves")
]
RankBy = Annotated[
    Literal["score", "equity"] | None, typer.Option("--rank", help="What orders the moves. Default: score.")
]
Difficulties = Annotated[str | None, option("N|N-M", "From 1 to 5, such as 3 or 2-4.")]
Workers = Annotated[int | None, option("N", "Default: one for every core.", "--workers", min=1)]
Scheduler = Annotated[str | None, option("ADDRESS", "Work on this Dask cluster.", "--scheduler")]


def as_top(text: str) -> int | Literal["all"]:
    if text.lower() == "all":
        return "all"
    if text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0:
        return int(text)
    raise typer.BadParameter("expected a number from 1, or 'all'")


def as_minutes(text: str) -> float | str:
    if text.lower() in ("off", "all"):
        return text.lower()
    with suppress(ValueError):
        if 0 <= float(text) <= 1e6:
            return float(text)
    raise typer.BadParameter("expected off, all, or a number of minutes")


def as_age(text: str) -> timedelta:
    """Parse an age such as `90m`, `26h` or `2d`. A bare number is hours."""
    if found := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?) ?([smhd]?)", text.lower()):
        return timedelta(seconds=float(found[1]) * {"s": 1, "m": 60, "d": 86400}.get(found[2], 3600))
    raise typer.BadParameter("expected an age such as 90m, 26h or 2d")


Format = Annotated[
    Literal["text", "json"],
    typer.Option("--format", help="With json, print one object, also after a failure."),
]
Top = Annotated[Any, option("N|all", "Moves to keep per position. Default: 1.", "--top", parser=as_top)]


def as_print_path(text: str) -> Path:
    """Parse the name of a file to print to, which must end in .pdf or .svg."""
    try:
        print_format(Path(text))
    except InputError as error:
        raise typer.BadParameter(error.cause) from None
    return Path(text)


def as_paper(text: str) -> str:
    try:
        paper_size(text)
    except InputError as error:
        raise typer.BadParameter(error.cause) from None
    return text


PaperSize = Annotated[
    str, option("SIZE", f"{', '.join(PAPERS)}, or such as 6x9in or 148x210mm.", "--paper", parser=as_paper)
]
Font = Annotated[Path | None, option("FILE", "A TrueType font for the PDF.", "--font")]
SaveAs = Annotated[
    Path | None,
    option("FILE", "Also save it as a .svg or .pdf file.", "--output", "-o", parser=as_print_path),
]
SaveItem = Annotated[
    int | None, option("N", "Save only this one of a file's several, counted from 0.", "--item", min=0)
]
SaveAnswers = Annotated[
    bool | None,
    typer.Option(
        "--answers/--no-answers",
        help="Save the answer: after the puzzle in a PDF, instead of it in SVG. Default: only in a PDF.",
    ),
]
Force = Annotated[
    bool, typer.Option("--force", help="Replace the file even if it is an input, a game log or a word list.")
]


def check_saving(output: Path | None, force: bool, reads: list[Path | str | None], *flags: object) -> None:
    """Check --output before the work is done. `flags` are the values of the flags that need --output."""
    if output:
        from lexmill.api.replacing import check_output

        check_output(output, force, reads=reads)
    elif any(flag is not None for flag in flags):
        raise typer.BadParameter("--item, --answers, --no-answers and --font need --output FILE")


def as_day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("expected a date such as 2026-03-31") from None


Today = Annotated[
    date | None,
    option("DATE", "Publish as on this day. One still to come writes DIR/preview.", parser=as_day),
]
