import gzip

import pytest

from lexmill.lexicon.wordlist import open_wordlist, read_entries
from lexmill.support.errors import LexmillError

WORDS = ["aa", "bee", "cat", "dog", "eel", "fox"]
DEFINED = "".join(f"{word} a kind of thing, or so [n -S]\n" for word in WORDS)


def entries(tmp_path, content, layout="auto"):
    (tmp_path / "list").write_bytes(content if isinstance(content, bytes) else content.encode())
    found, notes = read_entries(open_wordlist(tmp_path / "list", layout))
    return sorted(entry.lower() for entry in found), notes


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(WORDS),
        "\r\n".join(WORDS).upper().encode("utf-16"),
        gzip.compress("\n".join(WORDS).encode(), mtime=0),
        "# a comment\n" + " # another\n".join(WORDS),
        "Dog, “bee” (cat)—fox.\nEel: aa!",
        "aa bee\ncat dog\neel fox\n",
        "".join(f"{number}. {word}\n" for number, word in enumerate(WORDS, 1)),
        "aa;bee,cat\tdog|eel fox",
    ],
)
def test_every_word_counts(content, tmp_path):
    assert entries(tmp_path, content) == (WORDS, [])


def test_a_sorted_list_in_columns_has_no_definitions(tmp_path):
    words = [first + second for first in "ab" for second in "abcdefgh"]
    assert entries(tmp_path, "".join(f"{a}\t{b}\n" for a, b in zip(words[:8], words[8:], strict=True))) == (
        words,
        [],
    )


@pytest.mark.parametrize("content", [DEFINED, DEFINED.upper(), DEFINED.replace(" a kind", ",a kind")])
def test_definitions_are_left_out_and_it_says_so(content, tmp_path):
    found, (note,) = entries(tmp_path, content)
    assert found == WORDS
    assert "--wordlist-format words" in note


def test_definitions_may_have_a_heading_or_a_word_out_of_order(tmp_path):
    assert entries(tmp_path, "word,definition\n" + DEFINED)[0] == WORDS
    words = [*(first + second for first in "bc" for second in "aeiouy"), "ax"]
    assert entries(tmp_path, "".join(f"{word} some sound\n" for word in words))[0] == sorted(words)


def test_the_option_settles_it(tmp_path):
    assert "thing" in entries(tmp_path, DEFINED, "words")[0]
    assert entries(tmp_path, "zoo a park\nant an insect", "definitions") == (["ant", "zoo"], [])


def test_a_title_is_left_out_and_it_says_so(tmp_path):
    found, (note,) = entries(tmp_path, "My club words\n\n" + "\n".join(WORDS))
    assert found == WORDS
    assert "'My club words'" in note


@pytest.mark.parametrize("content", [bytes(range(30)), gzip.compress(b"cat\n" * 99, mtime=0)[:-9]])
def test_a_broken_list_is_named(content, tmp_path):
    with pytest.raises(LexmillError, match=r"word list .*list"):
        entries(tmp_path, content)
