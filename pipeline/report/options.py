"""What a user can choose: the flags of `lexmill report`, and the `[report]` table of a job file."""

import datetime
from typing import Annotated

import msgspec

MOST_GAMES = 1_000_000_000


class ReportOptions(msgspec.Struct, frozen=True):
    title: str = "Leaderboards"
    min_games: Annotated[int, msgspec.Meta(ge=1, le=MOST_GAMES)] = 1
    events: tuple[str, ...] = ()  # none: all
    players: tuple[str, ...] = ()  # none: all
    since: datetime.date | None = None
    until: datetime.date | None = None
