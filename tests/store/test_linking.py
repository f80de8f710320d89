from tests.support import GAME, finished_game


def test_spellings_of_a_name_are_one_player(archive):
    names = ["hook_bot", "HOOK  BOT", "Hook Bot", "Hook Bott"]
    archive.write(
        {f"{n}.gcg": finished_game(name, "Other", 20 + n, 10) for n, name in enumerate(names)}
    ).run()
    players = ["Hook Bot"] * 3 + ["Hook Bott"]
    assert archive.rows("scores", "player", "name", seat=1) == list(zip(players, names, strict=True))
    assert archive.rows("turns", "player", turn=1) == players


def test_one_name_in_two_encodings_is_one_player(archive):
    game = GAME.replace("ann Ann", "zoé Zoé").replace(">ann", ">zoé")
    archive.write({"a.gcg": game.encode("latin-1"), "b.gcg": game.encode()}).run()
    assert archive.rows("scores", "player", seat=1) == ["Zoé", "Zoé"]


def test_only_the_same_plays_players_and_scores_make_a_duplicate(archive):
    game = finished_game("Hook Bot", "Other", 20, 10)
    archive.write(
        {
            "a.gcg": game,
            "b-resaved.gcg": game.replace("Hook Bot", "hook_bot").replace("...S", "CATS") + "#note again",
            "c-players.gcg": finished_game("Hook Bot", "Third", 20, 10),
            "d-scores.gcg": finished_game("Hook Bot", "Other", 21, 10),
            "e-plays.gcg": game.replace("8G", "8F"),
        }
    ).run()
    assert archive.rows("games", "duplicate_of") == [None, "a.gcg", None, None, None]
    assert archive.rows("turns", "computed_score", source="b-resaved.gcg", kind="play") == [10, 6]
    (archive.inputs / "a.gcg").unlink()
    archive.run()
    assert (archive.rows("games", "duplicate_of"), archive.solved) == ([None] * 4, [])


def test_the_copy_with_more_racks_counts(archive):
    archive.write({"a.gcg": GAME.replace("ACEHRST", "ACT"), "b.gcg": GAME}).run()
    assert archive.rows("games", "duplicate_of") == ["b.gcg", None]
