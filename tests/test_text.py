import unicodedata

import pytest

from pipeline.errors import InputError
from pipeline.text import decode, name_key

TEXT = "#player1 zoé Zoé “Z”\nline two\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_any_encoding_and_line_end(encoding, line_end):
    assert decode((TEXT * 4).replace("\n", line_end).encode(encoding)) == TEXT * 4


def test_accents_are_composed_and_invisible_characters_go():
    assert decode(unicodedata.normalize("NFD", "zoé\u00a0a\u200bb").encode()) == "zoé ab"


def test_a_declared_encoding_is_obeyed():
    assert decode("#character-encoding ISO-8859-2\nŁÓDŹ".encode("iso8859-2")).endswith("ŁÓDŹ")


def test_lines_may_differ_in_encoding():
    assert decode("zoé\n".encode() + "zoé\n".encode("latin-1")) == "zoé\nzoé\n"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(100), "ab\ncd".encode("utf-16")[:-1]]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError):
        decode(data)


def test_names_match_regardless_of_case_underscores_and_spacing():
    assert len({name_key(name) for name in ("Hook O'Bot", "hook_o’bot", " HOOK  O'BOT", "HookO'Bot")}) == 1
    assert name_key("Zoé") != name_key("Zoe")
