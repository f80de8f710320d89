"""The tables of games, which game logs and results files fill."""

import polars as pl
from polars import Boolean, Date, Float64, Int32, Int64, String, col, when

from lexmill.tables.states import FileStates
from lexmill.tables.table import ITEM, Column, Table

SEAT = [*ITEM, "seat"]  # the key of one player's part in one game
UNFINISHED = "unfinished"  # the code of the warning about a log without a result
EVENT_COLUMNS = ("event", "event_id", "event_name", "stage", "round", "year", "month", "date")

# A row of `turns` that is no challenge, bonus or penalty.
IS_TURN = col("kind").is_in(["play", "pass", "exchange"])
# The player had no move to choose on such a turn, so it is no miss.
IS_LOST_CHALLENGE = col("lost_challenge").fill_null(False)
# A pass or an exchange whose rack is in doubt. The rack and the tiles thrown are an annotator's filler.
IS_GUESSED = col("rack_status").eq_missing("unreliable") & (col("kind") != "play")
# A play that came off though the list has its words. The list is at fault, or the ruling, or the log.
CAME_OFF_THOUGH_LISTED = col("withdrawn").fill_null(False) & col("invalid_words").is_null()
# A row of `turns` that is graded beyond doubt, and for which there are leaves or no need of them.
CAN_REVIEW = (
    col("best_score").is_not_null()
    & ((col("bag") == 0) | col("best_equity").is_not_null())
    & ~CAME_OFF_THOUGH_LISTED
)

# The tables of positions have these columns too.
PLACE_COLUMNS = {
    "x": Column(Int32, "Column of the word's first square"),
    "y": Column(Int32, "Row of the word's first square"),
    "vertical": Column(Boolean, "The word reads down"),
}
SETUP_COLUMNS = {
    "rules": Column(String, "Name of the rule set; null if the game was not replayed on a board", "typed"),
    "layout": Column(String, "The rule set's premium squares, rows joined by `/`", "plain"),
    "lexicon": Column(String, "Name of the word list used; null if none was", "typed"),
    "declared_lexicon": Column(String, "The word list that the file names, if any"),
}
# What a results file says about when and where a game or a bye was. Linking weighs it against the settings.
LOGGED_COLUMNS = {
    "line": Column(Int32, "Where it stands in a results file"),
    "logged_event": Column(String, "The event that a results file names"),
    "logged_division": Column(String, "The division that a results file names"),
    "logged_stage": Column(String, "The stage that a results file names"),
    "logged_round": Column(Int32, "The round that a results file gives"),
}
LEAVES = Column(String, "Name of the table of leaves used", "typed")
REVIEW_KEY = Column(String, "Equal for rows that get the same review; null if there can be none", "plain")
SETUP_KEY = Column(String, "Equal for rows solved with the same rules, word list and leaves", "plain")


def outcome_of(spread: pl.Expr) -> pl.Expr:
    return spread.sign().replace_strict({1: "win", 0: "draw", -1: "loss"}, return_dtype=pl.String)


def _rows_of_public_games(rows: pl.LazyFrame, states: FileStates) -> pl.LazyFrame:
    return rows.filter(~states.is_hidden_game()) if len(states.hidden_games) else rows


def _public_games(games: pl.LazyFrame, states: FileStates) -> pl.LazyFrame:
    """Keep the public games. If the copy that counts is withheld, the first public one counts instead."""
    if not len(states.hidden_games):
        return games
    games, original = _rows_of_public_games(games, states), ("duplicate_of", "duplicate_item")
    first = col(ITEM).sort_by(ITEM).first().over(original)
    is_first = pl.int_range(pl.len()).over(original, order_by=ITEM) == 0
    copies = games.filter(states.is_hidden_game("duplicate_of")).select(
        *ITEM,
        when(~is_first).then(first).name.map(dict(zip(ITEM, original, strict=True)).__getitem__),
        counts=is_first & col("finished"),
    )
    return games.update(copies, on=ITEM, include_nulls=True)


GAMES = Table(
    "games",
    "One row per game.",
    {
        "variant": Column(String, "`gcg` (any game on a board) or `plus` (Scrabble+)", "plain"),
        "finished": Column(Boolean, "The game's result is known"),
        "duplicate_of": Column(
            String, "For a game saved twice, the `source` of the copy that counts", "path"
        ),
        "event": Column(String, "From the settings, else the folder's name; see also `event_id`", "typed"),
        "date": Column(Date, "The day on which it was played, if that is known"),
        **SETUP_COLUMNS,
        "game_type": Column(String, "The log's `#game-type`"),
        "title": Column(String, "The log's `#title`", "typed"),
        "description": Column(String, "The log's `#description`", "note"),
        "game_id": Column(String, "The log's `#id`"),
        "note": Column(String, "Notes that come before the first event", "note"),
        "pragmas": Column(String, "All other pragmas, as written, one a line"),
        "plays_hash": Column(String, "Equal for games with the same plays"),
        "leaves": LEAVES,
        "event_id": Column(String, "Equal for the games of one event, and for no others", "event"),
        "event_name": Column(String, "The name of the game's event", "typed"),
        "stage": Column(String, "The stage of the event, such as `qf` or `finals`", "typed"),
        "round": Column(Int32, "The round within the event, or within its stage"),
        "year": Column(Int32, "The year in which it was played"),
        "month": Column(Int32, "The month in which it was played, from 1"),
        "logged_date": Column(Date, "The day that the file records; GCG has none"),
        "counts": Column(Boolean, "It is in the standings: it has a result, and is no duplicate"),
        "result_from": Column(
            String, "`log`, `inferred`, `settings` or `results`; null if unfinished", "plain"
        ),
        "duplicate_item": Column(Int32, "The `item` of the copy that `duplicate_of` names"),
        "tiles_hash": Column(String, "Equal for games with the same plays that stood, even if transposed"),
        "review_key": REVIEW_KEY,
        "setup_key": SETUP_KEY,
        "lexicon_family": Column(String, "`collins` or `north_american`, if `lexicon` is either", "plain"),
        "lexicon_from": Column(String, "How the list was chosen: `stated`, `inferred` or `assumed`", "plain"),
        "has_log": Column(Boolean, "The game's turns are known, and not only its result"),
        "ended_early": Column(Boolean, "True if the log says that it was resigned or lost on time"),
        "results_file": Column(String, "For a log, the `source` of a results file that has the game too"),
        **LOGGED_COLUMNS,
    },
    items_are="games",
    has_row_per_item=True,
    row_noun="game",
    public_rows=_public_games,
    migrations={
        2: {
            "event_id": col("event"),
            "event_name": col("event"),
            "year": col("date").dt.year(),
            "month": col("date").dt.month(),
            "counts": col("finished") & col("duplicate_of").is_null(),
            "result_from": when("finished").then(pl.lit("log")),
        },
        3: {"has_log": pl.lit(True)},
    },
)

SCORES = Table(
    "scores",
    "One row per player in a game.",
    {
        "seat": Column(Int32, "The player's number in the game, from 1"),
        "player": Column(String, "The full name, else the nickname, after aliases", "player"),
        "name": Column(String, "The full name, else the nickname, as written", "typed"),
        "nickname": Column(String, "The nickname, as written", "typed"),
        "score": Column(Int64, "The final score; in an unfinished game, the running total"),
        "outcome": Column(String, "`win`, `loss` or `draw`; null in an unfinished game", "plain"),
        "spread": Column(Int64, "`score` less the best score among the other players"),
        "turns": Column(Int32, "How many plays, passes and exchanges the player made"),
        "graded_turns": Column(Int32, "How many of the player's turns were graded"),
        "opponent": Column(String, "The other player; of several, the highest scorer", "player"),
        "opponent_score": Column(Int64, "The opponent's `score`"),
        "went_first": Column(Boolean, "The player had the first turn"),
        "bingos": Column(Int32, "Bingos that stood; null in a game that was not replayed"),
        "blanks": Column(Int32, "Blanks in the plays that stood; null in a game that was not replayed"),
        "counts": Column(Boolean, "The game is in the standings: it has a result, and is no duplicate"),
        "logged_score": Column(Int64, "Where `score` is taken from a results file, the log's last total"),
    },
    items_are=None,
    public_rows=_rows_of_public_games,
    migrations={2: {"opponent_score": col("score") - col("spread")}},
)

TURNS = Table(
    "turns",
    "One row per play, pass, exchange, challenge, bonus or penalty. Columns that do not apply are null: "
    "Scrabble+ has no board or racks, so it fills only those of the player, the word and the scores.",
    {
        "turn": Column(Int32, "Counts the game's rows from 1"),
        "line": Column(Int32, "Where the row stands in the log"),
        "seat": Column(Int32, "The player's `seat` in `scores`"),
        "player": Column(String, "The player, as named in `scores`", "player"),
        "kind": Column(
            String,
            "`play`, `pass`, `exchange`, `withdrawn`, `challenge_bonus`, `end_rack` or `time_penalty`",
            "plain",
        ),
        "rack": Column(String, "The rack as recorded; `?` is a blank", "plain"),
        "rack_status": Column(String, "`full`, `partial`, `unreliable` or `unknown`", "plain"),
        "move": Column(String, "The play, such as `8G CaT`", "plain"),
        "word": Column(String, "The play's whole main word", "plain"),
        **PLACE_COLUMNS,
        "words": Column(String, "All words formed, the main word first, joined by spaces", "plain"),
        "invalid_words": Column(String, "The words formed that the list lacks; null if none", "plain"),
        "tiles": Column(String, "The tiles played, exchanged, or left at the end", "plain"),
        "tiles_used": Column(Int32, "How many tiles were played or exchanged"),
        "bingo": Column(Boolean, "The play used a whole rack of new tiles"),
        "withdrawn": Column(Boolean, "The play was challenged off; the next row undoes its score"),
        "score": Column(Int64, "The points as recorded"),
        "computed_score": Column(Int64, "The points as replayed; null for what only the log can know"),
        "total": Column(Int64, "The player's running total, as recorded"),
        "computed_total": Column(Int64, "The running total of computed scores, else of recorded ones"),
        "best_score": Column(Int32, "The highest score available, or 0; null if the turn is not graded"),
        "best_move": Column(String, "The highest-scoring move", "plain"),
        "points_missed": Column(Int32, "`best_score` less the points kept, never below 0"),
        "best_bingo": Column(String, "The highest-scoring bingo available on a graded turn", "plain"),
        "best_bingo_score": Column(Int32, "The score of `best_bingo`"),
        "bingo_missed": Column(Boolean, "A bingo was available, and none was played and kept"),
        "board": Column(String, "The board before the turn, as in a CGP line", "plain"),
        "note": Column(String, "The log's notes on this row, one a line", "note"),
        "bag": Column(Int32, "Tiles in the bag before the turn"),
        "lead": Column(Int64, "Before the turn: the player's recorded total, less the best other"),
        "leave": Column(String, "The tiles kept, on a graded turn", "plain"),
        "equity": Column(Float64, "The equity of the move made; a withdrawn play counts as a pass"),
        "best_equity": Column(Float64, "The highest equity available"),
        "best_equity_move": Column(String, "The play, exchange or pass that has it", "plain"),
        "equity_lost": Column(Float64, "`best_equity` less `equity`, never below 0; null if either is"),
        "lost_challenge": Column(Boolean, "This pass was most likely a lost challenge"),
        "phony": Column(
            Boolean, "Rightly challenged off, or with a word in no list the game could have used"
        ),
        "best_equity_score": Column(Int32, "The score of `best_equity_move`"),
        "scoreless": Column(Int32, "Before the turn: the passes, exchanges and withdrawn plays in a row"),
    },
    items_are=None,
    row_noun="turn",
    public_rows=_rows_of_public_games,
    migrations={
        3: {
            "phony": when(col("board").is_not_null(), kind="play").then(col("invalid_words").is_not_null()),
            "best_equity_score": when(best_equity_move=col("best_move"))
            .then("best_score")
            .when(best_equity_move=col("best_bingo"))
            .then("best_bingo_score"),
        }
    },
)

GAME_TABLES = (GAMES, SCORES, TURNS)

BYES = Table(
    "byes",
    "One row per bye, or side of a forfeit, in a results file. `item` counts them apart from its games.",
    {
        "player": Column(String, "The player, as named in `scores`", "player"),
        "name": Column(String, "The name as written", "typed"),
        "outcome": Column(String, "`win`, `loss` or `draw`", "plain"),
        "spread": Column(Int64, "What it adds to the player's spread"),
        "counts": Column(Boolean, "It is in its event's standings, and so is no duplicate"),
        **{name: GAMES.columns[name] for name in (*EVENT_COLUMNS, "logged_date", *LOGGED_COLUMNS)},
    },
    items_are=None,
    row_noun="bye",
    public_rows=lambda rows, states: rows.filter(states.is_shown()),
)
