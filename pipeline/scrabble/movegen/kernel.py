"""The search over a batch of positions."""

from pipeline.jit.kernels import inline, kernel
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.spelling import Codes
from pipeline.scrabble.movegen.board import load_board
from pipeline.scrabble.movegen.ceilings import highest_ceiling, list_band, set_ceilings
from pipeline.scrabble.movegen.fill import fill_slot
from pipeline.scrabble.movegen.gaps import list_gaps
from pipeline.scrabble.movegen.lines import survey_lines
from pipeline.scrabble.movegen.memory import AHEAD, SCORES, Memory
from pipeline.scrabble.movegen.packing import NO_MOVE
from pipeline.scrabble.movegen.queue import queue_slots
from pipeline.scrabble.movegen.shortlist import forget_shortlists, has_room
from pipeline.scrabble.movegen.sorted_rack import load_rack
from pipeline.scrabble.movegen.subsets import list_subsets, survey_subsets


@kernel
def search_positions(
    memories: Memory,
    lexicon: Lexicon,
    boards: Codes,
    racks: Codes,
    shortlists: Int64s,
    moves: Int64s,
    ends: Int64s,
    bingos: Int64s,
) -> int:
    """Write the moves of each position, unsorted, and return how many positions fitted into `moves`.

    A position's moves include its `top` best, and stop at `ends[position]`.
    """
    memory = memories[0]
    memory.move_count = 0
    for position in range(len(boards)):
        load_rack(memory, racks, position)
        list_subsets(memory, lexicon)
        changed_lines = load_board(memory, boards, position)
        survey_lines(memory, lexicon, changed_lines)
        list_gaps(memory)
        survey_subsets(memory, lexicon)  # late, so that what `list_subsets` asked of memory has come
        set_ceilings(memory)
        bingos[position] = _find_moves(memory, lexicon, shortlists, moves)
        ends[position] = memory.move_count
        if memory.move_count > len(moves):
            return position
    return len(boards)


@inline
def _find_moves(memory: Memory, lexicon: Lexicon, shortlists: Int64s, moves: Int64s) -> int:
    """Returns the best bingo. Bingos go first, so that it is known even when another move beats it."""
    memory.floor = memory.kept = 0
    for score in range(SCORES):
        memory.score_counts[score] = 0
    forget_shortlists(memory)
    first_move, best_bingo = memory.move_count, NO_MOVE
    bingo_size, rack_sizes = 1 << memory.rack_size, (2 << memory.rack_length) - 2
    for sizes in (rack_sizes & bingo_size, rack_sizes & ~bingo_size):
        _visit_slots(memory, lexicon, sizes, shortlists, moves)
        if sizes == bingo_size:
            for move in range(first_move, min(memory.move_count, len(moves))):
                best_bingo = min(best_bingo, moves[move])
    return best_bingo


@inline
def _visit_slots(memory: Memory, lexicon: Lexicon, sizes: int, shortlists: Int64s, moves: Int64s) -> None:
    """Visit the slots of some sizes in bands of falling ceilings, until none is above the floor."""
    high = highest_ceiling(memory, sizes)
    while high > memory.floor:
        memory.band_length = memory.band_visited = 0
        while high > memory.floor and memory.band_length < AHEAD:
            low = max(memory.floor, high * 3 // 4)
            list_band(memory, sizes, low, high)
            high = low
        while memory.band_visited < memory.band_length:
            if not has_room(memory, lexicon, shortlists):
                forget_shortlists(memory)
            for queued in range(queue_slots(memory, lexicon)):
                fill_slot(memory, lexicon, queued, shortlists, moves)
