"""`lexmill suggest`."""

from pipeline import api
from pipeline.cli.console import show
from pipeline.cli.flags import DEFAULT_OUT, Out


def suggest(out: Out = DEFAULT_OUT) -> None:
    """Print settings that join the names which the archive shows to be one player."""
    show(api.suggest(out).removesuffix("\n"))
