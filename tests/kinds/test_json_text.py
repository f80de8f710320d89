import pytest

from lexmill.kinds.json_text import parse_json
from lexmill.support.errors import InputError


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{"a": 1,\n "b": "ox', 2, "Unterminated string starting at column 7"),
        ("9" * 5000, None, "a number is too long, or the nesting too deep"),
    ],
    ids=["cut short", "endless number"],
)
def test_broken_json_says_where(text, line, cause):
    with pytest.raises(InputError) as raised:
        parse_json(text)
    assert raised.value.problem == (line, "error", "json", f"not valid JSON: {cause}")
