"""Lining up rows of text, without the heavy imports of `tables`."""

from collections.abc import Container, Iterator, Sequence


def aligned(rows: Sequence[Sequence[str]], to_the_right: Container[int]) -> Iterator[str]:
    """`to_the_right` are the columns that hold numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(widths[n]) if n in to_the_right else cell.ljust(widths[n])
            for n, cell in enumerate(row)
        )
        yield "  ".join(cells).rstrip()
