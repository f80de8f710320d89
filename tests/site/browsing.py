"""What the tests in a browser share."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

everywhere = pytest.mark.parametrize("base", ["disk", "server"], indirect=True)


def address(site, pattern):
    (path,) = site.glob(pattern)
    return path.relative_to(site).as_posix()


def highlighted(board):
    """The letters of the move that a board shows."""
    return board.locator(".new text:not(.value)")
