"""lexmill: word-game archives in, Parquet tables and leaderboards out.

Installed as the package `lexmill`, which is `pipeline.api` under its public name.
"""

from typing import TYPE_CHECKING

from pipeline import __version__ as __version__

if TYPE_CHECKING:
    from pipeline.api import *  # noqa: F403
else:
    from pipeline.api import __all__, __dir__, __getattr__  # noqa: F401
