import pytest

from tests.helpers import GAME, HEADER, OPEN

TO_400 = ">ann: ACEHRST 8G CAT +400 400\n>bob: S 8G ...S +400 400\n"


def played(archive, events, header=HEADER):
    archive.write({"g.gcg": header + events}).solve()
    return archive.table("turns").rows(named=True)


def check(turn, **expected):
    assert {column: turn[column] for column in expected} == expected


def test_a_turn_is_replayed_and_graded(archive):
    first, second, third = played(archive, GAME, header="")
    check(first, move="8G CAT", x=6, y=7, vertical=False, words="CAT", tiles="CAT", tiles_used=3, bingo=False)
    check(first, best_move="8C CHARTS", best_score=30, points_missed=20, bingo_missed=False)
    check(second, word="EDITORS", words="EDITORS CATS", tiles="EDItORS", bingo=True, computed_score=67)
    check(second, board="15/15/15/15/15/15/15/6CAT6/15/15/15/15/15/15/15", bingo_missed=False)
    check(third, move="4I HIRE", tiles="HRE", total=24, computed_total=24, rack_status="full")
    assert archive.rows("scores", "player", "score", "outcome", "turns", "graded_turns") == [
        ("Ann", 24, None, 2, 2),
        ("Bob", 67, None, 1, 1),
    ]


@pytest.mark.parametrize("play", ["8G CATS", "8G ...S", "8g (CAT)S", "8G catS", "8J S", "J8 S"])
def test_tiles_on_the_board_may_be_written_any_way(play, archive):
    turn = played(archive, f"{OPEN}>bob: DEIORSU {play} +6 6")[1]
    check(turn, move="8G CATS", tiles_used=1, computed_score=6)
    assert archive.flaws("code") == []


def test_a_missed_bingo_is_shown(archive):
    turn = played(archive, f"{OPEN}>bob: DEIORST - +0 0")[1]
    check(turn, kind="pass", bingo_missed=True, points_missed=turn["best_bingo_score"])
    assert turn["best_bingo"].split()[1] in ("EDITORS", "STEROID")


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (">bob:  - +0 0", {"kind": "pass", "rack_status": "unknown", "best_score": None}),
        (">bob: IIIU -4 +0 0", {"kind": "exchange", "tiles": None, "tiles_used": 4, "best_score": None}),
        (
            ">bob: IIUUVVW -IIUUVVW +0 0",
            {"kind": "exchange", "tiles_used": 7, "bingo": None, "best_score": 0},
        ),
        (">bob: S 8G ...S +6 6", {"rack_status": "partial", "best_score": None}),
        (
            ">bob: ABCDEFG 8G ...S +6 6",
            {"rack_status": "unreliable", "computed_score": 6, "best_score": None},
        ),
        (">bob: ABCDEFGS 8G ...S +6 6", {"rack_status": "unreliable", "best_score": None}),
        (">bob: ABCDEFZ 8G ...Z +15 15", {"invalid_words": "CATZ", "points_missed": 0}),
    ],
)
def test_only_full_racks_are_graded(event, expected, archive):
    check(played(archive, OPEN + event)[1], **expected)


def test_a_withdrawn_play_keeps_its_row_and_frees_its_squares(archive):
    play, withdrawal, again = played(archive, f"{OPEN}>ann: ACEHRST -- -10 0\n>bob: ACEHRST 8G ACT +10 10")
    check(play, kind="play", withdrawn=True, points_missed=30)
    check(withdrawal, kind="withdrawn", computed_score=-10, computed_total=0)
    check(again, computed_score=10, withdrawn=False)


def test_the_recorded_score_decides_and_the_difference_is_a_warning(archive):
    (turn,) = played(archive, ">ann: ACEHRST 8G CAT +12 12")
    check(turn, score=12, computed_score=10)
    assert archive.flaws("line", "severity", "code") == [(3, "warning", "score-differs")]
    assert archive.rows("scores", "score") == [12, 0]


@pytest.mark.parametrize(
    ("ending", "scores"),
    [
        (">ann:  (challenge) +5 405\n>ann:  (DGU) +10 415", [(415, "win"), (400, "loss")]),
        (">ann: (DGU) +5 405\n>bob: DGU (DGU) -5 395", [(405, "win"), (395, "loss")]),
        (">ann: (DGU) +10 410\n>ann: (time) -10 400", [(400, "draw"), (400, "draw")]),
        (">ann: DGU (DGU) -5 395", [(395, "loss"), (400, "win")]),
        (">ann: (Q) +20 420\n>bob: S 8F S.... +7 407", [(420, None), (407, None)]),
        (">ann: (time) -10 390", [(390, None), (400, None)]),
    ],
)
def test_endings(ending, scores, archive):
    turns = played(archive, TO_400 + ending, "#incomplete\n" + HEADER)
    assert archive.rows("scores", "score", "outcome") == scores
    assert archive.rows("games", "finished") == [scores[0][1] is not None]
    assert all(turn["computed_score"] == turn["score"] for turn in turns if turn["kind"] == "end_rack")
    assert set(archive.flaws("severity")) == {"warning"}


def test_tiles_that_do_not_add_up_are_a_warning(archive):
    played(archive, OPEN + ">ann: (DGU) +10 20")
    assert archive.flaws("message") == ["the board and the leftover tiles come to 6; the set has 100"]


@pytest.mark.parametrize(
    "play", ["8N DOG", "8G DOG", "9G D.G", "8G CAT", "9G D1G", "Z9 DOG", "99A DOG", "9G " + "A" * 200]
)
def test_an_impossible_play_ends_the_game_there(play, archive):
    assert len(played(archive, f"{OPEN}>bob: DOG {play} +5 5\n>ann: (Q) +20 30")) == 1
    assert archive.flaws("line", "code") == [(4, "impossible-play")]
    assert archive.rows("scores", "score", "outcome") == [(10, None), (0, None)]


def test_an_opening_off_centre_is_reported_and_kept(archive):
    assert len(played(archive, ">ann: A 1A A +0 0\n>bob: T 1A .T +2 2")) == 2
    assert archive.flaws("line", "code") == [(3, "illegal-play")]


def test_turns_after_a_play_that_cannot_be_read_are_not_graded(archive):
    turns = played(archive, f"{OPEN}>bob: DEIORSU 8? CATS +6 6\n>ann: ACEHRST - +0 10")
    assert [turn["best_score"] for turn in turns] == [30, None]


def test_notes_stay_with_their_play(archive):
    assert played(archive, f"{OPEN}#note one\n#note two\nthree")[0]["note"] == "one\ntwo\nthree"


@pytest.mark.parametrize(
    ("pragma", "computed"),
    [("#game-type wordsmog", 10), ("#game-type x", None), ("#tile-distribution x", None)],
)
def test_what_cannot_be_graded_keeps_its_recorded_scores(pragma, computed, archive):
    turns = played(archive, ">ann: ACEHRST 8G TCA +10 10\n>ann: (Q) +20 30", f"{pragma}\n{HEADER}")
    check(turns[0], word="TCA", computed_score=computed, best_score=None, invalid_words=None)
    assert archive.rows("scores", "score", "outcome") == [(30, "win"), (0, "loss")]
    assert 1 in archive.flaws("line")


@pytest.mark.parametrize(
    ("pragma", "play", "rules", "move"),
    [
        ("#tile-distribution spanish", "[CH]OO? 8G [CH]O[ch]O +14 14", "spanish", "8G [CH]O[ch]O"),
        ("#tile-distribution catalan", "ANYL·L 8G ANY +22 22", "catalan", "8G A[NY]"),
        ("#game-type classic_super", "ACT 11J CAT +10 10", "super", "11J CAT"),
        ("#title no tile set", "ŁZA 8G ŁZA +10 10", "polish", "8G ŁZA"),
    ],
)
def test_other_tile_sets_and_boards(pragma, play, rules, move, archive):
    (turn,) = played(archive, f">ann: {play}", f"{pragma}\n{HEADER}")
    check(turn, move=move, computed_score=turn["score"], rack_status="partial")
    assert archive.rows("games", "rules") == [rules]


def test_a_game_with_no_events_has_its_players(archive):
    assert played(archive, "") == []
    assert archive.rows("scores", "player", "score", "outcome") == [("Ann", 0, None), ("Bob", 0, None)]


@pytest.mark.parametrize(
    ("pragma", "exchange", "warns"),
    [
        ("", "IIUUVVW -7", False),
        ("", "IIUUVVW -8", True),
        ("", "-" + "9" * 30, True),
        ("", "-IIUUVVW", False),
        ("", "-IIUUVVWW", True),
        ("#tile-distribution spanish", "-[CH][LL]AEIOU", False),
        ("#tile-distribution spanish", "-CHLLAEIOU", False),
    ],
)
def test_an_exchange_of_more_than_a_rack_is_a_warning(pragma, exchange, warns, archive):
    _, turn = played(archive, f"{OPEN}>bob: {exchange} +0 0", f"{pragma}\n{HEADER}")
    check(turn, kind="exchange")
    assert archive.flaws("line", "severity", code="exchange") == [(5, "warning")] * warns


def test_the_name_of_the_physical_tile_set_changes_nothing(archive):
    check(played(archive, "#tile-set wooden\n" + OPEN)[0], computed_score=10, best_score=30)
    assert (archive.rows("games", "pragmas"), archive.flaws("code")) == (["#tile-set wooden"], [])


def test_repeated_descriptions_are_joined(archive):
    played(archive, "#description Round 2\n#description Table 5\n" + OPEN)
    assert archive.rows("games", "description") == ["Round 2 Table 5"]


@pytest.mark.parametrize("quoted", ["> 8D CHARTS +30 is better", ">", ">> yes", "> Engine: 8D CHARTS +30"])
def test_a_note_may_quote(archive, quoted):
    first, second = played(archive, f"{OPEN}#note see\n{quoted}\nmore\n>bob: DEIORSU 8G ...S +6 6")
    assert (first["note"], archive.flaws("code")) == (f"see\n{quoted}\nmore", [])
    assert second["best_score"] is not None


@pytest.mark.parametrize("broken", [">bob: DEIORSU 8G ...S six", ">Bob DEIORSU 8G ...S +6 6"])
def test_a_broken_event_after_a_note_is_no_quotation(archive, broken):
    played(archive, f"{OPEN}#note see\n{broken}")
    assert archive.flaws("code") == ["event"]


@pytest.mark.parametrize(
    ("rack", "surplus"), [("AEQQSTU", "2 of Q"), ("AECCSTU", "3 of C"), ("AE???ST", "3 of ?")]
)
def test_a_rack_that_the_set_cannot_supply_is_not_graded(archive, rack, surplus):
    check(played(archive, f"{OPEN}>bob: {rack} 8G ...S +6 6")[1], rack_status="unreliable", best_score=None)
    (message,) = archive.flaws("message")
    assert message.startswith(f"the board and rack hold {surplus} (the set has")


def test_a_surplus_on_the_board_alone_stops_no_grading(archive):
    turns = played(archive, ">ann: ZZ 8G ZZ +40 40\n>bob: DEIORSU - +0 0")
    assert (turns[1]["rack_status"], archive.flaws("code")) == ("full", [])


@pytest.mark.parametrize(
    ("event", "status", "flaws"),
    [("AC__RST 8G CHAT +18 18", "partial", ["rack"]), ("AC_HRST 8G CHeAT +18 18", "full", [])],
)
def test_an_underscore_is_an_unknown_tile_unless_it_is_played_as_a_blank(archive, event, status, flaws):
    (turn,) = played(archive, f">ann: {event}")
    assert (turn["rack_status"], turn["best_score"] is None) == (status, status == "partial")
    assert archive.flaws("code") == flaws


@pytest.mark.parametrize(
    ("language", "events", "tiles_used"),
    [
        ("spanish", "AELLOST 8G LLE +0 0", [3]),
        ("spanish", "AELLOSTU 8G LLE +0 0", [2]),
        ("spanish", "LLE 8G LLE +0 0", [2]),
        ("spanish", "LLE 8G LLE +0 0\n>bob: [CH]A -[CH] +0 0", [3, 1]),
        ("spanish", "AELLOST -LL +0 0\n>bob: AERROSTU -RR +0 0", [2, 1]),
        ("catalan", "AEIOL·LNYQU -L·LNYQU +0 0", [3]),
    ],
)
def test_tiles_of_several_letters_are_counted_as_the_log_means_them(archive, language, events, tiles_used):
    turns = played(archive, f"#tile-distribution {language}\n>ann: {events}")
    assert [turn["tiles_used"] for turn in turns] == tiles_used
    assert not {"rack", "exchange"} & set(archive.flaws("code"))
