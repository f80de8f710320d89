"""The search over a batch of positions."""

from pipeline.jit.kernels import inline, kernel
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.spelling import Codes
from pipeline.scrabble.search.board import load_board, survey_lines
from pipeline.scrabble.search.fill import fill_slot
from pipeline.scrabble.search.memory import SCORES, Memory
from pipeline.scrabble.search.packing import NO_MOVE
from pipeline.scrabble.search.rack import load_rack, survey_subsets
from pipeline.scrabble.search.slots import list_slots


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
        load_rack(memory, lexicon, racks, position)
        changed_lines = load_board(memory, boards, position)
        survey_lines(memory, lexicon, changed_lines)
        survey_subsets(memory, lexicon)
        list_slots(memory)
        bingos[position] = _visit_slots(memory, lexicon, shortlists, moves)
        ends[position] = memory.move_count
        if memory.move_count > len(moves):
            return position
    return len(boards)


@inline
def _visit_slots(memory: Memory, lexicon: Lexicon, shortlists: Int64s, moves: Int64s) -> int:
    """Visit slots by falling bound, until none can reach the floor. Returns the best bingo.

    Bingos go first, so that the best of them is known even when another move beats it.
    """
    memory.floor = memory.kept = 0
    for score in range(SCORES):
        memory.score_counts[score] = 0
    first_move, best_bingo = memory.move_count, NO_MOVE
    for lists in range(SCORES, -1, -SCORES):
        bound = memory.highest_bound
        while bound >= memory.floor:
            slot = memory.first_slot[lists + bound]
            while slot:
                fill_slot(memory, lexicon, slot, shortlists, moves)
                slot = memory.next_slot[slot]
            bound -= 1
        if lists:
            for move in range(first_move, min(memory.move_count, len(moves))):
                best_bingo = min(best_bingo, moves[move])
    return best_bingo
