from lexmill.cli.summary import show_summary
from tests.helpers import BOARD
from tests.league import result


def summary(archive, files, capsys):
    show_summary(archive.write(files).run())
    return capsys.readouterr().out


def test_there_is_no_ranking_without_games(archive, capsys):
    assert "Player" not in summary(archive, {"a.txt": BOARD}, capsys)


def test_the_ranking_is_short_and_cannot_steer_a_terminal(archive, capsys):
    games = {f"{n}.gcg": result("\x1b[2J[bold]x", 9, f"Bot {n}", 1) for n in range(20)}
    lines = summary(archive, games, capsys).split("\n\n")[1].splitlines()
    assert (lines[0], len(lines)) == ("Scrabble ratings (top 10 of 21 players)", 13)
    assert lines[3].split()[:2] == ["1", "[2J[bold]x"]


def test_the_players_are_ranked_by_rating_as_on_the_front_page(archive, capsys):
    pairs = [("Ant", "Bee")] * 4 + [("Bee", "Ant")] * 8 + [("Cat", "Bee")] * 4
    games = {f"{n}.gcg": result(winner, 100 + n, loser, 1) for n, (winner, loser) in enumerate(pairs)}
    rows = summary(archive, games, capsys).splitlines()[-3:]
    assert [row.split()[1] for row in rows] == ["Cat", "Bee", "Ant"]  # Bee has the most wins
