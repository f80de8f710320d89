"""Alpha-beta with a window of one target. Kernels cannot call themselves, so the nodes are a stack."""

from lexmill.jit.bits import count_bits
from lexmill.jit.kernels import inline, kernel, large_kernel, step
from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.bot import look
from lexmill.scrabble.endgame.memo import hash_of_move, hash_of_tile, recall, remember
from lexmill.scrabble.endgame.nodes import BEYOND, ROOT, Endgame, Hand, Node, Play, Room
from lexmill.scrabble.endgame.play_lists import flip_squares, list_plays
from lexmill.scrabble.endgame.threats import judge, survey
from lexmill.scrabble.game import Game, Rack, end_points, play, take_back, tile_at
from lexmill.scrabble.movegen.packing import unpack_move
from lexmill.scrabble.movegen.touching import find_touched
from lexmill.scrabble.rule_tables import DOWN, LINES

_ROW_BITS = 32  # in the heap, below a move's merit


@kernel
def start_endgame(endgame: Endgame) -> None:
    """From the bot's game."""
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
        root.held[seat], root.listed[seat] = _number_subsets(game, game.racks[seat], endgame.hands[seat]), 0


@large_kernel("the endgame solver")
def reach_target(endgame: Endgame, room: Room) -> bool:
    """Answer the root's question, unless nodes or room run out. Then the endgame must be started again."""
    _enter(endgame, room)
    while not endgame.is_cramped:
        node = endgame.nodes[endgame.ply]
        if node.waiting and node.value < node.target:
            if endgame.nodes_left <= 0:
                break
            _descend(endgame, room, node, room.plays[_next_row(room.waiting, node, endgame.bot.game.to_move)])
            _enter(endgame, room)
            continue
        if node.depth:
            remember(endgame, room, node)
        if endgame.ply == ROOT:
            return True
        take_back(endgame.bot.game, node.move, node.undo)
        flip_squares(endgame.filled, node.play)
        endgame.ply -= 1
        _weigh(endgame.nodes[endgame.ply], node.play, node.play.score - node.value, node.is_proved)
    return False


@step
def _number_subsets(game: Game, rack: Rack, hand: Hand) -> int:
    """The rack is sorted. Returns the subset that is all of it."""
    count = alone = 1
    for place in range(rack.length):
        tile = rack.tiles[place]
        if place == 0 or tile != rack.tiles[place - 1]:
            hand.subset_of[tile] = alone = count
        for subset in range(count, count + alone):
            hand.tiles[subset] = hand.tiles[subset - alone] | 1 << place
            hand.value[subset] = hand.value[subset - alone] + game.rules.values[tile]
        count += alone
    return count - 1


@inline
def _enter(endgame: Endgame, room: Room) -> None:
    """Settle all that can be settled without making a move, and queue the other moves."""
    node, mover = endgame.nodes[endgame.ply], endgame.bot.game.to_move
    node.waiting = 0
    if recall(endgame, room, node):
        node.depth = 0  # there is nothing new to remember
        return
    favourite, node.value, node.is_proved = node.best, -BEYOND, True
    endgame.nodes_left -= 1
    for turn in range(2):
        list_plays(endgame, room, mover ^ turn)
        if turn == 0 and not endgame.is_cramped:
            _try_ending(endgame, room, node, mover)
        if endgame.is_cramped or node.value >= node.target:
            return
    survey(endgame, room, node, mover)
    first = node.first[mover]
    for row in range(first, node.end[mover] - node.follows_pass):
        candidate: Play = room.plays[row]
        if candidate.subset == node.held[mover]:
            continue
        bound, merit = judge(endgame, room, node, mover, candidate)
        if bound < node.target or node.depth == 1:
            _weigh(node, candidate, merit, bound < node.target)
        else:
            merit += _promise(endgame.hands[mover], node.held[mover], candidate, favourite)
            room.waiting[first + node.waiting] = (merit << _ROW_BITS) - row
            node.waiting += 1
    for place in range(node.waiting // 2 - 1, -1, -1):
        _sink(room.waiting, first, node.waiting, place)


@inline
def _promise(hand: Hand, held: int, candidate: Play, favourite: int) -> int:
    """Points for what makes a move quick to settle. They only order the moves."""
    can_go_out_next = hand.best_score[held - candidate.subset] >= 0
    return 20 * can_go_out_next + 20 * (candidate.packed == favourite) + 8 * count_bits(candidate.squares + 0)


@inline
def _try_ending(endgame: Endgame, room: Room, node: Node, mover: int) -> None:
    """The moves that end the game: going out, and a second pass."""
    own = endgame.hands[mover].value[node.held[mover]] + 0
    other = endgame.hands[1 - mover].value[node.held[1 - mover]] + 0
    for row in range(node.first[mover], node.end[mover]):
        candidate: Play = room.plays[row]
        if candidate.subset == node.held[mover]:
            _weigh(node, candidate, candidate.score + end_points(other, True), True)
    if node.follows_pass:
        _weigh(node, room.plays[node.end[mover] - 1], end_points(own, False) - end_points(other, False), True)


@inline
def _weigh(node: Node, tried: Play, value: int, is_proved: int) -> None:
    """One move proves that the target is reached. To prove that it is not takes them all."""
    if value > node.value:
        node.is_proved = is_proved if value >= node.target else node.is_proved & is_proved
        node.value, node.best = value, tried.packed
    elif node.value < node.target:
        node.is_proved &= is_proved


@inline
def _descend(endgame: Endgame, room: Room, node: Node, chosen: Play) -> None:
    game, child, mover = endgame.bot.game, endgame.nodes[endgame.ply + 1], endgame.bot.game.to_move
    look(endgame.bot, mover, room.scratch)
    unpack_move(chosen.packed, room.scratch.boards[0], room.scratch.racks[0], room.lexicon.words, child.move)
    find_touched(endgame.filled, chosen.line + 0, chosen.squares + 0, child.touched)
    flip_squares(endgame.filled, chosen)
    play(game, child.move, child.undo)
    child.play, child.follows_pass = chosen, chosen.squares == 0
    child.hash, child.rows = node.hash + hash_of_move(child.move), node.rows
    child.held[mover], child.held[1 - mover] = node.held[mover] - chosen.subset, node.held[1 - mover]
    child.listed[0] = child.listed[1] = False
    child.target = chosen.score - node.target + 1
    child.depth = node.depth - (node.end[mover] - node.first[mover] > 1)  # a forced pass is free
    endgame.ply += 1


@inline
def _next_row(waiting: Int64s, node: Node, mover: int) -> int:
    first = node.first[mover]
    row: int = -waiting[first] & (1 << _ROW_BITS) - 1
    node.waiting -= 1
    waiting[first] = waiting[first + node.waiting]
    _sink(waiting, first, node.waiting, 0)
    return row


@step
def _sink(heap: Int64s, first: int, size: int, place: int) -> None:
    item = heap[first + place]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and heap[first + child + 1] > heap[first + child]
        if heap[first + child] <= item:
            break
        heap[first + place], place = heap[first + child], child
    heap[first + place] = item
