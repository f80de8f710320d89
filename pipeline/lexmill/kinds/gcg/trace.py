"""A GCG game, turn by turn, from the same rows that a run writes."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from lexmill.support.aligning import aligned, in_tenths

_HEADINGS = ("Turn", "Player", "Rack", "Move", "Score", "Total")
_NUMBER_COLUMNS = (0, 4, 5)
_EQUITY_HEADINGS = ("Leave", "Equity", "Lost", "Best")
_EQUITY_NUMBER_COLUMNS = (7, 8)


def gcg_trace(
    game: dict[str, Any], scores: pl.DataFrame, turns: pl.DataFrame, by_equity: bool = False
) -> Iterator[str]:
    by_equity = by_equity and game["leaves"] is not None
    used: list[Any] = [
        game["lexicon"] and f"word list: {game['lexicon']}",
        by_equity and f"leaves: {game['leaves']}",
    ]
    yield " vs ".join(scores["player"]) + (f" ({', '.join(filter(None, used))})" if any(used) else "")
    headings, verdict = (_EQUITY_HEADINGS, _by_equity) if by_equity else (("Best",), _by_score)
    rows = ((*_cells(turn), *verdict(turn), _remarks(turn)) for turn in turns.iter_rows(named=True))
    numbers = _NUMBER_COLUMNS + _EQUITY_NUMBER_COLUMNS * by_equity
    yield from aligned(zip((*_HEADINGS, *headings, ""), *rows, strict=True), numbers)
    if not game["finished"]:
        yield "The game is unfinished."
    if game["result_from"] == "inferred":
        yield "The log omits the points for leftover tiles; the final score has them."
    yield "Final score " + " ".join(map(str, scores["score"]))


def _cells(turn: dict[str, Any]) -> tuple[str, ...]:
    about = turn["tiles"] or turn["tiles_used"] or ""
    move = turn["move"] or turn["word"] or f"{turn['kind'].replace('_', ' ')} {about}"
    return tuple(
        map(
            str, (turn["turn"], turn["player"], turn["rack"] or "", move, f"{turn['score']:+}", turn["total"])
        )
    )


def _by_score(turn: dict[str, Any]) -> tuple[str, ...]:
    if turn["points_missed"]:
        return (f"{turn['best_move']} {turn['best_score']}",)
    return ("=" * (turn["best_score"] is not None),)


def _by_equity(turn: dict[str, Any]) -> tuple[str, ...]:
    lost = turn["equity_lost"]
    best = "=" if lost == 0 else turn["best_equity_move"] or ""
    return (
        turn["leave"] or "",
        "" if lost is None else in_tenths(turn["equity"]),
        in_tenths(lost) if lost else "",
        best,
    )


def _remarks(turn: dict[str, Any]) -> str:
    remarks = (
        turn["invalid_words"] and f"not in the list: {turn['invalid_words']}",
        "lost challenge" if turn["lost_challenge"] else turn["bingo_missed"] and "bingo missed",
    )
    return "; ".join(filter(None, remarks))
