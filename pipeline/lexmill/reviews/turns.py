"""Read the turns to review from the tables: what the player could see, and the candidate moves."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from polars import col, when

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import BLANK, Codes
from lexmill.scrabble.analysis.candidates import CandidateSet, Situation
from lexmill.scrabble.analysis.reads import LastMove
from lexmill.scrabble.equity import POINT, compute_equities, unseen_tiles
from lexmill.scrabble.move import EXCHANGE, PLAY, MoveRecord, board_after, play_on, rack_after, words_formed
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.notation import read_boards, read_racks
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup
from lexmill.tables.games import CAME_OFF_THOUGH_LISTED, CAN_REVIEW, IS_TURN, SEAT
from lexmill.tables.table import ITEM

_SHOWN = ("board", "tiles", "tiles_used", "computed_score", "withdrawn")


class Turn(NamedTuple):
    """A turn to review has these columns of `turns`. A position is a turn on which nothing was played."""

    board: str
    rack: str
    lead: int
    other_racks: str | None = None
    scoreless: int | None = None
    turn: int | None = None
    seat: int | None = None
    kind: str | None = None
    x: int = 0
    y: int = 0
    vertical: bool = False
    tiles: str = ""
    tiles_used: int | None = None
    leave: str | None = None
    computed_score: int = 0
    withdrawn: bool | None = None
    lost_challenge: bool = False
    doubted_words: str = ""  # those that the list has, but that were challenged off in this game
    passes: int = 0  # in a row, just before
    # The player's last turn. Its leave is empty before the first, and None if it is not known.
    last_leave: str | None = None
    last_thrown: str | None = None
    opposing: dict[str, Any] | None = None  # what the opponent's last move showed: the columns in _SHOWN


class ReviewItem(NamedTuple):
    """A game or a position, with all that a worker needs to review it."""

    source: str
    key: str
    setup: Setup
    turns: list[Turn]


def turns_of_games(turns: pl.LazyFrame) -> dict[tuple[str, int], list[Turn]]:
    """Return the turns that can be reviewed, by the source and item of their game."""
    doubted = col("words").filter(CAME_OFF_THOUGH_LISTED).str.join(" ").over(ITEM)
    is_pass, place = col("kind") == "pass", pl.int_range(pl.len())
    shown = pl.struct(when(col("kind") == "play").then(name) if name == "tiles" else name for name in _SHOWN)
    turns = (
        turns.filter(IS_TURN)
        .sort("turn")
        .with_columns(
            other_racks=None,
            doubted_words=doubted,
            passes=(place - when(~is_pass).then(place + 1).forward_fill().shift().fill_null(0)).over(ITEM),
            last_leave=when(place > 0).then(col("leave").shift()).otherwise(pl.lit("")).over(SEAT),
            last_thrown=when(kind="exchange").then("tiles").shift().over(SEAT),
            opposing=when(col("seat").shift() != col("seat")).then(shown.shift()).over(ITEM),
        )
    )
    return _by_item(turns.filter(CAN_REVIEW), Turn._fields)


def turns_of_positions(positions: pl.LazyFrame) -> dict[tuple[str, int], list[Turn]]:
    """Return each position as a list of one turn, by source and item. Without scores, its lead is 0."""
    scores = col("scores").str.split("/").list.eval(pl.element().cast(pl.Int32, strict=False).cast(pl.Int64))
    lead = (scores.list.first() - scores.list.slice(1).list.max()).fill_null(0)
    return _by_item(positions.with_columns(lead=lead, scoreless="scoreless_turns"), Turn._fields[:5])


def _by_item(rows: pl.LazyFrame, columns: tuple[str, ...]) -> dict[tuple[str, int], list[Turn]]:
    found = rows.select(*ITEM, *columns).collect().rows_by_key(ITEM)
    return {item: [Turn(*row) for row in own] for item, own in found.items()}


def situation_of(turn: Turn, rules: Rules) -> Situation | None:
    """Return what the player could see, or None if the bag is empty and the opponent's rack unknown."""
    board, rack = read_boards([turn.board], rules)[0][0], sorted_rack(turn.rack, rules)
    seen = np.minimum(board[board != 0], BLANK).tobytes() + rack
    unseen = bytes(sorted((Counter(rules.tiles.all_tiles()) - Counter(seen)).elements()))
    left = rules.tiles.size - len(seen)
    if left <= rules.rack_size and not 0 < len(unseen) == left:
        unseen = sorted_rack(turn.other_racks or "", rules)
    scoreless = turn.scoreless or 0
    runs = scoreless, scoreless if left <= rules.rack_size else turn.passes  # with no bag, all were passes
    # A game that goes on after it should have ended was played under other rules.
    return (
        Situation(board, rack, unseen, turn.lead, *((0, 0) if rules.ends_game(*runs) else runs))
        if unseen
        else None
    )


def last_move_of(turn: Turn, rules: Rules) -> LastMove | None:
    """Return the opponent's last move, if it was a play or an exchange of a known size."""
    if not (shown := turn.opposing) or not shown["tiles_used"]:
        return None
    board = read_boards([shown["board"]], rules)[0][0]
    tiles = bytes(min(tile, BLANK) for tile in rules.tiles.encode(shown["tiles"] or "", apart=True))
    return LastMove(board, tiles, shown["tiles_used"], shown["computed_score"] or 0, bool(shown["withdrawn"]))


def list_candidates(turn: Turn, situation: Situation, setup: Setup, count: int | None) -> CandidateSet:
    """List the `count` best moves by equity, without anagrams, or all for None. Add the move made."""
    legal = legal_moves(situation, setup)
    if turn.doubted_words:
        each = legal.view(np.recarray)
        is_sound = [not is_doubted(move, turn, situation.board, setup.rules) for move in each]
        legal = np.compress(is_sound, legal)
    places = list(range(len(legal))) if count is None else _without_anagrams(legal, situation.rack, count)
    if situation.pass_ends_game(setup.rules):
        places = sorted({*places, len(legal) - 1})  # the pass
    moves, played, is_phony = legal[places], None, False
    if turn.kind and not turn.lost_challenge:
        move, place = _move_made(turn, situation, legal, setup.rules)
        played = places.index(place) if place in places else len(moves)
        is_phony = place is None and move.kind == PLAY
        moves = np.concatenate([moves[:played], np.array([move], MoveRecord.dtype), moves[played + 1 :]])
    leave_values = np.zeros(0, np.int64)
    if setup.leave_file:
        leave_values = equities_of(moves, situation, setup) - POINT * moves["score"]
    return CandidateSet(situation, moves, leave_values, played, is_phony)


def _without_anagrams(legal: Records, rack: bytes, count: int) -> list[int]:
    """Return the places of the first moves, less anagrams: plays of the same tiles on the same squares."""
    firsts: dict[tuple[object, ...], int] = {}
    for place, move in enumerate(legal.view(np.recarray)):
        firsts.setdefault((move.kind, move.x, move.y, move.vertical, move.new, rack_after(rack, move)), place)
        if len(firsts) == count:
            break
    return list(firsts.values())


def is_doubted(move: MoveRecord, turn: Turn, board: Codes, rules: Rules) -> bool:
    """Say whether a move forms a word that was challenged off in the turn's game."""
    doubted = turn.doubted_words.split()
    return bool(doubted) and not words_formed(board, move, rules.tiles).isdisjoint(doubted)


def equities_of(moves: Records, situation: Situation, setup: Setup) -> Int64s:
    positions, rows = _as_positions(situation, setup.rules), np.zeros(len(moves), np.int64)
    unseen = unseen_tiles(setup.rules, positions)
    return compute_equities(setup.rules, setup.leaves(), moves, positions.racks[rows], unseen[rows]).equities


def legal_moves(situation: Situation, setup: Setup, top: int | None = None) -> Records:
    """Return the `top` legal moves or all, the best by equity first, and then a pass."""
    positions, lexicon = _as_positions(situation, setup.rules), setup.lexicon()
    unseen = unseen_tiles(setup.rules, positions)
    found = next(find_moves(setup.rules, lexicon, positions, top, setup.leaves(), unseen, "equity"))
    moves = unpack_moves(found.moves, found.positions, positions, lexicon)
    return np.concatenate([moves, np.zeros(1, MoveRecord.dtype)])


def _move_made(
    turn: Turn, situation: Situation, legal: Records, rules: Rules
) -> tuple[MoveRecord, int | None]:
    """Return the move that was made, and its index in `legal`, or None for a play that is not there.

    A withdrawn play and a forbidden exchange count as a pass.
    """
    board, moves = situation.board, legal.view(np.recarray)
    if turn.kind == "play" and not turn.withdrawn:
        tiles = rules.tiles.encode(turn.tiles, apart=True)
        move = play_on(board, turn.x, turn.y, turn.vertical, tiles, turn.computed_score)
        alike = np.flatnonzero((legal["score"] == move.score) & (legal["tiles_used"] == move.tiles_used))
        return move, next((n for n in alike.tolist() if _is_same_play(board, moves[n], move)), None)
    places = np.flatnonzero((legal["kind"] == EXCHANGE) & (turn.kind == "exchange")).tolist()
    if turn.leave is None:  # the log gives only a count, so the player has the benefit of the doubt
        places = [n for n in places if turn.tiles_used in (None, moves[n].tiles_used)]
    else:
        leave = sorted_rack(turn.leave, rules)
        places = [n for n in places if rack_after(situation.rack, moves[n]) == leave]
    place = places[0] if places else len(legal) - 1
    return moves[place], place


def _is_same_play(board: Codes, listed: MoveRecord, made: MoveRecord) -> bool:
    """Compare two plays by the boards that they leave. An opening play may be listed across only."""
    one, other = board_after(board, listed), board_after(board, made)
    return np.array_equal(one, other) or (not board.any() and np.array_equal(one, other.T))


def sorted_rack(written: str, rules: Rules) -> bytes:
    return bytes(sorted(read_racks([written], rules)[0][0])).lstrip(b"\0")


def _as_positions(situation: Situation, rules: Rules) -> Positions:
    rack = list(situation.rack.ljust(rules.rack_size, b"\0"))
    return Positions(situation.board[None], np.array([rack], np.uint8))
