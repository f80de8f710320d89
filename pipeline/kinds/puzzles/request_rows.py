"""Lists of words that ask for a new word search."""

import msgspec

from pipeline.disk import short_hash
from pipeline.kinds.kind import Kind
from pipeline.kinds.puzzles.puzzle_rows import Solved, tabulate
from pipeline.kinds.puzzles.request import is_request, read_request
from pipeline.settings.context import Context
from pipeline.text import Document
from pipeline.wordsearch.export import puzzle_text
from pipeline.wordsearch.finder import Solution, find
from pipeline.wordsearch.generator import generate
from pipeline.wordsearch.grid import tidy, word_of


def read(document: Document, context: Context) -> list[Solved]:
    """The puzzle is made here, because words that do not fit are the fault of this file alone."""
    request, options = read_request(document, context.warn), context.generate()
    # From the words alone, so that the file may be moved, or saved another way.
    seed = int(short_hash(options.seed, [word_of(tidy(text)) for text in request.texts]), 16)
    options = msgspec.structs.replace(options, seed=seed, title=request.title or options.title)
    made = generate(request.texts, options, context.warn)
    grid = made.puzzle.grid
    solution = Solution(grid, find(grid, made.puzzle.entries + made.secret), [])
    secret = frozenset(word for _, word in made.secret)
    return [Solved(document.name, 0, made.puzzle.title, solution, text=puzzle_text(made), secret=secret)]


KIND = Kind("puzzle_request", 1, is_request, read, tabulate)
