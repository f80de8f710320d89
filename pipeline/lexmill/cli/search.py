"""`lexmill search`: solve a word search."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import lexmill
from lexmill.cli.console import printable, show, tell, telling_problems
from lexmill.cli.flags import (
    Font,
    Force,
    PaperSize,
    SaveAnswers,
    SaveAs,
    SaveItem,
    Wordlist,
    WordlistFormat,
    check_saving,
    option,
)
from lexmill.support.disk import local_path
from lexmill.support.errors import LexmillError, Problem, counted, quoted
from lexmill.support.validation import TextFile

Format = Literal["grid", "list", "json", "csv"]
Colour = Literal["auto", "always", "never"]

_ABSENT_NAMED = 20


def search(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The puzzle; - is standard input. Default: ask.")
    ] = None,
    mask: Annotated[str, option("CHAR", "Stands for the letters that no word uses.")] = "+",
    format: Annotated[
        Format, typer.Option(help="The masked grid; or every occurrence, the absent words and the leftover.")
    ] = "grid",
    words: Annotated[
        list[str] | None, option("A,B,...|FILE", "Look for these, instead of the puzzle's own list.")
    ] = None,
    directions: Annotated[
        str | None, option("E,SE,...", "The directions that words may take. Default: all.")
    ] = None,
    wrap: Annotated[
        bool, typer.Option("--wrap", help="Words may leave one edge and enter at the other.")
    ] = False,
    bends: Annotated[bool, typer.Option("--bends", help="Words may turn at any letter.")] = False,
    wildcards: Annotated[bool, typer.Option(help="A ? in a listed word is any letter.")] = True,
    min_length: Annotated[
        int, option("N", "The shortest word to find, if the puzzle lists none.", min=1)
    ] = 4,
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    grid_lines: Annotated[
        str | None, option("FIRST-LAST", "The lines of the file that hold the grid.")
    ] = None,
    phrases: Annotated[
        bool | None,
        typer.Option(
            "--phrases/--no-phrases", help="Read ICE CREAM as one entry, or two. Default: ask the grid."
        ),
    ] = None,
    color: Annotated[Colour, typer.Option("--color", "--colour", help="Give each word a colour.")] = "auto",
    output: SaveAs = None,
    item: SaveItem = None,
    answers: SaveAnswers = None,
    paper: PaperSize = "a4",
    font: Font = None,
    force: Force = False,
) -> None:
    """Solve a word search. One that lists no words is searched for every word of the word list."""
    if len(mask) != 1:
        raise typer.BadParameter("expected one character", param_hint="--mask")
    listed, words_file = _words_or_file(words or [])
    check_saving(output, force, [file, wordlist, words_file], item, answers, font)
    options: dict[str, Any] = {"words": listed, "words_file": words_file and TextFile(words_file)}
    options |= {"grid_lines": grid_lines, "phrases": phrases, "wildcards": wildcards, "wrap": wrap}
    options |= {"bends": bends, "min_length": min_length, "wordlist_format": wordlist_format}
    options |= {"directions": None if directions is None else [directions]}
    file = file or _ask_for_file()
    with telling_problems(file) as on_problem:
        puzzles = lexmill.solve_word_searches(file, wordlist, on_problem=on_problem, **options)
        for at, puzzle in enumerate(puzzles):
            if puzzle.lexicon:
                tell(
                    f"The puzzle lists no words. Found {counted(len(puzzle.occurrences), 'occurrence')} "
                    f"of {min_length} letters or more from {puzzle.lexicon}; --format list names them."
                )
            if at and format in ("grid", "list"):
                show()
            if format == "grid":  # it holds only letters, so the only escape codes are ours
                print(puzzle.masked(printable(mask), _wants_colour(color)))
            elif text := puzzle.render(format):
                show(text)
            if format == "grid" and puzzle.absent:
                on_problem(
                    Problem(None, "warning", "absent", f"not in the grid: {_name_first_few(puzzle.absent)}")
                )
        if output:
            lexmill.save(puzzles, output, item=item, answers=answers, paper=paper, font=font, force=force)


def _words_or_file(values: list[str]) -> tuple[tuple[str, ...], Path | None]:
    """Read --words as either a list of words or the name of a file, and return (words, file)."""
    from lexmill.kinds.wordsearch.entries import split_line

    if len(values) == 1:
        if "://" in values[0]:
            local_path(values[0])
        named = "," not in values[0] and Path(values[0]).suffix.lower() in (".txt", ".csv", ".tsv", ".lst")
        if named or os.path.isfile(values[0]):
            if values[0].isalpha():
                tell(f"Reading the file {values[0]}. To look for that word, put a comma after it.")
            return (), Path(values[0])
    listed = tuple(text for value in values for line in value.splitlines() for text in split_line(line))
    if values and not listed:
        raise typer.BadParameter("expected words, or the name of a file of words", param_hint="--words")
    return listed, None


def _ask_for_file() -> Path:
    print("Puzzle file: ", end="", file=sys.stderr, flush=True)
    # A file dropped on a terminal arrives in quotes.
    if name := sys.stdin.readline().strip().strip("\"'"):
        return Path(os.path.expanduser(name))
    tell("")
    raise LexmillError("no puzzle file was given")


def _wants_colour(colour: Colour) -> bool:
    if colour == "auto":
        return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return colour == "always"


def _name_first_few(absent: list[str]) -> str:
    more = f" and {len(absent) - _ABSENT_NAMED:,} more" if len(absent) > _ABSENT_NAMED else ""
    return ", ".join(map(quoted, absent[:_ABSENT_NAMED])) + more
