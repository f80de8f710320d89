"""Proof by play: a bot that follows the review against one that takes the best equity, on mirrored deals."""

import functools
import math
import multiprocessing
import statistics
from collections.abc import Callable
from itertools import product

import numpy as np

from benchmarks.selfplay import RULES, BotGame, new_game, take_turn
from lexmill.lexicon.tiles import BLANK
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.reviews.turns import Turn, legal_moves, list_candidates, situation_of
from lexmill.scrabble.analysis.analyst import Analyst
from lexmill.scrabble.analysis.candidates import Situation, game_result
from lexmill.scrabble.analysis.effort import PRE_ENDGAME_BAG, PRESETS
from lexmill.scrabble.analysis.reads import LastMove, read_leave
from lexmill.scrabble.leaves.leave_files import SHIPPED, open_leaves
from lexmill.scrabble.move import PLAY, MoveRecord
from lexmill.scrabble.notation import write_boards
from lexmill.scrabble.setup import Setup

PAIRS = 250
SETUP = Setup(RULES, open_wordlist(), open_leaves(SHIPPED))
NO_TURN = Turn("", "", 0)
VARIANTS = list(product((False, True), repeat=2))  # with reads, and with solved pre-endgames

Player = Callable[[Situation, LastMove | None], MoveRecord]


def main(preset: str, pairs: int) -> None:
    with multiprocessing.get_context("spawn").Pool() as pool:
        spreads = np.array(pool.map(functools.partial(_play_pair, preset), range(pairs), 1))
    wins = np.vectorize(game_result)(spreads).mean(axis=2)  # by pair and variant
    print(f"{2 * pairs} games at {preset}, with 95% margins")
    for n, (reads, solves) in enumerate(VARIANTS):
        figures = (
            f"wins {mean_and_margin(100 * wins[:, n])}%",
            f"{mean_and_margin(100 * (wins[:, n] - wins[:, 0]))} more than with neither",
            f"spread {mean_and_margin(spreads[:, n].mean(axis=1))}",
        )
        print(f"  reads {reads!s:5}  pre-endgames {solves!s:5}  " + "; ".join(figures))


def mean_and_margin(sample: np.ndarray, places: int = 1) -> str:
    margin = 1.96 * statistics.stdev(sample.tolist()) / math.sqrt(len(sample))
    return f"{sample.mean():.{places}f} ± {margin:.{places}f}"


def by_equity(situation: Situation, last: LastMove | None = None) -> MoveRecord:
    return legal_moves(situation, SETUP, 1).view(np.recarray)[0]


def play_game(seed: str, players: tuple[Player, Player]) -> BotGame:
    game, last = new_game(seed), None
    while not game.over:
        state, seat = game.state, game.state.to_move
        board = write_boards(
            state.board[None, 1 : RULES.height + 1, 1 : RULES.width + 1].copy(), RULES.tiles
        )[0]
        lead, rack = game.totals[seat] - game.totals[1 - seat], RULES.tiles.decode(game.rack(seat))
        situation = situation_of(Turn(board, rack, lead, scoreless=int(state.scoreless)), RULES)
        move = players[seat](situation, last)
        laid = bytes(min(move.tiles[n], BLANK) for n in range(move.length) if move.new >> n & 1)
        last = LastMove(situation.board, laid * int(move.kind == PLAY), len(laid), int(move.score), False)
        take_turn(game, board, move)
    return game


@functools.cache
def _analyst(preset: str, solves: bool) -> Analyst:
    return Analyst(SETUP, PRESETS[preset], 0, PRE_ENDGAME_BAG * solves)


def _play_pair(preset: str, number: int) -> list[list[int]]:
    """Return the reviewing bot's spreads, by variant and seat. Variants share the turns that are alike."""
    chosen: dict[tuple[object, ...], MoveRecord] = {}

    def by_review(reads: bool, solves: bool, situation: Situation, last: LastMove | None) -> MoveRecord:
        analyst = _analyst(preset, solves)
        is_early = analyst.bag_of(situation) > PRE_ENDGAME_BAG
        key = (situation.board.tobytes(), *situation[1:], reads and is_early, analyst.simulates(situation))
        if key not in chosen:
            read = read_leave(SETUP, situation, last, 0) if reads and is_early and last else None
            candidates = list_candidates(NO_TURN, situation, SETUP, analyst.candidates_wanted(situation))
            chosen[key] = analyst.analyse(candidates._replace(read=read)).ranked[0].move
        return chosen[key]

    def spread(player: Player, seat: int) -> int:
        game = play_game(f"pair-{number}", (by_equity, player) if seat else (player, by_equity))
        return game.totals[seat] - game.totals[1 - seat]

    return [[spread(functools.partial(by_review, *variant), seat) for seat in (0, 1)] for variant in VARIANTS]
