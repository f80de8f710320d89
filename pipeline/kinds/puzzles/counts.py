"""Lines of numbers: the size of the grid, the number of words, or labels for the columns."""

import re

from pipeline.errors import InputError, Warn, counted
from pipeline.kinds.puzzles.looks import Form, Line

_PAIR = re.compile(r"\d\s*(?:[x×*]|by)\s*\d", re.I)


def numbers_in(lines: list[Line]) -> list[tuple[Line, list[int]]]:
    counts = []
    for line in lines:
        if line.form is Form.NUMBERS:
            numbers = [int(digits[:12]) for digits in re.findall(r"\d+", line.text)]
            are_labels = (
                len(numbers) > 3 or numbers in ([0, 1, 2], [1, 2, 3]) or max(numbers, default=0) > 10**9
            )
            if numbers and not are_labels:
                counts.append((line, numbers))
    return counts


def check_size(lines: list[Line], width: int, height: int, entries: int, warn: Warn) -> None:
    """Numbers above the grid. A height that is wrong means that rows were lost, so it is an error."""
    counts = numbers_in(lines)
    every = [number for _, numbers in counts for number in numbers]
    for line, numbers in counts:
        if len(numbers) == 2 and sorted(numbers) != sorted((width, height)):
            if _PAIR.search(line.text) or entries not in numbers or height not in numbers:
                raise _wrong_size(line, f"{numbers[0]}x{numbers[1]}", f"is {width}x{height}")
        elif height not in every and numbers != [entries] and height / 3 <= numbers[0] <= height * 8:
            raise _wrong_size(line, counted(numbers[0], "row"), f"has {height}")
        elif len(numbers) == 1 and every.count(width) == 2 and width not in (height, entries):
            raise _wrong_size(line, counted(width, "row"), f"has {height}")
        elif odd := [number for number in numbers if number not in (width, height, entries)]:
            warn(line.number, "count", f"{odd[0]} is neither a side of the grid nor the number of words")


def check_word_count(lines: list[Line], width: int, height: int, entries: int, warn: Warn) -> None:
    """Numbers below the grid."""
    for line, numbers in numbers_in(lines):
        if entries not in numbers and sorted(numbers) != sorted((width, height)):
            warn(
                line.number,
                "count",
                f"this line promises {counted(numbers[0], 'word')}, but the list has {entries}",
            )


def _wrong_size(line: Line, promised: str, actual: str) -> InputError:
    return InputError(
        line.number, "grid-size", f"this line promises a grid of {promised}, but the grid {actual}"
    )
