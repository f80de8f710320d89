"""Judging a node's moves without making them: a sure bound where the opponent can go out, else a merit."""

from lexmill.jit.kernels import inline, step
from lexmill.scrabble.endgame.nodes import (
    INFINITY,
    THREATS,
    EndgameState,
    Node,
    Play,
    RackSubsets,
    SolverArrays,
    Threats,
)
from lexmill.scrabble.movegen.touching import find_touched

_TEMPO = 15  # what it costs to need one more turn
_GOES_OUT = 1 << 40  # in a threat's rank


@step
def find_threats(endgame: EndgameState, arrays: SolverArrays, node: Node, mover: int) -> None:
    """Estimate the value of each player's leaves, and list the opponent's strongest plays as threats."""
    for seat in range(2):
        other = endgame.subsets[1 - seat].value[node.held[1 - seat]]
        _estimate_leaves(endgame.subsets[seat], arrays, node, seat, other + 0)
    threats, subsets, held = endgame.threats, endgame.subsets[1 - mover], node.held[1 - mover]
    threats.count = threats.mapped = 0
    for row in range(node.first[1 - mover], node.end[1 - mover]):
        play: Play = arrays.plays[row]
        rank = play.score + (_GOES_OUT if play.subset == held else subsets.leave_value[held - play.subset])
        if threats.count < THREATS or rank > threats.ranks[THREATS - 1]:
            _add_threat(threats, arrays, row, rank)


@inline
def estimate_move(
    endgame: EndgameState, arrays: SolverArrays, node: Node, mover: int, play: Play
) -> tuple[int, int]:
    """Return an upper bound and an estimate for a move that does not end the game, without making it.

    The bound is finite only if the move leaves the opponent a threat that goes out.
    """
    threats, subsets = endgame.threats, endgame.subsets[mover]
    leave, threat = node.held[mover] - play.subset, 0
    while threat < threats.count:
        if threat == threats.mapped:
            theirs = arrays.plays[threats.rows[threat]]
            find_touched(endgame.filled, theirs.line + 0, theirs.squares + 0, threats.touched[threat])  # type: ignore[index, arg-type]
            threats.mapped += 1
        if not threats.touched[threat, play.line] & play.squares:
            break
        threat += 1
    rank = threats.ranks[min(threat, threats.count - 1)]
    reply = rank - _GOES_OUT if rank > _GOES_OUT // 2 else rank
    if reply != rank and threat < threats.count:
        bound = play.score - reply - 2 * subsets.value[leave]
        return bound, bound
    return INFINITY, play.score + subsets.leave_value[leave] - reply


@inline
def _estimate_leaves(
    subsets: RackSubsets, arrays: SolverArrays, node: Node, seat: int, for_going_out: int
) -> None:
    """Value each leave by the most that it gains if played off in parts, each for its best score here."""
    held, playable = node.held[seat], 0
    for subset in range(held + 1):
        subsets.best_score[subset] = -1
    for row in range(node.first[seat], node.end[seat] - 1):
        play: Play = arrays.plays[row]
        subsets.playable[playable] = play.subset
        playable += subsets.best_score[play.subset] < 0
        subsets.best_score[play.subset] = max(subsets.best_score[play.subset], play.score)
    subsets.leave_value[0] = for_going_out
    for leave in range(1, held + 1):
        if not subsets.tiles[leave] & ~subsets.tiles[held]:
            leave_value = -2 * subsets.value[leave] - _TEMPO
            for index in range(playable):
                part = subsets.playable[index]
                if not subsets.tiles[part] & ~subsets.tiles[leave]:
                    leave_value = max(
                        leave_value, subsets.best_score[part] + subsets.leave_value[leave - part] - _TEMPO
                    )
            subsets.leave_value[leave] = leave_value


@step
def _add_threat(threats: Threats, arrays: SolverArrays, row: int, rank: int) -> None:
    """Insert a threat in order of rank. Of plays on the same squares, only the strongest is kept."""
    play: Play = arrays.plays[row]
    place = 0
    while place < threats.count:
        other: Play = arrays.plays[threats.rows[place]]
        if other.line == play.line and other.squares == play.squares:
            if rank <= threats.ranks[place]:
                return
            break
        place += 1
    place = min(place, THREATS - 1)
    threats.count = max(threats.count, place + 1)
    while place and threats.ranks[place - 1] < rank:
        threats.rows[place], threats.ranks[place] = threats.rows[place - 1], threats.ranks[place - 1]
        place -= 1
    threats.rows[place], threats.ranks[place] = row, rank
