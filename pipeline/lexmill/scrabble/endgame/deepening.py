"""Finding an endgame's value, by repeated searches that each say whether a target can be reached."""

from lexmill.jit.kernels import large_kernel, step
from lexmill.scrabble.endgame.alphabeta import reach_target, start_endgame
from lexmill.scrabble.endgame.nodes import INFINITY, LONGEST_LINE, ROOT, EndgameState, SolverArrays
from lexmill.scrabble.movegen.packing import NO_MOVE

_DEPTHS = (1, 3, LONGEST_LINE + 1)


@large_kernel("the endgame solver")
def find_value(endgame: EndgameState, arrays: SolverArrays) -> int:
    """Narrow `endgame.answer` for the position in the bot's game, ever deeper. Return whether it is proved.

    If the nodes run out, the deepest estimate stands. Depth 1 needs none.
    """
    start_endgame(endgame)
    answer, proved_move = endgame.answer, NO_MOVE + 0
    answer.move = NO_MOVE
    for depth in _DEPTHS:
        lower, upper, move, proved_move = _narrow(endgame, arrays, depth, proved_move)
        if lower == upper or lower > answer.value:
            answer.value, answer.move = lower, move
        answer.value = min(answer.value, upper)  # what an unfinished depth has found still holds
        if lower < upper or answer.low == answer.high:
            break
    return (answer.low == answer.high) + 0


@step
def _narrow(
    endgame: EndgameState, arrays: SolverArrays, depth: int, proved_move: int
) -> tuple[int, int, int, int]:
    """Search at one depth until its bounds meet or the nodes run out, and keep the proved ones in the answer.

    Return the two bounds, the move that reaches the lower one, and the move that reaches the proved one.
    """
    answer, root = endgame.answer, endgame.nodes[ROOT]
    lower, upper, move, target, stride = answer.low, answer.high, proved_move, answer.value, 0
    while lower < upper:
        root.target, root.depth = min(max(target, lower + 1), upper), depth
        if not reach_target(endgame, arrays):
            break
        value = min(max(root.value, lower), upper)
        if value >= root.target:
            lower, move, target = value, root.best, value + 1 + stride
            if root.is_proved:
                answer.low, proved_move = lower, move
        else:
            upper, target = value, value - stride
            if root.is_proved:
                answer.high = upper
        stride = 2 * stride + 1 if lower == -INFINITY or upper == INFINITY else 0
    return lower, upper, move, proved_move
