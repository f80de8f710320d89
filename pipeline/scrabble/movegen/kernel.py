"""The search over a batch of positions: the steps in their order."""

from pipeline.jit.kernels import inline, kernel
from pipeline.jit.records import Records
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.spelling import Codes
from pipeline.scrabble.equity import Leaves, Unseen
from pipeline.scrabble.movegen.board import load_board
from pipeline.scrabble.movegen.ceilings import ceiling_range, list_band, set_ceilings
from pipeline.scrabble.movegen.fill import fill_slot
from pipeline.scrabble.movegen.gaps import list_gaps
from pipeline.scrabble.movegen.goal import aim, offer_exchanges, set_gains, whole_points
from pipeline.scrabble.movegen.lines import survey_lines
from pipeline.scrabble.movegen.memory import AHEAD, Search
from pipeline.scrabble.movegen.packing import NO_MOVE
from pipeline.scrabble.movegen.queue import queue_slots
from pipeline.scrabble.movegen.shortlist import forget_shortlists, has_room
from pipeline.scrabble.movegen.sorted_rack import load_rack
from pipeline.scrabble.movegen.subsets import list_subsets, survey_subsets

BINGOS, OTHER_PLAYS, EQUITY = range(3)  # the rounds of one search


@kernel
def search_positions(
    search: Search,
    lexicon: Lexicon,
    leaves: Leaves,
    boards: Codes,
    racks: Codes,
    unseen: Records,
    candidates: Int64s,
    moves: Int64s,
    ends: Int64s,
    bests: Records,
) -> int:
    """List packed moves with their worth, one position after another, and return how many positions fitted.

    A position's moves are unsorted, include its `top` best, and stop at `ends[position]`.
    `candidates` is room for shortlists, which depends on the lexicon and so is no part of `search`.
    """
    search.listed = 0
    for position in range(len(boards)):
        search_position(search, lexicon, leaves, boards, racks, position, unseen[position], candidates, moves)
        ends[position], bests[position] = search.listed, search.best
        if search.listed > len(moves):
            return position
    return len(boards)


@inline
def search_position(
    search: Search,
    lexicon: Lexicon,
    leaves: Leaves,
    boards: Codes,
    racks: Codes,
    position: int,
    unseen: Unseen,
    candidates: Int64s,
    moves: Int64s,
) -> None:
    best = search.best
    load_rack(search.rack, search.rules, racks, position)
    list_subsets(search, lexicon)
    set_gains(search, leaves, unseen)
    changed_lines = load_board(search.board, search.rules, boards, position)
    survey_lines(search, lexicon, changed_lines)
    list_gaps(search)
    survey_subsets(search, lexicon)  # late, so that what `list_subsets` prefetched has reached the cache
    set_ceilings(search)
    forget_shortlists(search)
    for round in range(EQUITY if search.wishes.only_equity else BINGOS, EQUITY + best.has_equity):
        _visit_slots(search, lexicon, _start_round(search, round, unseen.bag, moves), candidates, moves)
    if best.move == NO_MOVE:
        best.equity = search.subsets.gain[0] * best.has_equity


@inline
def _start_round(search: Search, round: int, bag: int, moves: Int64s) -> int:
    """Returns the sizes of slot to visit, a bit for each.

    Bingos go first, or a better move could lift the floor above them all. They keep no tile, so the best
    by score is the best by equity too.
    """
    bingo_size, sizes = 1 << search.rules.rack_size, (2 << search.rack.length) - 2
    if round == OTHER_PLAYS:
        search.best.bingo = search.best.play
        return sizes & ~bingo_size
    aim(search, round == EQUITY)
    if round == BINGOS:
        return sizes & bingo_size
    offer_exchanges(search, bag, moves)
    return sizes if search.wishes.only_equity or search.goal.top > 1 else sizes & ~bingo_size


@inline
def _visit_slots(search: Search, lexicon: Lexicon, sizes: int, candidates: Int64s, moves: Int64s) -> None:
    """The promising slots go first, to raise the floor early. Sorting them would cost more than it saves,
    so they are taken in bands: those within a quarter of the highest ceiling left, and so on down."""
    band = search.band
    high, unbounded = ceiling_range(search, sizes)
    while True:
        floor = min(whole_points(search.goal.floor), unbounded - 1)
        if high <= floor:
            return
        band.length = band.visited = 0
        while high > floor and band.length < AHEAD:
            low = max(floor, high - abs(high) // 4 - 1)
            list_band(search, sizes, low, high)
            high = low
        while band.visited < band.length:
            if not has_room(search.shortlists, lexicon, candidates):
                forget_shortlists(search)
            for index in range(queue_slots(search, lexicon)):
                fill_slot(search, lexicon, search.queue.slots[index], candidates, moves)
