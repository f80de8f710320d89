"""Review one game or position from Python, as a run would do it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import polars as pl

from lexmill.api.games import replay_log
from lexmill.api.inputs import (
    File,
    OnProblem,
    Source,
    open_context,
    open_document,
    resolve_settings,
    single,
    warn_or_raise,
)
from lexmill.kinds.gcg.kind import LOGS
from lexmill.kinds.gcg.writer import write_gcg
from lexmill.kinds.positions.kind import BOARD, CGP
from lexmill.kinds.positions.tables import POSITIONS
from lexmill.kinds.registry import kind_of
from lexmill.lexicon.wordlist import WordListFormat
from lexmill.reviews.review_text import Findings, game_text, notes_on, position_text
from lexmill.reviews.reviewer import Reviewer, new_reviewers, review_item
from lexmill.reviews.turns import ReviewItem, turns_of_games, turns_of_positions
from lexmill.settings.files import ReviewOptions, SettingsReader
from lexmill.support.errors import InputError, LexmillError, Problem
from lexmill.tables.games import GAME_TABLES, TURNS
from lexmill.tables.reviews import FINDINGS
from lexmill.tables.table import ITEM, Table

_CODE = "not-reviewed"
_NOTHING_IN_GAME = "nothing to review: that takes two players, full racks, and leaves or an empty bag"
_NOTHING_IN_POSITION = (
    "nothing to review: that takes a rack, and leaves or an empty bag; see --rules and --leaves"
)


@dataclass(frozen=True, eq=False)
class Review:
    """The review of a game or a position. `str()` is what `lexmill review` prints."""

    turns: pl.DataFrame = field(repr=False)  # as in the table `reviews`; one row for a position
    candidates: pl.DataFrame = field(repr=False)  # as in the table of that name
    reads: pl.DataFrame = field(repr=False)  # likewise
    draws: pl.DataFrame = field(repr=False)  # likewise
    _text: str = field(repr=False)
    _write: Callable[[], str] | None = field(repr=False)

    def __str__(self) -> str:
        return self._text

    def gcg(self) -> str:
        """Return the game as GCG, with the review's findings as notes."""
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
    **options: int | str | None,
) -> Review:
    """Review a game log, a board file or a CGP line. `options` are keys of a job file's `[reviews]`."""
    keywords: dict[str, Any] = {"leaves": leaves, "wordlist_format": wordlist_format, **options}
    found = review_each(text, wordlist, rules, on_problem=on_problem, **keywords)
    return single(list(found), "game or position", "review_each")


def review_each(
    text: Source,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    leaves: File | None = None,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
    **options: int | str | None,
) -> Iterator[Review]:
    """Review each game or position of a text that may hold several, and yield it as soon as it is done."""
    chosen = SettingsReader().with_keywords(ReviewOptions(), options)
    settings = resolve_settings(wordlist, wordlist_format, rules, leaves)
    with open_document(text) as document, open_context(settings, on_problem) as context:
        kind = kind_of(document)
        if kind is None or kind not in (*LOGS, CGP, BOARD):
            expected = "a GCG log, a game from Woogles, an ISC report, CGP or a board file"
            raise InputError(None, _CODE, f"expected {expected}")
        records, tables = replay_log(kind, document, context)
    review_all = _review_games if kind in LOGS else _review_positions
    yield from review_all(records, tables, chosen, on_problem or warn_or_raise)


def _review_games(
    games: list[Any], tables: dict[Table, pl.DataFrame], options: ReviewOptions, on_problem: OnProblem
) -> Iterator[Review]:
    reviewable, reviewers = turns_of_games(tables[TURNS].lazy()), new_reviewers(options)
    for item, game in enumerate(games):
        row, scores, turns = (tables[table].filter(item=item) for table in GAME_TABLES)
        line, key = next(iter(turns["line"]), None), row["review_key"].item()
        if not key:
            on_problem(Problem(line, "error", _CODE, _NOTHING_IN_GAME))
            continue
        work = ReviewItem(game.source, key, game.setup, reviewable.get((game.source, item), []))
        found, reason = _review_rows(work, item, reviewers(work.setup))
        if reason:
            on_problem(Problem(line, "warning", _CODE, f"some turns are not reviewed: {reason}"))
        text = "\n".join(game_text(scores.sort("seat")["player"].to_list(), turns, found))
        yield Review(*found, text, partial(write_gcg, game, turns, notes_on(found)))


def _review_positions(
    groups: list[Any], tables: dict[Table, pl.DataFrame], options: ReviewOptions, on_problem: OnProblem
) -> Iterator[Review]:
    setups = {item: group.setup for group in groups for item in group.details["item"]}
    turns, reviewers = turns_of_positions(tables[POSITIONS].lazy()), new_reviewers(options)
    for source, item, line, key in tables[POSITIONS].sort("item").select(*ITEM, "line", "review_key").rows():
        reason: str | None = _NOTHING_IN_POSITION
        if key:
            work = ReviewItem(source, key, setups[item], turns[source, item])
            found, reason = _review_rows(work, item, reviewers(work.setup))
        if reason:
            on_problem(Problem(line, "error", _CODE, reason))
        else:
            text = "\n".join(position_text(found))
            yield Review(*found, text, None)


def _review_rows(work: ReviewItem, item: int, reviewer: Reviewer) -> tuple[Findings, str | None]:
    """Review a game or position. Return the findings, and why any turn was left out."""
    new, key = review_item(work, reviewer), {"source": work.source, "item": item}
    found = (pl.DataFrame([key | row for row in new[table.name]], table.schema) for table in FINDINGS)
    return Findings(*found), new["reason"]
