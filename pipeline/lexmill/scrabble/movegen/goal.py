"""What the search is after, the best score and the best equity, and keeping the moves that come up to it."""

from lexmill.jit.kernels import inline, step
from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.equity import EXCHANGE_BAG, LACKING, POINT, Leaves, Unseen, ending_gain
from lexmill.scrabble.movegen import packing
from lexmill.scrabble.movegen.memory import BY_EQUITY, BY_SCORE, RIVALS, SCORES, Goal, Search
from lexmill.scrabble.movegen.packing import NO_MOVE
from lexmill.support import limits

UNSOUGHT = -LACKING  # a floor that no move reaches


@inline
def set_gains(search: Search, leaves: Leaves, unseen: Unseen) -> None:
    """Each subset gets the gain of its leave."""
    subsets, best, whole = search.subsets, search.best, search.subsets.count - 1
    best.has_equity, best.lacking = len(leaves) > 0 and whole > 0, 0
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
def aim(search: Search) -> None:
    """No move is found yet. Moves are listed by one measure; of the other, only the best is wanted."""
    subsets, wishes, best = search.subsets, search.wishes, search.best
    best.play = best.bingo = best.move = NO_MOVE
    best.equity, has_equity, lowest_gain = LACKING, best.has_equity, 0
    for subset in range(1, subsets.count * has_equity):
        lowest_gain = min(lowest_gain, subsets.gain[subset])
    lists_equity = wishes.by_equity & has_equity
    scores = RIVALS if wishes.rivals & BY_SCORE else 1 if lists_equity else wishes.top
    equities = RIVALS if wishes.rivals & BY_EQUITY else wishes.top if lists_equity else 1
    _start(search.by_score, scores, UNSOUGHT if wishes.only_equity else 0)
    _start(search.by_equity, equities, max(lowest_gain, wishes.least_equity) if has_equity else UNSOUGHT)


@inline
def _start(goal: Goal, top: int, floor: int) -> None:
    goal.top, goal.floor, goal.lowest, goal.above_floor = top, floor, floor, 0
    rivals = goal.rivals
    rivals.leader, rivals.worth, rivals.next_worth, rivals.ties = NO_MOVE, LACKING, LACKING, 0
    for points in range(SCORES * (top > 1)):
        goal.counts[points] = 0


@inline
def least_worth(search: Search, size: int) -> int:
    """The score, in thousandths, that a play of this size needs to reach either floor."""
    return min(search.by_score.floor, search.by_equity.floor - search.by_size[size].best_gain)


@inline
def least_ceiling(search: Search, size: int) -> int:
    """Likewise, the ceiling that a slot needs."""
    return min(search.by_score.floor, search.by_equity.floor - search.by_size[size].gain_on_ceiling)


@inline
def offer_exchanges(search: Search, bag: int, moves: Int64s) -> None:
    subsets = search.subsets
    for subset in range(1, subsets.count * (search.best.has_equity & (bag >= EXCHANGE_BAG))):
        if subsets.gain[subset] >= search.by_equity.floor and subsets.tiles[subset] <= bag:
            exchange = packing.packed_exchange(subsets.tiles[subset] + 0, subset, subsets.places[subset] + 0)
            _keep_by_equity(search, subsets.gain[subset], _scoring(exchange, 0), moves)


@inline
def offer(search: Search, score: int, subset: int, play: int, moves: Int64s) -> None:
    """Keep a play if it reaches a floor. Of two moves that are worth the same, the lower number is better."""
    play, equity = _scoring(play, score), POINT * score + search.subsets.gain[subset]
    if POINT * score >= search.by_score.floor:
        search.best.play = min(search.best.play, play)
        _keep(search, search.by_score, POINT * score, play, moves)
    if equity >= search.by_equity.floor:
        _keep_by_equity(search, equity, play, moves)


@inline
def _scoring(move: int, score: int) -> int:
    return move | (limits.MOVE_SCORE - score) << packing.SHORTFALL[0]


@inline
def _keep_by_equity(search: Search, equity: int, move: int, moves: Int64s) -> None:
    best = search.best
    if (equity, best.move) > (best.equity, move):
        best.move, best.equity = move, equity
    _keep(search, search.by_equity, equity, move, moves)


@step
def _keep(search: Search, goal: Goal, worth: int, move: int, moves: Int64s) -> None:
    if goal.top == 1:
        goal.floor = worth
    elif goal.top == RIVALS:
        _weigh_rival(goal, worth, move & packing.WORD_AND_PLACE)
    else:
        if search.listed < len(moves):
            moves[search.listed, 0], moves[search.listed, 1] = move, worth
        search.listed += 1
        _raise_floor(goal, worth)


@inline
def _weigh_rival(goal: Goal, worth: int, move: int) -> None:
    """All ways to place the blanks of one word are offered in a row, so remembering one move is enough."""
    rivals = goal.rivals
    if move != rivals.leader:
        rivals.next_worth = max(rivals.next_worth, min(worth, rivals.worth))
    if worth > rivals.worth:
        rivals.leader, rivals.worth, rivals.ties, rivals.last_tied = move, worth, 1, move
    elif worth == rivals.worth and move != rivals.last_tied:
        rivals.ties, rivals.last_tied = rivals.ties + 1, move
    goal.floor = max(goal.floor, rivals.next_worth)


@inline
def _raise_floor(goal: Goal, worth: int) -> None:
    """By whole points, as far as leaves `top` moves on or above it."""
    goal.counts[min((worth - goal.lowest) // POINT, SCORES - 1)] += 1
    goal.above_floor += 1
    level = (goal.floor - goal.lowest) // POINT
    while goal.above_floor - goal.counts[level] >= goal.top:
        goal.above_floor -= goal.counts[level]
        goal.floor, level = goal.floor + POINT, level + 1
