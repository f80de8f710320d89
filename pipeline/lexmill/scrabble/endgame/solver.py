"""The endgame solver as Python uses it: its memory, its budget of nodes, and its positions and results."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from lexmill.jit.kernels import code_address
from lexmill.lexicon.arrays import Lexicon
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.bots import Scratch, init_bot, new_scratch, set_position
from lexmill.scrabble.endgame.deepening import find_value
from lexmill.scrabble.endgame.nodes import INFINITY, ROOT, EndgameState, Play, SolverArrays
from lexmill.scrabble.endgame.transposition_table import table_for
from lexmill.scrabble.equity import NO_LEAVES
from lexmill.scrabble.game import end_points
from lexmill.scrabble.move import PLAY, MoveRecord, board_after, rack_after
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules

_FIRST_ROWS = 1 << 17  # of plays; enough for two blanks
_ANY_VALUE = (-INFINITY, INFINITY)


class EndPosition(NamedTuple):
    """This is a position with an empty bag."""

    board: Codes
    rack: bytes  # of the player to move
    other_rack: bytes
    passes: int = 0  # in a row

    @property
    def is_over(self) -> bool:
        return not self.other_rack or self.passes == 2

    def after(self, move: MoveRecord, drawn: bytes = b"") -> "EndPosition":
        passes = 0 if move.kind == PLAY else self.passes + 1
        rack = rack_after(self.rack, move) + drawn
        return EndPosition(board_after(self.board, move), self.other_rack, rack, passes)


class EndgameSolution(NamedTuple):
    value: int
    is_exact: bool
    move: MoveRecord  # that gains it


class Solver:
    """A solver serves one rule set and word list. Call `reset` before each piece of work."""

    arrays: SolverArrays

    def __init__(self, rules: Rules, lexicon: Lexicon) -> None:
        self._rules, self._lexicon = rules, lexicon
        endgame: Any = EndgameState.zeroed()
        self.endgame, self._root = endgame, endgame.nodes.view(np.recarray)[ROOT]
        self._allocate(_FIRST_ROWS, table_for(0))

    @property
    def nodes_left(self) -> int:
        return int(self.endgame.nodes_left)

    @nodes_left.setter
    def nodes_left(self, nodes: int) -> None:
        self.endgame.nodes_left = nodes

    def reset(self, nodes: int) -> None:
        """Set the budget of nodes and empty the transposition table, so that earlier work has no effect."""
        self.nodes_left = nodes
        if len(self.arrays.plays) > _FIRST_ROWS:
            self._allocate(_FIRST_ROWS, self.arrays.table)
        self.endgame.generation += 1
        self.arrays = self.arrays._replace(table=table_for(nodes, self.arrays.table))

    def solve(
        self, ending: EndPosition, window: tuple[int, int] = _ANY_VALUE, guess: int = 0
    ) -> EndgameSolution:
        """Find the spread that the player to move gains, by iterative deepening and null-window searches.

        If the nodes run out, the deepest estimate is returned. A value beyond the window counts as its edge.
        """
        if ending.is_over:
            value = min(max(self._final_points(ending), window[0]), window[1])
            return EndgameSolution(value, True, MoveRecord.zeroed())
        answer, nodes = self.endgame.answer, self.nodes_left
        set_position(self.endgame.bot.game, ending.board, ending.rack, ending.other_rack)
        (answer.low, answer.high), answer.value, self._root.follows_pass = window, guess, ending.passes
        is_exact = bool(find_value(self.endgame, self.arrays))
        if self.endgame.is_out_of_rows:
            self._allocate(4 * len(self.arrays.plays), self.arrays.table)
            self.nodes_left = nodes
            return self.solve(ending, window, guess)
        return EndgameSolution(int(answer.value), is_exact, self._unpack(int(answer.move), ending))

    def best_line(self, ending: EndPosition, solution: EndgameSolution) -> Iterator[MoveRecord]:
        """Yield both players' best moves to the end of the game, or as far as the nodes prove them."""
        while not ending.is_over:
            yield solution.move
            ending, value = ending.after(solution.move), int(solution.move.score) - solution.value
            was_exact = solution.is_exact
            solution = self.solve(ending, (value - 1, value) if was_exact else _ANY_VALUE, value)
            if was_exact and not solution.is_exact:
                return

    def _final_points(self, ending: EndPosition) -> int:
        own, other = map(self._rules.tiles.value_of, (ending.rack, ending.other_rack))
        if not ending.other_rack:
            return -end_points(own, True)
        return end_points(own, False) - end_points(other, False)

    def _allocate(self, rows: int, table: Any) -> None:
        scratch = init_bot(self.endgame.bot, self._rules, self._lexicon, rows, lists_all=True)
        self.arrays = _new_arrays(self._lexicon, scratch, table)
        self.endgame.is_out_of_rows = False

    def _unpack(self, packed: int, ending: EndPosition) -> MoveRecord:
        positions = Positions(ending.board[None], np.zeros((1, self._rules.rack_size), np.uint8))
        moves = unpack_moves(np.array([packed]), np.zeros(1, np.int64), positions, self._lexicon)
        return moves.view(np.recarray)[0]  # type: ignore[no-any-return]


def compile_solver(rules: Rules, lexicon: Lexicon) -> tuple[EndgameState, SolverArrays]:
    """Compile the solver's kernel, which need not wait for the search. Return arguments of its types."""
    arguments = EndgameState.zeroed(), _new_arrays(lexicon, new_scratch(rules, lexicon), table_for(0))
    code_address(find_value, *arguments)
    return arguments


def _new_arrays(lexicon: Lexicon, scratch: Scratch, table: Any) -> SolverArrays:
    plays, waiting = np.empty(len(scratch.moves), Play.dtype), np.empty(len(scratch.moves), np.int64)
    return SolverArrays(lexicon, NO_LEAVES, scratch, plays, waiting, table)
