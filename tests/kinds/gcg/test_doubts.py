import pytest

import lexmill
from lexmill.kinds.gcg.trace import gcg_trace
from lexmill.site.game_viewer import _turn_tables
from lexmill.tables.verdicts import with_verdicts
from tests.helpers import HEADER

CHEW = ">bob: ACEHRUW 8H CHEW +24 24\n"
BLIND_EXCHANGE = f">ann: ?EGNOST -?EG +0 0\n{CHEW}>ann: AT H8 .AT +5 5\n"


def first_turn(archive, events):
    archive.write({"g.gcg": HEADER + events}).solve()
    return archive.table("turns").row(0, named=True)


def test_the_exchange_of_a_player_whose_tiles_are_unknown_is_a_guess(archive):
    turn = first_turn(archive, BLIND_EXCHANGE)
    assert (turn["rack_status"], turn["tiles"], turn["tiles_used"]) == ("unreliable", None, 3)
    assert [best is not None for best in archive.rows("turns", "best_score")] == [False, True, False]
    game = archive.table("games").row(0, named=True)
    line = list(gcg_trace(game, archive.table("scores"), archive.table("turns")))[2]
    assert line.split() == ["1", "Ann", "exchange", "3", "+0", "0", "rack", "in", "doubt"]


def test_no_bingo_is_missed_from_a_rack_that_the_next_one_disproves(archive):
    turn = first_turn(archive, f">ann: AEINRST -2 +0 0\n{CHEW}>ann: ADGOOPT H8 .OOP +8 8\n")
    assert (turn["rack_status"], turn["bingo_missed"]) == ("unreliable", None)


@pytest.mark.parametrize(
    ("first", "next_rack", "status"),
    [
        ("AEINRST -2 +0 0", "AINOORT", "full"),
        ("AEINRST -ES +0 0", "AINOORT", "full"),
        ("AEINRST -EI +0 0", "AINOORT", "unreliable"),
        ("AEINRST - +0 0", "AEINRST", "full"),
        ("AEINRST - +0 0", "AEINRTU", "unreliable"),
        ("AEINRST - +0 0", "AT", "unreliable"),
        ("?ACEHRS 8G CAt +8 8", "AEHORST", "full"),
        ("?ACEHRS 8G CAt +8 8", "AEHOOST", "unreliable"),
        ("?ACEHRS 8G CAt +8 8", "AOT", "full"),
        ("?ACEHRS 8G CAt +8 8", "AOOT", "unreliable"),
        ("ACEHRST 8G CTA +10 10\n>ann: ACEHRST -- -10 0", "ACEHRST", "full"),
        ("ACEHRST 8G CTA +10 10\n>ann: ACEHRST -- -10 0", "AEHORST", "unreliable"),
        ("AEINRST 8H STAINRE +66 66\n>ann: AEINRST -- -66 0", "AEHORST", "full"),
    ],
)
def test_the_tiles_kept_must_fit_on_the_next_rack(first, next_rack, status, archive):
    turn = first_turn(archive, f">ann: {first}\n>bob: - +0 0\n>ann: {next_rack} 9G AT +4\n")
    assert (turn["rack_status"], turn["best_score"] is not None) == (status, status == "full")


def test_a_known_rack_on_the_next_play_bears_out_an_exchange(archive):
    later = ">bob: - +0 24\n>ann: S H8 ...S +6 11\n>bob: - +0 24\n>ann: O 10H .O +2 13\n"
    turn = first_turn(archive, BLIND_EXCHANGE.replace(" AT H8", " AAINOST H8") + later)
    assert (turn["rack_status"], turn["tiles"]) == ("full", "?EG")


def test_a_rack_that_was_filled_in_disproves_no_other(archive):
    events = ["ACEHRST 8G CAT +10", "IIIIUUU -UUU +0", "S 8G ...S +6", "O G8 .O +4"]
    first_turn(archive, "".join(f">ann: {event}\n>bob: - +0\n" for event in events))
    assert archive.rows("turns", "rack_status", seat=1) == ["full", "unreliable", "partial", "partial"]


@pytest.mark.parametrize(("score", "is_hinted"), [(15, True), (20, True), (16, False), (5, False)])
def test_five_or_ten_points_too_many_may_be_a_challenge_bonus(score, is_hinted, archive):
    first_turn(archive, f">ann: ACEHRST 8G CAT +{score} {score}\n")
    (message,) = archive.rows("problems", "message", code="score-differs")
    assert ("may be a challenge bonus" in message) == is_hinted


def test_the_page_of_a_game_has_neither_the_rack_nor_the_tiles_of_a_guessed_exchange(archive):
    first_turn(archive, BLIND_EXCHANGE)
    tables = _turn_tables(with_verdicts(archive.table("turns").lazy()).with_columns(of=0))
    assert tables["turns"].collect()["rack"].to_list() == [None, "ACEHRUW", "AT"]
    assert tables["extras"].collect()["tiles"].drop_nulls().is_empty()


def test_nor_has_the_log_that_a_review_writes():
    found = lexmill.review(
        HEADER + BLIND_EXCHANGE, on_problem=lambda problem: None, iterations=20, candidates=2
    )
    guessed = BLIND_EXCHANGE.split()[1:3]
    assert guessed[1].startswith("-")
    for text in (found.gcg(), str(found)):
        assert not set(guessed) & set(text.split())
    turn = lexmill.read_game(found.gcg(), on_problem=lambda problem: None).turns.row(0, named=True)
    assert (turn["kind"], turn["rack"], turn["tiles_used"]) == ("exchange", None, len(guessed[1]) - 1)
