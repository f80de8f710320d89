"""What a user can choose about solving and generating: the `[search]` and `[generate]` settings."""

import msgspec


class SearchOptions(msgspec.Struct, frozen=True):
    pass


class GenerateOptions(msgspec.Struct, frozen=True):
    pass
