import pytest

from tests.helpers import GAME, finished_game
from tests.keeper import bot_game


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


def accounts(number, first, second):
    """A game from a site where each has given Bot as their real name."""
    game = bot_game(number, first, second).replace(f" {first}\n", " Bot\n").replace(f" {second}\n", " Bot\n")
    return f"#id io.woogles g{number}\n{game}"


def test_two_of_one_name_who_met_are_told_apart_everywhere(archive):
    alone = bot_game(2, "hooky", "Tile Bot").replace("hooky hooky", "hooky Bot")
    archive.write({"a.gcg": accounts(1, "hooky", "racky"), "b.gcg": alone}).run()
    assert archive.rows("scores", "player", "opponent", seat=1) == [
        ("Bot (hooky)", "Bot (racky)"),
        ("Bot (hooky)", "Tile Bot"),
    ]


def test_accounts_of_one_site_are_told_apart_though_they_never_met(archive):
    games = {f"{n}.gcg": accounts(n, name, "x").replace("x Bot", "x Other") for n, name in enumerate("ab")}
    archive.write(games).run()
    assert archive.rows("scores", "player") == ["Bot (a)", "Other", "Bot (b)", "Other"]


@pytest.mark.parametrize("address", ["hooky", "Bot (hooky)"])
def test_an_alias_can_address_a_nickname(address, archive):
    settings = f'aliases."{address}" = "Hook Bot"'
    archive.write({"a.gcg": accounts(1, "hooky", "racky"), "lexmill.toml": settings}).run()
    assert archive.rows("scores", "player")[0] == "Hook Bot"
    assert len(set(archive.rows("turns", "player"))) == 2


def test_an_alias_cannot_make_a_player_meet_themselves(archive):
    archive.write({"a.gcg": bot_game(1, "HB", "Hook"), "lexmill.toml": 'aliases.HB = "Hook"'}).run()
    assert archive.rows("scores", "player") == ["Hook (HB)", "Hook (Hook)"]


def test_the_nearest_alias_holds(archive):
    settings = 'aliases.Tile = "Tile Bot"\nfiles."x/b.gcg".aliases.Tile = "Tile Droid"'
    games = {f"x/{name}.gcg": bot_game(n, "Tile", "Hook Bot") for n, name in enumerate("ab")}
    archive.write(games | {"lexmill.toml": settings}).run()
    assert archive.rows("scores", "player", seat=1) == ["Tile Bot", "Tile Droid"]
