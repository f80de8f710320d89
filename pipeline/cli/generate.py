"""`lexmill generate`: make a word search."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipeline.cli.console import reading, show, tell, warner
from pipeline.errors import LexmillError
from pipeline.wordsearch.options import Difficulty, Paper, Shape

if TYPE_CHECKING:
    from pipeline.wordsearch.generator import Generated

Format = Literal["text", "json", "csv", "svg", "pdf"]

_FORMATS: dict[str, Format] = {".json": "json", ".csv": "csv", ".svg": "svg", ".pdf": "pdf"}


def generate(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD...", help='The words to hide. Quote a "two-word phrase".'),
    ] = None,
    words_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take words from a file; - is standard input.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option("--seed", "-s", metavar="N", help="The same seed gives the same puzzle.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="Default: a square that suits the words.")
    ] = None,
    difficulty: Annotated[
        Difficulty, typer.Option(help="easy: E and S. medium: also SE and NE. hard: all eight directions.")
    ] = "hard",
    directions: Annotated[
        str | None, typer.Option(metavar="E,SE,...", help="The directions to use, instead of a difficulty.")
    ] = None,
    shape: Annotated[Shape, typer.Option(help="The outline of the grid.")] = "rectangle",
    shape_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own outline: # for a cell and . for a hole.")
    ] = None,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="A,B,...", help="Hide these too, but leave them off the list.")
    ] = None,
    forbid: Annotated[
        list[str] | None, typer.Option(metavar="A,B,...", help="Words that must occur in no direction.")
    ] = None,
    forbid_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="More of them, one a line.")
    ] = None,
    message: Annotated[str, typer.Option(metavar="TEXT", help="Spell this in the first unused cells.")] = "",
    filler: Annotated[
        str, typer.Option(metavar="LETTERS", help="Fill the rest from these. Default: the words' alphabet.")
    ] = "",
    title: Annotated[str, typer.Option(metavar="TEXT", help="A title above the grid.")] = "",
    lowercase: Annotated[bool, typer.Option("--lowercase", help="Write the grid in lower case.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file instead of stdout.")
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="Default: by the extension of --output, else text.")
    ] = None,
    answers: Annotated[
        bool | None,
        typer.Option("--answers/--no-answers", help="Give the answers. Default: only in JSON and PDF."),
    ] = None,
    paper: Annotated[Paper, typer.Option(help="The page size of SVG and PDF.")] = "a4",
    font: Annotated[Path | None, typer.Option(metavar="FILE", help="A TrueType font for the PDF.")] = None,
) -> None:
    """Make a word search in which every word occurs exactly once."""
    import secrets

    from pipeline.validation import TextFile
    from pipeline.wordsearch import generator
    from pipeline.wordsearch.options import GenerateOptions

    format = format or _FORMATS.get(output.suffix.lower() if output else "", "text")
    if format == "pdf" and not output and sys.stdout.isatty():
        raise typer.BadParameter("a PDF needs a file: add --output FILE", param_hint="--format")
    texts, own_title = _texts(words, words_file)
    try:
        options = GenerateOptions(
            seed=secrets.randbelow(1_000_000) if seed is None else seed,
            size=size,
            difficulty=difficulty,
            directions=None if directions is None else (directions,),
            shape=shape,
            shape_file=TextFile(shape_file) if shape_file else None,
            secret=_split(secret),
            forbid=_split(forbid),
            forbid_file=TextFile(forbid_file) if forbid_file else None,
            message=message,
            filler=filler,
            title=title or own_title,
            lowercase=lowercase,
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    made = generator.generate(texts, options, lambda line, code, text: tell(f"warning: {text}"))
    answers = format in ("json", "pdf") if answers is None else answers
    _deliver(_render(made, format, answers, paper, font), format, output)
    if seed is None:
        tell(f"To make this puzzle again, add --seed {options.seed}")


def _split(values: list[str] | None) -> tuple[str, ...]:
    pieces = (piece for value in values or [] for piece in value.replace("\n", ",").split(","))
    return tuple(filter(str.strip, pieces))


def _texts(words: list[str] | None, file: Path | None) -> tuple[list[str], str]:
    """The words to hide, and the title that their file gives."""
    from pipeline.kinds.puzzles.request import read_request

    texts = list(_split(words))
    if file:
        with reading(file) as document:
            request = read_request(document, warner(str(file)))
        return texts + request.texts, request.title or ""
    if not texts:
        raise typer.BadParameter("give the words to hide, or --words-file", param_hint="WORD...")
    return texts, ""


def _render(made: "Generated", format: Format, answers: bool, paper: Paper, font: Path | None) -> str | bytes:
    from pipeline.wordsearch import export, svg

    if format == "pdf":
        from pipeline.wordsearch.pdf import puzzle_pdf

        return puzzle_pdf(made, paper, answers, font)
    if format == "svg":
        return svg.puzzle_svg(made, paper, answers)
    writers = {"text": export.puzzle_text, "json": export.puzzle_json, "csv": export.puzzle_csv}
    return writers[format](made, answers)


def _deliver(content: str | bytes, format: Format, output: Path | None) -> None:
    if output:
        if isinstance(content, str):
            # Without a byte-order mark, spreadsheets take accented letters for Windows-1252.
            content = content.encode("utf-8-sig" if format == "csv" and not content.isascii() else "utf-8")
        try:
            output.write_bytes(content)
        except OSError as error:
            raise LexmillError(f"{output}: {error.strerror}") from None
    elif isinstance(content, str):
        show(content.removesuffix("\n"))
    else:
        sys.stdout.buffer.write(content)
