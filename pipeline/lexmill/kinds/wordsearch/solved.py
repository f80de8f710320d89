"""From a file to solved puzzles: its own, or the one that it asks for."""

import re
import shlex
from itertools import islice
from typing import NamedTuple, cast

import msgspec

from lexmill.kinds.wordsearch.read import read_puzzles
from lexmill.kinds.wordsearch.request import read_request
from lexmill.settings.context import Context
from lexmill.settings.resolved import Attachment, ResolvedSettings
from lexmill.support.errors import InputError, Problem
from lexmill.support.hashes import json_hash, short_hash
from lexmill.support.text import Document
from lexmill.support.validation import TextFile
from lexmill.wordsearch import finder
from lexmill.wordsearch.export import places, puzzle_text
from lexmill.wordsearch.frozen import FrozenPuzzle, puzzle_digest
from lexmill.wordsearch.generator import generate
from lexmill.wordsearch.grid import Puzzle, tidy, word_of
from lexmill.wordsearch.options import SearchOptions
from lexmill.wordsearch.proofreading import proofread

LIST, FROZEN = (
    "list",
    "frozen",
)  # attachments: the list that lies beside a grid, and a request's frozen puzzle


class SolvedPuzzle(NamedTuple):
    source: str
    item: int
    puzzle: Puzzle
    solution: finder.Solution
    lexicon: str | None = None  # the word list that was searched for, if the puzzle has no list
    # The rest is set only for a generated puzzle.
    text: str | None = None
    secret: frozenset[str] = frozenset()
    message: str | None = None
    directions: tuple[str, ...] = ()  # the directions that the generator was allowed


def read_and_solve(document: Document, context: Context) -> list[SolvedPuzzle]:
    """Read and solve a file's puzzles, so that a search that passes its limits rejects this file alone."""
    options = _search_options(context)
    records = []
    for item, puzzle in enumerate(read_puzzles(document, options, context.warn, context.about)):
        with context.about(item):
            if puzzle.entries:
                solution, lexicon = finder.solve(puzzle.grid, puzzle.entries, options, context.warn), None
            else:
                wordlist = context.wordlist()
                solution = finder.solve_with_wordlist(puzzle.grid, wordlist, options, context.warn)
                lexicon = wordlist.name
        records.append(SolvedPuzzle(document.name, item, puzzle, solution, lexicon))
    return records


def list_attachment(settings: ResolvedSettings, listed: TextFile) -> Attachment | None:
    """Make an attachment of the list beside a grid, unless the settings give words, which come first."""
    search = settings.sections["search"]
    return None if search.words or search.words_file else Attachment(listed, json_hash(listed.text))


def _search_options(context: Context) -> SearchOptions:
    options: SearchOptions = context.section("search")
    listed = context.attachment(LIST)
    return msgspec.structs.replace(options, words_file=listed) if listed else options


def read_and_proofread(document: Document, context: Context) -> list[SolvedPuzzle]:
    """Read and solve a file's puzzles, and warn of each defect that should keep one from print."""
    records = read_and_solve(document, context)
    for _, item, puzzle, solution, *_ in records:
        which = f"puzzle {item + 1}: " if len(records) > 1 else ""
        for entry, code, message in proofread(solution, puzzle.entries, context.section("search")):
            line = None if which else _line_of(entry, document)
            context.problems.append(Problem(line, "warning", code, which + message, item))
    return records


def _line_of(entry: str | None, document: Document) -> int | None:
    """Return the line on which an entry stands as a whole word, or None unless there is just one place."""
    apart = re.compile(rf"(?<!\w){re.escape(entry or '')}(?!\w)")
    starts = [found.start() for found in islice(apart.finditer(document.text), 2)] if entry else []
    return document.line_at(starts[0]) if len(starts) == 1 else None


def read_request_file(document: Document, context: Context) -> list[SolvedPuzzle] | FrozenPuzzle:
    """Generate the puzzle that a file asks for, unless another is frozen in its place."""
    try:
        (made,) = read_and_generate(document, context)
    except InputError as error:
        if not (frozen := context.attachment(FROZEN)):
            raise
        outcome = f"can no longer be generated ({error.cause})"
    else:
        grid, entries = "\n".join(made.solution.grid.rows), (each.entry for each in places(made.solution))
        if not (frozen := context.attachment(FROZEN, puzzle_digest(grid, made.puzzle.title, entries))):
            return [made]
        outcome = "would now come out differently"
    cause = f"{outcome}, but stays as it was, since it may have been printed, answered or published"
    cure = f"To replace it: lexmill run --regenerate {shlex.quote(document.name)}"
    # Any earlier problems concern the new puzzle, which is not used.
    context.problems[:] = [Problem(None, "warning", "frozen", f"the puzzle {cause}. {cure}")]
    return cast(FrozenPuzzle, msgspec.structs.replace(frozen, source=document.name))


def read_and_generate(document: Document, context: Context) -> list[SolvedPuzzle]:
    """Read a request and generate its puzzle, so that words that do not fit reject this file alone."""
    request = read_request(document, context.warn)
    options = request.override_settings(context.section("generate"))
    # The seed depends on the words and not on the file, which may be moved or saved in another encoding.
    seed = int(short_hash(options.seed, [word_of(tidy(text)) for text in request.texts]), 16)
    options = msgspec.structs.replace(options, seed=seed)
    made = generate(request.texts, options, context.warn)
    grid = made.puzzle.grid
    solution = finder.Solution(grid, finder.find(grid, made.puzzle.entries + made.secret), [])
    secret = frozenset(word for _, word in made.secret)
    extras = puzzle_text(made), secret, made.message or None, options.allowed_directions()
    return [SolvedPuzzle(document.name, 0, made.puzzle, solution, None, *extras)]
