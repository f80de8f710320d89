from tests.helpers import GAME, finished_game
from tests.keeper import bot_game, zipped


def test_a_game_of_two_turns_is_a_duplicate_only_with_the_same_players_and_scores(archive):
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


def test_a_longer_game_is_a_duplicate_under_any_names(archive):
    games = {"a.gcg": ("Hook Bot", "Tile Bot"), "b.gcg": ("HB", "Tile"), "c.gcg": ("HB", "Tile", 21)}
    archive.write({source: bot_game(1, *sides) for source, sides in games.items()}).run()
    assert archive.rows("games", "duplicate_of", "duplicate_item", "counts") == [
        (None, None, True),
        ("a.gcg", 0, False),
        (None, None, True),
    ]
    assert archive.rows("scores", "counts", seat=1) == [True, False, True]


def test_the_loose_file_is_preferred_to_its_copy_in_a_zip(archive):
    game = bot_game(1, "Hook Bot", "Tile Bot")
    archive.write({"a.zip": zipped({"g.gcg": game}), "b/g.gcg": game}).run()
    assert archive.rows("games", "source", counts=True) == ["b/g.gcg"]


def test_a_copy_within_one_file_names_its_item(archive):
    archive.write({"a.gcg": "".join(bot_game(n, "Hook Bot", "Tile Bot") for n in (1, 2, 2))}).run()
    assert archive.rows("games", "duplicate_item") == [None, None, 1]
