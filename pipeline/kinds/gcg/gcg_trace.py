"""A GCG game, turn by turn, from the same rows that a run writes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import polars as pl

from pipeline.aligning import aligned
from pipeline.errors import InputError, Problem
from pipeline.kinds.gcg.gcg_log import is_gcg
from pipeline.kinds.gcg.gcg_rows import KIND
from pipeline.settings.context import Context
from pipeline.text import Document

_HEADINGS = ("Turn", "Player", "Rack", "Move", "Score", "Total", "Best", "")
_NUMBER_COLUMNS = (0, 4, 5)


def gcg_trace(document: Document, context: Context) -> Iterator[str]:
    if not is_gcg(document) and document.suffix != ".gcg":
        raise InputError(None, "game", "expected a GCG log, or a Scrabble+ log with the lists g1 to g4")
    parts = defaultdict(list)
    for table, rows in KIND.solve([KIND.read(document, context)]):
        parts[table].append(rows)
    tables = {table: pl.concat(frames) for table, frames in parts.items()}
    context.problems += [Problem(*row) for _, *row in tables["problems"].iter_rows()]
    for game in tables["games"].sort("item").iter_rows(named=True):
        turns, scores = (tables[table].filter(item=game["item"]) for table in ("turns", "scores"))
        yield " vs ".join(scores.sort("seat")["player"]) + (
            f" (word list: {game['lexicon']})" if game["lexicon"] else ""
        )
        yield from aligned(
            zip(_HEADINGS, *map(_cells, turns.iter_rows(named=True)), strict=True), _NUMBER_COLUMNS
        )
        if not game["finished"]:
            yield "The game is unfinished."
        yield "Final score " + " ".join(map(str, scores.sort("seat")["score"]))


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
