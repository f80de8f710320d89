"""All that a package needs to add a kind of input. docs/plug-ins.md is its manual."""

from lexmill.kinds.kind import Kind
from lexmill.leaderboards.columns import Field
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard
from lexmill.settings.context import Context
from lexmill.support.errors import InputError
from lexmill.support.text import Document
from lexmill.tables.table import Column, Table

__all__ = [
    "Column",
    "Context",
    "Document",
    "Field",
    "InputError",
    "Kind",
    "QueryContext",
    "Table",
    "leaderboard",
]
