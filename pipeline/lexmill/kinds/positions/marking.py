"""Marking answers to boards."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from lexmill.kinds.kind import NextSnapshot
from lexmill.kinds.marks import FIGURES, Mark, puzzles_of, with_marks
from lexmill.kinds.positions.tables import POSITIONS
from lexmill.scrabble.equity import EXCHANGE_BAG
from lexmill.scrabble.notation import Square, read_boards, read_racks, read_square
from lexmill.scrabble.plays import Judgement, Proposal, judge
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup
from lexmill.support.text import plain_punctuation
from lexmill.tables.core import FILES
from lexmill.tables.table import ITEM

_AT_A_TIME = 50_000
_LONGEST = 200  # characters
_SQUARE = r"(?P<square>\d\d?A?[A-Z]|A?[A-Z]\d\d?)"
_WORD = r"(?P<word>[^\s\d,:;]+)"
_LEAD_IN = r"(?:[a-z ]+(?::| is) )??"  # such as "Top score:" or "The answer is"
_WITH_SQUARE = [
    re.compile(_LEAD_IN + form + FIGURES, re.I)
    for form in (rf"{_SQUARE}[\s:,]+{_WORD}", rf"{_WORD}[\s,]+(?:at |@ ?)?{_SQUARE}")
]
_WITH_NUMBERS = re.compile(
    rf"{_LEAD_IN}\(? ?(\d\d?) ?[,;] ?(\d\d?) ?[,;] ?(true|false|1|0) ?[,;] ?"
    rf"['\"]?([^\s\d,;()'\"]+)['\"]? ?\)?{FIGURES}",
    re.I,
)
_PASS = r"(?:- ?)?\(pass\)|pass|no play|-"
_THROWN = r"(?:-|exch(?:ange)?\b\.?) ?([^\s\d().,!]+)(?: \(exchange\))?"
_EXCHANGE = re.compile(rf"{_LEAD_IN}(?:{_PASS}|{_THROWN}){FIGURES}", re.I)
_NO_MOVE = Judgement(None, 0, "it is no move; expected one such as 8G CAT, G8 CAT, (6,7,false,cat) or -AEI")


class _Board(NamedTuple):
    """Columns of `positions`."""

    board: str
    rack: str
    bag: int
    best_score: int | None
    stated: str | None  # its `answer`


def mark_boards(questions: pl.DataFrame, snapshot: NextSnapshot) -> Iterator[pl.DataFrame]:
    positions = puzzles_of(questions, snapshot, POSITIONS).rename({"answer": "stated"})
    positions = positions.join(snapshot.scan(FILES).select("source", "needs"), "source")
    boards = positions.select(*ITEM, *_Board._fields, "setup_key", "layout", "needs").collect()
    for (key,), alike in boards.group_by("setup_key"):
        samples = alike.unique("source").select("source", "needs", "layout").iter_rows()
        # There is none only while the settings of these boards cannot be read.
        if setup := next(filter(None, (snapshot.tree.setups(*each).get(key) for each in samples)), None):
            asked = questions.join(alike, ITEM).sort(ITEM)
            yield from (with_marks(some, _marks(some, setup)) for some in asked.iter_slices(_AT_A_TIME))


def _marks(asked: pl.DataFrame, setup: Setup) -> Iterator[Mark]:
    is_first = asked.select(pl.struct(ITEM).is_first_distinct()).to_series()
    boards = list(map(_Board._make, asked.filter(is_first).select(_Board._fields).iter_rows()))
    answers = list(zip((is_first.cum_sum() - 1).to_list(), asked["answer"].to_list(), strict=True))
    stated = _judged([(n, board.stated or "") for n, board in enumerate(boards)], boards, setup)
    for (n, _), given in zip(answers, _judged(answers, boards, setup), strict=True):
        best_score = boards[n].best_score
        if given.move and _is_best(given, stated[n], boards[n]):
            yield Mark("best", given.score, best_score, given.reason, given.move)
        elif given.reason:
            yield Mark("invalid", 0, best_score, given.reason)
        else:
            yield Mark("valid", given.score, best_score, None, given.move)


def _is_best(given: Judgement, stated: Judgement, board: _Board) -> bool:
    """The stated answer is printed as the solution, so it is best even if the word list lacks its word."""
    if stated.move and given.square == stated.square and given.tiles.upper() == stated.tiles.upper():
        return True
    if given.reason or given.score < (board.best_score or 0):
        return False
    if stated.reason:  # no legal answer is stated, so the top score decides
        return True
    # Neither score nor equity tells these two apart. In an endgame the place alone may decide the game.
    return board.bag > 0 and given.score == stated.score and _rack_tiles(given) == _rack_tiles(stated)


def _rack_tiles(move: Judgement) -> list[str]:
    return sorted("?" if tile.islower() else tile for tile in move.tiles)


def _judged(answers: list[tuple[int, str]], boards: list[_Board], setup: Setup) -> list[Judgement]:
    """Each answer comes with the number of its board."""
    rules, plays = setup.rules, [_play_of(answer) for _, answer in answers]
    proposals = [Proposal(n, *play[0], play[1]) for (n, _), play in zip(answers, plays, strict=True) if play]
    positions = Positions(
        read_boards([board.board for board in boards], rules)[0],
        read_racks([board.rack for board in boards], rules)[0],
    )
    judged = iter(judge(rules, setup.lexicon(), positions, proposals) if proposals else [])
    return [
        next(judged) if play else _other_move(answer, boards[n], rules)
        for (n, answer), play in zip(answers, plays, strict=True)
    ]


@functools.lru_cache(maxsize=1 << 16)
def _play_of(answer: str) -> tuple[Square, str] | None:
    text = _plain(answer)
    for form in _WITH_SQUARE:
        if (found := form.fullmatch(text)) and (square := read_square(found["square"])):
            # Tiles that touch the end of a word are taken in anyway, so a last dot may be a full stop.
            return square, found["word"].rstrip(".!") or found["word"]
    if found := _WITH_NUMBERS.fullmatch(text):
        return (int(found[1]), int(found[2]), found[3].lower() in ("true", "1")), found[4]
    return None


def _plain(answer: str) -> str:
    return " ".join(plain_punctuation(answer[:_LONGEST]).replace("…", "...").split())


def _other_move(answer: str, board: _Board, rules: Rules) -> Judgement:
    """An exchange or a pass."""
    found = _EXCHANGE.fullmatch(_plain(answer))
    if not found:
        return _NO_MOVE
    thrown, rack = (
        rules.tiles.encode((found[1] or "").upper(), apart=True),
        rules.tiles.encode(board.rack, apart=True),
    )
    if lacking := Counter(thrown) - Counter(rack):
        return Judgement(
            None, 0, f"not on the rack {board.rack}: {rules.tiles.decode(bytes(lacking.elements()))}"
        )
    tiles, is_allowed = rules.tiles.decode(bytes(sorted(thrown))), not thrown or board.bag >= EXCHANGE_BAG
    reason = None if is_allowed else f"an exchange needs {EXCHANGE_BAG} tiles in the bag"
    return Judgement(f"-{tiles}", 0, reason, tiles)
