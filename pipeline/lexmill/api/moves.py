"""Find the best moves of a board file or of CGP lines from Python."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from lexmill.api.inputs import File, OnProblem, Source, open_context, open_document, resolve_settings, single
from lexmill.api.saving import Picture, Savable
from lexmill.kinds.positions.cgp import is_cgp
from lexmill.kinds.positions.groups import (
    PositionGroup,
    TopMoves,
    ranked_moves,
    read_board_file,
    read_cgp_file,
)
from lexmill.lexicon.tiles import Codes, TileSet, to_text
from lexmill.lexicon.wordlist import WordListFormat
from lexmill.printing.printables import BoardPuzzle
from lexmill.scrabble.best_moves import lacking_leaves
from lexmill.scrabble.equity import Rank, unseen_tiles
from lexmill.scrabble.explain import explain
from lexmill.scrabble.notation import write_any_moves, write_boards, write_new_tiles, write_words
from lexmill.scrabble.rules import Rules
from lexmill.support.errors import InputError, Warn

Top = int | Literal["all"]


class _BoardView(NamedTuple):
    """A board with its rules, which is all that is needed to draw it or to explain a move on it."""

    tiles: Codes
    cgp: str
    rules: Rules

    def picture(self, move: str) -> Picture:
        from lexmill.site.boards import board_picture  # `best-move` does without Polars

        return Picture(board_picture("/".join(self.rules.layout), self.cgp, move))


@dataclass(frozen=True)
class Move:
    """A play or an exchange. `str()` writes it as players do: `8G CaT`, or `-AEI` for an exchange."""

    score: int
    word: str  # the whole main word, in upper case; empty for an exchange
    x: int  # the column of its first square, from 0
    y: int
    vertical: bool
    tiles: str  # those taken from the rack; lower case is a blank
    leave: str | None  # None without a table of leaves, like `equity`
    equity: float | None
    _written: str = field(repr=False)
    _record: Any = field(repr=False, compare=False)
    _board: _BoardView = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._written

    def explain(self) -> str:
        """Return the board as text with the move on it, and how the score of each word adds up."""
        move = np.array([self._record]).view(np.recarray)[0]
        return explain(self._board.tiles, move, self._written, self._board.rules)

    def picture(self) -> Picture:
        return self._board.picture(self._written if self.word else "")

    def _repr_svg_(self) -> str:
        return str(self.picture())


@dataclass(frozen=True)
class Position(Savable):
    line: int  # where it starts in the text
    board: str  # as CGP writes it
    rack: str
    moves: list[Move]  # the best first
    _board: _BoardView = field(repr=False, compare=False)
    _rank: Rank = field(repr=False, compare=False)
    _columns: dict[str, Any] = field(repr=False, compare=False)  # those of `positions` that are printed

    def picture(self) -> Picture:
        """Draw the board without any move, so that the picture gives no answer away."""
        return self._board.picture("")

    def _repr_svg_(self) -> str:
        return str(self.picture())

    def _printable(self) -> BoardPuzzle:
        """Make a puzzle to print. If ranked by equity, it asks for the best move, not the top score."""
        rules, best = self._board.rules, self.moves[0] if self.moves else None
        found: dict[str, Any] = {}
        if best and self._rank == "equity" and best.equity is not None:
            found = {"answer": str(best)}
        elif best:
            found = {"best_move": str(best), "best_score": best.score}
        return BoardPuzzle(
            **self._columns | found,
            layout="/".join(rules.layout),
            board=self.board,
            rack=self.rack,
            values=dict(zip(rules.tiles.letters, rules.tiles.values, strict=True)),
        )


def best_moves(
    text: Source,
    top: Top = 1,
    rank: Rank = "score",
    wordlist: File | None = None,
    rules: File | None = None,
    leaves: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
) -> list[Move]:
    """Return the best moves of one position, in a board file or CGP. The list is empty if none is legal."""
    positions = solve_positions(
        text, top, rank, wordlist, rules, leaves, wordlist_format=wordlist_format, on_problem=on_problem
    )
    return single(positions, "position", "solve_positions").moves


def solve_positions(
    text: Source,
    top: Top = 1,
    rank: Rank = "score",
    wordlist: File | None = None,
    rules: File | None = None,
    leaves: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
) -> list[Position]:
    """Return every position of the text with its best moves, in the order of their lines."""
    if top != "all" and not (isinstance(top, Integral) and 0 < int(top) < 10**9):
        raise InputError(None, "settings", f"'top' is {top!r}; expected a number from 1, or 'all'")
    if rank not in get_args(Rank):
        raise InputError(None, "settings", f"'rank' is {rank!r}; expected 'score' or 'equity'")
    most = None if top == "all" else top
    settings = resolve_settings(wordlist, wordlist_format, rules, leaves, rank=rank, top=most)
    with open_document(text) as document, open_context(settings, on_problem) as context:
        read = read_cgp_file if is_cgp(document) or document.suffix == ".cgp" else read_board_file
        groups = read(document, context)
        solved = [position for group in groups for position in _solve_group(group, context.warn)]
    return sorted(solved, key=lambda each: each.line)


def _solve_group(group: PositionGroup, warn: Warn) -> Iterator[Position]:
    """Search a group of positions, and yield a Position with its ranked moves for each."""
    (boards, racks), rules, lines = group.positions, group.setup.rules, group.details["line"]
    views = [_BoardView(*each, rules) for each in zip(boards, write_boards(boards, rules.tiles), strict=True)]
    ranked: list[list[Move]] = [[] for _ in views]
    for run in ranked_moves(group, unseen_tiles(rules, group.positions)):
        for at, fields in zip(run.found.positions, _move_fields(run, rules.tiles), strict=True):
            ranked[at].append(Move(*(*fields, views[at])))
        bests, searched = run.found.bests, run.found.searched
        for row, message in lacking_leaves(bests, racks[searched], rules.tiles, group.setup.leaves_name):
            warn(lines[searched.start + row], "leave-lacking", message)
    printed = group.details.keys() & {"source", "item", "scores", "caption", "answer"}
    for at, rack in enumerate(to_text(racks, rules.tiles)):
        columns = {name: group.details[name][at] for name in printed} | group.setup.names()
        yield Position(lines[at], views[at].cgp, rack, ranked[at], views[at], group.rank, columns)


def _move_fields(run: TopMoves, tiles: TileSet) -> Iterator[tuple[Any, ...]]:
    """Yield the arguments of the Move for each ranked move, all but the last, which is its board."""
    moves, written = run.moves, write_any_moves(run.moves, tiles)
    used = [new or text[1:] for new, text in zip(write_new_tiles(moves, tiles), written, strict=True)]
    score, x, y = (moves[name].tolist() for name in ("score", "x", "y"))
    equities = [None if math.isnan(equity) else equity for equity in run.equities.tolist()]
    vertical, words = (moves["vertical"] != 0).tolist(), write_words(moves, tiles)
    return zip(score, words, x, y, vertical, used, run.leaves, equities, written, moves, strict=True)
