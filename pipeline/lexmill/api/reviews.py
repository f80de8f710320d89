"""One game or position, reviewed as a run would."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from lexmill.api.games import replay_log
from lexmill.api.inputs import File, OnProblem, Source, choices_of, only, open_document, reporting
from lexmill.kinds.gcg.kind import GCG, ISC
from lexmill.kinds.gcg.writer import write_gcg
from lexmill.kinds.positions.groups import PositionGroup
from lexmill.kinds.positions.kind import BOARD, CGP
from lexmill.kinds.positions.tables import POSITIONS
from lexmill.kinds.registry import kind_of
from lexmill.lexicon.wordlist import WordListFormat
from lexmill.reviews.findings import NESTED, unnested
from lexmill.reviews.review_text import game_text, note_on, position_text
from lexmill.reviews.reviewer import review_subjects
from lexmill.reviews.subjects import Subject, Turn, turns_of_games, turns_of_positions
from lexmill.scrabble.setup import Setup
from lexmill.settings.context import Context
from lexmill.settings.files import ReviewOptions, SettingsReader
from lexmill.support.errors import InputError, LexmillError, Problem
from lexmill.tables.games import GAME_TABLES, TURNS
from lexmill.tables.table import Table

_Tables = dict[Table, pl.DataFrame]

_CODE = "not-reviewed"
_NOTHING_IN_GAME = "nothing to review: that takes two players, full racks, and leaves or an empty bag"
_NOTHING_IN_POSITION = (
    "nothing to review: that takes a rack, and leaves or an empty bag; see --rules and --leaves"
)


class _Own(NamedTuple):
    """Of one game or position."""

    source: str
    item: int
    tables: _Tables
    turns: list[Turn]  # those that can be reviewed


@dataclass(frozen=True, eq=False)
class Review:
    """`str()` is what `lexmill review` prints."""

    turns: pl.DataFrame = field(repr=False)  # as in the table `reviews`; one row for a position
    candidates: pl.DataFrame = field(repr=False)  # as in the table of that name
    _text: str = field(repr=False)
    _write: Callable[[], str] | None = field(repr=False)

    def __str__(self) -> str:
        return self._text

    def gcg(self) -> str:
        """The game, with the findings as notes."""
        if self._write is None:
            raise LexmillError("only a game can be written as GCG; this is a position")
        return self._write()


def review(
    text: Source,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    leaves: File | None = None,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
    **options: int | None,
) -> Review:
    """Of a game log, a board file or a CGP line. `options` are keys of a job file's `[reviews]`."""
    found = review_each(
        text,
        wordlist,
        rules,
        leaves=leaves,
        wordlist_format=wordlist_format,
        on_problem=on_problem,
        **options,
    )
    return only(list(found), "game or position", "review_each")


def review_each(
    text: Source,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    leaves: File | None = None,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
    **options: int | None,
) -> Iterator[Review]:
    """Each game or position of a text that may hold several, as soon as it is done."""
    chosen = SettingsReader().with_keywords(ReviewOptions(), options)
    choices = choices_of(wordlist, wordlist_format, rules, leaves)
    with open_document(text) as document, reporting(choices, on_problem) as context:
        kind = kind_of(document)
        if kind is None or kind not in (GCG, ISC, CGP, BOARD):
            raise InputError(
                None, _CODE, "expected a GCG log, an Internet Scrabble Club report, CGP or a board file"
            )
        records, tables = replay_log(kind, document, context)
    is_game = kind in (GCG, ISC)
    for record, own in _games(records, tables) if is_game else _positions(records, tables):
        with reporting(choices, on_problem) as context:
            found = (_of_game if is_game else _of_position)(record, own, chosen, context)
        if found:
            yield found


def _games(games: list[Any], tables: _Tables) -> Iterator[tuple[Any, _Own]]:
    turns = turns_of_games(tables[TURNS].lazy())
    for item, game in enumerate(games):
        own = {table: tables[table].filter(item=item) for table in GAME_TABLES}
        yield game, _Own(game.source, item, own, turns.get((game.source, item), []))


def _positions(groups: list[PositionGroup], tables: _Tables) -> Iterator[tuple[Setup, _Own]]:
    setups = {item: group.setup for group in groups for item in group.details["item"]}
    positions = tables[POSITIONS].sort("item")
    for row, ((source, item), turns) in enumerate(sorted(turns_of_positions(positions.lazy()).items())):
        yield setups[item], _Own(source, item, {POSITIONS: positions[row]}, turns)


def _of_game(game: Any, own: _Own, options: ReviewOptions, context: Context) -> Review | None:
    games, scores, turns = (own.tables[table] for table in GAME_TABLES)
    line, key = next(iter(turns["line"]), None), games["review_key"].item()
    if not key:
        context.problems.append(Problem(line, "error", _CODE, _NOTHING_IN_GAME))
        return None
    reviews, candidates, reason = _rows(own, key, game.setup, options)
    if reason:
        context.warn(line, _CODE, f"some turns are not reviewed: {reason}")
    text = "\n".join(game_text(scores.sort("seat")["player"].to_list(), turns, reviews))
    notes = {row["turn"]: note_on(row) for row in reviews.iter_rows(named=True)}
    return Review(reviews, candidates, text, partial(write_gcg, game, turns, notes))


def _of_position(setup: Any, own: _Own, options: ReviewOptions, context: Context) -> Review | None:
    line, key = own.tables[POSITIONS].select("line", "review_key").row(0)
    reason: str | None = _NOTHING_IN_POSITION
    if key:
        reviews, candidates, reason = _rows(own, key, setup, options)
    if reason:
        context.problems.append(Problem(line, "error", _CODE, reason))
        return None
    return Review(reviews, candidates, "\n".join(position_text(reviews.row(0, named=True), candidates)), None)


def _rows(
    own: _Own, key: str, setup: Setup, options: ReviewOptions
) -> tuple[pl.DataFrame, pl.DataFrame, str | None]:
    """Of `reviews` and `candidates`; and why any turn is left out."""
    findings = review_subjects([Subject(own.source, key, setup, own.turns)], options)
    findings = findings.with_columns(source=pl.lit(own.source), item=own.item)
    reviews, candidates = (unnested(findings, table) for table in NESTED)
    return reviews, candidates, findings["reason"].item()
