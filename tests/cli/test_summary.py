import pytest

from lexmill.cli.summary import show_summary

PHONY = ">ann: ACEHRST 8G TCA +10 10\n"
WITHDRAWN = PHONY + ">ann: ACEHRST -- -10 0\n"
VALID = ">ann: ACEHRST 8G CAT +10 10\n"


@pytest.mark.parametrize(
    ("header", "games", "advice"),
    [
        ("", [PHONY] * 20 + [VALID] * 20, "20 of 40 plays that stood (50%), so its grades mislead. Give"),
        ("#lexicon CSW21\n", [PHONY] * 20, 'lexicon_folder = "DIR" or [lexicons]'),
        ("", [PHONY] * 19, ""),
        ("", [WITHDRAWN] * 20, ""),
        ("", [PHONY] * 20 + [VALID] * 700, ""),
    ],
)
def test_a_list_that_lacks_many_plays_is_pointed_out(header, games, advice, archive, capsys):
    logs = {
        f"{number}.gcg": f"{header}#player1 ann Ann {number}\n#player2 bob Bob\n{events}"
        for number, events in enumerate(games)
    }
    show_summary(archive.write(logs).run())
    said = " ".join(capsys.readouterr().out.split())
    assert said.count("plays that stood") == bool(advice)
    assert advice in said
