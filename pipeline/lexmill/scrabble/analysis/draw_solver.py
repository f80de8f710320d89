"""Solving the endgames that one move of a pre-endgame leads to, one for each draw, inside one kernel.

While the bag has tiles, each side moves by what it can see. Only then does the solver see both racks.
"""

from typing import Any, NamedTuple

import numpy as np

from lexmill.jit.kernels import call_at, code_address, large_kernel, step
from lexmill.jit.records import Record, Records, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.scrabble import bots
from lexmill.scrabble.analysis.candidates import Situation
from lexmill.scrabble.analysis.deals import Draws, Start, set_start, start_deal
from lexmill.scrabble.bots import Bot, Scratch
from lexmill.scrabble.endgame.deepening import find_value
from lexmill.scrabble.endgame.nodes import INFINITY, ROOT, EndgameState, SolverArrays
from lexmill.scrabble.endgame.solver import Solver, compile_solver
from lexmill.scrabble.equity import NO_LEAVES, Leaves
from lexmill.scrabble.game import GameState, final_spread, in_bag, is_over
from lexmill.scrabble.move import EXCHANGE, MoveRecord
from lexmill.scrabble.movegen.packing import NO_MOVE
from lexmill.scrabble.random_numbers import seed_rng
from lexmill.scrabble.rules import Rules

WIN = 2  # results are counted in halves, so a draw is 1
NO_FLOOR = -(1 << 62)
NO_REPLIES: Records = np.zeros(0, MoveRecord.dtype)
_NODES_TO_START = 12  # that an endgame is charged for the first lists of its plays


class DrawOutcome(Record):
    """This is what is known of one move on one draw."""

    reply: int  # the opponent's first move in the endgame, packed
    spread: int = field("i4")  # at the game's end; it is set only if it was asked for
    result: int = field("i1")
    # The player can do no better. If the move empties the bag, the opponent can do no better either.
    is_proved: int = field("i1")


class Question(NamedTuple):
    """This is what to find out about a move."""

    order: Int64s  # the draws to solve
    nodes_each: int
    wants_spread: bool = False  # and not just who wins, which is far less work
    slack: int = INFINITY  # stop once the draws that are not won come to so much, by their weights in halves
    floor: int = NO_FLOOR  # stop once no more nodes than this are left


class _Tables(NamedTuple):
    lexicon: Lexicon
    leaves: Leaves
    scratch: Scratch


class _State(Record):
    bot: Bot
    start: Start
    move: MoveRecord
    solver_address: int
    nodes_left: int


class DrawSolver:
    """A draw solver serves one setup. Call `reset` before each pre-endgame."""

    def __init__(self, rules: Rules, lexicon: Lexicon, leaves: Leaves, solver: Solver) -> None:
        self._state: Any = _State.zeroed()
        self._tables = _Tables(lexicon, leaves, bots.init_bot(self._state.bot, rules, lexicon))
        self._solver = solver
        self._state.solver_address = code_address(find_value, solver.endgame, solver.arrays)

    @property
    def nodes_left(self) -> int:
        return int(self._state.nodes_left)

    def spend(self, nodes: int) -> None:
        self._state.nodes_left -= nodes

    def reset(self, situation: Situation, nodes: int) -> None:
        set_start(self._state.start, situation)
        self._state.nodes_left = nodes
        self._solver.reset(nodes // 4)  # most endgames are left after a few nodes, and need no larger table

    def solve(self, move: Any, draws: Draws, replies: Records, question: Question, outcomes: Records) -> int:
        """Fill in a move's outcomes, and return how many draws of the question were solved.

        `replies` has the opponent's next move on each draw. Without it, they take the best by equity.
        """
        self._state.move, solver = move, self._solver
        return _solve_draws(
            self._state, self._tables, solver.endgame, solver.arrays, draws, replies, question, outcomes
        )


def compile_draw_solver(rules: Rules, lexicon: Lexicon) -> None:
    """Compile this kernel and the endgame solver's. Neither need wait for the move search to be compiled."""
    numbers, tables = np.zeros(1, np.int64), _Tables(lexicon, NO_LEAVES, bots.new_scratch(rules, lexicon))
    asked = (
        Draws(np.zeros((1, 1), np.uint8), numbers),
        NO_REPLIES,
        Question(numbers, 0),
        np.zeros(1, DrawOutcome.dtype),
    )
    code_address(_solve_draws, _State.zeroed(), tables, *compile_solver(rules, lexicon), *asked)


@large_kernel("the pre-endgame solver")
def _solve_draws(
    state: _State,
    tables: _Tables,
    endgame: EndgameState,
    arrays: SolverArrays,
    draws: Draws,
    replies: Records,
    question: Question,
    outcomes: Records,
) -> int:
    lost = 0
    for done in range(len(question.order)):
        draw = question.order[done]
        outcome: DrawOutcome = outcomes[draw]
        start_deal(state.bot.game, state.start, draws.deals[draw])
        seed_rng(state.bot.rng, 0, draw)
        had_no_choice = _empty_bag(state, tables, replies, draw)
        spread, is_proved = _solve_ending(state, endgame, arrays, question)
        outcome.result, outcome.is_proved = 1 + (spread > 0) - (spread < 0), is_proved and had_no_choice
        outcome.reply = endgame.answer.move
        if question.wants_spread:
            outcome.spread = spread
        lost += draws.weights[draw] * (WIN - outcome.result)
        if lost >= question.slack or state.nodes_left <= question.floor:
            return done + 1
    return len(question.order)


@step
def _empty_bag(state: _State, tables: _Tables, replies: Records, draw: int) -> bool:
    """Make the move, and play on until the bag is empty. Say whether the player could have done no other.

    That fails if they moved again by equity, or if an exchange shuffled the bag.
    """
    bot, game, ply, had_no_choice = state.bot, state.bot.game, 0, True
    while ply == 0 or (in_bag(game) and not is_over(game)):
        if ply == 0 or (ply == 1 and len(replies)):
            bot.move = replies[draw] if ply else state.move
            bots.make_move(bot)
        else:
            bots.take_turn(bot, tables.lexicon, tables.leaves, tables.scratch)
            state.nodes_left -= 2
        had_no_choice &= ply < 2 and bot.move.kind != EXCHANGE
        ply += 1
    return had_no_choice


@step
def _solve_ending(
    state: _State, endgame: EndgameState, arrays: SolverArrays, question: Question
) -> tuple[int, bool]:
    """Return the first seat's final spread, or just its sign if that is enough, and whether it is proved."""
    game, answer = state.bot.game, endgame.answer
    if is_over(game):
        answer.move, state.nodes_left = NO_MOVE, state.nodes_left - 1
        return final_spread(game), True
    _copy_position(game, endgame.bot.game)
    lead = game.scores[game.to_move] - game.scores[1 - game.to_move]
    answer.low, answer.high = (-INFINITY, INFINITY) if question.wants_spread else (-lead - 1, -lead + 1)
    answer.value = 0 if question.wants_spread else -lead + 1 - 2 * (game.to_move == 0)
    endgame.nodes[ROOT].follows_pass, endgame.nodes_left = False, question.nodes_each
    is_proved = call_at(state.solver_address, (endgame, arrays)) != 0
    state.nodes_left -= question.nodes_each - endgame.nodes_left + _NODES_TO_START
    endgame.is_out_of_rows = False  # such an endgame keeps the estimate that it has
    return (lead + answer.value) * (1 - 2 * game.to_move), is_proved


@step
def _copy_position(game: GameState, copy: GameState) -> None:
    """Copy a game's board and racks, with the player to move in the first seat."""
    for y in range(1, game.rules.height + 1):
        for x in range(1, game.rules.width + 1):
            copy.board[y, x] = game.board[y, x]
    copy.racks[0], copy.racks[1] = game.racks[game.to_move], game.racks[1 - game.to_move]
    copy.to_move = 0
