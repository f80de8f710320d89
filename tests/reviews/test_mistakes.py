import pytest

from lexmill.reviews.mistakes import mistake_by_mean_spread, mistake_by_spread, mistake_by_win_chance


@pytest.mark.parametrize(
    ("lost", "margin", "expected"),
    [
        (0.0025, 0, "none"),
        (0.003, 0, "small"),
        (0.03, 0.01, "small"),
        (0.07, 0.01, "medium"),
        (0.071, 0.01, "large"),
        (0.2, 0.2, "none"),
    ],
)
def test_by_chance(lost, margin, expected):
    assert mistake_by_win_chance(lost, margin) == expected


@pytest.mark.parametrize(
    ("best", "played", "proved", "estimated"),
    [
        (0, 0, "none", "none"),
        (30, 23, "small", "none"),
        (30, 15, "medium", "medium"),
        (-30, -46, "large", "large"),
        (1, 0, "large", "none"),  # a win thrown away
        (0, -1, "large", "none"),  # a draw
        (114, 100, "medium", "medium"),  # the bounds are the same in a decided game
        (-100, -130, "large", "large"),
    ],
)
def test_by_spread(best, played, proved, estimated):
    assert [mistake_by_spread(best, played, is_exact) for is_exact in (True, False)] == [proved, estimated]


@pytest.mark.parametrize(
    ("lost", "margin", "late", "early"),
    [
        (0.4, 0, "none", "none"),
        (7.4, 1, "small", "small"),
        (15, 1, "medium", "small"),
        (30, 1, "large", "medium"),
        (31, 1, "large", "large"),
        (31, 31, "none", "none"),
    ],
)
def test_by_mean_spread(lost, margin, late, early):
    assert [mistake_by_mean_spread(lost, margin, bag) for bag in (7, 8)] == [late, early]
