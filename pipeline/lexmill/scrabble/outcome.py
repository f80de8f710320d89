"""Who won: one rule for every variant."""

from collections.abc import Iterator, Sequence


def outcomes(scores: Sequence[int], finished: bool) -> Iterator[tuple[int | None, str | None]]:
    """Yield each player's spread over the best of the others, and the result if the game is finished."""
    for seat, score in enumerate(scores):
        others = [*scores[:seat], *scores[seat + 1 :]]
        spread = score - max(others) if others else None
        is_decided = finished and spread is not None
        yield spread, ("draw" if not spread else "win" if spread > 0 else "loss") if is_decided else None
