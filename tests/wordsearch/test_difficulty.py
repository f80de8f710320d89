from tests.helpers import PUZZLE

LISTS = [
    "oak, elm, ash, yew",
    "otter, heron, kingfisher, water vole, pike, newt, dipper, mayfly, perch, trout",
]


def test_the_generators_difficulties_come_out_in_their_order(archive):
    for level in ("easy", "medium", "hard"):
        for n, (words, size) in enumerate((words, size) for words in LISTS for size in (10, 15, 30)):
            settings = f'generate = {{difficulty = "{level}", size = {size}}}'
            archive.write({f"{n}/{level}/lexmill.toml": settings, f"{n}/{level}/r.txt": f"Words: {words}"})
    archive.run()
    rated = dict(archive.rows("puzzles", "source", "difficulty"))
    for n in range(6):
        assert 1 <= rated[f"{n}/easy/r.txt"] < rated[f"{n}/medium/r.txt"] < rated[f"{n}/hard/r.txt"] <= 5


def test_a_word_that_runs_backwards_makes_a_puzzle_harder(archive):
    archive.write({"a.txt": PUZZLE, "b.txt": PUZZLE.replace("D O G", "G O D")}).run()
    assert archive.rows("puzzles", "difficulty") == [1, 3]
