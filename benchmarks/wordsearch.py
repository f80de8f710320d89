"""Word search: generating against word-search-generator, solving against `str.find`, and a huge grid.

Times are processor times. To include the peer, set PEER_WORD_SEARCH_PYTHON to a Python that has it.
"""

import json
import os
import string
import subprocess
import time
from random import Random

from lexmill.lexicon.wordlist import open_wordlist, read_entries
from lexmill.wordsearch.finder import DEFAULT_OPTIONS, find, solve_with_wordlist
from lexmill.wordsearch.generator import generate
from lexmill.wordsearch.grid import STEPS, Grid
from lexmill.wordsearch.options import GenerateOptions

PUZZLES, WORDS, SIDE, HUGE_SIDE, REPEATS = 100, 20, 15, 1000, 5

# Level 3 is the peer's name for all eight directions.
PEER = """
import json, random, sys, time
from word_search_generator import WordSearch
lists, side, repeats = json.load(sys.stdin)
times = []
for _ in range(repeats):
    random.seed(1)
    start = time.process_time()
    puzzles = [WordSearch(",".join(words), level=3, size=side) for words in lists]
    times.append(time.process_time() - start)
print(json.dumps([min(times), sum(len(p.placed_words) == len(w) for p, w in zip(puzzles, lists))]))
"""


def quiet(line, code, message):
    pass


def best_time(work, repeats=REPEATS):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def word_lists():
    """No palindromes and no word inside another, as the peer refuses those."""
    random = Random(1)
    pool = sorted(w.upper() for w in read_entries(open_wordlist())[0] if 4 <= len(w) <= 9 and w != w[::-1])
    lists = []
    while len(lists) < PUZZLES:
        words = random.sample(pool, WORDS)
        if not any(a != b and (a in b or a[::-1] in b) for a in words for b in words):
            lists.append(words)
    return lists


def lines_of(rows):
    """Each line of the grid in each direction: its text, first cell and direction."""
    width, height = len(rows[0]), len(rows)
    border = [
        (x, y) for y in range(height) for x in range(width) if x in (0, width - 1) or y in (0, height - 1)
    ]
    for direction, (dx, dy) in STEPS.items():
        for x, y in border:
            if not (0 <= x - dx < width and 0 <= y - dy < height):
                length = min(
                    {1: width - x, 0: height, -1: x + 1}[dx], {1: height - y, 0: width, -1: y + 1}[dy]
                )
                yield "".join([rows[y + dy * i][x + dx * i] for i in range(length)]), x, y, direction


def find_line_by_line(rows, words):
    found = []
    for text, x, y, direction in lines_of(rows):
        dx, dy = STEPS[direction]
        for word in words:
            at = text.find(word)
            while at >= 0:
                found.append((word, x + dx * at, y + dy * at, direction))
                at = text.find(word, at + 1)
    return found


def find_in_joined_lines(rows, words):
    """The stronger baseline: one `str.find` a word, over all the lines at once."""
    lines = list(lines_of(rows))
    joined = " ".join([line[0] for line in lines])
    found = []
    for word in words:
        at = joined.find(word)
        while at >= 0:
            _, x, y, direction = lines[joined.count(" ", 0, at)]
            (dx, dy), steps = STEPS[direction], at - joined.rfind(" ", 0, at) - 1
            found.append((word, x + dx * steps, y + dy * steps, direction))
            at = joined.find(word, at + 1)
    return found


def generating(lists):
    options = [GenerateOptions(seed=seed, size=SIDE) for seed in range(PUZZLES)]
    seconds, made = best_time(lambda: [generate(w, o, quiet) for w, o in zip(lists, options, strict=True)])
    puzzles = [one.puzzle for one in made]
    whole = sum(
        sorted(found[0] for found in find_line_by_line(puzzle.rows, words)) == sorted(words)
        for puzzle, words in zip(puzzles, lists, strict=True)
    )
    print(f"Generating {WORDS} words of 4 to 9 letters on {SIDE}x{SIDE}")
    print(f"  lexmill: {seconds / PUZZLES * 1e3:.2f} ms; each word exactly once in {whole} of {PUZZLES}")
    if python := os.environ.get("PEER_WORD_SEARCH_PYTHON"):
        job = json.dumps([lists, SIDE, 3])
        said = subprocess.run([python, "-c", PEER], input=job, capture_output=True, text=True, check=True)
        theirs, placed = json.loads(said.stdout)
        print(
            f"  word-search-generator: {theirs / PUZZLES * 1e3:.2f} ms; all placed in {placed} of {PUZZLES}"
        )
        print(f"  ratio: {theirs / seconds:.1f} times as fast")
    return puzzles


def solving(puzzles):
    seconds, ours = best_time(lambda: [find(puzzle.grid, puzzle.entries) for puzzle in puzzles])
    expected = [sorted((one.word, one.x, one.y, one.direction) for one in found) for found in ours]
    jobs = [(puzzle.rows, [word for _, word in puzzle.entries]) for puzzle in puzzles]
    print(f"Solving the same puzzles\n  lexmill: {seconds / PUZZLES * 1e6:.0f} µs a puzzle")
    for baseline in (find_line_by_line, find_in_joined_lines):
        theirs, found = best_time(lambda baseline=baseline: [baseline(*job) for job in jobs])
        assert list(map(sorted, found)) == expected
        print(f"  {baseline.__name__}: {theirs / PUZZLES * 1e6:.0f} µs; ratio {theirs / seconds:.1f}")


def searching_a_huge_grid():
    random, wordlist = Random(1), open_wordlist()
    english = "".join(sorted(read_entries(wordlist)[0])).upper()
    solve_with_wordlist(Grid(("AB", "CD")), wordlist, DEFAULT_OPTIONS, quiet)  # loads the index
    shortest = DEFAULT_OPTIONS.min_length
    print(f"Every word of {shortest} letters or more of the default list, on {HUGE_SIDE}x{HUGE_SIDE}")
    for name, letters in (("A to Z alike", string.ascii_uppercase), ("letters as in the list", english)):
        grid = Grid(tuple("".join(random.choices(letters, k=HUGE_SIDE)) for _ in range(HUGE_SIDE)))
        seconds, count = best_time(
            lambda grid=grid: len(solve_with_wordlist(grid, wordlist, DEFAULT_OPTIONS, quiet).occurrences),
            repeats=2,
        )
        print(f"  {name}: {seconds:.2f} s for {count:,} occurrences")


def main():
    solving(generating(word_lists()))
    searching_a_huge_grid()


if __name__ == "__main__":
    main()
