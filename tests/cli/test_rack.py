import pytest


@pytest.fixture
def rack(tmp_path, lexmill):
    (tmp_path / "words").write_text("Al al aa lab ball")
    return lambda *flags: lexmill("rack", "-w", tmp_path / "words", *flags)


def test_each_spelling_counts_and_the_extra_letter_is_another(rack):
    assert rack("-t", "la").out.splitlines() == [
        'Tiles = "LA"',
        *(f"     {n}: {line}" for n, line in enumerate(["L => AL"] * 2 + ["A => AL"] * 2 + ["AL => LAB"], 1)),
    ]
    assert rack("-t", "la", "-l", "3").out.splitlines()[1:] == ["     1: AL => LAB"]


def test_all_lists_each_word_once_with_its_score(rack):
    assert rack("--tiles", "la", "--all").out.splitlines()[1:] == [
        "     1: AL + B => LAB 5",
        "     2: A + A => AA 2",
        "     3: L + A => AL 2",
    ]


@pytest.mark.parametrize(
    ("tiles", "message"), [("ABCDEFGHIJ", '--tiles "ABCDEFGHIJ" can only be 7 characters'), ("A1", "has '1'")]
)
def test_bad_tiles_are_wrong_usage(tiles, message, rack):
    said = rack("-t", tiles)
    assert (said.status, message in said.err) == (2, True)


def test_anagrams_take_no_extra_letter_and_show_their_blanks(rack):
    assert rack("-t", "lab", "--anagram").out.split()[3:] == ["1:", "LAB", "2:", "AL"]
    assert rack("-t", "l?ab", "--anagram", "-l", 4).out.split()[3:] == ["1:", "BALl"]
    assert rack("-t", "lab", "--anagram", "--all").status == 2
