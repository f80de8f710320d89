import pytest

from lexmill import read_game
from tests.helpers import HEADER, OPEN

CAT = HEADER + OPEN
COLLINS = (
    HEADER + ">ann: OZ 8G ZO +22 22\n>bob: OU 9G OU +14 14\n>ann: G 10G G +13 35\n>bob: IO 10F O.I +4 18\n"
)


def with_lists(archive, **lists):
    for name, words in lists.items():
        (archive.root / f"{name}.txt").write_text("\n".join(words.split()))
    archive.job.write_text("".join(f'lexicons.{name} = "{name}.txt"\n' for name in lists))
    return archive


@pytest.mark.parametrize(
    ("log", "used"),
    [
        (CAT, "enable [assumed]"),
        (HEADER + ">ann: EEHIOPS 8D SHOPE +22 22\n", "enable [assumed]"),  # only the other list has it
        ("#lexicon NWL23\n" + CAT, "enable [inferred]"),
        ("#lexicon CSW21\n" + CAT, "letterpress [inferred]"),
    ],
)
def test_the_bundled_lists_stand_in_for_their_families(log, used):
    assert f"word list: {used}" in str(read_game(log))


def test_words_choose_the_family_and_a_changed_rival_has_the_log_solved_again(archive):
    with_lists(archive, CSW21="CAT ZO OU ZOG OGI", NWL23="CAT").write({"a.gcg": CAT, "b.gcg": COLLINS}).run()
    assert archive.rows("games", "lexicon_family", "lexicon_from", "has_log") == [
        ("north_american", "assumed", True),
        ("collins", "inferred", True),
    ]
    with_lists(archive, CSW21="CAT ZO OU ZOG OGI", NWL23="CAT ZO OU ZOG OGI").run()
    assert archive.rows("games", "lexicon") == ["NWL23", "NWL23"]


def test_the_year_or_another_name_chooses_the_edition(archive):
    logs = {"2010/a.gcg": CAT, "2024/a.gcg": CAT, "2024/b.gcg": "#lexicon OWL2\n" + CAT}
    with_lists(archive, TWL06="CAT", NWL23="CAT AT").write(logs).run()
    assert archive.rows("games", "lexicon") == ["TWL06", "NWL23", "TWL06"]


def test_a_word_of_another_edition_is_no_phony(archive):
    logs = {"a.gcg": CAT, "b.gcg": CAT.replace("CAT", "ACT"), "c.gcg": "#lexicon NWL23\n" + CAT}
    with_lists(archive, CSW21="CAT", NWL23="AT").write(logs).run()
    assert archive.rows("turns", "phony") == [False, True, True]


def test_a_word_that_came_off_is_never_the_best_move(archive):
    log = CAT + ">ann: ACEHRST -- -10 0\n>bob: ACHIRTU 8G AT +4 4\n"
    with_lists(archive, NWL23="CAT AT").write({"a.gcg": log}).run()
    assert archive.flaws("code", "line") == [("challenged-off", 3)]
    assert archive.rows("turns", "best_score") == [None] * 3


def test_an_entry_of_files_states_a_list_and_rules(archive):
    settings = '[files."a.gcg"]\nwordlist = "own.txt"\nrules = "plain"\n'
    archive.write({"a.gcg": CAT, "b.gcg": CAT, "own.txt": "CAT\n", "lexmill.toml": settings}).run()
    assert archive.rows("games", "lexicon", "lexicon_from", "rules") == [
        ("own", "stated", "plain"),
        ("words", "assumed", "standard"),
    ]


def test_an_english_list_finds_no_phony_in_another_language():
    log = "#tile-distribution french\n" + HEADER + ">ann: AEIOUST 8G OUI +6 6\n"
    assert read_game(log, on_problem=lambda problem: None).turns["phony"].to_list() == [None]
