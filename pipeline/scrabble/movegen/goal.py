"""What the search is after, the best score or the best equity, and keeping the moves that come up to it."""

from pipeline import limits
from pipeline.jit.kernels import inline
from pipeline.lexicon.arrays import Int64s
from pipeline.scrabble.equity import EXCHANGE_BAG, LACKING, POINT, Leaves, Unseen, ending_gain
from pipeline.scrabble.movegen import packing
from pipeline.scrabble.movegen.memory import SCORES, Goal, Search
from pipeline.scrabble.movegen.packing import NO_MOVE


@inline
def set_gains(search: Search, leaves: Leaves, unseen: Unseen) -> None:
    """Start a position: no move is found yet, and each subset gets the gain of its leave."""
    subsets, best, whole = search.subsets, search.best, search.subsets.count - 1
    best.play = best.bingo = best.move = NO_MOVE
    best.has_equity, best.equity, best.lacking = len(leaves) > 0 and whole > 0, LACKING, 0
    if best.has_equity and unseen.bag:
        subsets.gain[0] = 0
        for kept in range(whole):
            subsets.gain[whole - kept] = gain = leaves[subsets.number[kept]]
            if gain == LACKING and best.has_equity:
                best.has_equity, best.lacking = False, subsets.places[kept]
    elif best.has_equity:
        for kept in range(whole + 1):
            subsets.gain[whole - kept] = ending_gain(subsets.tiles[kept], subsets.value[kept], unseen.value)


@inline
def aim(search: Search, by_equity: bool) -> None:
    goal, subsets, wishes = search.goal, search.subsets, search.wishes
    is_listed = by_equity == (wishes.by_equity & search.best.has_equity)
    goal.by_equity, goal.top = by_equity, wishes.top if is_listed else 1
    goal.lowest_gain = goal.above_floor = 0
    for size in range(search.rack.length + 1):
        goal.best_gain[size] = LACKING * by_equity
    for subset in range(1, subsets.count * by_equity):
        size, gain = subsets.tiles[subset], subsets.gain[subset]
        goal.best_gain[size], goal.lowest_gain = max(goal.best_gain[size], gain), min(goal.lowest_gain, gain)
    goal.floor = goal.lowest_gain
    if goal.top > 1:
        for points in range(SCORES):
            goal.counts[points] = 0
    elif by_equity:  # a play that scored well may be hard to beat
        goal.floor = max(goal.floor, search.best.equity)


@inline
def whole_points(worth: int) -> int:
    """Rounded up."""
    return (worth + POINT - 1) // POINT


@inline
def least_score(goal: Goal, size: int) -> int:
    """No move of this size that scores less can reach the floor."""
    return whole_points(goal.floor - goal.best_gain[size])


@inline
def offer_exchanges(search: Search, bag: int, moves: Int64s) -> None:
    subsets = search.subsets
    for subset in range(1, subsets.count * (bag >= EXCHANGE_BAG)):
        if subsets.gain[subset] >= search.goal.floor and subsets.tiles[subset] <= bag:
            exchange = packing.packed_exchange(subsets.tiles[subset] + 0, subset, subsets.places[subset] + 0)
            offer(search, 0, subset, exchange, moves)


@inline
def offer(search: Search, score: int, subset: int, move: int, moves: Int64s) -> None:
    """Keep a move if it reaches the floor. Of two that are worth the same, the lower number is better."""
    goal, best = search.goal, search.best
    equity = POINT * score + search.subsets.gain[subset]
    worth = equity if goal.by_equity else POINT * score
    if worth < goal.floor:
        return
    move |= (limits.MOVE_SCORE - score) << packing.SHORTFALL[0]
    if not goal.by_equity:
        best.play = min(best.play, move)
    if best.has_equity and (equity, best.move) > (best.equity, move):
        best.move, best.equity = move, equity
    if goal.top == 1:
        goal.floor = worth
    else:
        if search.listed < len(moves):
            moves[search.listed, 0], moves[search.listed, 1] = move, worth
        search.listed += 1
        _raise_floor(goal, worth)


@inline
def _raise_floor(goal: Goal, worth: int) -> None:
    """By whole points, as far as leaves `top` moves on or above it."""
    goal.counts[min((worth - goal.lowest_gain) // POINT, SCORES - 1)] += 1
    goal.above_floor += 1
    level = (goal.floor - goal.lowest_gain) // POINT
    while goal.above_floor - goal.counts[level] >= goal.top:
        goal.above_floor -= goal.counts[level]
        goal.floor, level = goal.floor + POINT, level + 1
