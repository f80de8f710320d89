"""Solve the word searches that a file holds, or generate those that it asks for and that are not frozen."""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

import msgspec

from lexmill.kinds.wordsearch.read import read_puzzles
from lexmill.kinds.wordsearch.request import overrule, read_request, title_of
from lexmill.kinds.wordsearch.themes import Request, requests_in
from lexmill.settings.context import Context
from lexmill.settings.resolved import Attachment, ResolvedSettings
from lexmill.support.errors import InputError, Problem, first_few, quoted
from lexmill.support.hashes import json_hash, short_hash
from lexmill.support.text import Document
from lexmill.support.validation import TextFile
from lexmill.wordsearch import finder
from lexmill.wordsearch.export import puzzle_text
from lexmill.wordsearch.generator import generate
from lexmill.wordsearch.grid import Puzzle, tidy, word_of
from lexmill.wordsearch.options import GenerateOptions, SearchOptions
from lexmill.wordsearch.proofreading import proofread

LIST = "list"  # the name of the attachment that is the list beside a grid
FROZEN = "frozen"  # the name of the attachment that is the frozen puzzles of a file of requests
_MOST_WARNINGS = 20  # of one code, in reading one file


class FrozenPuzzle(msgspec.Struct, frozen=True):
    """A generated puzzle that people have seen. It must stay as it is, or their right answers turn wrong.

    It holds rows of the tables and not a request, since a later generator may lay the words elsewhere.
    """

    source: str
    sha256: str  # of the request when the puzzle was frozen
    size: int
    puzzle: dict[str, Any]  # its row of `puzzles`, without the source
    words: list[dict[str, Any]]  # its rows of `puzzle_words`, without the source

    @property
    def item(self) -> int:
        return int(self.puzzle["item"])

    @property
    def identity(self) -> "Identity":
        entries = frozenset(word["entry"] for word in self.words)
        return Identity(self.puzzle["grid"], self.puzzle["title"], entries)


class Identity(NamedTuple):
    """What makes two generated puzzles the same puzzle."""

    grid: str | None  # None for a request that cannot be generated
    title: str | None
    entries: frozenset[str]


def frozen_attachment(puzzles: Iterable[FrozenPuzzle]) -> Attachment:
    ordered = sorted(puzzles, key=lambda puzzle: puzzle.item)
    return Attachment(ordered, _digest((puzzle.item, puzzle.identity) for puzzle in ordered))


def _digest(puzzles: Iterable[tuple[int, Identity]]) -> str:
    return short_hash([(item, grid, title, sorted(entries)) for item, (grid, title, entries) in puzzles])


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
    options: SearchOptions = context.section("search")
    if listed := context.attachment(LIST):
        options = msgspec.structs.replace(options, words_file=listed)
    try:
        puzzles = read_puzzles(document, options, context.warn, context.about)
    finally:  # warnings are shown beside an error too
        context.problems[:] = first_few(context.problems, _MOST_WARNINGS)
    records = []
    for item, puzzle in enumerate(puzzles):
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
    is_wordlist = settings.wordlist.path.name == listed.path.name  # it is searched as a dictionary
    return (
        None
        if search.words or search.words_file or is_wordlist
        else Attachment(listed, json_hash(listed.text))
    )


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


class _Outcome(NamedTuple):
    """What came of one request."""

    line: int | None
    made: SolvedPuzzle | None
    identity: Identity
    problems: list[Problem]  # if nothing was made, the last is the reason


def read_request_file(document: Document, context: Context) -> list[SolvedPuzzle | FrozenPuzzle]:
    """Generate the puzzles that a file asks for. Frozen ones keep their items; the rest take free ones."""
    try:
        requests = requests_in(document, context.warn)
    except InputError:
        if not context.attachment(FROZEN):
            raise
        requests = []
    settings = context.section("generate")
    outcomes = [_generate(document.name, request, settings, len(requests) > 1) for request in requests]
    tonight = _digest((at, outcome.identity) for at, outcome in enumerate(outcomes) if outcome.made)
    frozen: list[FrozenPuzzle] = context.attachment(FROZEN, tonight) or []
    partners = _match([outcome.identity for outcome in outcomes], frozen)
    taken = {puzzle.item for puzzle in frozen}
    free_items = (item for item in count() if item not in taken)
    puzzles: list[SolvedPuzzle | FrozenPuzzle] = []
    unchanged = set()
    for at, outcome in enumerate(outcomes):
        partner = partners.get(at)
        if partner and partner.identity != outcome.identity:
            continue  # its problems concern the new puzzle, which is not used
        item = partner.item if partner else next(free_items)
        unchanged.add(item)
        if not outcome.made and len(outcomes) == 1 and not frozen:
            line, _, code, message, *_ = outcome.problems[-1]
            raise InputError(line, code, message)
        context.problems += [problem._replace(item=item) for problem in outcome.problems]
        puzzles += [outcome.made._replace(item=item)] if outcome.made else []
    requested = {puzzle.item: outcomes[at] for at, puzzle in partners.items()}
    for puzzle in (puzzle for puzzle in frozen if puzzle.item not in unchanged):
        puzzles.append(msgspec.structs.replace(puzzle, source=document.name))
        is_alone = len(frozen) == 1 and len(outcomes) <= 1
        context.problems.append(_frozen_warning(document.name, puzzle, requested.get(puzzle.item), is_alone))
    return puzzles


def _match(requests: Sequence[Identity], frozen: Sequence[FrozenPuzzle]) -> dict[int, FrozenPuzzle]:
    """Find the frozen puzzle of each request, by its index. Either may have none."""
    tests: list[Callable[[Identity, Identity], bool]] = [
        lambda new, old: new == old,
        lambda new, old: 2 * len(new.entries & old.entries) > len(old.entries) and new.title == old.title,
        lambda new, old: 2 * len(new.entries & old.entries) > len(new.entries | old.entries),
        lambda new, old: new.title == old.title and (bool(old.title) or len(requests) == len(frozen)),
        lambda new, old: len(requests) == len(frozen) == 1,
    ]
    partners: dict[int, FrozenPuzzle] = {}
    waiting = [(puzzle, puzzle.identity) for puzzle in frozen]
    for test in tests:
        for at, new in enumerate(requests):
            fits = (index for index, (_, old) in enumerate(waiting) if test(new, old))
            if at not in partners and (index := next(fits, None)) is not None:
                partners[at] = waiting.pop(index)[0]
    return partners


def _frozen_warning(source: str, puzzle: FrozenPuzzle, outcome: _Outcome | None, is_alone: bool) -> Problem:
    title = puzzle.identity.title
    which = "the puzzle" if is_alone else f"the puzzle {quoted(title) if title else f'#{puzzle.item}'}"
    if not outcome:
        change = "has no request that can be read"
    elif outcome.made:
        change = "would now come out differently"
    else:
        change = f"can no longer be generated ({outcome.problems[-1].message})"
    cause = f"{which} {change}, but stays as it was, since it may have been printed, answered or published"
    path = shlex.quote(source if is_alone else f"{source}#{puzzle.item}")
    line = outcome.line if outcome and not is_alone else None
    advice = f"To keep it, acknowledge 'frozen'. To replace it: lexmill run --regenerate {path}"
    return Problem(line, "warning", "frozen", f"{cause}. {advice}", puzzle.item)


def _generate(source: str, lines: Request, settings: GenerateOptions, is_one_of_several: bool) -> _Outcome:
    """Read a request and generate its puzzle, so that words that do not fit lose this puzzle alone."""
    problems: list[Problem] = []
    title, start = title_of(lines), lines[0].number if is_one_of_several else None
    which = f"{quoted(title)}: " if title and is_one_of_several else ""

    def warn(line: int | None, code: str, message: str) -> None:
        problems.append(Problem(line or start, "warning", code, which + message))

    texts: list[str] = []
    try:
        request = read_request(lines, warn)
        options = GenerateOptions(**overrule(msgspec.structs.asdict(settings), request.options))
        texts = list(map(tidy, request.texts))
        # The seed depends on the words and not on the file, which may be moved or saved in another encoding.
        seed = int(short_hash(options.seed, list(map(word_of, texts))), 16)
        made = generate(texts, msgspec.structs.replace(options, seed=seed), warn)
    except InputError as error:
        problems.append(Problem(error.line or start, "error", error.code, which + error.cause))
        return _Outcome(start, None, Identity(None, title, frozenset(texts)), problems)
    grid, entries = made.puzzle.grid, made.puzzle.entries + made.secret
    solution = finder.Solution(grid, finder.find(grid, entries), [])
    secret = frozenset(word for _, word in made.secret)
    extras = puzzle_text(made), secret, made.message or None, options.allowed_directions()
    identity = Identity("\n".join(grid.rows), made.puzzle.title, frozenset(text for text, _ in entries))
    return _Outcome(start, SolvedPuzzle(source, 0, made.puzzle, solution, None, *extras), identity, problems)
