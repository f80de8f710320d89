"""One game or position, reviewed as a run would."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import polars as pl

from pipeline.api.games import replayed
from pipeline.api.opening import File, OnProblem, Source, choices_of, only, opened, reporting
from pipeline.errors import InputError, LexmillError, Problem
from pipeline.kinds.gcg.gcg_rows import GCG, ISC
from pipeline.kinds.gcg.gcg_writer import write_gcg
from pipeline.kinds.positions.groups import Group
from pipeline.kinds.positions.position_rows import BOARD, CGP
from pipeline.kinds.registry import kind_of
from pipeline.lexicon.wordlist import WordListFormat
from pipeline.review.findings import NESTED, unnested
from pipeline.review.review_text import game_text, note_on, position_text
from pipeline.review.reviewer import review_subjects
from pipeline.review.subjects import Subject, Turn, turns_of_games, turns_of_positions
from pipeline.settings.context import Context, Setup
from pipeline.settings.files import ReviewOptions, SettingsReader
from pipeline.store.schemas import rows_of

_Tables = dict[str, pl.DataFrame]
_Rows = tuple[pl.DataFrame, pl.DataFrame, str | None]  # of `reviews` and `candidates`; why a turn is left out
_Weigh = Callable[[str, Setup], _Rows]

_CODE = "not-reviewed"
_NOTHING_IN_GAME = "nothing to review: that takes two players, full racks, and leaves or an empty bag"
_NOTHING_IN_POSITION = (
    "nothing to review: that takes a rack, and leaves or an empty bag; see --rules and --leaves"
)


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
    with opened(text) as document, reporting(choices, on_problem) as context:
        kind = kind_of(document)
        if kind is None or kind not in (GCG, ISC, CGP, BOARD):
            raise InputError(
                None, _CODE, "expected a GCG log, an Internet Scrabble Club report, CGP or a board file"
            )
        records, tables = replayed(kind, document, context)
    is_game = kind in (GCG, ISC)
    keys = ("games", "scores", "turns") if is_game else ("positions",)
    parts = {table: tables[table].partition_by("item", as_dict=True) for table in keys}
    turns = (
        turns_of_games(tables["turns"].lazy()) if is_game else turns_of_positions(tables["positions"].lazy())
    )
    for item, record in enumerate(records) if is_game else _by_item(records):
        own = {table: parts[table].get((item,), tables[table].clear()) for table in keys}
        with reporting(choices, on_problem) as context:
            weigh = partial(_rows, (document.name, item), turns.get((document.name, item), []), chosen)
            found = (_of_game if is_game else _of_position)(record, own, weigh, context)
        if found:
            yield found


def _by_item(groups: list[Group]) -> list[tuple[int, Setup]]:
    return sorted((item, group.setup) for group in groups for item in group.details["item"])


def _of_game(game: Any, own: _Tables, weigh: _Weigh, context: Context) -> Review | None:
    line, key = next(iter(own["turns"]["line"]), None), own["games"]["review_key"].item()
    if not key:
        context.problems.append(Problem(line, "error", _CODE, _NOTHING_IN_GAME))
        return None
    reviews, candidates, reason = weigh(key, game.setup)
    if reason:
        context.warn(line, _CODE, f"some turns are not reviewed: {reason}")
    text = "\n".join(game_text(own["scores"].sort("seat")["player"].to_list(), own["turns"], reviews))
    notes = {row["turn"]: note_on(row) for row in reviews.iter_rows(named=True)}
    return Review(reviews, candidates, text, partial(write_gcg, game, own["turns"], notes))


def _of_position(setup: Any, own: _Tables, weigh: _Weigh, context: Context) -> Review | None:
    line, key = own["positions"].select("line", "review_key").row(0)
    reason: str | None = _NOTHING_IN_POSITION
    if key:
        reviews, candidates, reason = weigh(key, setup)
    if reason:
        context.problems.append(Problem(line, "error", _CODE, reason))
        return None
    return Review(reviews, candidates, "\n".join(position_text(reviews.row(0, named=True), candidates)), None)


def _rows(which: tuple[str, int], turns: list[Turn], options: ReviewOptions, key: str, setup: Setup) -> _Rows:
    source, item = which
    findings = review_subjects([Subject(source, key, setup, turns)], options)
    findings = findings.with_columns(source=pl.lit(source), item=item)
    reviews, candidates = (rows_of(table, unnested(findings, table)) for table in NESTED)
    return reviews, candidates, findings["reason"].item()
