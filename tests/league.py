"""A league small enough to work out on paper, as input files that a real run publishes.

spring (1 March)   g1  Bee 50 : 100 Ant     g2  Bee 70 : 70 Cat     g3  Cat 41 : 40 Ant
summer (1 June)    g4  Ant 120 : 20 Bee     g5  Dog 125 : 7 Ant, unfinished
                   saved-again, a duplicate of g4
                   plus  Ant 21, Bee 3, Cat 22, Dog 9 (Scrabble+)

The word list is so short that a rack has few moves. A comment gives the best where it was not played.
"""

import json
from itertools import combinations

from tests.helpers import Archive

WORDS = "act ax cat cats jukebox nastier oat qi retains squeeze zoo"
EMPTY_BOARD = "/".join(["15"] * 15)
BOARD = "15/15/15/15/15/15/15/7CAT5/15/15/15/15/15/15/15"


class League(Archive):
    """An archive with the word list `tiny`, and the snapshot of its last run."""

    def __init__(self, root):
        super().__init__(root)
        self.out, self.wordlist, self.snapshot = root / "outputs", root / "tiny.txt", None
        self.wordlist.write_text(WORDS)

    def set_job(self, text):
        self.job.write_text(f'wordlist = "tiny.txt"\n{text}', "utf-8")

    def publish(self, files):
        """Add the files to the inputs, and run."""
        self.snapshot = self.write(files).run(accept_loss=True).snapshot  # the inputs may be empty
        return self


def publish(root, files):
    return League(root).publish(files)


def game(*events, final=None):
    """A GCG log of `(player, "RACK ACTION", score)` events. Seats are in the order of the first turns.

    With `final`, it is finished: a bonus or a time penalty, then a point for a leftover tile, bring each
    player to that score.
    """
    totals = dict.fromkeys([player for player, _, _ in events], 0)
    nicknames = {player: f"p{seat}" for seat, player in enumerate(totals, 1)}
    lines = [f"#player{seat} {nicknames[player]} {player}" for seat, player in enumerate(totals, 1)]

    def record(player, action, score):
        totals[player] += score
        lines.append(f">{nicknames[player]}: {action} {score:+} {totals[player]}")

    for event in events:
        record(*event)
    for player, score in (final or {}).items():
        short = score + 1 - totals[player]
        record(player, "(challenge)" if short >= 0 else "(time)", short)
        record(player, "U (U)", -1)
    return "\n".join(lines) + "\n"


def result(first, first_score, second, second_score):
    """The same two plays every time, so only names and scores keep such games from being duplicates."""
    final = {first: first_score, second: second_score}
    return game((first, "ACT 8H CAT", 10), (second, "S 8H ...S", 6), final=final)


def plus_game(*players):
    """The bag is empty from the start. The fourth player goes out, which costs the others 3 each."""
    words = {"g1": ["buzz"], "g2": ["lime"], "g3": ["fizz"], "g4": ["hound"]}  # 24, 6, 25 and 9
    return json.dumps({"players": players, "dim_hand": 5, "num_letters": 20} | words)


SPRING = {
    "1/lexmill.toml": 'event = "spring"\ndate = 2026-03-01\n',
    "1/g1.gcg": game(
        ("Bee", "AEINRST 8H STAINRE", 66),  # 8B NASTIER 66
        ("Bee", "AEINRST --", -66),
        ("Ant", "AEINRST 8E RETAINS", 64),  # 8B NASTIER 66
        ("Bee", "CTUUVVW H7 C.T", 6),  # miscounted: it is 5
        ("Ant", "ACTUVVW K5 CAT.", 10),  # miscounted: it is 12
        final={"Bee": 50, "Ant": 100},
    ),
    "1/g2.gcg": game(
        ("Bee", "BEJKOUX -BEJKOX", 0),  # 8D JUKEBOX 120
        ("Cat", "AEINRST 8H NASTIER", 66),
        ("Bee", "QUUVVWW L7 Q.", 11),
        ("Cat", "-", 0),
        final={"Bee": 70, "Cat": 70},
    ),
    "1/g3.gcg": game(  # the racks are only the tiles played
        ("Cat", "OOZ 8G ZOO", 24),
        ("Ant", "AT I8 .AT", 4),
        ("Cat", "JO 7F JO", 22),  # also makes OZ; the list has neither
        final={"Cat": 41, "Ant": 40},
    ),
}
_G4 = game(
    ("Ant", "BEJKOUX 8D JUKEBOX", 120),
    ("Bee", "OUVVWWZ I6 ZO.", 13),  # I7 ZOO 23
    final={"Ant": 120, "Bee": 20},
)
SUMMER = {
    "2/lexmill.toml": 'event = "summer"\ndate = 2026-06-01\n',
    "2/g4.gcg": _G4,
    "2/saved-again.gcg": _G4 + "#note Saved again.\n",
    "2/g5.gcg": game(
        ("Dog", "8C SQUEEZE", 120),
        ("Dog", "(challenge)", 5),
        ("Ant", "ACOOTVV C5 CAT.", 7),  # H8 ZOO 12
    ),
    "2/plus.json": plus_game("Ant", "Bee", "Cat", "Dog"),
}
GAMES = SPRING | SUMMER

OTHERS = {
    "p.cgp": "".join(f"{BOARD} {rack}/ 0/10 0\n" for rack in "SVXS"),  # CATS 6, no move, AX 17, CATS 6
    "r.racks": "COT\nI\n",  # ACT 5, CAT 5 and OAT 3; QI 11
    "fine.txt": "R U B Y\nK W Q Z\nV X J H\nG M F D\nContains: ruby\n",
    "flawed.txt": "R U B Y\nU W Q Z\nB X J H\nY M F D\nContains: ruby, perl, lisp\n",
    # No flaw, though it holds CATS twice: it lists no words.
    "unlisted.txt": "C A T S\nA O Q Z\nT X J E\nS U K B\n",
    "torn.gcg": "",
}
LEAGUE = GAMES | OTHERS


def leaves(racks, **values):
    """A table of every leave of the racks, each worth the sum of its tiles' values."""
    kept = {
        each for rack in racks.split() for size in range(1, 7) for each in combinations(sorted(rack), size)
    }
    return "".join(f"{''.join(each)},{sum(values.get(tile, 0) for tile in each)}\n" for each in sorted(kept))


# A kept S is worth 8, a V -10, and any other tile nothing. Each comment gives the equity, then the best.
LEAVES = leaves("ACTUVVW AEINRST BDSUVVW", S=8, V=-10)
_JUDGED = (
    ("Bee", "BDSUVVW -", 0),  # 0; exchanging all but the S, 8
    ("Ant", "ACTUVVW -CUVVW", 0),  # 0, the best, though CAT would score 10
    ("Bee", "BDSUVVW -3", 0),  # names no tiles
    ("Ant", "AEINRST 8E RETAINS", 64),  # 64; NASTIER, 66
    ("Bee", "ACTUVVW H7 C.T", 5),  # -15; an exchange, 0
)
WITH_LEAVES = {
    "valued/lexmill.toml": 'event = "valued"\nleaves = "../../own.csv"\n',
    "valued/g.gcg": game(*_JUDGED, final={"Bee": 5, "Ant": 70}),
    "../own.csv": LEAVES,
}
WITHOUT_LEAVES = {
    "bare/lexmill.toml": 'event = "bare"\nrules = "plain"\n',
    "bare/g.gcg": game(("Ant", "ACTUVVW -", 0), ("Cat", "ACTUVVW 8H CAT", 5), final={"Ant": 1, "Cat": 9}),
}
