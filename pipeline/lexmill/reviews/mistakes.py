"""The class of a reviewed move's mistake. The classes and their bounds are Macondo's, which players know.

Unlike Macondo, we call no loss a mistake that is within its margin of error.
"""

from bisect import bisect_left

from lexmill.tables.verdicts import MISTAKES

_CHANCES_LOST = (0.0025, 0.03, 0.07)  # the most of each class but the last
_POINTS_LOST = (0, 7, 15)
_POINTS_LOST_WHEN_DECIDED = (0, 15, 30)  # with a bag of more than _LATE_BAG tiles
_LATE_BAG = 7


def mistake_by_win_chance(lost: float, margin: float) -> str:
    return "none" if lost <= margin else MISTAKES[bisect_left(_CHANCES_LOST, lost)]


def mistake_by_mean_spread(lost: float, margin: float, bag: int) -> str:
    """Class a move before the endgame, where the chances of winning cannot tell it from the best."""
    bounds = _POINTS_LOST_WHEN_DECIDED if bag > _LATE_BAG else _POINTS_LOST
    return "none" if lost <= margin else MISTAKES[bisect_left(bounds, int(lost + 0.5))]


def mistake_by_spread(best: int, played: int, is_exact: bool) -> str:
    """Class an endgame move by the final spreads. An estimate is not trusted with a small loss."""
    if is_exact and is_thrown(best, played):
        return "large"
    if not is_exact and best - played <= _POINTS_LOST[1]:
        return "none"
    return MISTAKES[bisect_left(_POINTS_LOST, best - played)]


def is_thrown(best: int, played: int) -> bool:
    """Return whether, by the final spreads, a win became a draw or a loss, or a draw a loss."""
    return played <= 0 <= best and played < best
