"""Mine puzzles from the turns of a snapshot's games, with the columns that `positions` has for them.

The tables narrow the turns down, and a search then finds each answer, with its tags and its difficulty.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col, when

from lexmill.jit.records import Records
from lexmill.kinds.positions.cgp import PuzzleNotes
from lexmill.kinds.positions.tables import POSITIONS
from lexmill.leaderboards.selection import Selection, check_filters, newest_first, select_games
from lexmill.lexicon.tiles import BLANK, LETTER
from lexmill.mining.mine_options import TAGS, USUAL_MARGIN, MineOptions
from lexmill.mining.spoilers import ChosenPuzzles
from lexmill.reviews.turns import Turn, legal_moves, situation_of
from lexmill.scrabble.analysis.candidates import Situation
from lexmill.scrabble.best_moves import BestMoves, is_bingo, search_best, unpack_best_moves
from lexmill.scrabble.board_difficulty import rate_difficulties
from lexmill.scrabble.declared_rules import cgp_operations, declaration_of, engine_spelling, with_declared
from lexmill.scrabble.endgame.solver import EndPosition, Solver
from lexmill.scrabble.equity import POINT, unseen_tiles
from lexmill.scrabble.move import PASS, PLAY, MoveRecord, board_after
from lexmill.scrabble.movegen.memory import BY_EQUITY, BY_SCORE
from lexmill.scrabble.notation import read_boards, read_racks, write_any_moves, write_moves, write_new_tiles
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules, shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.files import ReportOptions
from lexmill.store.setups import kept_setup
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import counted
from lexmill.support.validation import difficulty_range
from lexmill.tables.games import GAMES, SEAT, TURNS
from lexmill.tables.reviews import CANDIDATES, REVIEWS
from lexmill.tables.table import ITEM, of_items
from lexmill.tables.verdicts import IS_MISSED_BINGO, with_verdicts

_AT_A_TIME = {"only win": 20}  # turns; fewer where they are slow, so as to stop soon after the count
_PUZZLE_COLUMNS = (
    *("board", "rack", "other_racks", "scores", *PuzzleNotes._fields),
    *("difficulty", "best_move", "best_score", "rules", "lexicon", "layout"),
)
_MINED = pl.Schema(POSITIONS.schema_of(_PUZZLE_COLUMNS) | {"cgp": pl.String})
_FIRST_SEATS, _MOST_SEATS = 200, 10_000  # at a time: few, in case few puzzles are wanted
_TURN_COLUMNS = (
    *(*SEAT, "turn", "board", "rack", "bag", "lead", "kind", "move", "tiles", "computed_score"),
    *("points_missed", "equity_lost", "mistake_kind", "lost_challenge"),
)
_FEWEST_IN_BAG = 7  # later, the best move by equity is often not the best
_LONG_WORD = 9  # letters
_POWER_TILE = 8  # points: J, Q, X and Z in English
_NODES = 100_000  # for one endgame; one that they do not prove is no puzzle

log = logging.getLogger(__name__)


def mine_puzzles(out: Path, snapshot: Snapshot, options: MineOptions, replaced: str | None) -> pl.DataFrame:
    """Return the puzzles, the newest games first. A position that came up twice is one puzzle.

    `replaced` is the source of the file that they will replace, if that is an input of the archive.
    """
    parts, chosen = [pl.DataFrame(schema=_MINED)], ChosenPuzzles(snapshot, replaced, options.repeats)
    for puzzles in _find_puzzles(out, snapshot, options):
        parts.append(chosen.choose(puzzles))
        if options.count and sum(part.height for part in parts) >= options.count:
            return pl.concat(parts).head(options.count)
    if chosen.repeated:
        log.info("Left out %s that the archive has; see --repeats.", counted(chosen.repeated, "puzzle"))
    if chosen.spoilers:
        log.info("Left out %s so that no board shows another's answer.", counted(chosen.spoilers, "puzzle"))
    return pl.concat(parts)


def _find_puzzles(out: Path, snapshot: Snapshot, options: MineOptions) -> Iterator[pl.DataFrame]:
    setups: dict[str, Setup] = {}
    levels = difficulty_range(options.difficulty)
    for turns in _candidate_turns(snapshot, options):
        for some in turns.iter_slices(_AT_A_TIME.get(options.task, 20_000)):
            parts = []
            for (key,), alike in some.group_by("setup_key"):
                if key not in setups:
                    setups[key] = _load_setup(out, key)
                parts.append(_as_positions(_add_answers(alike, setups[key], options), setups[key]))
            puzzles = pl.concat(parts).sort("age", "origin_turn").select(_MINED.names()).cast(_MINED)
            yield puzzles.filter(col("difficulty").is_between(*levels)) if levels else puzzles


def _load_setup(out: Path, key: str) -> Setup:
    """Load the word list, rules and leaves that a run graded with. Warn if CGP cannot state the rules."""
    setup = kept_setup(out, key)
    read_back = with_declared(shipped_rules("standard"), declaration_of(setup.rules))
    if replace(read_back, name=setup.rules.name) != setup.rules:
        name = setup.rules.name
        log.warning("CGP cannot state the rules '%s'; set them where these puzzles are read", name)
    return setup


def _as_positions(puzzles: pl.DataFrame, setup: Setup) -> pl.DataFrame:
    """Give turns the columns of `positions`, and a `cgp` line."""
    puzzles = puzzles.rename({"source": "origin", "item": "origin_item", "turn": "origin_turn"}).with_columns(
        scores=pl.format("{}/{}", "own_score", col("own_score") - col("lead")),
        **{name: pl.lit(value, pl.String) for name, value in setup.board_columns().items()},
    )
    declared = cgp_operations(setup.wordlist.name, setup.rules)
    notes = [str(PuzzleNotes(*row)) for row in puzzles.select(PuzzleNotes._fields).iter_rows()]
    both = puzzles.select("rack", "other_racks").iter_rows()
    racks = pl.Series([engine_spelling("/".join(each), setup.rules.tiles) for each in both], dtype=pl.String)
    fields = pl.format("{} {} {} 0 ", "board", racks, "scores")
    return puzzles.with_columns(cgp=fields + declared + pl.Series(notes, dtype=pl.String))


def _candidate_turns(snapshot: Snapshot, options: MineOptions) -> Iterator[pl.DataFrame]:
    """Yield the turns that may make puzzles, as far as the tables can tell, the newest games first.

    They have the added columns `own_score`, `setup_key`, `seats`, `age` and `caption`.
    """
    wanted = ReportOptions(players=options.players, events=options.events)
    check_filters(snapshot, wanted)
    seats, start, step = _seats(select_games(snapshot, wanted)), 0, _FIRST_SEATS
    graded = snapshot.scan(TURNS).filter(col("best_score").is_not_null(), *_conditions(options))
    while start < seats.height:
        some = seats.slice(start, step)
        tables = (graded, snapshot.scan(REVIEWS), snapshot.scan(CANDIDATES))
        turns, reviews, candidates = (of_items(rows, some) for rows in tables)
        own = with_verdicts(turns, reviews, candidates).select(
            *_TURN_COLUMNS, own_score=col("total") - col("score")
        )
        yield own.join(some.lazy(), SEAT).sort("age", "turn").collect()
        start, step = start + step, min(4 * step, _MOST_SEATS)


def _seats(selection: Selection) -> pl.DataFrame:
    """List the chosen players' seats, the newest games first, each with a caption for its puzzles."""
    keys = selection.snapshot.scan(GAMES).select(*ITEM, "setup_key").drop_nulls().collect()
    ages = newest_first(selection.games).select(ITEM).with_row_index("age")
    seats = selection.filter_players(selection.seats.with_columns(seats=pl.len().over("game")))
    caption = pl.concat_str(
        pl.concat_str("player", "opponent", separator=" against ", ignore_nulls=True),
        "event",
        pl.format("round {}", "round"),
        col("date").cast(pl.String),
        separator=", ",
        ignore_nulls=True,
    )
    return seats.select(*SEAT, "seats", caption=caption).join(keys, ITEM).join(ages, ITEM).sort("age", "seat")


def _conditions(options: MineOptions) -> Iterator[pl.Expr]:
    """Yield filters on turns. Those on the bag decide the result, and the others only save time."""
    if options.task == "only win":
        yield col("bag") == 0
    elif options.task == "best move":
        yield col("bag") >= _FEWEST_IN_BAG
    if {"bingo", "only-bingo"} & {*options.tags}:
        yield col("best_bingo").is_not_null()
    if "missed-bingo" in options.tags:
        yield col("bingo_missed")
    if "blank" in options.tags:
        yield col("rack").str.contains("?", literal=True)


def _add_answers(turns: pl.DataFrame, setup: Setup, options: MineOptions) -> pl.DataFrame:
    """Keep the turns that have an answer, and add it, the tags, the difficulty and the top-scoring play."""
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
        answers = _clear_best_moves(
            bests, best_moves, USUAL_MARGIN if options.margin is None else options.margin
        )
    difficulties = rate_difficulties(best_moves.best, bests["by_score"], positions.boards)
    puzzles = turns.with_columns(
        answer=pl.Series(write_any_moves(answers, rules.tiles)),
        other_racks=pl.Series(other_racks),
        best_move=pl.Series(write_moves(best_moves.best, rules.tiles)).replace("", None),
        best_score=best_moves.best["score"].copy(),
        difficulty=pl.Series(difficulties).replace(0, None),
    )
    tags = _tags(answers, bests, rules, options)
    names = (when(tags[tag]).then(pl.lit(tag)) for tag in TAGS)
    puzzles = puzzles.with_columns(tags=pl.concat_str(names, separator=" ", ignore_nulls=True))
    return puzzles.filter(answers["kind"] != PASS, *(tags[tag] for tag in options.tags))


def _clear_best_moves(bests: Records, best_moves: BestMoves, margin: float) -> Records:
    """Return each best move by equity, or else by score, but a pass if the next is within the margin."""
    has_equity = bests["has_equity"] != 0
    top_two = np.where(has_equity, bests["by_equity"], bests["by_score"])
    answers = np.where(has_equity, best_moves.best_by_equity, best_moves.best)
    answers[top_two["worth"] - top_two["next_worth"] < round(margin * POINT)] = 0
    return answers


def _only_wins(turns: pl.DataFrame, setup: Setup, answers: Records) -> tuple[Records, list[str]]:
    """Put each endgame's only winning move into `answers`. Return them, and the opponents' racks."""
    racks = [""] * turns.height
    solver = Solver(setup.rules, setup.lexicon())
    for n, (board, rack, lead, seats) in enumerate(turns["board", "rack", "lead", "seats"].iter_rows()):
        situation = situation_of(Turn(board, rack, lead), setup.rules) if seats <= 2 else None
        if situation and (move := only_win(situation, setup, solver)) is not None:
            answers[n], racks[n] = move, setup.rules.tiles.decode(situation.unseen)
    return answers, racks


def _tags(answers: Records, bests: Records, rules: Rules, options: MineOptions) -> dict[str, pl.Expr]:
    """Return, for each tag, an expression that says which of the turns have it."""
    laid = answers["tiles"] * (answers["new"][:, None] >> np.arange(answers["tiles"].shape[1]) & 1)
    laid *= (answers["kind"] == PLAY)[:, None]
    values = np.array([0, *rules.tiles.values])[laid & LETTER] * (laid < BLANK)
    bingo, bingos = is_bingo(answers, rules), bests["among_bingos"]
    facts: dict[str, NDArray[np.bool_]] = {
        "bingo": bingo,
        "only-bingo": bingo & (bingos["next_worth"] < 0),
        "no-bingo": ~bingo,
        "blank": (laid > BLANK).any(axis=1),
        "long": (answers["kind"] == PLAY) & (answers["length"] >= _LONG_WORD),
        "power-tile": (values >= _POWER_TILE).any(axis=1),
        "endgame": np.full(len(answers), options.task == "only win"),
    }
    tags = {tag: pl.lit(pl.Series(holds)) for tag, holds in facts.items()}
    return tags | {
        "missed": ~col("lost_challenge") & ~_was_found(answers, rules, options),
        "missed-bingo": IS_MISSED_BINGO & tags["bingo"],
    }


def _was_found(answers: Records, rules: Rules, options: MineOptions) -> pl.Expr:
    """Tell whether each player made the answer. An opening or a single tile can be written in two ways."""
    is_same = col("move").str.to_uppercase() == col("answer").str.to_uppercase()
    if options.task == "best move":
        is_exchange = (col("kind") == "exchange") & col("answer").str.starts_with("-")
        is_same |= pl.coalesce("equity_lost", when(is_exchange).then(0), "points_missed") == 0
    is_alike = (col("tiles") == pl.Series(write_new_tiles(answers, rules.tiles))) & (
        col("computed_score") == pl.Series(answers["score"].copy())
    )
    return (is_same | (is_alike & pl.Series(answers["tiles_used"] == 1))).fill_null(False)


def only_win(situation: Situation, setup: Setup, solver: Solver) -> MoveRecord | None:
    """Return the winning move of an endgame, if it is proved that one move wins and no other does."""
    ending = EndPosition(situation.board, situation.rack, situation.unseen)
    needed = 1 - situation.lead
    solver.reset(_NODES)
    best = solver.solve(ending, (needed - 1, needed), needed)
    if not best.is_exact or best.value < needed:
        return None
    others = _other_moves(legal_moves(situation, setup), best.move, ending)
    for move in others.view(np.recarray):
        refutation = int(move.score) - needed + 1
        reply = solver.solve(ending.after(move), (refutation - 1, refutation), refutation)
        if not reply.is_exact or reply.value < refutation:
            return None
    return best.move if len(others) else None


def _other_moves(moves: Records, best: MoveRecord, ending: EndPosition) -> Records:
    """Return the moves other than `best`. The same letters with a blank elsewhere are the same move."""
    letters = board_after(ending.board, best) & LETTER
    is_other = moves["tiles_used"] != best.tiles_used
    for n in np.flatnonzero(~is_other):
        is_other[n] = ((board_after(ending.board, moves.view(np.recarray)[n]) & LETTER) != letters).any()
    return np.compress(is_other, moves)
