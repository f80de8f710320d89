"""How each column of a leaderboard is headed and written for people: on pages, in Markdown, in a terminal."""

import functools
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

import polars as pl

from lexmill.support.text import DIRECTION_MARKS

TextStyle = Literal["text", "tiles", "file", "prose"]
NumberStyle = Literal["count", "signed", "margin", "tenths", "hundredths", "percent"]

LONGEST_CELL = 200
LONGEST_PROSE = 2_000
UNPRINTABLE = rf"[\x00-\x1f\x7f-\x9f{DIRECTION_MARKS}]"


class Column(NamedTuple):
    heading: str
    style: TextStyle | NumberStyle = "count"
    hint: str = ""

    @property
    def is_number(self) -> bool:
        return self.style in get_args(NumberStyle)


COLUMNS = {
    "rank": Column("#", hint="Rank; ties share one"),
    "qualified_rank": Column("Qualified", hint="Rank among the players with enough games"),
    "player": Column("Player", "text"),
    "opponent": Column("Opponent", "text"),
    "event": Column("Event", "text"),
    "date": Column("Date", "text"),
    "year": Column("Year", "text"),
    "source": Column("File", "file"),
    "item": Column("Item", hint="Counts the games, positions, racks or puzzles of the file from 0"),
    "turn_number": Column("Turn", hint="Counts both players’ plays, passes and exchanges"),
    "when": Column("Date", "text"),
    "round": Column("Round", "text"),
    "outcome": Column("Result", "text"),
    "result": Column("Score", "text"),
    "record": Column("Record", "text", "The player’s games won, lost and drawn here, after this one"),
    "opponent_record": Column("Opponent’s record", "text"),
    "between": Column("Players", "prose"),
    "reason": Column("Not counted", "prose"),
    "games": Column("Games"),
    "wins": Column("Won"),
    "losses": Column("Lost"),
    "draws": Column("Drawn"),
    "spread": Column("Spread", "signed", "Points for, less points against"),
    "average_for": Column("For", "tenths", "Average score"),
    "average_against": Column("Against", "tenths", "Average score of the best opponent"),
    "rating": Column(
        "Rating", hint="From all results at once: 1500 is average, and 400 more wins ten to one"
    ),
    "rating_margin": Column("Margin", "margin", "95% margin of the rating"),
    "points_per_turn": Column("Points per turn", "tenths", "Points per play, pass or exchange"),
    "bingos": Column("Bingos", hint="Plays that use the whole rack"),
    "bingos_per_game": Column("Bingos per game", "hundredths"),
    "high_game": Column("High game"),
    "best_play": Column("Best play"),
    "best_word": Column("Word", "tiles", "The word of the best play"),
    "exchanges": Column("Exchanges"),
    "withdrawn": Column("Withdrawn", hint="Plays challenged off"),
    "invalid_words": Column("Not in list", hint="Words formed that the word list lacks"),
    "phonies": Column("Phonies", hint="Plays with a word that the list lacks, or that were challenged off"),
    "bingos_against": Column("Bingos against"),
    "blanks": Column("Blanks", hint="Blanks played"),
    "blanks_against": Column("Blanks against"),
    "deficit": Column("Behind by", hint="The most that the winner was behind before one of their turns"),
    "times": Column("Turns", hint="Turns on which it was the best bingo, and none was played"),
    "share_of_best": Column("Share of best", "percent", "Share of the best available score achieved"),
    "missed_per_turn": Column("Missed per turn", "tenths", "Points short of the best available score"),
    "bingo_find_rate": Column(
        "Bingos found", "percent", "Of the turns with a bingo there, those with one played"
    ),
    "bingo_chances": Column("Bingo chances", hint="Turns with a bingo there"),
    "graded_games": Column("Games", hint="Games with nearly all of the player's racks known"),
    "graded_turns": Column("Turns", hint="Graded turns in those games"),
    "coverage": Column("Coverage", "percent", "Those games, as a share of the player's finished games"),
    "equity_lost_per_turn": Column(
        "Equity lost per turn",
        "hundredths",
        "Short of the best move’s score plus the value of the tiles kept",
    ),
    "best_move_rate": Column("Best move found", "percent", "Share of the judged turns that lost no equity"),
    "judged_games": Column("Games", hint="Games with leaves, and nearly all of the player's racks known"),
    "judged_turns": Column("Turns", hint="Turns judged by equity in those games"),
    "mistake_index": Column(
        "Mistake index", "hundredths", "A game: 0.2 a small mistake, 0.5 a medium, 1 a large"
    ),
    "win_lost_per_game": Column("Win chance lost", "percent", "A game, summed over its turns"),
    "spread_lost_per_game": Column("Endgame points lost", "tenths", "A game, with the bag empty"),
    "small": Column("Small"),
    "medium": Column("Medium"),
    "large": Column("Large"),
    "thrown_wins": Column("Thrown wins", hint="Proved wins that a move made a draw or a loss"),
    "reviewed_games": Column("Games", hint="Games with nearly all of the player's turns reviewed"),
    "reviewed_turns": Column("Turns", hint="Reviewed turns in those games"),
    "win_lost": Column("Win chance lost", "percent", "Against the best move, by simulation or by solving"),
    "win_chance": Column("Its win chance", "percent"),
    "spread_lost": Column("Points lost", hint="Of spread, in an endgame"),
    "method": Column("Method", "text"),
    "leaves": Column("Leaves", "text", "The table that values the tiles kept"),
    "lexicon": Column("Word list", "text"),
    "rules": Column("Rules", "text"),
    "score": Column("Score"),
    "opponent_score": Column("Against", hint="The opponent's score"),
    "word": Column("Word", "tiles"),
    "move": Column("Move", "tiles"),
    "rack": Column("Rack", "tiles"),
    "extra": Column("Plus", "tiles", "The one more letter"),
    "played": Column("Played", "tiles"),
    "points_missed": Column("Missed", hint="Points short of the best available score"),
    "best_move": Column("Best move", "tiles"),
    "best_score": Column("Worth", hint="The score of the best move"),
    "equity_lost": Column(
        "Equity lost", "tenths", "Short of the best move’s score plus the value of the tiles kept"
    ),
    "leave": Column("Leave", "tiles", "The tiles kept"),
    "equity": Column("Equity", "tenths", "The score plus the value of the tiles kept"),
    "best_equity_move": Column("Best move", "tiles", "By equity. -AEI exchanges those tiles; - is a pass"),
    "best_equity": Column("Its equity", "tenths"),
    "best_bingo": Column("Bingo", "tiles"),
    "best_bingo_score": Column("Worth"),
    "absent": Column("Absent", "prose", "Listed, but not in the grid"),
    "repeated": Column("Repeated", "prose", "In the grid more than once"),
    "solver": Column("Solver", "text"),
    "folder": Column("Folder", "file"),
    "answers": Column("Answers", hint="First answers to a puzzle; later ones do not count"),
    "best": Column("Best", hint="Answers that were the best"),
    "points": Column("Points", hint="The sum of the answers' points"),
    "streak": Column("Streak", hint="Puzzles in a row with the best answer, up to the latest"),
    "longest_streak": Column("Longest streak"),
    "solvers": Column("Solvers"),
    "best_share": Column("Found the best", "percent", "Share of its solvers whose first answer was the best"),
    "players": Column("Players"),
    "leader": Column("Leader", "text"),
    "places": Column("Places", "signed", "Places gained in the standings; empty for a newcomer"),
    "games_gained": Column("Games", "signed"),
    "wins_gained": Column("Wins", "signed"),
    "spread_gained": Column("Spread", "signed"),
    "status": Column("Status", "text"),
    "line": Column("Line"),
    "message": Column("Problem", "prose"),
    "puzzle": Column("Puzzle", "prose"),
    "puzzles": Column("Puzzles"),
    "kind": Column("Kind", "text"),
    "number": Column("No.", hint="Its place in the file"),
    "difficulty": Column("Difficulty", hint="From 1 to 5, by rule of thumb"),
    "is_public": Column("Public", "text"),
    "outlook": Column("What comes next", "prose"),
    "faults": Column("Faults", hint="Warnings, which the puzzle’s page spells out"),
}


@functools.cache
def written(name: str) -> pl.Expr:
    """A column as one line of plain text; empty for null."""
    value = pl.col(name)
    match COLUMNS[name].style:
        case "count":
            text = value.cast(pl.String)
        case "signed":
            text = pl.when(value > 0).then("+" + value.cast(pl.String)).otherwise(value.cast(pl.String))
        case "margin":
            text = "±" + value.cast(pl.String)
        case "tenths":
            text = _fixed(value, 1)
        case "hundredths":
            text = _fixed(value, 2)
        case "percent":
            text = _fixed(100 * value, 1) + "%"
        case "prose":
            text = one_line(value.cast(pl.String), LONGEST_PROSE)
        case _:
            text = one_line(value.cast(pl.String))
    return text.fill_null("").alias(name)


def one_line(text: pl.Expr, longest: int = LONGEST_CELL) -> pl.Expr:
    short = pl.when(text.str.len_chars() > longest).then(text.str.head(longest) + "…").otherwise(text)
    return short.str.replace_all(UNPRINTABLE, " ")


def plain_line(text: str) -> str:
    """What `one_line` does, for a single text."""
    return re.sub(UNPRINTABLE, " ", text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…")


def filled(frame: pl.DataFrame) -> list[str]:
    """The columns for readers that hold anything: a Scrabble+ table has no use for `bingos`."""
    return [name for name in for_people(frame.columns) if frame[name].null_count() < frame.height]


def for_people(names: Iterable[str]) -> list[str]:
    """A column without a heading is for queries and links."""
    return [name for name in names if name in COLUMNS]


def rounded(value: pl.Expr, places: int) -> pl.Expr:
    """As people do. Left to itself, Polars rounds a half to the even digit."""
    return value.round(places, "half_away_from_zero")


def _fixed(value: pl.Expr, places: int) -> pl.Expr:
    return rounded(value, places).cast(pl.Decimal(30, places)).cast(pl.String)
