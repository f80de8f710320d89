import polars as pl
import pytest

from lexmill.site.anonymising import public_names, public_paths, scrub_text


@pytest.mark.parametrize(
    ("typed", "public"),
    [
        ("Write to o'bot+x@mail.example.org.", "Write to …."),
        ("From /home/hook bot/games/a.gcg today", "From … today"),
        (r"File:C:\Users\Hook Bot\a.gcg", "File:…"),
        (r"At \\nas\club\a.gcg", "At …"),
        ("(~/games/a.gcg", "(…"),
        ("See file:///srv/a.gcg", "See …"),
        ("Round 3, 14/03/2026, win/loss/draw, 2 / 3 / 4", None),
        ("https://example.org/games/1 and QI @ 8H", None),
    ],
)
def test_text_loses_addresses_and_absolute_paths_alone(typed, public):
    assert scrub_text(typed) == (public or typed)


def test_no_two_people_get_one_name():
    names = pl.Series(["b@example.org", "Player 1", "Bot", "Bot (bot@example.org)", "a@example.org"])
    assert public_names(names, "Player") == {
        "b@example.org": "Player 2",
        "Bot (bot@example.org)": "Bot (2)",
        "a@example.org": "Player 3",
    }


def test_no_two_files_get_one_path_and_an_extension_is_no_domain():
    sources = pl.Series(["a@example.org.gcg", "b@example.org.gcg", "hook@tile.gcg"])
    assert public_paths(sources) == {
        "a@example.org.gcg": "private.gcg",
        "b@example.org.gcg": "private (2).gcg",
    }
