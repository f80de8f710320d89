"""Which turns make puzzles, and the answer, tags and difficulty of each."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col, when

from lexmill.jit.records import Records
from lexmill.lexicon.tiles import BLANK, LETTER
from lexmill.mining.mine_options import TAGS, USUAL_MARGIN, MineOptions
from lexmill.mining.only_wins import only_win
from lexmill.reviews.candidates import situation_of
from lexmill.reviews.subjects import Turn
from lexmill.scrabble.best_moves import BestMoves, is_bingo, search_best, unpack_best_moves
from lexmill.scrabble.board_difficulty import rate_difficulties
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.equity import POINT, unseen_tiles
from lexmill.scrabble.move import PASS, PLAY
from lexmill.scrabble.movegen.memory import BY_EQUITY, BY_SCORE
from lexmill.scrabble.notation import read_boards, read_racks, write_any_moves, write_moves, write_new_tiles
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup

_LONG = 9  # letters
_POWER = 8  # points: J, Q, X and Z in English


def with_answers(turns: pl.DataFrame, setup: Setup, options: MineOptions) -> pl.DataFrame:
    """The turns that have an answer. It gains `answer`, `tags`, `difficulty` and the top-scoring play."""
    rules, lexicon = setup.rules, setup.lexicon()
    boards, racks = read_boards(turns["board"].to_list(), rules), read_racks(turns["rack"].to_list(), rules)
    positions = Positions(boards[0], racks[0])
    unseen = unseen_tiles(rules, positions)
    bests = search_best(rules, lexicon, positions, setup.leaves(), unseen, BY_SCORE | BY_EQUITY)
    best_moves, other_racks = unpack_best_moves(bests, positions, lexicon), [""] * turns.height
    if options.task == "only win":
        answers, other_racks = _only_wins(turns, setup, np.zeros_like(best_moves.best))
    elif options.task == "best bingo":
        answers = best_moves.best_bingo
    else:
        answers = _clear_bests(bests, best_moves, USUAL_MARGIN if options.margin is None else options.margin)
    puzzles = turns.with_columns(
        answer=pl.Series(write_any_moves(answers, rules.tiles)),
        other_racks=pl.Series(other_racks),
        best_move=pl.Series(write_moves(best_moves.best, rules.tiles)).replace("", None),
        best_score=best_moves.best["score"].copy(),
        difficulty=pl.Series(rate_difficulties(best_moves.best, bests["by_score"], positions.boards)).replace(
            0, None
        ),
    )
    tags = _tags(answers, bests, rules, options)
    named = pl.concat_str(
        (when(tags[tag]).then(pl.lit(tag)) for tag in TAGS), separator=" ", ignore_nulls=True
    )
    return puzzles.with_columns(tags=named).filter(
        answers["kind"] != PASS, *(tags[tag] for tag in options.tags)
    )


def _clear_bests(bests: Records, best_moves: BestMoves, margin: float) -> Records:
    """By equity, or else by score. A pass where the next move comes within the margin."""
    has_equity = bests["has_equity"] != 0
    rivals = np.where(has_equity, bests["by_equity"], bests["by_score"])
    answers = np.where(has_equity, best_moves.best_by_equity, best_moves.best)
    answers[rivals["worth"] - rivals["next_worth"] < round(margin * POINT)] = 0
    return answers


def _only_wins(turns: pl.DataFrame, setup: Setup, answers: Records) -> tuple[Records, list[str]]:
    """With the opponents' racks, which the tiles seen give away."""
    racks = [""] * turns.height
    solver = Solver(setup.rules, setup.lexicon())
    for n, (board, rack, lead, seats) in enumerate(turns["board", "rack", "lead", "seats"].iter_rows()):
        situation = situation_of(Turn(board, rack, lead), setup.rules) if seats <= 2 else None
        if situation and (move := only_win(situation, setup, solver)) is not None:
            answers[n], racks[n] = move, setup.rules.tiles.decode(situation.unseen)
    return answers, racks


def _tags(answers: Records, bests: Records, rules: Rules, options: MineOptions) -> dict[str, pl.Expr]:
    laid = answers["tiles"] * (answers["new"][:, None] >> np.arange(answers["tiles"].shape[1]) & 1)
    laid *= (answers["kind"] == PLAY)[:, None]
    values = np.array([0, *rules.tiles.values])[laid & LETTER] * (laid < BLANK)
    bingo, bingos = is_bingo(answers, rules), bests["among_bingos"]
    facts: dict[str, NDArray[np.bool_]] = {
        "bingo": bingo,
        "only-bingo": bingo & (bingos["next_worth"] < 0),
        "no-bingo": ~bingo,
        "blank": (laid > BLANK).any(axis=1),
        "long": (answers["kind"] == PLAY) & (answers["length"] >= _LONG),
        "power-tile": (values >= _POWER).any(axis=1),
        "endgame": np.full(len(answers), options.task == "only win"),
    }
    tags = {tag: pl.lit(pl.Series(holds)) for tag, holds in facts.items()}
    had_turn = ~col("lost_challenge")
    return tags | {
        "missed": had_turn & ~_was_found(answers, rules, options),
        "missed-bingo": had_turn & col("bingo_missed") & tags["bingo"],
    }


def _was_found(answers: Records, rules: Rules, options: MineOptions) -> pl.Expr:
    """One move has several spellings: an opening across or down, one tile as either of its words."""
    is_same = col("move").str.to_uppercase() == col("answer").str.to_uppercase()
    if options.task == "best move":
        is_exchange = (col("kind") == "exchange") & col("answer").str.starts_with("-")
        is_same |= pl.coalesce("equity_lost", when(is_exchange).then(0), "points_missed") == 0
    is_alike = (col("tiles") == pl.Series(write_new_tiles(answers, rules.tiles))) & (
        col("computed_score") == pl.Series(answers["score"].copy())
    )
    return (is_same | (is_alike & pl.Series(answers["tiles_used"] == 1))).fill_null(False)
