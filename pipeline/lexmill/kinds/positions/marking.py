"""Mark the answers to boards: plays in any usual notation, exchanges and passes."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from lexmill.kinds.kind import NextSnapshot
from lexmill.kinds.marks import TRAILING_NUMBERS, UNKNOWN, Mark, with_marks
from lexmill.kinds.positions.tables import POSITIONS
from lexmill.scrabble.notation import Square, read_boards, read_racks, read_square
from lexmill.scrabble.plays import Judgement, Proposal, judge
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup
from lexmill.support.errors import counted
from lexmill.support.text import plain_punctuation
from lexmill.tables.core import FILES
from lexmill.tables.table import ITEM, of_items

_AT_A_TIME = 50_000
_LONGEST = 200  # characters
_SQUARE = r"(?P<square>\d\d?A?[A-Z]|A?[A-Z]\d\d?)"
_WORD = r"(?P<word>[^\s\d,:;]+)"
_LEAD_IN = r"(?:[a-z ]+(?::| is) )??"  # such as "Top score:" or "The answer is"
_WITH_SQUARE = [
    re.compile(_LEAD_IN + form + TRAILING_NUMBERS, re.I)
    for form in (rf"{_SQUARE}[\s:,]+{_WORD}", rf"{_WORD}[\s,]+(?:at |@ ?)?{_SQUARE}")
]
_WITH_NUMBERS = re.compile(
    rf"{_LEAD_IN}\(? ?(\d\d?) ?[,;] ?(\d\d?) ?[,;] ?(true|false|1|0) ?[,;] ?"
    rf"['\"]?([^\s\d,;()'\"]+)['\"]? ?\)?{TRAILING_NUMBERS}",
    re.I,
)
_PASS = r"(?:- ?)?\(pass\)|pass|no play|-"
_THROWN = r"(?:-|exch(?:ange)?\b\.?) ?([^\s\d().,!]+)(?: \(exchange\))?"
_EXCHANGE = re.compile(rf"{_LEAD_IN}(?:{_PASS}|{_THROWN}){TRAILING_NUMBERS}", re.I)
_WAITING = Mark(UNKNOWN, 0, None, "the settings of its puzzle cannot be read now, so it is marked later")
_NO_MOVE = Judgement(None, 0, "it is no move; expected one such as 8G CAT, G8 CAT, (6,7,false,cat) or -AEI")


class _PositionRow(NamedTuple):
    """The columns of the table `positions` that marking needs."""

    board: str
    rack: str
    bag: int
    best_score: int | None
    stated: str | None  # the column `answer`, which is printed as the solution


def mark_boards(questions: pl.DataFrame, snapshot: NextSnapshot) -> Iterator[pl.DataFrame]:
    positions = of_items(snapshot.scan(POSITIONS), questions).rename({"answer": "stated"})
    positions = positions.join(snapshot.scan(FILES).select("source", "needs"), "source")
    boards = positions.select(*ITEM, *_PositionRow._fields, "setup_key", "layout", "needs").collect()
    for (key,), alike in boards.group_by("setup_key"):
        samples = alike.unique("source").select("source", "needs", "layout").iter_rows()
        setup = next(filter(None, (snapshot.tree.setups(*each).get(key) for each in samples)), None)
        for some in questions.join(alike, ITEM).sort(ITEM).iter_slices(_AT_A_TIME):
            yield with_marks(some, _mark_answers(some, setup) if setup else [_WAITING] * some.height)


def _mark_answers(asked: pl.DataFrame, setup: Setup) -> Iterator[Mark]:
    """Mark some answers, which are sorted by puzzle and have the columns of their positions."""
    is_first = asked.select(pl.struct(ITEM).is_first_distinct()).to_series()
    boards = list(map(_PositionRow._make, asked.filter(is_first).select(_PositionRow._fields).iter_rows()))
    answers = list(zip((is_first.cum_sum() - 1).to_list(), asked["answer"].to_list(), strict=True))
    stated = _judge_answers([(n, board.stated or "") for n, board in enumerate(boards)], boards, setup)
    for (n, _), given in zip(answers, _judge_answers(answers, boards, setup), strict=True):
        best_score = boards[n].best_score
        if given.move and _is_best(given, stated[n], boards[n]):
            yield Mark("best", given.score, best_score, given.reason, given.move)
        elif given.reason:
            yield Mark("invalid", 0, best_score, given.reason)
        else:
            yield Mark("valid", given.score, best_score, None, given.move)


def _is_best(given: Judgement, stated: Judgement, board: _PositionRow) -> bool:
    """Tell whether a move is best. The stated answer always is, even if the word list lacks its word."""
    if stated.move and given.square == stated.square and given.tiles.upper() == stated.tiles.upper():
        return True
    if given.reason or given.score < (board.best_score or 0):
        return False
    if stated.reason:  # no legal answer is stated, so the top score decides
        return True
    # The same score with the same tiles ties with the stated answer, unless it is an endgame, where the
    # place alone may decide the game.
    return board.bag > 0 and given.score == stated.score and _rack_tiles(given) == _rack_tiles(stated)


def _rack_tiles(move: Judgement) -> list[str]:
    return sorted("?" if tile.islower() else tile for tile in move.tiles)


def _judge_answers(
    answers: list[tuple[int, str]], boards: list[_PositionRow], setup: Setup
) -> list[Judgement]:
    """Check and score some answers, each of which comes with the index of its board in `boards`."""
    rules, plays = setup.rules, [_parse_play(answer) for _, answer in answers]
    proposals = [Proposal(n, *play[0], play[1]) for (n, _), play in zip(answers, plays, strict=True) if play]
    positions = Positions(
        read_boards([board.board for board in boards], rules)[0],
        read_racks([board.rack for board in boards], rules)[0],
    )
    judged = iter(judge(rules, setup.lexicon(), positions, proposals) if proposals else [])
    return [
        next(judged) if play else _judge_exchange(answer, boards[n], rules)
        for (n, answer), play in zip(answers, plays, strict=True)
    ]


@functools.lru_cache(maxsize=1 << 16)
def _parse_play(answer: str) -> tuple[Square, str] | None:
    """Read the square and the word of a play, in any notation. Return None if the answer is no play."""
    text = _normalise(answer)
    for form in _WITH_SQUARE:
        if (found := form.fullmatch(text)) and (square := read_square(found["square"])):
            # Tiles that touch the end of a word are taken in anyway, so a last dot may be a full stop.
            return square, found["word"].rstrip(".!") or found["word"]
    if found := _WITH_NUMBERS.fullmatch(text):
        return (int(found[1]), int(found[2]), found[3].lower() in ("true", "1")), found[4]
    return None


def _normalise(answer: str) -> str:
    return " ".join(plain_punctuation(answer[:_LONGEST]).replace("…", "...").split())


def _judge_exchange(answer: str, board: _PositionRow, rules: Rules) -> Judgement:
    """Judge an answer that is no play as an exchange or a pass."""
    found = _EXCHANGE.fullmatch(_normalise(answer))
    if not found:
        return _NO_MOVE
    thrown = rules.tiles.encode((found[1] or "").upper(), apart=True)
    if lacking := bytes((Counter(thrown) - Counter(rules.tiles.encode(board.rack, apart=True))).elements()):
        return Judgement(None, 0, f"not on the rack {board.rack}: {rules.tiles.decode(lacking)}")
    tiles, needed = rules.tiles.decode(bytes(sorted(thrown))), max(rules.exchange_bag, len(thrown))
    reason = (
        f"an exchange needs {counted(needed, 'tile')} in the bag" if thrown and board.bag < needed else None
    )
    return Judgement(f"-{tiles}", 0, reason, tiles)
