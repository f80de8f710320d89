"""Alpha-beta search with a null window. Kernels cannot call themselves, so the nodes are a stack.

The opponent's best plays are *threats*. One that goes out refutes, with no search, every move that leaves
its squares alone and scores too little. That is most moves. The rest are tried in order of an estimate.
"""

from lexmill.jit.bits import count_bits
from lexmill.jit.kernels import inline, step
from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.endgame import nodes
from lexmill.scrabble.endgame.nodes import INFINITY, ROOT, THREATS, EndgameState, Node, Play, SolverArrays
from lexmill.scrabble.endgame.transposition_table import hash_of_move, hash_of_tile, probe_table, store_node
from lexmill.scrabble.game import GameState, Rack, end_points, play, take_back, tile_at
from lexmill.scrabble.movegen.packing import find_touched, unpack_move
from lexmill.scrabble.rule_tables import DOWN, LINES

_ROW_BITS = 32  # in the heap, below a move's estimate
_TEMPO = 15  # what it costs to need one more turn
_GOES_OUT = 1 << 40  # in a threat's rank


@step
def start_endgame(endgame: EndgameState) -> None:
    """Set up the root node from the position in the bot's game."""
    game, root = endgame.bot.game, endgame.nodes[ROOT]
    endgame.ply, root.rows, root.hash, root.play.squares = ROOT, 0, 0, -1
    for line in range(LINES):
        endgame.filled[line], root.touched[line] = 0, -1
    for y in range(game.rules.height):
        for x in range(game.rules.width):
            if tile_at(game, x, y):
                root.hash += hash_of_tile(x, y, tile_at(game, x, y))
                endgame.filled[y + 1] |= 2 << x
                endgame.filled[DOWN + x + 1] |= 2 << y
    for seat in range(2):
        _sort_rack(game.racks[seat])
        root.held[seat], root.listed[seat] = _number_subsets(game, game.racks[seat], endgame.subsets[seat]), 0


@step
def reach_target(endgame: EndgameState, arrays: SolverArrays) -> bool:
    """Search whether the root reaches its target. If nodes or rows run out, return False, to be restarted."""
    _enter_node(endgame, arrays)
    while not endgame.is_out_of_rows:
        node = endgame.nodes[endgame.ply]
        if node.waiting and node.value < node.target:
            if endgame.nodes_left <= 0:
                break
            row = _pop_move(arrays.waiting, node, endgame.bot.game.to_move)
            _descend(endgame, arrays, node, arrays.plays[row])
            _enter_node(endgame, arrays)
            continue
        if node.depth:
            store_node(endgame, arrays, node)
        if endgame.ply == ROOT:
            return True
        take_back(endgame.bot.game, node.move, node.undo)
        nodes.flip_squares(endgame.filled, node.play)
        endgame.ply -= 1
        _update_node(endgame.nodes[endgame.ply], node.play, node.play.score - node.value, node.is_proved)
    return False


@step
def _sort_rack(rack: Rack) -> None:
    for end in range(1, rack.length):
        for place in range(end, 0, -1):
            if rack.tiles[place - 1] > rack.tiles[place]:
                rack.tiles[place - 1], rack.tiles[place] = rack.tiles[place], rack.tiles[place - 1]


@step
def _number_subsets(game: GameState, rack: Rack, subsets: nodes.RackSubsets) -> int:
    """Number the subsets of a sorted rack, and return the number of the whole rack."""
    count = alone = 1
    for place in range(rack.length):
        tile = rack.tiles[place]
        if place == 0 or tile != rack.tiles[place - 1]:
            subsets.subset_of[tile] = alone = count
        for subset in range(count, count + alone):
            subsets.tiles[subset] = subsets.tiles[subset - alone] | 1 << place
            subsets.value[subset] = subsets.value[subset - alone] + game.rules.values[tile]
        count += alone
    return count - 1


@inline
def _enter_node(endgame: EndgameState, arrays: SolverArrays) -> None:
    """Settle all that can be settled at the current node without making a move, and queue the other moves."""
    node, mover = endgame.nodes[endgame.ply], endgame.bot.game.to_move
    node.waiting = 0
    if probe_table(endgame, arrays, node):
        node.depth = 0  # there is nothing new to remember
        return
    hash_move, node.value, node.is_proved = node.best, -INFINITY, True
    endgame.nodes_left -= 1
    for turn in range(2):
        nodes.list_plays(endgame, arrays, mover ^ turn)
        if turn == 0 and not endgame.is_out_of_rows:
            _try_final_moves(endgame, arrays, node, mover)
        if endgame.is_out_of_rows or node.value >= node.target:
            return
    find_threats(endgame, arrays, node, mover)
    first = node.first[mover]
    for row in range(first, node.end[mover] - node.follows_pass):
        candidate: Play = arrays.plays[row]
        if candidate.subset == node.held[mover]:
            continue
        bound, estimate = estimate_move(endgame, arrays, node, mover, candidate)
        if bound < node.target or node.depth == 1:
            _update_node(node, candidate, estimate, bound < node.target)
        else:
            estimate += _ordering_bonus(endgame.subsets[mover], node.held[mover], candidate, hash_move)
            arrays.waiting[first + node.waiting] = (estimate << _ROW_BITS) - row
            node.waiting += 1
    for place in range(node.waiting // 2 - 1, -1, -1):
        _sift_down(arrays.waiting, first, node.waiting, place)


@inline
def _ordering_bonus(subsets: nodes.RackSubsets, held: int, candidate: Play, hash_move: int) -> int:
    """Return points for what makes a move quick to settle. They only order the moves."""
    can_go_out_next = subsets.best_score[held - candidate.subset] >= 0
    return 20 * can_go_out_next + 20 * (candidate.packed == hash_move) + 8 * count_bits(candidate.squares + 0)


@inline
def _try_final_moves(endgame: EndgameState, arrays: SolverArrays, node: Node, mover: int) -> None:
    """Value the moves that end the game: going out, and a second pass."""
    own = endgame.subsets[mover].value[node.held[mover]] + 0
    other = endgame.subsets[1 - mover].value[node.held[1 - mover]] + 0
    for row in range(node.first[mover], node.end[mover]):
        candidate: Play = arrays.plays[row]
        if candidate.subset == node.held[mover]:
            _update_node(node, candidate, candidate.score + end_points(other, True), True)
    if node.follows_pass:
        value = end_points(own, False) - end_points(other, False)
        _update_node(node, arrays.plays[node.end[mover] - 1], value, True)


@inline
def _update_node(node: Node, tried: Play, value: int, is_proved: int) -> None:
    """Take a move's value into the node. One move proves that the target is reached; failure takes all."""
    if value > node.value:
        node.is_proved = is_proved if value >= node.target else node.is_proved & is_proved
        node.value, node.best = value, tried.packed
    elif node.value < node.target:
        node.is_proved &= is_proved


@inline
def _descend(endgame: EndgameState, arrays: SolverArrays, node: Node, chosen: Play) -> None:
    """Make a play, and set up the child node that it leads to."""
    game, child, mover = endgame.bot.game, endgame.nodes[endgame.ply + 1], endgame.bot.game.to_move
    scratch = arrays.scratch
    unpack_move(chosen.packed, scratch.boards[0], scratch.racks[0], arrays.lexicon.words, child.move)
    find_touched(endgame.filled, chosen.line + 0, chosen.squares + 0, child.touched)
    nodes.flip_squares(endgame.filled, chosen)
    play(game, child.move, child.undo)
    child.play, child.follows_pass = chosen, chosen.squares == 0
    child.hash, child.rows = node.hash + hash_of_move(child.move), node.rows
    child.held[mover], child.held[1 - mover] = node.held[mover] - chosen.subset, node.held[1 - mover]
    child.listed[0] = child.listed[1] = False
    child.target = chosen.score - node.target + 1
    child.depth = node.depth - (node.end[mover] - node.first[mover] > 1)  # a forced pass is free
    endgame.ply += 1


@inline
def _pop_move(waiting: Int64s, node: Node, mover: int) -> int:
    """Take the most promising move off the node's heap, and return its row of `plays`."""
    first = node.first[mover]
    row: int = -waiting[first] & (1 << _ROW_BITS) - 1
    node.waiting -= 1
    waiting[first] = waiting[first + node.waiting]
    _sift_down(waiting, first, node.waiting, 0)
    return row


@step
def _sift_down(heap: Int64s, first: int, size: int, place: int) -> None:
    """Move an item down the max-heap that starts at `first`, until it is in order."""
    item = heap[first + place]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and heap[first + child + 1] > heap[first + child]
        if heap[first + child] <= item:
            break
        heap[first + place], place = heap[first + child], child
    heap[first + place] = item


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
    subsets: nodes.RackSubsets, arrays: SolverArrays, node: Node, seat: int, for_going_out: int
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
            most = -2 * subsets.value[leave] - _TEMPO
            for index in range(playable):
                part = subsets.playable[index]
                if not subsets.tiles[part] & ~subsets.tiles[leave]:
                    most = max(most, subsets.best_score[part] + subsets.leave_value[leave - part] - _TEMPO)
            subsets.leave_value[leave] = most


@step
def _add_threat(threats: nodes.Threats, arrays: SolverArrays, row: int, rank: int) -> None:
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
