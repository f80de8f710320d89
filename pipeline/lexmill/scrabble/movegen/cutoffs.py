"""Keeping the best moves found so far, by score and by equity, and raising the cutoff for the next ones."""

from lexmill.jit.kernels import inline, step
from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.equity import LACKING, POINT, Leaves, Unseen, endgame_leave_value
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.memory import BY_EQUITY, BY_SCORE, SCORES, TOP_TWO, Goal, Search
from lexmill.scrabble.movegen.packing import NO_MOVE
from lexmill.support import limits

UNREACHABLE = -LACKING  # a cutoff that no move reaches


@inline
def set_leave_values(search: Search, leaves: Leaves, unseen: Unseen) -> None:
    """Give each subset the value of the leave that playing it keeps, or note a leave that the table lacks."""
    subsets, best, whole = search.subsets, search.best, search.subsets.count - 1
    best.has_equity, best.lacking = len(leaves) > 0 and whole > 0, 0
    if best.has_equity and unseen.bag:
        subsets.leave_value[0] = 0
        for kept in range(whole):
            subsets.leave_value[whole - kept] = leave_value = leaves[subsets.number[kept]]
            if leave_value == LACKING and best.has_equity:
                best.has_equity, best.lacking = False, subsets.places[kept]
    elif best.has_equity:
        for kept in range(whole + 1):
            leave_value = endgame_leave_value(subsets.tiles[kept], subsets.value[kept], unseen.value)
            subsets.leave_value[whole - kept] = leave_value


@inline
def reset_goals(search: Search) -> None:
    """Start both goals for a new position. One may list many moves; the other seeks only the best."""
    subsets, parameters, best = search.subsets, search.parameters, search.best
    best.play = best.bingo = best.move = NO_MOVE
    best.equity, has_equity, lowest_leave = LACKING, best.has_equity, 0
    for subset in range(1, subsets.count * has_equity):
        lowest_leave = min(lowest_leave, subsets.leave_value[subset])
    lists_equity = parameters.by_equity & has_equity
    scores = TOP_TWO if parameters.top_two & BY_SCORE else 1 if lists_equity else parameters.top
    equities = TOP_TWO if parameters.top_two & BY_EQUITY else parameters.top if lists_equity else 1
    _reset_goal(search.by_score, scores, UNREACHABLE if parameters.only_equity else 0)
    least_equity = max(lowest_leave, parameters.least_equity)
    _reset_goal(search.by_equity, equities, least_equity if has_equity else UNREACHABLE)


@inline
def _reset_goal(goal: Goal, top: int, cutoff: int) -> None:
    goal.top, goal.cutoff, goal.lowest, goal.above_cutoff = top, cutoff, cutoff, 0
    top_two = goal.top_two
    top_two.leader, top_two.worth, top_two.next_worth, top_two.ties = NO_MOVE, LACKING, LACKING, 0
    for points in range(SCORES * (top > 1)):
        goal.counts[points] = 0


@inline
def least_score(search: Search, size: int) -> int:
    """Return the score, in thousandths, that a play of this size needs to reach either cutoff."""
    return min(search.by_score.cutoff, search.by_equity.cutoff - search.by_size[size].best_leave_value)


@inline
def least_bound(search: Search, size: int) -> int:
    """Return the upper bound, in thousandths, that a slot of this size needs to reach either cutoff."""
    return min(search.by_score.cutoff, search.by_equity.cutoff - search.by_size[size].equity_over_bound)


@inline
def offer_exchanges(search: Search, bag: int, moves: Int64s) -> None:
    """Keep each exchange that the bag allows, if it reaches the cutoff for equity."""
    subsets = search.subsets
    for subset in range(1, subsets.count * (search.best.has_equity & (bag >= search.rules.exchange_bag))):
        if subsets.leave_value[subset] >= search.by_equity.cutoff and subsets.tiles[subset] <= bag:
            exchange = packing.pack_exchange(subsets.tiles[subset] + 0, subset, subsets.places[subset] + 0)
            _keep_by_equity(search, subsets.leave_value[subset], _with_score(exchange, 0), moves)


@inline
def offer_play(search: Search, score: int, subset: int, play: int, moves: Int64s) -> None:
    """Keep a play if it reaches a cutoff. Of two moves that are worth the same, the lower number wins."""
    play, equity = _with_score(play, score), POINT * score + search.subsets.leave_value[subset]
    if POINT * score >= search.by_score.cutoff:
        search.best.play = min(search.best.play, play)
        _keep(search, search.by_score, POINT * score, play, moves)
    if equity >= search.by_equity.cutoff:
        _keep_by_equity(search, equity, play, moves)


@inline
def _with_score(move: int, score: int) -> int:
    return move | (limits.MOVE_SCORE - score) << packing.SHORTFALL[0]


@inline
def _keep_by_equity(search: Search, equity: int, move: int, moves: Int64s) -> None:
    best = search.best
    if (equity, best.move) > (best.equity, move):
        best.move, best.equity = move, equity
    _keep(search, search.by_equity, equity, move, moves)


@step
def _keep(search: Search, goal: Goal, worth: int, move: int, moves: Int64s) -> None:
    """Record a move that has reached a goal's cutoff, and raise the cutoff as far as the goal allows."""
    if goal.top == 1:
        goal.cutoff = worth
    elif goal.top == TOP_TWO:
        _update_top_two(goal, worth, move & packing.WORD_AND_PLACE)
    else:
        if search.listed < len(moves):
            moves[search.listed, 0], moves[search.listed, 1] = move, worth
        search.listed += 1
        _raise_cutoff(goal, worth)


@inline
def _update_top_two(goal: Goal, worth: int, move: int) -> None:
    """Count a move towards the best and the next best. All placings of a word's blanks come in a row."""
    top_two = goal.top_two
    if move != top_two.leader:
        top_two.next_worth = max(top_two.next_worth, min(worth, top_two.worth))
    if worth > top_two.worth:
        top_two.leader, top_two.worth, top_two.ties, top_two.last_tied = move, worth, 1, move
    elif worth == top_two.worth and move != top_two.last_tied:
        top_two.ties, top_two.last_tied = top_two.ties + 1, move
    goal.cutoff = max(goal.cutoff, top_two.next_worth)


@inline
def _raise_cutoff(goal: Goal, worth: int) -> None:
    """Count a listed move, and raise the cutoff by whole points while `top` moves stay on or above it."""
    goal.counts[min((worth - goal.lowest) // POINT, SCORES - 1)] += 1
    goal.above_cutoff += 1
    level = (goal.cutoff - goal.lowest) // POINT
    while goal.above_cutoff - goal.counts[level] >= goal.top:
        goal.above_cutoff -= goal.counts[level]
        goal.cutoff, level = goal.cutoff + POINT, level + 1
