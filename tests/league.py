"""A league small enough to work out on paper, as tables.

spring (1 March)   g1  Ant 100 : 50 Bee     g2  Bee 60 : 60 Cat     g3  Cat 41 : 40 Ant
summer (1 June)    g4  Ant 120 : 20 Bee     g5  Dog 200 : 10 Ant, unfinished
                   copy, a duplicate of g4  plus  Ant 21, Bee 3, Cat 23, Dog 9 (Scrabble+)
"""

import datetime
import uuid
from collections import defaultdict

import msgspec
import polars as pl

from pipeline.scrabble.rules import shipped_rules
from pipeline.store.runs import next_run_number, record_run
from pipeline.store.schemas import TABLES
from pipeline.store.snapshots import FORMAT_VERSION, MANIFEST, Manifest, open_snapshot, snapshot_folders

LAYOUT = "/".join(shipped_rules("standard").layout)
BOARD = "15/15/15/15/15/15/15/7CAT5/15/15/15/15/15/15/15"
NOW = datetime.datetime(2026, 6, 2, 3, 0, tzinfo=datetime.UTC)
SPRING = {"event": "spring", "date": datetime.date(2026, 3, 1)}
SUMMER = {"event": "summer", "date": datetime.date(2026, 6, 1)}


def turn(player, score, word="CATS", best=None, bingo_there=None, **more):
    """A play unless `kind` says otherwise; graded if `best` is given."""
    row = {
        "player": player,
        "score": score,
        "computed_score": score,
        "kind": "play",
        "board": BOARD,
        "rack": "AEINRST",
    }
    if "kind" not in more:
        row |= {"word": word, "move": f"8H {word}", "bingo": False, "withdrawn": False}
    row |= more
    if best is not None:
        kept = row["kind"] == "play" and not row["withdrawn"]
        row |= {"best_score": best, "best_move": "K1 RETAINS", "points_missed": max(best - score * kept, 0)}
        row["bingo_missed"] = bool(bingo_there) and not (kept and row["bingo"])
        if bingo_there:
            row |= {"best_bingo": "K2 RETAINS", "best_bingo_score": bingo_there}
    return row


def game(source, *turns, **columns):
    """The rows of one game, by table. Seats are in the order of the first turns."""
    key = {"source": source, "item": 0}
    replayed = (
        {} if columns.get("variant") == "plus" else {"rules": "standard", "layout": LAYOUT, "lexicon": "tiny"}
    )
    row = key | {"variant": "gcg", "finished": True} | replayed | columns
    players = list(dict.fromkeys(turn["player"] for turn in turns))
    totals = [sum(turn["score"] for turn in turns if turn["player"] == player) for player in players]
    scores = []
    for seat, player in enumerate(players):
        spread = totals[seat] - max(totals[:seat] + totals[seat + 1 :])
        own = [
            turn
            for turn in turns
            if turn["player"] == player and turn["kind"] in ("play", "pass", "exchange")
        ]
        outcome = "win" if spread > 0 else "loss" if spread < 0 else "draw"
        scores.append(
            key
            | {"seat": seat + 1, "player": player, "score": totals[seat], "spread": spread}
            | {"outcome": outcome if row["finished"] else None, "turns": len(own)}
            | {"graded_turns": sum("best_score" in turn for turn in own)}
        )
    return {
        "files": [{"source": source, "kind": row["variant"], "status": "ok"}],
        "games": [row],
        "scores": scores,
        "turns": [
            key | turn | {"turn": number, "line": number + 2, "seat": players.index(turn["player"]) + 1}
            for number, turn in enumerate(turns, 1)
        ],
    }


def result(source, *players_and_scores, **columns):
    """A game of one play each: `result("g", "Ant", 400, "Bee", 300)`."""
    return game(source, *map(turn, players_and_scores[::2], players_and_scores[1::2]), **columns)


def publish(out, *parts, **run):
    """Write the parts' rows as the next snapshot, and log the run."""
    rows = defaultdict(list)
    for part in parts:
        for table, some in part.items():
            rows[table] += some
    folder = out / "snapshots" / f"{len(snapshot_folders(out)) + 1:06}"
    segments = {}
    for table, schema in TABLES.items():
        (folder / table).mkdir(parents=True)
        name = f"{uuid.uuid4().hex}.parquet"
        with (folder / table / name).open("wb") as file:
            pl.DataFrame(rows[table], schema).write_parquet(file)
        segments[table] = {name: len(rows[table])}
    (folder / MANIFEST).write_bytes(msgspec.json.encode(Manifest(FORMAT_VERSION, NOW, segments)))
    log_run(out, **{"outcome": "published", "added": len(rows["files"])} | run)
    return open_snapshot(out)


def log_run(out, **run):
    (out / ".work").mkdir(exist_ok=True)
    usual = {"run": next_run_number(out), "started": NOW, "snapshot": open_snapshot(out).name}
    record_run(out, usual | {"added": 0, "changed": 0, "removed": 0} | run)


_G4 = (turn("Ant", 120, "QUIXOTIC", best=120, bingo_there=120, bingo=True), turn("Bee", 20, best=20))
GAMES = [
    game(
        "g1.gcg",
        turn("Ant", 70, "RETAINS", best=80, bingo_there=80, bingo=True),
        turn(
            "Bee",
            64,
            "STAINRE",
            best=66,
            bingo_there=66,
            bingo=True,
            withdrawn=True,
            invalid_words="STAINRE ZX",
        ),
        turn("Bee", -64, kind="withdrawn"),
        turn("Ant", 26, "AX", best=30),
        turn("Bee", 50, "QAT", best=50, computed_score=48),
        turn("Ant", 4, kind="end_rack"),
        **SPRING,
    ),
    game(
        "g2.gcg",
        turn("Bee", 0, kind="exchange", best=75, bingo_there=75),
        turn("Cat", 60, "NASTIER", best=60, bingo_there=60, bingo=True),
        turn("Bee", 60, "ZOO", best=60),
        turn("Cat", 0, kind="pass"),
        **SPRING,
    ),
    game("g3.gcg", turn("Cat", 41, "JO", invalid_words="JO"), turn("Ant", 40), **SPRING),
    game("g4.gcg", *_G4, **SUMMER),
    game("copy.gcg", *_G4, duplicate_of="g4.gcg", **SUMMER),
    game(
        "g5.gcg", turn("Dog", 200, "OXAZEPAM", bingo=True), turn("Ant", 10, best=50), finished=False, **SUMMER
    ),
    game(
        "plus.txt",
        *(
            turn(player, score, "ODE", move=None, board=None, rack=None, bingo=None)
            for player, score in {"Ant": 21, "Bee": 3, "Cat": 23, "Dog": 9}.items()
        ),
        variant="plus",
        **SUMMER,
    ),
]

_POSITION = {"board": BOARD, "layout": LAYOUT, "rack": "S", "rules": "standard", "lexicon": "tiny"}
OTHERS = {
    "positions": [
        {"source": "p.cgp", "item": item, "best_score": score, "best_move": score and "8H CATS"} | _POSITION
        for item, score in enumerate([6, None, 30, 6])
    ],
    "rack_words": [
        {"source": "r.racks", "item": item, "rack": rack, "word": word, "extra": word[0], "score": score}
        for item, rack, word, score in [
            (0, "AT", "MAT", 5),
            (0, "AT", "CAT", 5),
            (0, "AT", "OAT", 3),
            (1, "I", "QI", 11),
        ]
    ],
    "puzzles": [{"source": "fine.txt", "item": 0}, {"source": "flawed.txt", "item": 0}],
    "puzzle_words": [
        {
            "source": source,
            "item": 0,
            "word": word,
            "entry": entry,
            "x": x,
            "y": x,
            "direction": None if x is None else "E",
        }
        for source, word, entry, x in [
            ("fine.txt", "RUBY", "ruby", 0),
            ("fine.txt", "UNLISTED", None, 1),
            ("fine.txt", "UNLISTED", None, 2),
            ("flawed.txt", "RUBY", "ruby", 0),
            ("flawed.txt", "RUBY", "ruby", 1),
            ("flawed.txt", "PERL", "perl", None),
            ("flawed.txt", "LISP", "lisp", None),
        ]
    ],
    "files": [{"source": "torn.gcg", "status": "rejected"}, {"source": "odd.gcg", "status": "warning"}],
    "problems": [
        {"source": "odd.gcg", "line": 9, "severity": "warning", "code": "score-differs", "message": "later"},
        {
            "source": "odd.gcg",
            "line": 4,
            "severity": "warning",
            "code": "score-differs",
            "message": "9, not 8",
        },
        {"source": "torn.gcg", "line": None, "severity": "error", "code": "empty", "message": "it is empty"},
    ],
}
LEAGUE = [*GAMES, OTHERS]
