"""Twenty years of one bot's games, kept as carelessly as people keep theirs. The truth is known."""

import io
import random
import zipfile
from itertools import count, product
from typing import NamedTuple

OWNER = "Hook Bot"
_OWNER_AS = ("HB", "hookmaster99", "Hook", "Hook Bot", "Hook Bot (USA)")
_FIRST_NAMES = "Tile Rack Bingo Blank Vowel Anchor Triple Double Phony Bonus Leave Cross Corner Lane Stem"
_LAST_NAMES = "Droid Engine Machine Script"
OPPONENTS = [" ".join(name) for name in product(_FIRST_NAMES.split(), _LAST_NAMES.split())]
_SPELLINGS = {
    "Anchor Machine": ("Anchor Machinne", "anchor_machine", "Machine, Anchor", "Anchor Máchine", "Anchor M")
}
_TOWNS = ("Harbour", "Lakeside", "Hilltop", "Riverbend", "Old Mill")
_ONE_POINT = "AEILNORSTU"


class Truth(NamedTuple):
    players: tuple[str, str]  # by seat
    event: int
    year: int
    round: int


def bot_game(number, first, second, lead=20):
    """Each number has other plays. The first player wins by `lead` and 4."""
    a, b, c, d, e = (_ONE_POINT[int(digit)] for digit in f"{number:05}")
    return (
        f"#player1 {first.replace(' ', '_')} {first}\n#player2 {second.replace(' ', '_')} {second}\n"
        ">{0}: {2}{3}{4} 8H {2}{3}{4} +6 6\n>{1}: {5} 8H ...{5} +4 4\n>{0}: {6} 8H ....{6} +6 12\n"
        ">{0}: (challenge) +{7} {8}\n>{1}: (D) +4 8\n"
    ).format(first.replace(" ", "_"), second.replace(" ", "_"), a, b, c, d, e, lead, lead + 12)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def kept_archive(seed=0, events=40, rounds=8):
    """The files, and the truth of each game by its source."""
    dice, numbers = random.Random(seed), count()
    files, truths = {}, {}
    for event in range(events):
        year, town = 2003 + event % 20, f"{_TOWNS[event % len(_TOWNS)]}{' East' * (event // 20)}"
        folder, naming = _folder(event, town, year), dice.choices(_NAMINGS, (80, 8, 6, 6))[0]
        owner_as, games = dice.choice(_OWNER_AS), {}
        for number, opponent in enumerate(dice.sample(OPPONENTS, rounds), 1):
            sides = [(OWNER, owner_as), (opponent, _as_written(opponent, dice))][:: dice.choice((1, -1))]
            name = naming(town, year, number, opponent) + ".gcg"
            games[name] = bot_game(next(numbers), sides[0][1], sides[1][1], dice.randrange(99))
            truths[f"{folder}/{name}"] = Truth((sides[0][0], sides[1][0]), event, year, number)
        is_packed = folder.endswith(".zip")
        files |= {folder: zipped(games)} if is_packed else {f"{folder}/{k}": v for k, v in games.items()}
    return files, truths


def _folder(event, town, year):
    others = {
        1: f"{town} Open {year}",
        4: f"{year}/{town} March '{year % 100:02}",
        6: f"{year}/{town} Cup",
        8: f"{year}/{town} Open '{year % 100:02}.zip",
    }
    return others.get(event % 10, f"{year}/{town} Open '{year % 100:02}")


_NAMINGS = (
    lambda town, year, number, opponent: f"{town} '{year % 100:02} Rd {number} {opponent}",
    lambda town, year, number, opponent: f"Round {number} {town} {opponent.replace(' ', '').lower()}",
    lambda town, year, number, opponent: f"g{number}",
    lambda town, year, number, opponent: f"{number}_jan20_{year % 100:02}",
)


def _as_written(name, dice):
    if dice.random() < 0.25:
        return name.split()[0]
    return dice.choice((name, name, *_SPELLINGS.get(name, ())))
