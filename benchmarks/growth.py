"""Does the cost of one file grow in step with its size? Each kind at a large size, and at ten times that."""

import gzip
import json
import random
import string
from pathlib import Path

from benchmarks.measure import first_run
from benchmarks.selfplay import play_games


def main(work: Path) -> None:
    chance = random.Random(1)
    games = play_games([(0.7, 0.7)] * 100, seed=1)
    logs = "".join(game.log("Bot A", "Bot B") for game in games)
    positions = "".join(f"{line}\n" for game in games for line in game.positions)

    def letters(count: int) -> str:
        return "".join(chance.choices(string.ascii_uppercase, k=count))

    def plus(times: int) -> str:
        words = {f"g{seat}": [letters(5) for _ in range(10_000 * times)] for seat in range(1, 5)}
        return json.dumps({"num_letters": 10**8, **words})

    def puzzle(times: int) -> str:
        rows = [letters(1000) for _ in range(100 * times)]
        return "\n".join([*rows, "Contains: " + ", ".join(row[10:18] for row in rows)])

    makers = {
        "joined.gcg": lambda times: logs * 10 * times,
        "positions.cgp": lambda times: positions * 10 * times,
        "positions.cgp.gz": lambda times: gzip.compress((positions * 10 * times).encode()),
        "many.racks": lambda times: "".join(f"{letters(7)}\n" for _ in range(500 * times)),
        "plus.json": plus,
        "puzzle.txt": puzzle,
        # The comment makes the list a new one, whose index is not in the cache.
        "wordlist": lambda times: f"# {work}\n" + "\n".join(letters(8) for _ in range(100_000 * times)),
    }
    (work / "small.rack").write_text("CAT")
    first_run(work / "small.rack")
    floor = first_run(work / "small.rack", "--workers", 1)
    print(f"a run of one tiny file: {floor.seconds:.1f} s, {floor.megabytes:.0f} MB")
    for name, make in makers.items():
        costs = []
        for times in (1, 10):
            content = make(times)
            (work / name).write_bytes(content if isinstance(content, bytes) else content.encode())
            inputs = [work / "small.rack", "--wordlist", work / name] if name == "wordlist" else [work / name]
            costs.append(first_run(*inputs, "--workers", 1, "--strict"))
        size = (work / name).stat().st_size / 1e6
        print(
            f"{name} ({size:.2f} MB at ten times): "
            + " then ".join(f"{c.seconds:.1f} s, {c.megabytes:.0f} MB" for c in costs)
        )
