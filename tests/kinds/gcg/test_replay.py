"""The replay and the move search score plays in separate code, so each checks the other."""

from benchmarks.selfplay import play_games


def test_machine_played_games_replay_to_their_recorded_scores(archive):
    games = play_games([(1.0, 0.3)] * 12, seed=5)
    archive.job.write_text("")
    archive.write({f"{n:02}.gcg": game.log("Bot A", "Bot B") for n, game in enumerate(games)}).run()
    turns = archive.table("turns")
    assert archive.rows("problems", "message") == []
    assert turns["computed_score"].to_list() == turns["score"].to_list()
    assert turns["computed_total"].to_list() == turns["total"].to_list()
    assert turns["invalid_words"].count() == 0
    assert turns["board"].drop_nulls().to_list() == [
        line.split()[0] for game in games for line in game.positions
    ]
    assert archive.rows("scores", "score") == [total for game in games for total in game.totals]
    # Racks shrink once the bag is empty, and are still known in full.
    assert archive.rows("scores", "graded_turns") == archive.rows("scores", "turns")
    assert set(archive.rows("turns", "points_missed", player="Bot A", kind="play")) == {0}
    assert max(archive.rows("turns", "points_missed", player="Bot B", kind="play")) > 0
