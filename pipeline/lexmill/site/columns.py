"""How the columns of the site's own lists are headed. A leaderboard declares its own."""

from lexmill.kinds.answers.leaderboards import puzzle_results
from lexmill.leaderboards.catalogue import GAME_LEADERBOARDS
from lexmill.leaderboards.columns import COMMON_FIELDS, Field

COLUMNS = {
    # Where two leaderboards have a column of one name, the first describes it.
    **{name: field for each in reversed(GAME_LEADERBOARDS) for name, field in each.columns.items()},
    **COMMON_FIELDS,
    **{name: puzzle_results.columns[name] for name in ("solvers", "best_share")},
    "when": Field("", "Date", "text"),
    "result": Field("", "Score", "text"),
    "record": Field("The player’s games won, lost and drawn here, after this one", "Record", "text"),
    "opponent_record": Field("", "Opponent’s record", "text"),
    "between": Field("", "Players", "prose"),
    "reason": Field("", "Not counted", "prose"),
    "games": Field("", "Games"),
    "players": Field("", "Players"),
    "leader": Field("", "Leader", "text"),
    "places": Field("Places gained in the standings; empty for a newcomer", "Places", "signed"),
    "games_gained": Field("", "Games", "signed"),
    "wins_gained": Field("", "Wins", "signed"),
    "spread_gained": Field("", "Spread", "signed"),
    "status": Field("", "Status", "text"),
    "line": Field("", "Line"),
    "message": Field("", "Problem", "prose"),
    "puzzle": Field("", "Puzzle", "prose"),
    "puzzles": Field("", "Puzzles"),
    "answers": Field("", "Answers"),
    "kind": Field("", "Kind", "text"),
    "number": Field("Its place in the file", "No."),
    "difficulty": Field("From 1 to 5, by rule of thumb", "Difficulty"),
    "is_public": Field("", "Public", "text"),
    "outlook": Field("", "What comes next", "prose"),
    "faults": Field("Warnings, which the puzzle’s page spells out", "Faults"),
}
