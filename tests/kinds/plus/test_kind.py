from tests.helpers import PLUS


def test_a_game_becomes_scores_and_turns(archive):
    archive.write({"game.txt": PLUS}).run()
    assert archive.rows("scores", "seat", "score", "outcome", "spread") == [
        (1, 15, "win", 12),
        (2, 3, "loss", -12),
        (3, -8, "loss", -23),
        (4, 0, "loss", -15),
    ]
    assert archive.rows("turns", "turn", "kind", "word", "score", "total", seat=3) == [
        (3, "play", "A", 1, 1),
        (7, "end_rack", None, -9, -8),
    ]


def test_a_log_that_stops_early_is_unfinished(archive):
    archive.write({"game.txt": PLUS.replace("['a']", "[]")}).run()
    assert archive.rows("scores", "score", "outcome") == [(9, None), (6, None), (0, None), (0, None)]
    assert archive.flaws("line", "code") == [(4, "out-of-turn")]


def test_an_impossible_word_rejects_the_file(archive):
    archive.write({"game.txt": PLUS.replace("rye", "barley")}).run()
    assert archive.rows("files", "status") == ["rejected"]
    assert archive.flaws("line", "message") == [
        (3, "player 2, turn 1: 'barley' needs 6 tiles; the hand has 4")
    ]


def test_a_key_that_may_stand_for_a_default_is_a_warning(archive):
    archive.write({"game.txt": "Table: three\n" + PLUS.replace("num_letters", "bag")}).run()
    assert archive.flaws("line", "code") == [(2, "unknown-key")]
