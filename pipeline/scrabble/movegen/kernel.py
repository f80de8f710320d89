"""The search over a batch of positions: the steps in their order."""

from pipeline.jit.kernels import inline, kernel
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.spelling import Codes
from pipeline.scrabble.movegen.board import load_board
from pipeline.scrabble.movegen.ceilings import highest_ceiling, list_band, set_ceilings
from pipeline.scrabble.movegen.fill import fill_slot
from pipeline.scrabble.movegen.gaps import list_gaps
from pipeline.scrabble.movegen.lines import survey_lines
from pipeline.scrabble.movegen.memory import AHEAD, SCORES, Search
from pipeline.scrabble.movegen.packing import NO_MOVE
from pipeline.scrabble.movegen.queue import queue_slots
from pipeline.scrabble.movegen.shortlist import forget_shortlists, has_room
from pipeline.scrabble.movegen.sorted_rack import load_rack
from pipeline.scrabble.movegen.subsets import list_subsets, survey_subsets


@kernel
def search_positions(
    search: Search,
    lexicon: Lexicon,
    boards: Codes,
    racks: Codes,
    candidates: Int64s,
    moves: Int64s,
    ends: Int64s,
    bingos: Int64s,
) -> int:
    """Write packed moves to `moves`, one position after another, and return how many positions fitted.

    A position's moves are unsorted, include its `top` best, and stop at `ends[position]`.
    `candidates` is room for shortlists, which depends on the lexicon and so is no part of `search`.
    """
    search.kept.count = 0
    for position in range(len(boards)):
        load_rack(search.rack, search.rules, racks, position)
        list_subsets(search, lexicon)
        changed_lines = load_board(search.board, search.rules, boards, position)
        survey_lines(search, lexicon, changed_lines)
        list_gaps(search)
        survey_subsets(search, lexicon)  # late, so that what `list_subsets` prefetched has reached the cache
        set_ceilings(search)
        bingos[position] = _find_moves(search, lexicon, candidates, moves)
        ends[position] = search.kept.count
        if search.kept.count > len(moves):
            return position
    return len(boards)


@inline
def _find_moves(search: Search, lexicon: Lexicon, candidates: Int64s, moves: Int64s) -> int:
    """Returns the best bingo. Bingos go first, or a better move could lift the floor above them all."""
    kept = search.kept
    kept.floor = kept.above_floor = 0
    for score in range(SCORES):
        kept.score_counts[score] = 0
    forget_shortlists(search)
    first_move, best_bingo = kept.count, NO_MOVE
    # Sets of slot sizes, a bit for each: a whole rack, and 1 up to the tiles held.
    bingo_size, rack_sizes = 1 << search.rules.rack_size, (2 << search.rack.length) - 2
    for sizes in (rack_sizes & bingo_size, rack_sizes & ~bingo_size):
        _visit_slots(search, lexicon, sizes, candidates, moves)
        if sizes == bingo_size:
            for move in range(first_move, min(kept.count, len(moves))):
                best_bingo = min(best_bingo, moves[move])
    return best_bingo


@inline
def _visit_slots(search: Search, lexicon: Lexicon, sizes: int, candidates: Int64s, moves: Int64s) -> None:
    """The promising slots go first, to raise the floor early. Sorting them would cost more than it saves,
    so they are taken in bands: those within a quarter of the highest ceiling left, and so on down."""
    band, kept = search.band, search.kept
    high = highest_ceiling(search, sizes)
    while high > kept.floor:
        band.length = band.visited = 0
        while high > kept.floor and band.length < AHEAD:
            low = max(kept.floor, high * 3 // 4)
            list_band(search, sizes, low, high)
            high = low
        while band.visited < band.length:
            if not has_room(search.shortlists, lexicon, candidates):
                forget_shortlists(search)
            for index in range(queue_slots(search, lexicon)):
                fill_slot(search, lexicon, search.queue.slots[index], candidates, moves)
