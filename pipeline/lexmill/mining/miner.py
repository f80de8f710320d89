"""From a snapshot to puzzles, with the columns that `positions` has for them."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl
from polars import col

from lexmill.kinds.positions.cgp import PuzzleNotes
from lexmill.kinds.positions.tables import POSITIONS
from lexmill.mining.answering import with_answers
from lexmill.mining.mine_options import MineOptions
from lexmill.mining.promising import promising_turns
from lexmill.scrabble.declared_rules import cgp_operations, declaration_of, with_declared
from lexmill.scrabble.rules import shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.store.indices import kept_setup
from lexmill.store.snapshots import Snapshot
from lexmill.support.validation import difficulty_range

_AT_A_TIME = {"only win": 20}  # turns; fewer where they are slow, so as to stop soon after the count
_COLUMNS = (
    *("board", "rack", "other_racks", "scores", *PuzzleNotes._fields),
    *("difficulty", "best_move", "best_score", "rules", "lexicon", "layout"),
)
MINED = pl.Schema(POSITIONS.schema_of(_COLUMNS) | {"cgp": pl.String})

log = logging.getLogger(__name__)


def mine_puzzles(out: Path, snapshot: Snapshot, options: MineOptions) -> pl.DataFrame:
    """A position that came up twice is one puzzle."""
    parts = [pl.DataFrame(schema=MINED)]
    seen: set[tuple[str, ...]] = set()
    for puzzles in _puzzles(out, snapshot, options):
        parts.append(puzzles)
        if options.count:
            seen.update(puzzles["board", "rack"].iter_rows())
            if len(seen) >= options.count:
                break
    return pl.concat(parts).unique(["board", "rack"], keep="first", maintain_order=True)[: options.count]


def _puzzles(out: Path, snapshot: Snapshot, options: MineOptions) -> Iterator[pl.DataFrame]:
    setups: dict[str, Setup] = {}
    levels = difficulty_range(options.difficulty)
    for turns in promising_turns(snapshot, options):
        for some in turns.iter_slices(_AT_A_TIME.get(options.task, 20_000)):
            parts = []
            for (key,), alike in some.group_by("setup_key"):
                if key not in setups:
                    setups[key] = _setup(out, key)
                parts.append(_as_positions(with_answers(alike, setups[key], options), setups[key]))
            puzzles = pl.concat(parts).sort("age", "origin_turn").select(MINED.names()).cast(MINED)
            yield puzzles.filter(col("difficulty").is_between(*levels)) if levels else puzzles


def _setup(out: Path, key: str) -> Setup:
    setup = kept_setup(out, key)
    read_back = with_declared(shipped_rules("standard"), declaration_of(setup.rules))
    if replace(read_back, name=setup.rules.name) != setup.rules:
        log.warning(
            "CGP cannot state the rules '%s'; set them where these puzzles are read", setup.rules.name
        )
    return setup


def _as_positions(puzzles: pl.DataFrame, setup: Setup) -> pl.DataFrame:
    puzzles = puzzles.rename({"source": "origin", "item": "origin_item", "turn": "origin_turn"}).with_columns(
        scores=pl.format("{}/{}", "own_score", col("own_score") - col("lead")),
        **{name: pl.lit(value, pl.String) for name, value in setup.board_columns().items()},
    )
    declared = cgp_operations(setup.wordlist.name, setup.rules)
    notes = pl.Series(
        [str(PuzzleNotes(*row)) for row in puzzles.select(PuzzleNotes._fields).iter_rows()], dtype=pl.String
    )
    fields = pl.format("{} {}/{} {} 0 ", "board", "rack", "other_racks", "scores")
    return puzzles.with_columns(cgp=fields + declared + notes)
