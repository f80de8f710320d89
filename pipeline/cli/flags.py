"""Options that several commands share, so that they are spelt and explained alike."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.lexicon.wordlist import WordListFormat

DEFAULT_OUT = Path("outputs")

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The output folder.")]
Wordlist = Annotated[
    Path | None,
    typer.Option(
        "--wordlist", "-w", metavar="FILE", help="A word list. Default: the bundled Letterpress list."
    ),
]
WordlistFormat = Annotated[
    WordListFormat,
    typer.Option("--wordlist-format", help="Take every word of the list, or only the first of each line."),
]
RulesName = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="NAME|FILE",
        help="plain, standard, super, catalan, french, german, polish, spanish, or a TOML file.",
    ),
]


def check_top(text: str | None) -> str | None:
    if text is None or text.lower() == "all":
        return text and "all"
    if text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0:
        return text
    raise typer.BadParameter("expected a number from 1, or 'all'")


Top = Annotated[
    str | None,
    typer.Option(
        "--top", metavar="N|all", callback=check_top, help="Moves to keep per position. Default: 1."
    ),
]
