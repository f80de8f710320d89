"""`lexmill generate`: make a word search."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import lexmill
from lexmill.cli.console import show, tell, telling_problems
from lexmill.cli.flags import Font, Force, PaperSize, option
from lexmill.printing.printables import is_picture_or_document
from lexmill.support.errors import Problem
from lexmill.support.validation import TextFile
from lexmill.wordsearch.options import Difficulty, Format, Shape

_FORMATS: dict[str, Format] = {".json": "json", ".csv": "csv", ".svg": "svg", ".pdf": "pdf"}


def generate(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD...", help='The words to hide. Quote a "two-word phrase".'),
    ] = None,
    words_file: Annotated[Path | None, option("FILE", "Take words from a file; - is standard input.")] = None,
    seed: Annotated[int | None, option("N", "The same seed gives the same puzzle.", "--seed", "-s")] = None,
    size: Annotated[str | None, option("WxH", "Default: a square that suits the words.")] = None,
    difficulty: Annotated[
        Difficulty, typer.Option(help="easy: E and S. medium: also SE and NE. hard: all eight directions.")
    ] = "hard",
    directions: Annotated[
        str | None, option("E,SE,...", "The directions to use, instead of a difficulty.")
    ] = None,
    shape: Annotated[Shape, typer.Option(help="The outline of the grid.")] = "rectangle",
    shape_file: Annotated[
        Path | None, option("FILE", "Your own outline: # for a cell and . for a hole.")
    ] = None,
    secret: Annotated[
        list[str] | None, option("A,B,...", "Hide these too, but leave them off the list.")
    ] = None,
    forbid: Annotated[list[str] | None, option("A,B,...", "Words that must occur in no direction.")] = None,
    forbid_file: Annotated[Path | None, option("FILE", "More of them, one a line.")] = None,
    blocklist: Annotated[
        bool, typer.Option("--blocklist/--no-blocklist", help="Keep obscene words out of the grid.")
    ] = True,
    language: Annotated[
        str | None, option("CODE", "The blocklist's language, such as fr. Default: guessed from the words.")
    ] = None,
    block: Annotated[
        list[str] | None, option("A,B,...", "Keep these out too, except inside your own words.")
    ] = None,
    block_file: Annotated[Path | None, option("FILE", "More of them, one a line.")] = None,
    message: Annotated[str, option("TEXT", "Spell this in the first unused cells.")] = "",
    filler: Annotated[str, option("LETTERS", "Fill the rest from these. Default: the words' alphabet.")] = "",
    title: Annotated[str, option("TEXT", "A title above the grid.")] = "",
    lowercase: Annotated[bool, typer.Option("--lowercase", help="Write the grid in lower case.")] = False,
    output: Annotated[
        Path | None, option("FILE", "Write to a file instead of stdout.", "--output", "-o")
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="Default: by the extension of --output, else text.")
    ] = None,
    answers: Annotated[
        bool | None,
        typer.Option("--answers/--no-answers", help="Give the answers. Default: only in JSON and PDF."),
    ] = None,
    paper: PaperSize = "a4",
    font: Font = None,
    force: Force = False,
) -> None:
    """Make a word search in which every word occurs exactly once."""
    format = format or (_format_of(output) if output else "text")
    if format == "pdf" and not output and sys.stdout.isatty():
        raise typer.BadParameter("a PDF needs a file: add --output FILE", param_hint="--format")
    if output and output.is_file():  # a pipe or a device holds nothing to lose
        from lexmill.api.replacing import check_output

        check_output(output, force, reads=[words_file, shape_file, forbid_file, block_file, font])
    options: dict[str, Any] = {"seed": seed, "size": size, "difficulty": difficulty, "shape": shape}
    options |= {"message": message, "filler": filler, "title": title, "lowercase": lowercase}
    options |= {"directions": None if directions is None else [directions]}
    options |= {"secret": _split_at_commas(secret), "shape_file": shape_file and TextFile(shape_file)}
    options |= {"forbid": _split_at_commas(forbid), "forbid_file": forbid_file and TextFile(forbid_file)}
    options |= {"block": _split_at_commas(block), "block_file": block_file and TextFile(block_file)}
    options |= {"blocklist": blocklist, "language": language}
    flags = {name: value for name, value in options.items() if _is_given(context, name)}
    texts, options = _words_and_options(words, words_file, flags)
    with telling_problems(None) as on_problem:
        made = lexmill.generate_word_search(texts, on_problem=on_problem, **options)
    _write_output(made.render(format, answers, paper, font), format, output)
    if "seed" not in options:
        tell(f"To make this puzzle again, add --seed {made.seed}")


def _format_of(output: Path) -> Format:
    if output.suffix.lower() not in _FORMATS and is_picture_or_document(output):
        cause = f"cannot write {output.suffix} files; expected .txt, {', '.join(_FORMATS)}"
        raise typer.BadParameter(cause, param_hint="--output")
    return _FORMATS.get(output.suffix.lower(), "text")


def _split_at_commas(values: list[str] | None) -> tuple[str, ...]:
    pieces = (piece for value in values or [] for piece in value.replace("\n", ",").split(","))
    return tuple(filter(str.strip, pieces))


def _is_given(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def _words_and_options(
    words: list[str] | None, file: Path | None, flags: dict[str, Any]
) -> tuple[list[str], dict[str, Any]]:
    """Return the words to hide and the options. Those of a words file are overridden by the flags."""
    from lexmill.api.inputs import open_document
    from lexmill.kinds.wordsearch.request import read_request

    texts = list(_split_at_commas(words))
    if file:
        with open_document(file) as document, telling_problems(file) as on_problem:
            request = read_request(document, lambda line, *rest: on_problem(Problem(line, "warning", *rest)))
        return texts + request.texts, request.overridden_by(flags)
    if not texts:
        raise typer.BadParameter("give the words to hide, or --words-file", param_hint="WORD...")
    return texts, flags


def _write_output(content: bytes, format: Format, output: Path | None) -> None:
    from lexmill.store.destinations import refuse_own_place

    if output:
        refuse_own_place(output)
        output.write_bytes(content)  # it may be a pipe
    elif format == "pdf":
        sys.stdout.buffer.write(content)
    else:
        show(content.decode("utf-8-sig").removesuffix("\n"))
