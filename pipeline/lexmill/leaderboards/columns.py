"""The columns of leaderboards: what they mean, and how they are headed and written for people."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Final, Literal, NamedTuple, get_args

import polars as pl

from lexmill.support.text import DIRECTION_MARKS

TextStyle = Literal["text", "tiles", "file", "prose", "name"]
NumberStyle = Literal["count", "signed", "margin", "tenths", "hundredths", "percent"]

_ROUNDING: Final = "half_away_from_zero"  # as people do; Polars would round a half to the even digit
LONGEST_CELL = 200
LONGEST_PROSE = 2_000
UNPRINTABLE = rf"[\x00-\x1f\x7f-\x9f{DIRECTION_MARKS}]"


class Field(NamedTuple):
    """A column of a leaderboard. One without a heading is for queries and links, and no page shows it."""

    description: str
    heading: str = ""
    style: TextStyle | NumberStyle = "count"
    is_lower_better: bool = False  # so a page sorts it upwards first

    @property
    def is_number(self) -> bool:
        return self.style in get_args(NumberStyle)


Fields = Mapping[str, Field]

COMMON_FIELDS = {
    "variant": Field("`gcg` for Scrabble, or `plus` for Scrabble+"),
    "player": Field("The player", "Player", "text"),
    "opponent": Field("The opponent; of several, the highest scorer", "Opponent", "text"),
    "event": Field("The event, with its year or its path where two share a name", "Event", "text"),
    "event_id": Field("Equal for the rows of one event, and for no others"),
    "stage": Field("The stage of the event"),
    "round": Field("The round of the event", "Round", "text"),
    "year": Field("The year of play", "Year", "text"),
    "date": Field("The day of play, if it is known", "Date", "text"),
    "outcome": Field("Whether the player won, lost or drew", "Result", "text"),
    "source": Field("The file", "File", "file"),
    "item": Field("Counts the games, positions, racks or puzzles of the file from 0", "Item"),
    "turn": Field("The `turn` in the table `turns`, which counts every line of the log"),
    "turn_number": Field("Counts both players’ plays, passes and exchanges", "Turn"),
    "qualified_rank": Field(
        "The rank among the players with enough games", "Qualified", is_lower_better=True
    ),
    "enough_games": Field("How many games a `qualified_rank` takes"),
    "coverage": Field("The games that count here, as a share of the finished ones", "Coverage", "percent"),
    "rules": Field("The rule set used", "Rules", "text"),
    "lexicon": Field("The word list used", "Word list", "text"),
    "leaves": Field("The table that values the tiles kept", "Leaves", "text"),
    "rack": Field("The tiles held", "Rack", "tiles"),
    "played": Field("The move made", "Played", "tiles"),
    "move": Field("The play, with its square", "Move", "tiles"),
    "word": Field("The word", "Word", "tiles"),
    "score": Field("The points scored", "Score"),
    "best_move": Field("The highest-scoring move", "Best move", "tiles"),
    "best_score": Field("The score of the best move", "Worth"),
    "points_missed": Field("Points short of the best available score", "Missed"),
    "best_equity_move": Field("The best by equity; `-AEI` exchanges, and `-` passes", "Best move", "tiles"),
    "best_equity": Field("The equity of the best move", "Its equity", "tenths"),
    "equity_lost": Field(
        "Short of the best move’s score plus value of the tiles kept", "Equity lost", "tenths"
    ),
    "judged_by": Field("The evidence for the verdict: `review` or `equity`", "Judged by", "text"),
    "mistake": Field("`none`, `small`, `medium` or `large`", "Mistake", "text"),
    "mistake_kind": Field(
        "[What to practise](verdicts.md#kinds-of-mistake); null for `none`", "Kind", "name"
    ),
    "points_lost": Field(
        "Equity lost against the verdict’s best move; in an endgame, spread", "Lost", "tenths"
    ),
    "better_move": Field("The best move, by the verdict", "Best move", "tiles"),
    "better_score": Field("The score of that move", "Its score"),
    "opponent_score": Field("The opponent’s final score", "Against"),
    "spread": Field("Points for, less points against", "Spread", "signed"),
    "games": Field("Finished games", "Games"),
    "wins": Field("Games won", "Won"),
    "losses": Field("Games lost", "Lost"),
    "draws": Field("Games drawn", "Drawn"),
    "rating": Field("From all results at once: 1500 is average, and 400 more wins ten to one", "Rating"),
    "rating_margin": Field("The 95% margin of the rating", "Margin", "margin"),
    "bingos": Field("Plays that use the whole rack", "Bingos"),
    "bingos_against": Field("The opponents’ bingos", "Bingos against"),
    "blanks": Field("Blanks played", "Blanks"),
    "blanks_against": Field("Blanks that the opponents played", "Blanks against"),
}


def fields(common: str, **own: Field) -> dict[str, Field]:
    """Gather a leaderboard's columns. `common` has names of COMMON_FIELDS, with spaces between them."""
    return own | {name: COMMON_FIELDS[name] for name in common.split()}


def rank_by(merit: str) -> Field:
    return Field(f"The rank by {merit}; ties share one", "#", is_lower_better=True)


@functools.cache
def format_column(name: str, field: Field) -> pl.Expr:
    """Write a column as one line of plain text, which is empty for null."""
    value = pl.col(name)
    match field.style:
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
        case "name":
            text = in_words(one_line(value.cast(pl.String)))
        case "prose":
            text = one_line(value.cast(pl.String), LONGEST_PROSE)
        case _:
            text = one_line(value.cast(pl.String))
    return text.fill_null("").alias(name)


def in_words(name: pl.Expr) -> pl.Expr:
    """Write one of lexmill's own names, such as `missed_bingo` or `pre_endgame`, as people would."""
    return name.str.replace("pre_", "pre-").str.replace_all("_", " ")


def one_line(text: pl.Expr, longest: int = LONGEST_CELL) -> pl.Expr:
    short = pl.when(text.str.len_chars() > longest).then(text.str.head(longest) + "…").otherwise(text)
    return short.str.replace_all(UNPRINTABLE, " ")


def plain_line(text: str) -> str:
    """Cut a text short and put it on one line, as `one_line` does for a column."""
    return re.sub(UNPRINTABLE, " ", text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…")


def headed_columns(names: Iterable[str], columns: Fields) -> list[str]:
    """Return the names of the columns that have a heading, and so are shown to people."""
    return [name for name in names if name in columns and columns[name].heading]


def tenths(name: str) -> pl.Expr:
    return pl.col(name).round(1, _ROUNDING)


def _fixed(value: pl.Expr, places: int) -> pl.Expr:
    return value.round(places, _ROUNDING).cast(pl.Decimal(30, places)).cast(pl.String)
