"""Judging a node's moves without making them: a sure bound where the opponent can go out, else a merit."""

from lexmill.jit.kernels import inline, step
from lexmill.scrabble.endgame.nodes import BEYOND, THREATS, Endgame, Hand, Node, Play, Room, Threats
from lexmill.scrabble.movegen.touching import find_touched

_TEMPO = 15  # what it costs to need one more turn
_GOES_OUT = 1 << 40  # in a threat's rank


@step
def survey(endgame: Endgame, room: Room, node: Node, mover: int) -> None:
    for seat in range(2):
        other = endgame.hands[1 - seat].value[node.held[1 - seat]]
        _set_outlooks(endgame.hands[seat], room, node, seat, other + 0)
    threats, hand, held = endgame.threats, endgame.hands[1 - mover], node.held[1 - mover]
    threats.count = threats.mapped = 0
    for row in range(node.first[1 - mover], node.end[1 - mover]):
        play: Play = room.plays[row]
        rank = play.score + (_GOES_OUT if play.subset == held else hand.outlook[held - play.subset])
        if threats.count < THREATS or rank > threats.ranks[THREATS - 1]:
            _add_threat(threats, room, row, rank)


@inline
def judge(endgame: Endgame, room: Room, node: Node, mover: int, play: Play) -> tuple[int, int]:
    """The most that a move which does not end the game can be worth, and its merit."""
    threats, hand = endgame.threats, endgame.hands[mover]
    leave, threat = node.held[mover] - play.subset, 0
    while threat < threats.count:
        if threat == threats.mapped:
            theirs = room.plays[threats.rows[threat]]
            find_touched(endgame.filled, theirs.line + 0, theirs.squares + 0, threats.touched[threat])  # type: ignore[index, arg-type]
            threats.mapped += 1
        if not threats.touched[threat, play.line] & play.squares:
            break
        threat += 1
    rank = threats.ranks[min(threat, threats.count - 1)]
    reply = rank - _GOES_OUT if rank > _GOES_OUT // 2 else rank
    if reply != rank and threat < threats.count:
        bound = play.score - reply - 2 * hand.value[leave]
        return bound, bound
    return BEYOND, play.score + hand.outlook[leave] - reply


@inline
def _set_outlooks(hand: Hand, room: Room, node: Node, seat: int, for_going_out: int) -> None:
    """The most that a leave gains if it is played off in parts, each for its best score on this board."""
    held, playable = node.held[seat], 0
    for subset in range(held + 1):
        hand.best_score[subset] = -1
    for row in range(node.first[seat], node.end[seat] - 1):
        play: Play = room.plays[row]
        hand.playable[playable] = play.subset
        playable += hand.best_score[play.subset] < 0
        hand.best_score[play.subset] = max(hand.best_score[play.subset], play.score)
    hand.outlook[0] = for_going_out
    for leave in range(1, held + 1):
        if not hand.tiles[leave] & ~hand.tiles[held]:
            outlook = -2 * hand.value[leave] - _TEMPO
            for index in range(playable):
                part = hand.playable[index]
                if not hand.tiles[part] & ~hand.tiles[leave]:
                    outlook = max(outlook, hand.best_score[part] + hand.outlook[leave - part] - _TEMPO)
            hand.outlook[leave] = outlook


@step
def _add_threat(threats: Threats, room: Room, row: int, rank: int) -> None:
    """Of plays on the same squares, only the worst is kept: they stand and fall together."""
    play: Play = room.plays[row]
    place = 0
    while place < threats.count:
        other: Play = room.plays[threats.rows[place]]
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
