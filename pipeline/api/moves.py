"""The best moves of a board file or of CGP."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Literal, NamedTuple

import numpy as np

from pipeline.api.opening import File, OnProblem, Picture, Source, choices_of, only, opened, reporting
from pipeline.errors import InputError
from pipeline.kinds.positions.cgp_boards import is_cgp
from pipeline.kinds.positions.groups import Group, read_board_file, read_cgp_file
from pipeline.lexicon.spelling import Codes, to_text
from pipeline.lexicon.wordlist import WordListFormat
from pipeline.scrabble.explain import explain
from pipeline.scrabble.movegen.packing import unpack_moves
from pipeline.scrabble.movegen.ranking import find_moves
from pipeline.scrabble.notation import write_boards, write_moves, write_new_tiles, write_words
from pipeline.scrabble.rules import Rules

Top = int | Literal["all"]


class _Board(NamedTuple):
    tiles: Codes
    cgp: str
    rules: Rules

    def picture(self, move: str) -> Picture:
        from pipeline.site.boards import board_picture  # `best-move` does without Polars

        return Picture(board_picture("/".join(self.rules.layout), self.cgp, move))


@dataclass(frozen=True)
class Move:
    """`str()` writes it as players do: `8G CaT`."""

    score: int
    word: str  # the whole main word, in upper case
    x: int  # the column of its first square, from 0
    y: int
    vertical: bool
    tiles: str  # those taken from the rack; lower case is a blank
    _written: str = field(repr=False)
    _record: Any = field(repr=False, compare=False)
    _board: _Board = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._written

    def explain(self) -> str:
        """The board with the move on it, and the sum for each word."""
        return explain(
            self._board.tiles, np.array([self._record]).view(np.recarray)[0], self._written, self._board.rules
        )

    def picture(self) -> Picture:
        return self._board.picture(self._written)

    def _repr_svg_(self) -> str:
        return str(self.picture())


@dataclass(frozen=True)
class Position:
    line: int  # where it starts in the text
    board: str  # as CGP writes it
    rack: str
    moves: list[Move]  # the best first
    _board: _Board = field(repr=False, compare=False)

    def picture(self) -> Picture:
        """The board alone, which gives no answer away."""
        return self._board.picture("")

    def _repr_svg_(self) -> str:
        return str(self.picture())


def best_moves(
    text: Source,
    top: Top = 1,
    rank: Literal["score"] = "score",
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
) -> list[Move]:
    """The best moves of a board file's or a CGP line's text; none if there is no legal move."""
    more: dict[str, Any] = {"wordlist_format": wordlist_format, "on_problem": on_problem}
    return only(
        solve_positions(text, top, rank, wordlist, rules, **more), "position", "solve_positions"
    ).moves


def solve_positions(
    text: Source,
    top: Top = 1,
    rank: Literal["score"] = "score",
    wordlist: File | None = None,
    rules: File | None = None,
    *,
    wordlist_format: WordListFormat = "auto",
    on_problem: OnProblem | None = None,
) -> list[Position]:
    """Each position of the text with its best moves, in order."""
    if top != "all" and not (isinstance(top, Integral) and 0 < int(top) < 10**9):
        raise InputError(None, "settings", f"'top' is {top!r}; expected a number from 1, or 'all'")
    if rank != "score":
        raise InputError(None, "settings", f"'rank' is {rank!r}; expected 'score'")
    choices = choices_of(wordlist, wordlist_format, rules, top=None if top == "all" else top)
    with opened(text) as document, reporting(choices, on_problem) as context:
        read = read_cgp_file if is_cgp(document) or document.suffix == ".cgp" else read_board_file
        groups = read(document, context)
    return sorted((position for group in groups for position in _solved(group)), key=lambda each: each.line)


def _solved(group: Group) -> Iterator[Position]:
    (boards, racks), rules, lexicon = group.positions, group.setup.rules, group.setup.lexicon()
    own = [_Board(*each, rules) for each in zip(boards, write_boards(boards, rules.tiles), strict=True)]
    ranked: list[list[Move]] = [[] for _ in own]
    for found in find_moves(rules, lexicon, group.positions, group.top):
        moves = unpack_moves(found.moves, found.positions, boards, lexicon)
        numbers = moves[["score", "x", "y", "vertical"]].tolist()
        texts = (write(moves, rules.tiles) for write in (write_words, write_new_tiles, write_moves))
        for at, (score, x, y, vertical), word, tiles, written, record in zip(
            found.positions, numbers, *texts, moves, strict=True
        ):
            ranked[at].append(Move(score, word, x, y, bool(vertical), tiles, written, record, own[at]))
    for line, board, rack, best in zip(
        group.details["line"], own, to_text(racks, rules.tiles), ranked, strict=True
    ):
        yield Position(line, board.cgp, rack, best, board)
