"""Read one game log from Python, replayed and graded as a run would do it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import polars as pl

from lexmill.api.inputs import File, OnProblem, Source, open_context, open_document, resolve_settings, single
from lexmill.api.saving import Picture
from lexmill.kinds.gcg.kind import LOGS
from lexmill.kinds.gcg.trace import gcg_trace
from lexmill.kinds.kind import Kind
from lexmill.kinds.plus.kind import PLUS
from lexmill.kinds.plus.trace import plus_trace
from lexmill.lexicon.wordlist import WordListFormat
from lexmill.settings.context import Context
from lexmill.site.boards import board_picture
from lexmill.support.errors import InputError, LexmillError, Problem
from lexmill.support.text import Document
from lexmill.tables.core import PROBLEMS
from lexmill.tables.games import GAMES, SCORES, TURNS, UNFINISHED
from lexmill.tables.table import Table


@dataclass(frozen=True, eq=False)
class Game:
    """A replayed game. `str()` shows it turn by turn, as `lexmill score` prints it."""

    variant: str  # gcg or plus
    players: list[str]  # by seat
    scores: list[int]
    finished: bool
    turns: pl.DataFrame = field(repr=False)  # as in the table of that name
    leaves: str | None  # the name of the table that gave its equities
    _layout: str | None = field(repr=False)
    _trace: Callable[[bool], Iterable[str]] = field(repr=False)

    def __str__(self) -> str:
        return self.trace()

    def trace(self, equity: bool = False) -> str:
        """Show the game turn by turn. With `equity` and a table of leaves, turns are judged by equity."""
        return "\n".join(self._trace(equity))

    def picture(self, turn: int | None = None) -> Picture:
        """Draw the board after the given turn, or after the last one, with that turn's play marked."""
        last = self.turns.height if turn is None else turn
        turns = self.turns.drop_nulls("board").filter(pl.col("turn") <= last)
        if turns.is_empty() or not self._layout:
            raise LexmillError("there is no board: the game was not played on one, or not up to that turn")
        board, move, withdrawn = turns.select("board", "move", "withdrawn").row(-1)
        return Picture(board_picture(self._layout, board, "" if withdrawn else move or ""))

    def _repr_svg_(self) -> str | None:
        return str(self.picture()) if self.turns["board"].count() else None


def read_game(
    text: Source,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    leaves: File | None = None,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
) -> Game:
    """Replay the one game of a log: GCG, Woogles' JSON, an Internet Scrabble Club report or Scrabble+."""
    games = read_games(
        text, wordlist, rules, leaves=leaves, wordlist_format=wordlist_format, on_problem=on_problem
    )
    return single(games, "game", "read_games")


def read_games(
    text: Source,
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    leaves: File | None = None,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
) -> list[Game]:
    """Replay every game of a log that may hold several."""
    settings = resolve_settings(wordlist, wordlist_format, rules, leaves)
    with open_document(text) as document, open_context(settings, on_problem) as context:
        kind = _kind_of(document)
        logged, tables = replay_log(kind, document, context)
    scores, turns = (tables[table].partition_by("item", as_dict=True) for table in (SCORES, TURNS))
    games = []
    for logged_game, row in zip(logged, tables[GAMES].sort("item").iter_rows(named=True), strict=True):
        seats = scores[logged_game.item,].sort("seat")
        events = turns.get((logged_game.item,), tables[TURNS].clear())
        is_plus = kind is PLUS
        trace = partial(_plus_trace, logged_game) if is_plus else partial(gcg_trace, row, seats, events)
        players, points = seats["player"].to_list(), seats["score"].to_list()
        variant, finished = row["variant"], row["finished"]
        games.append(Game(variant, players, points, finished, events, row["leaves"], row["layout"], trace))
    return games


def replay_log(
    kind: Kind, document: Document, context: Context
) -> tuple[list[Any], dict[Table, pl.DataFrame]]:
    """Return a log's parsed games and their rows by table, and add any problems to the context."""
    logged = kind.read(document, context)
    parts = {table: [table.no_rows] for table in (*kind.tables, PROBLEMS)}
    for table, rows in kind.solve([logged]):
        parts[table].append(rows)
    tables = {table: pl.concat(frames) for table, frames in parts.items()}
    flaws = [*context.problems, *map(Problem._make, tables[PROBLEMS].select(Problem._fields).rows())]
    context.problems = [flaw for flaw in flaws if flaw.code != UNFINISHED]  # `finished` says that
    return logged, tables


def _plus_trace(game: Any, equity: bool) -> Iterable[str]:
    """Show a Scrabble+ game turn by turn. It has no leaves, so `equity` is ignored."""
    return plus_trace(game.log, game.result)


def _kind_of(document: Document) -> Kind:
    kinds = (*LOGS, PLUS)
    by_suffix = (kind for kind in kinds if document.suffix in kind.suffixes)
    if found := next(chain((kind for kind in kinds if kind.recognises(document)), by_suffix), None):
        return found
    expected = "a GCG log, a game from Woogles, an ISC report, or a Scrabble+ log with the lists g1 to g4"
    raise InputError(None, "game", f"expected {expected}")
