"""The search over a batch of positions."""

from pipeline.jit.kernels import inline, kernel
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.spelling import Codes
from pipeline.scrabble.search.board import load_board, survey_lines
from pipeline.scrabble.search.bounds import list_slots
from pipeline.scrabble.search.fill import fill_slot
from pipeline.scrabble.search.memory import AHEAD, DOWN, SCORES, Memory
from pipeline.scrabble.search.packing import NO_MOVE
from pipeline.scrabble.search.rack import load_rack, survey_subsets
from pipeline.scrabble.search.shortlist import is_shortlisted, list_signatures, make_room
from pipeline.scrabble.search.slot import slot_at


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
        memory.bound, memory.upcoming = memory.highest_bound + 1, 0
        most = 1  # few at first, because the first moves found raise the floor the most
        while memory.bound >= memory.floor:
            count = _queue_slots(memory, lexicon, lists, most)
            for queued in range(count):
                fill_slot(memory, lexicon, queued, shortlists, moves)
            make_room(memory, lexicon, shortlists)
            most = min(2 * most, AHEAD)
        if lists:
            for move in range(first_move, min(memory.move_count, len(moves))):
                best_bingo = min(best_bingo, moves[move])
    return best_bingo


@inline
def _queue_slots(memory: Memory, lexicon: Lexicon, lists: int, most: int) -> int:
    """Take the next slots that may have a word. While the others are prepared, each one's words arrive."""
    count = 0
    while count < most:
        index = _next_slot(memory, lists)
        if not index:
            break
        slot = slot_at(memory, index)
        # One tile that makes words both ways is one move, and it is listed across.
        is_repeat = slot.line & DOWN and slot.size == 1 and slot.gaps & memory.crossed[slot.line]
        if is_repeat or slot.end - slot.start < 2:
            continue
        lacking = memory.floor - memory.slot_base[index]
        least_value = int((lacking - 1) / slot.multiplier) + 1 if lacking > 0 else 0
        first = last = memory.queued_signatures[count]
        if memory.rack_blanks < 3 and not is_shortlisted(memory, slot, least_value):
            last = list_signatures(memory, lexicon, slot, least_value, first)
            if last == first:
                continue
        memory.queued_slot[count], memory.queued_least[count] = index, least_value
        count += 1
        memory.queued_signatures[count] = last
    return count


@inline
def _next_slot(memory: Memory, lists: int) -> int:
    """0 once no slot can reach the floor."""
    bound, index = memory.bound, memory.upcoming + 0
    while not index and bound >= memory.floor:
        bound -= 1
        index = memory.first_slot[lists + max(bound, 0)] + 0
    memory.bound, memory.upcoming = bound, memory.next_slot[index]
    return index if bound >= memory.floor else 0
