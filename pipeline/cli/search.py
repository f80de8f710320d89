"""`lexmill search`: solve a word search."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipeline.cli.console import printable, reading, show, tell, warner
from pipeline.cli.flags import Wordlist, WordlistFormat
from pipeline.errors import LexmillError, Warn, counted, quoted

if TYPE_CHECKING:
    from pipeline.lexicon.wordlist import WordListFormat
    from pipeline.wordsearch.finder import Solution
    from pipeline.wordsearch.grid import Puzzle
    from pipeline.wordsearch.options import SearchOptions

Format = Literal["grid", "list", "json", "csv"]
Colour = Literal["auto", "always", "never"]

_COLOURS = (31, 32, 33, 34, 35, 36)
_ABSENT_NAMED = 20


def search(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The puzzle; - is standard input. Default: ask.")
    ] = None,
    mask: Annotated[
        str, typer.Option(metavar="CHAR", help="Stands for the letters that no word uses.")
    ] = "+",
    format: Annotated[
        Format, typer.Option(help="The masked grid; or every occurrence, the absent words and the leftover.")
    ] = "grid",
    words: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,...|FILE", help="Look for these, instead of the puzzle's own list."),
    ] = None,
    directions: Annotated[
        str | None, typer.Option(metavar="E,SE,...", help="The directions that words may take. Default: all.")
    ] = None,
    wrap: Annotated[
        bool, typer.Option("--wrap", help="Words may leave one edge and enter at the other.")
    ] = False,
    bends: Annotated[bool, typer.Option("--bends", help="Words may turn at any letter.")] = False,
    wildcards: Annotated[bool, typer.Option(help="A ? in a listed word is any letter.")] = True,
    min_length: Annotated[
        int, typer.Option(metavar="N", min=1, help="The shortest word to find, if the puzzle lists none.")
    ] = 4,
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    grid_lines: Annotated[
        str | None, typer.Option(metavar="FIRST-LAST", help="The lines of the file that hold the grid.")
    ] = None,
    phrases: Annotated[
        bool | None,
        typer.Option(
            "--phrases/--no-phrases", help="Read ICE CREAM as one entry, or two. Default: ask the grid."
        ),
    ] = None,
    color: Annotated[Colour, typer.Option("--color", "--colour", help="Give each word a colour.")] = "auto",
) -> None:
    """Solve a word search. One that lists no words is searched for every word of the word list."""
    from pipeline.kinds.puzzles.read import read_puzzles
    from pipeline.validation import TextFile
    from pipeline.wordsearch.options import SearchOptions

    if len(mask) != 1:
        raise typer.BadParameter("expected one character", param_hint="--mask")
    listed, words_file = _words_or_file(words or [])
    try:
        options = SearchOptions(
            words=listed,
            words_file=TextFile(words_file) if words_file else None,
            grid_lines=grid_lines,
            phrases=phrases,
            wildcards=wildcards,
            directions=None if directions is None else (directions,),
            wrap=wrap,
            bends=bends,
            min_length=min_length,
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    file = file or _ask_for_file()
    warn = warner(str(file))
    with reading(file) as document:
        puzzles = read_puzzles(document, options, warn)
        solved = [(puzzle, _solve(puzzle, options, wordlist, wordlist_format, warn)) for puzzle in puzzles]
    if format == "grid":
        _show_grids(solved, mask, _wants_colour(color), warn)
    else:
        _show_places(solved, format)


def _words_or_file(values: list[str]) -> tuple[tuple[str, ...], Path | None]:
    from pipeline.kinds.puzzles.entries import split_line

    if len(values) == 1:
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


def _solve(
    puzzle: "Puzzle",
    options: "SearchOptions",
    path: Path | None,
    wordlist_format: "WordListFormat",
    warn: Warn,
) -> "Solution":
    from pipeline.lexicon.wordlist import open_wordlist
    from pipeline.wordsearch import finder

    if puzzle.entries:
        return finder.solve(puzzle.grid, puzzle.entries, options, warn)
    wordlist = open_wordlist(path, wordlist_format)
    solution = finder.solve_with_wordlist(puzzle.grid, wordlist, options, warn)
    tell(
        f"The puzzle lists no words. Found {counted(len(solution.occurrences), 'occurrence')} "
        f"of {options.min_length} letters or more from {wordlist.name}; --format list names them."
    )
    return solution


def _wants_colour(colour: Colour) -> bool:
    if colour == "auto":
        return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return colour == "always"


def _show_grids(solved: list[tuple["Puzzle", "Solution"]], mask: str, coloured: bool, warn: Warn) -> None:
    from pipeline.wordsearch.export import masked_grid

    for item, (puzzle, solution) in enumerate(solved):
        cells = masked_grid(puzzle, solution, printable(mask))
        for at, found in enumerate(solution.occurrences if coloured else []):
            for x, y in found.cells(solution.grid):
                cells[y][x] = f"\x1b[1;{_COLOURS[at % len(_COLOURS)]}m{puzzle.rows[y][x]}\x1b[0m"
        # A grid holds only letters, so the only escape codes here are ours.
        print("\n" * bool(item) + "\n".join(" ".join(row).rstrip() for row in cells))
        if absent := solution.absent:
            names = ", ".join(quoted(text) for text, _ in absent[:_ABSENT_NAMED])
            more = f" and {len(absent) - _ABSENT_NAMED:,} more" if len(absent) > _ABSENT_NAMED else ""
            warn(None, "absent", f"not in the grid: {names}{more}")


def _show_places(solved: list[tuple["Puzzle", "Solution"]], format: Format) -> None:
    from pipeline.wordsearch import export

    if format == "csv":
        text = export.solutions_csv([solution for _, solution in solved])
    elif format == "json":
        text = "".join(export.solution_json(puzzle, solution) for puzzle, solution in solved)
    else:
        text = "\n".join(export.solution_list(solution) for _, solution in solved)
    show(text.removesuffix("\n"))
