"""A grid and its list in two files of one folder, such as `pond.txt` and `pond-words.txt`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lexmill.kinds.wordsearch.read import read_puzzles
from lexmill.kinds.wordsearch.recognise import is_list, is_puzzle
from lexmill.support.errors import InputError
from lexmill.support.text import Document, plain_name
from lexmill.wordsearch.options import SearchOptions

_ROLES = re.compile(r"\.\w*[^\W\d]\w*$|word[\W_]?(?:search|bank)|words?|list|grid|puzzle|letters|board|[\W_]")


def shared_name(name: str) -> str:
    """What is left of a file's name without its extension, and the words that say which half it is."""
    return _ROLES.sub("", plain_name(name).casefold())


def paired(documents: Sequence[Document]) -> Iterator[tuple[Document, Document]]:
    """Among files that share a name: each grid that lists no words, with the first file that is a list."""
    lists = list(filter(is_list, documents))
    for grid in documents:
        listed = next((each for each in lists if each is not grid), None)
        if listed and is_puzzle(grid, listed.text) and not has_list(grid):
            yield grid, listed


def has_list(grid: Document) -> bool:
    with suppress(InputError):
        return any(puzzle.entries for puzzle in read_puzzles(grid, SearchOptions(), lambda *problem: None))
    return False
