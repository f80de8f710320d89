"""A GCG game, turn by turn, from the same rows that a run writes."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from pipeline.aligning import aligned

_HEADINGS = ("Turn", "Player", "Rack", "Move", "Score", "Total", "Best", "")
_NUMBER_COLUMNS = (0, 4, 5)


def gcg_trace(game: dict[str, Any], scores: pl.DataFrame, turns: pl.DataFrame) -> Iterator[str]:
    yield " vs ".join(scores["player"]) + (f" (word list: {game['lexicon']})" if game["lexicon"] else "")
    yield from aligned(
        zip(_HEADINGS, *map(_cells, turns.iter_rows(named=True)), strict=True), _NUMBER_COLUMNS
    )
    if not game["finished"]:
        yield "The game is unfinished."
    yield "Final score " + " ".join(map(str, scores["score"]))


def _cells(turn: dict[str, Any]) -> tuple[str, ...]:
    about = turn["tiles"] or turn["tiles_used"] or ""
    move = turn["move"] or turn["word"] or f"{turn['kind'].replace('_', ' ')} {about}"
    best = (
        f"{turn['best_move']} {turn['best_score']}"
        if turn["points_missed"]
        else "=" * (turn["best_score"] is not None)
    )
    remarks = (
        turn["invalid_words"] and f"not in the list: {turn['invalid_words']}",
        turn["bingo_missed"] and "bingo missed",
    )
    cells = (
        turn["turn"],
        turn["player"],
        turn["rack"] or "",
        move,
        f"{turn['score']:+}",
        turn["total"],
        best,
    )
    return (*map(str, cells), "; ".join(remark for remark in remarks if remark))
