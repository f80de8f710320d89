"""Show a Scrabble+ game turn by turn, as `lexmill score` prints it."""

from collections.abc import Iterable, Iterator

from lexmill.kinds.plus.reader import PlusLog
from lexmill.kinds.plus.scoring import LEFTOVER_COST, SEATS, PlusResult, deal
from lexmill.support.aligning import align_columns


def plus_trace(log: PlusLog, result: PlusResult) -> Iterator[str]:
    """Yield a table of the hand sizes, the bag and the scores after each word, and then the final score."""
    hands, bag = deal(log.hand_size, log.tile_count)
    rows = [("Hands", "Bag", "Word", "Scores"), (_spaced(hands), str(bag), "", _spaced([0] * SEATS))]
    rows += [(_spaced(turn.hands), str(turn.bag), turn.word, _spaced(turn.totals)) for turn in result.turns]
    yield from align_columns(zip(*rows, strict=True), to_the_right=[1])
    if result.finished:
        yield f"Tiles left cost {_spaced(LEFTOVER_COST * hand for hand in result.turns[-1].hands)}"
    else:
        yield "The game is unfinished."
    yield f"Final score {_spaced(result.scores)}"


def _spaced(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))
