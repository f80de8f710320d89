import pytest

from lexmill.reviews.mistakes import class_by_chance, class_by_spread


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
    assert class_by_chance(lost, margin) == expected


@pytest.mark.parametrize(
    ("best", "played", "proved", "estimated"),
    [
        (0, 0, "none", "none"),
        (30, 23, "small", "none"),
        (30, 15, "medium", "medium"),
        (-30, -46, "large", "large"),
        (1, 0, "large", "none"),  # a win thrown away
        (0, -1, "large", "none"),  # a draw
        (114, 100, "small", "small"),  # decided either way
        (-100, -130, "medium", "medium"),
        (113, 99, "medium", "medium"),
    ],
)
def test_by_spread(best, played, proved, estimated):
    assert [class_by_spread(best, played, is_exact) for is_exact in (True, False)] == [proved, estimated]
