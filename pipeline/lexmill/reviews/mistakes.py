"""Macondo's classes of mistake, which players know."""

from bisect import bisect_left

CLASSES = ("none", "small", "medium", "large")
_CHANCES_LOST = (0.0025, 0.03, 0.07)  # the most of each class but the last
_POINTS_LOST = (0, 7, 15)
_DECIDED = 100  # a final spread at which the points allowed are doubled


def class_by_chance(lost: float, margin: float) -> str:
    return "none" if lost <= margin else CLASSES[bisect_left(_CHANCES_LOST, lost)]


def class_by_spread(best: int, played: int, is_exact: bool) -> str:
    """From the final spreads that the two moves lead to. An estimate is not trusted with a small loss."""
    if is_exact and is_thrown(best, played):
        return "large"
    if not is_exact and best - played <= _POINTS_LOST[1]:
        return "none"
    is_decided = played >= _DECIDED or best <= -_DECIDED
    return CLASSES[bisect_left(_POINTS_LOST, (best - played) / (1 + is_decided))]


def is_thrown(best: int, played: int) -> bool:
    """Whether a win became a draw or a loss, or a draw a loss."""
    return played <= 0 <= best and played < best
