"""Options that several commands share, so that they are spelt and explained alike."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from pipeline.lexicon.wordlist import WordListFormat


def option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **more)


DEFAULT_OUT = Path("outputs")

Out = Annotated[Path, option("DIR", "The output folder.", "--out")]
Wordlist = Annotated[
    Path | None, option("FILE", "A word list. Default: the bundled Letterpress list.", "--wordlist", "-w")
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
        "swedish, or a TOML file.",
        "--rules",
    ),
]
Leaves = Annotated[
    Path | None, option("FILE", "A table of leaves, CSV or KLV2. Default: the rule set's own.", "--leaves")
]
RankBy = Annotated[
    Literal["score", "equity"] | None, typer.Option("--rank", help="What orders the moves. Default: score.")
]
Workers = Annotated[int | None, option("N", "Default: one for every core.", "--workers", min=1)]
Scheduler = Annotated[str | None, option("ADDRESS", "Work on this Dask cluster.", "--scheduler")]


def top_of(text: str) -> int | Literal["all"]:
    if text.lower() == "all":
        return "all"
    if text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0:
        return int(text)
    raise typer.BadParameter("expected a number from 1, or 'all'")


def minutes_of(text: str) -> float | str:
    if text.lower() in ("off", "all"):
        return text.lower()
    with suppress(ValueError):
        if 0 <= float(text) <= 1e6:
            return float(text)
    raise typer.BadParameter("expected off, all, or a number of minutes")


Top = Annotated[Any, option("N|all", "Moves to keep per position. Default: 1.", "--top", parser=top_of)]
