"""The list of the leaderboards of games. Each kind of input lists its own.

To add one, declare its query with `@leaderboard` and list it here. Its rows need a `variant`. Its files, its
name in SQL, and its tables on the page of records and on the pages of events all follow.
"""

from lexmill.leaderboards import (
    careers,
    losses,
    misses,
    performance,
    progress,
    ratings,
    records,
    reviewed,
    standings,
)

GAME_LEADERBOARDS = (
    standings.standings,
    standings.ratings,
    performance.play,
    performance.equity_accuracy,
    performance.accuracy,
    reviewed.mistakes,
    reviewed.luck,
    reviewed.costliest_turns,
    records.top_plays,
    misses.misses,
    records.equity_misses,
    records.missed_plays,
    records.high_games,
    records.low_games,
    records.biggest_wins,
    records.closest_games,
    records.comebacks,
    misses.missed_words,
    standings.head_to_head,
    misses.missed_bingos,
    misses.other_misses,
    careers.rounds,
    reviewed.game_mistakes,
    careers.phonies,
    misses.every_missed_bingo,
    standings.ratings_by_year,
    ratings.rating_history,
    progress.progress,
    progress.trends,
    progress.challenges,
    losses.losses,
)
QUERY_ONLY = (misses.verdicts,)  # too long to write out every night
BY_NAME = {each.name: each for each in GAME_LEADERBOARDS}
