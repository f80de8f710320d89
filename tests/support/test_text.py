import random
import unicodedata

import pytest

from lexmill.kinds.registry import document_of
from lexmill.support.errors import InputError
from lexmill.support.text import column_name, decode, name_key, parse_json, plain_syntax, start_of

TEXT = "#player1 zoé Zoé “Z”\nline two\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_any_encoding_and_line_end(encoding, line_end):
    assert decode((TEXT * 4).replace("\n", line_end).encode(encoding)) == TEXT * 4


def test_accents_are_composed_and_invisible_characters_go():
    assert decode(unicodedata.normalize("NFD", "zoé\u00a0a\u200bb").encode()) == "zoé ab"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_that_reads_like_no_language_is_never_misread(encoding):
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("AAÉÈÀÇÑÜÖÄßéèàçñüöä·–“”?  \n", k=chance.randint(1, 40)))
        if encoding != "cp1252" or text.encode(encoding).decode(errors="replace").count("\ufffd"):
            assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("saved_as", ["iso8859-2", "utf-8", "utf-16"])
def test_a_logs_declared_encoding_is_obeyed_unless_it_is_unicode(saved_as):
    text = "#character-encoding ISO-8859-2\nŁÓDŹ"
    assert document_of("g.gcg", text.encode(saved_as)).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_the_start_of_a_file_stops_between_characters(encoding):
    text = "aŁ李" * 20
    for size in range(20, 60, 4):
        start = decode(start_of(text.encode(encoding), size))
        assert len(start) > 2
        assert text.startswith(start)


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(100), "ab\ncd".encode("utf-16")[:-1], TEXT.encode("utf-16-le")],
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError):
        decode(data)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("a = “Bot’s cup”\nb = ‘x’\nc = –3", "a = \"Bot's cup\"\nb = 'x'\nc = -3"),
        ("[\"a – “b”\", “it's”, “c's”]", '["a – “b”", "it\'s", "c\'s"]'),
        ("a = '''\n“x”\n''' # it's\nb = '–'", "a = '''\n“x”\n''' # it's\nb = '–'"),
    ],
)
def test_curly_quotes_are_syntax_unless_they_stand_in_straight_ones(written, plain):
    assert plain_syntax(written) == plain


def test_names_match_regardless_of_case_underscores_and_spacing():
    assert len({name_key(name) for name in ("Hook O'Bot", "hook_o’bot", " HOOK  O'BOT", "HookO'Bot")}) == 1
    assert name_key("Zoé") != name_key("Zoe")


def test_columns_go_on_after_z():
    assert [column_name(x) for x in (0, 25, 26, 51, 52, 99)] == ["A", "Z", "AA", "AZ", "BA", "CV"]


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
    assert raised.value.problem == (line, "error", "json", f"not valid JSON: {cause}", None)


@pytest.mark.parametrize(
    ("text", "encoding"), [("Zoë Bot", "mac-roman"), ("Бот", "mac-cyrillic"), ("# ボット", "shift_jis")]
)
def test_a_stated_encoding_outranks_latin_1(text, encoding):
    assert decode(text.encode(encoding), encoding) == text
