"""`lexmill suggest`."""

import lexmill
from lexmill.cli.console import show
from lexmill.cli.flags import DEFAULT_OUT, Out


def suggest(out: Out = DEFAULT_OUT) -> None:
    """Print settings that join the names which the archive shows to be one player."""
    show(lexmill.suggest(out).removesuffix("\n"))
