import tomllib

import pytest

import lexmill as api
from tests.keeper import OWNER, bot_game, kept_archive


def adopt(archive):
    """Run, save what is suggested, and run again."""
    archive.run()
    text = api.suggest(archive.out)
    archive.write({"lexmill.toml": text}).run()
    assert archive.solved == []
    assert archive.rows("problems", "message", source="lexmill.toml") == []
    return text


def players(archive):
    seats = {}
    for source, _, player in sorted(archive.rows("scores", "source", "seat", "player")):
        seats.setdefault(source, []).append(player)
    return seats


def games(*pairings):
    return {source: bot_game(number, *names) for number, (source, *names) in enumerate(pairings)}


@pytest.mark.parametrize("seed", range(3))
def test_one_suggestion_tidies_a_kept_archive(archive, seed):
    files, truths = kept_archive(seed)
    text = adopt(archive.write(files))
    written = {
        (source, seat): name for source, seat, name in archive.rows("scores", "source", "seat", "name")
    }
    joined = right = 0
    for source, names in players(archive).items():
        for seat, (player, true) in enumerate(zip(names, truths[source].players, strict=True), 1):
            assert player in (true, written[source, seat]), f"a wrong join in {source}"
            joined += player == true == OWNER
            right += player == true
    assert joined >= 0.95 * len(truths)
    assert right >= 0.95 * 2 * len(truths)
    assert tomllib.loads(api.suggest(archive.out)) == tomllib.loads(text)


def test_a_first_name_is_completed_for_its_own_file_alone(archive):
    adopt(
        archive.write(
            games(
                ("a/Rd 1 Tile Droid.gcg", OWNER, "Tile"),
                ("a/Rd 2 Tile Engine.gcg", "Tile", OWNER),
                ("a/Rd 3.gcg", OWNER, "Tile"),
            )
        )
    )
    assert list(players(archive).values()) == [[OWNER, "Tile Droid"], ["Tile Engine", OWNER], [OWNER, "Tile"]]


def test_names_that_met_are_never_joined(archive):
    names = ("Anchor Machine", "Anchor Machinne")
    text = adopt(archive.write(games(("a.gcg", *names), ("b.gcg", names[0], OWNER))))
    assert players(archive)["a.gcg"] == list(names)
    assert "Machinne" not in text


def test_a_near_spelling_is_only_offered(archive):
    text = adopt(archive.write(games(("a.gcg", "Rack Droid", OWNER), ("b.gcg", "Pack Droid", "Rank Droid"))))
    assert players(archive)["b.gcg"] == ["Pack Droid", "Rank Droid"]
    assert '# "Rank Droid" = "Rack Droid"  # a near spelling' in text.splitlines()


def test_a_game_saved_under_two_names_joins_them(archive):
    files = games(("a.gcg", OWNER, "Tile Droid"), ("c.gcg", "Rack Droid", "t1le5"))
    text = adopt(archive.write(files | {"b.gcg": bot_game(0, OWNER, "t1le5")}))
    assert players(archive)["c.gcg"] == ["Rack Droid", "Tile Droid"]
    assert "the same game is saved under both names" in text


def test_a_placeholder_is_joined_only_where_the_evidence_is(archive):
    files = games(("a.gcg", OWNER, "Tile Droid"), ("c.gcg", "Rack Droid", "Player 2"))
    adopt(archive.write(files | {"b.gcg": bot_game(0, OWNER, "Player 2")}))
    assert [names[1] for names in players(archive).values()] == ["Tile Droid", "Tile Droid", "Player 2"]


def test_a_club_has_no_owner(archive):
    names = ["Tile Droid", "Rack Engine", "Bingo Script", "HB", OWNER]
    pairs = [
        (one, other) for one in names for other in names if one < other and {one, other} != {"HB", OWNER}
    ]
    archive.write(games(*((f"club/{number}.gcg", *pair) for number, pair in enumerate(pairs))))
    assert tomllib.loads(adopt(archive)) == {"aliases": {}}  # the header is for a doubtful join


def test_joins_in_force_are_kept(archive):
    archive.write(games(("a.gcg", "zzz", OWNER)) | {"lexmill.toml": '[aliases]\nzzz = "Tile Droid"'})
    adopt(archive)
    assert players(archive) == {"a.gcg": ["Tile Droid", OWNER]}


def test_any_name_and_path_stay_text(archive):
    folder = 'a "b" #c\u202e] = 1'
    adopt(archive.write(games((f"{folder}/Rd 1 Tile Droid.gcg", 'H"\\B', "Tile"), ("x.gcg", "Tile", OWNER))))
    assert archive.rows("scores", "player", seat=2) == ["Tile Droid", OWNER]


def test_the_summary_points_to_the_command_until_it_is_heeded(archive, lexmill):
    archive.write(games(("Rd 1 Tile Droid.gcg", OWNER, "Tile")))
    run = ("run", archive.inputs, "--out", archive.out, "--job", archive.job, "--no-report", "--workers", 1)
    assert "lexmill suggest" in lexmill(*run).out
    archive.write({"lexmill.toml": lexmill("suggest", "--out", archive.out).out})
    assert "lexmill suggest" not in lexmill(*run).out
    assert archive.rows("scores", "player") == [OWNER, "Tile Droid"]


@pytest.mark.parametrize(
    "game",
    [
        ("hooky_tb_may19_rd1.gcg", "hooky", "tb"),
        ("bingo_oct_1.gcg", "Bingo", OWNER),
        ("bingo_oct_1.gcg", "BO", OWNER),
        ("racky_almost_done.gcg", "Racky", OWNER),
        ("racky club.gcg", "Racky", OWNER),
        ("Old Harbour/finals/racky harbour.gcg", "Racky", OWNER),
        ("rd31-tiler-droid.gcg", "Tiler K", "Vowel Droid"),
        ("rd31-tiler-droid.gcg", "Tiler", "Vowel Droid"),
        ("rd31-tiler-engine.gcg", "Tiler K", "Vowel Droid"),
    ],
)
def test_a_word_that_means_something_else_is_no_surname(archive, game):
    assert tomllib.loads(adopt(archive.write(games(game)))) == {}


def test_a_doubt_from_one_file_is_offered_for_that_file(archive):
    files = games(
        ("rd1-tiler-droid.gcg", "Tiler", "Vowel Droid"),
        ("b.gcg", "Tiler Droid", "Tiler Engine"),
        ("c.gcg", "Tiler", OWNER),
    )
    text = adopt(archive.write(files))
    assert players(archive)["rd1-tiler-droid.gcg"][0] == "Tiler"
    assert api.suggest(archive.out) == text
    accepted = tomllib.loads(text.replace('# "Tiler"', '"Tiler"'))
    assert accepted == {"files": {"rd1-tiler-droid.gcg": {"aliases": {"Tiler": "Tiler Droid"}}}}


def test_a_name_without_its_space_is_joined(archive):
    adopt(archive.write(games(("a.gcg", "Hookbot", "Rack Droid"), ("b.gcg", "Hook Bot", "Tile Engine"))))
    assert archive.rows("scores", "player", seat=1) == ["Hook Bot", "Hook Bot"]
