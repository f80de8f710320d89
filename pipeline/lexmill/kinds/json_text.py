"""JSON as people save it, for the kinds that have such a form."""

import json
from collections.abc import Callable
from typing import Any

from lexmill.support.errors import InputError
from lexmill.support.text import plain_syntax


def parse_json(text: str, make_object: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Any:
    """`make_object` gets the keys and values of each object, repeats included."""
    try:
        return json.loads(plain_syntax(text), object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        line, cause = error.lineno, f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (ValueError, RecursionError):
        line, cause = None, "a number is too long, or the nesting too deep"
    raise InputError(line, "json", f"not valid JSON: {cause}")
