"""Line up columns of text. Nothing is wrapped or cut, so a pipe or a log gets every character."""

from collections.abc import Container, Iterable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal

from rich.cells import cell_len


def in_tenths(number: float) -> str:
    """Format a number with one decimal. A half rounds away from zero, as on the report's pages."""
    return str(Decimal(str(number)).quantize(Decimal("0.1"), ROUND_HALF_UP) + 0)


def align_columns(
    columns: Iterable[Sequence[str]], to_the_right: Container[int] = (), ruled: bool = False
) -> Iterator[str]:
    """Yield the lines of a table whose columns line up. If `ruled`, a line of dashes follows the first.

    Rich only measures: its own Table takes a hundred times as long, and a query may have a million rows.
    """
    padded = []
    for number, cells in enumerate(columns):
        widths = list(map(cell_len, cells))
        widest, pad = max(widths, default=0), str.rjust if number in to_the_right else str.ljust
        padded.append([pad(cell, len(cell) + widest - own) for cell, own in zip(cells, widths, strict=True)])
        padded[-1][1:1] = ["-" * widest] * ruled
    return ("  ".join(cells).rstrip() for cells in zip(*padded, strict=True))
