"""Build the rows of `turns`: as the log records them, then as replayed, then graded against the best move."""

from collections import Counter

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col, when

from lexmill.jit.records import Records
from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.doubts import doubt_racks
from lexmill.kinds.gcg.events import EVENT_FIELDS, IS_COUNT, IS_END, IS_EXCHANGE, IS_PLAY, IS_TURN, STANDS
from lexmill.kinds.gcg.game_log import UNKNOWN_TILE, LoggedGame
from lexmill.kinds.gcg.replay import replay
from lexmill.lexicon.tiles import Codes, TileSet, to_text
from lexmill.scrabble.best_moves import (
    is_bingo,
    lacking_leaves,
    points_missed,
    search_best,
    unpack_best_moves,
)
from lexmill.scrabble.equity import POINT, compute_equities, in_points, unseen_tiles
from lexmill.scrabble.move import EXCHANGE, PLAY
from lexmill.scrabble.notation import write_any_moves, write_boards, write_moves, write_new_tiles, write_words
from lexmill.scrabble.plays import written_codes
from lexmill.scrabble.position import Positions, surplus_tiles
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup
from lexmill.support import limits

_FULL_BAG = 7  # with so many tiles in the bag, an exchange is better than a pass
_GOOD_SCORE = 10  # with few tiles in the bag, a pass may be a plan, unless a play would score this much
_TYPES = {"rack": pl.String, "subject": pl.String, "vertical": pl.Boolean}


def recorded_events(games: list[LoggedGame]) -> pl.DataFrame:
    """Return one row for each event, as the logs record it. The column `game` is an index into `games`."""
    counts = np.array([len(game.log.events) for game in games])
    starts = np.cumsum(counts) - counts
    events = (event for game in games for event in game.log.events)
    columns = list(zip(*events, strict=True)) or [()] * len(EVENT_FIELDS)
    notes: list[str | None] = [None] * counts.sum()
    for start, game in zip(starts.tolist(), games, strict=True):
        for index, lines in game.log.notes.items():
            if index >= 0:
                notes[start + index] = "\n".join(lines)
    named = zip(EVENT_FIELDS, columns, strict=True)
    series = [pl.Series(name, values, _TYPES.get(name, pl.Int64)) for name, values in named]
    game_of = np.repeat(np.arange(len(games)), counts)
    turn = np.arange(len(game_of)) - starts[game_of] + 1
    return pl.DataFrame(series).with_columns(
        game=game_of,
        turn=turn,
        note=pl.Series(notes, dtype=pl.String),
        players=np.array([len(game.log.players) for game in games])[game_of],
        trusted=turn <= np.array([game.log.trusted_events for game in games])[game_of],
    )


def without_replay(events: pl.DataFrame) -> pl.DataFrame:
    """Add the replay's columns for games that cannot be replayed, null unless the log alone gives them."""
    is_withdrawn = ((col("kind") == e.WITHDRAWN).shift(-1, fill_value=False)).over("game", "seat")
    subject = col("subject")
    word = subject.str.to_uppercase().str.replace_all(r"[()\[\]]", "")
    return events.with_columns(
        kept=True,
        move=when(IS_PLAY).then(pl.format("{} {} {} {}", "x", "y", "vertical", "subject")),
        word=when(IS_PLAY & ~word.str.contains(".", literal=True)).then(word),
        withdrawn=is_withdrawn,
        tiles=pl.lit(None, pl.String),
        bingo=pl.lit(None, pl.Boolean),
        **dict.fromkeys(("tiles_used", "best_score", "bag", "blanks"), pl.lit(None, pl.Int32)),
        listed=when(IS_COUNT)
        .then(subject.cast(pl.Int32, strict=False))
        .otherwise(subject.str.count_matches(r"\[[^\]]+\]|.")),
        flaws=0,
    )


def replay_and_grade(rows: pl.DataFrame, setup: Setup, graded: bool) -> pl.DataFrame:
    """Add the columns that the replay finds and, if `graded`, the best move of each turn with a full rack.

    The replay writes what it finds into the records of `events`. `GameEvent` explains each of their fields.
    """
    apart, tiles = _digraphs_are_split(rows, setup.rules), setup.rules.tiles
    events = _event_records(rows, setup.rules, apart)
    has_unknown_tile = rows["rack"].str.contains(UNKNOWN_TILE, literal=True)
    racks = rows["rack"].set(has_unknown_tile, "").to_list()  # no play is checked against an empty rack
    if tiles.has_long_tiles:
        each = zip(racks, _column(rows, when(IS_PLAY).then("subject")), apart, strict=True)
        racks = [rack if is_apart else _bracket_rack(play, rack, tiles) for rack, play, is_apart in each]
    thrown = when(IS_EXCHANGE & ~IS_COUNT).then(col("subject").str.to_uppercase())
    written = written_codes(_column(rows, when(IS_PLAY).then("subject").otherwise(thrown)), tiles, apart)
    positions, words, invalid_words = replay(setup.rules, setup.lexicon(), events, racks, written)
    events["rack_status"][has_unknown_tile.to_numpy()] = e.PARTIAL
    surplus = _flag_impossible_racks(events, positions, tiles)
    moves = events["move"]
    moves[events["kept"] == 0] = 0  # the record of an impossible play is only partly filled in
    rows = doubt_racks(rows, events, positions.racks, written)
    numbers = ("flaws", "rack_status", "computed_score", "computed_total", "tiles_seen", "held", "listed")
    rows = rows.with_columns(
        **{name: events[name].copy() for name in numbers},
        **{name: events[name] != 0 for name in ("kept", "withdrawn")},
        **{name: moves[name].copy() for name in ("x", "y", "tiles_used")},
        surplus=surplus,
        vertical=moves["vertical"] != 0,
        move=_texts(write_moves(moves, tiles)),
        word=_texts(write_words(moves, tiles)),
        tiles=_texts(write_new_tiles(moves, tiles)),
        words=_texts(words).str.strip_chars_end(),
        invalid_words=_texts(invalid_words).str.strip_chars_end() if graded else None,
        blanks=events["blanks"].copy(),
        bingo=when(IS_PLAY).then(pl.Series(is_bingo(moves, setup.rules))),
        bag=when(IS_TURN).then(events["bag"].copy()),
        board=when(IS_TURN).then(_texts(write_boards(positions.boards, tiles))),
    ).with_columns(when(IS_TURN | col("kind").is_in([e.WITHDRAWN, e.END_RACK])).then("computed_score"))
    gradable = (events["rack_status"] == e.FULL) & rows["trusted"].to_numpy() & graded
    moves[events["withdrawn"] != 0] = 0
    judged = _grade_turns(setup, positions.only(gradable), moves[gradable], rows.filter(gradable))
    row_in_judged = when(pl.Series(gradable)).then(gradable.cumsum() - 1)  # null for a turn with no grade
    return rows.hstack(judged.select(pl.all().gather(row_in_judged)))


def _event_records(rows: pl.DataFrame, rules: Rules, apart: list[bool]) -> Records:
    """Convert rows to the GameEvent records that the replay kernel takes."""
    events = np.zeros(rows.height, e.GameEvent.dtype)
    for field in ("turn", "kind", "seat", "players", "x", "y", "vertical", "score", "trusted"):
        events[field] = rows[field].to_numpy()
    listing = rows.with_row_index().filter(IS_END | IS_EXCHANGE)
    for row, kind, written in listing.select("index", "kind", "subject").iter_rows():
        tiles = rules.tiles.encode(written.upper(), apart=kind == e.END_RACK or apart[row])
        is_count = kind == e.EXCHANGE and written.isdecimal()
        events["listed"][row] = min(float(written), limits.GAME_SCORE) if is_count else len(tiles)
        events["listed_value"][row] = rules.tiles.value_of(tiles)
    return events


def _flag_impossible_racks(events: Records, positions: Positions, tiles: TileSet) -> pl.Series:
    """Flag each full rack that, with the board, has more of a tile than the set. Return the messages."""
    surplus = pl.repeat(None, len(events), dtype=pl.String, eager=True)
    found = surplus_tiles(positions, tiles, of_rack=True) if len(events) else ()
    causes = {row: cause for row, cause in found if events["rack_status"][row] == e.FULL}
    events["rack_status"][list(causes)] = e.UNRELIABLE
    events["flaws"][list(causes)] |= e.IMPOSSIBLE_RACK
    return surplus.scatter(list(causes), list(causes.values())) if causes else surplus


def _grade_turns(setup: Setup, positions: Positions, made: Records, turns: pl.DataFrame) -> pl.DataFrame:
    """Return the columns that compare each turn with its best move, by score and by equity.

    `made` has the plays that stood, and a pass for any other turn. The column `lacking` holds a warning if
    the table of leaves lacks one that the turn needs.
    """
    rules, tiles = setup.rules, setup.rules.tiles
    unseen = unseen_tiles(rules, positions, np.maximum(turns["players"].to_numpy() - 1, 1))
    bests = search_best(rules, setup.lexicon(), positions, setup.leaves(), unseen)
    best_moves = unpack_best_moves(bests, positions, setup.lexicon())
    best, bingo = best_moves.best, best_moves.best_bingo
    rows = pl.select(
        best_score=best["score"].copy(),
        best_move=_texts(write_moves(best, tiles)),
        best_bingo=_texts(write_moves(bingo, tiles)),
        best_bingo_score=when(pl.Series(bingo["kind"] == PLAY)).then(bingo["score"].copy()),
        points_missed=points_missed(best_moves, made),
        bingo_missed=is_bingo(bingo, rules) & ~is_bingo(made, rules),
    )
    if not setup.leave_file:
        return rows
    is_known = _add_exchanges(made, turns, positions.racks, tiles)
    kept, equities = compute_equities(rules, setup.leaves(), made, positions.racks, unseen)
    has_both = is_known & (bests["has_equity"] != 0)
    lacking = dict(lacking_leaves(bests, positions.racks, tiles, setup.leaves_name))
    return rows.with_columns(
        leave=when(pl.Series(is_known)).then(pl.Series(to_text(kept, tiles), dtype=pl.String)),
        equity=pl.Series(in_points(equities, has_both), nan_to_null=True),
        best_equity=pl.Series(best_moves.best_equity, nan_to_null=True),
        best_equity_move=_texts(write_any_moves(best_moves.best_by_equity, tiles)),
        best_equity_score=pl.Series(best_moves.best_by_equity["score"].copy()),
        equity_lost=when(pl.Series(has_both)).then(np.maximum(bests["equity"] - equities, 0) / POINT),
        lacking=pl.Series(map(lacking.get, range(len(made))), dtype=pl.String),
    ).with_columns(when(col("best_equity").is_not_null()).then(col("best_equity_move", "best_equity_score")))


def _add_exchanges(made: Records, turns: pl.DataFrame, racks: Codes, tiles: TileSet) -> NDArray[np.bool_]:
    """Write the exchanges into `made`, and return which leaves are known. A bare count hides a leave."""
    is_known = np.ones(len(made), bool)
    for row, written in turns.with_row_index().filter(kind=EXCHANGE).select("index", "subject").iter_rows():
        rack = bytes(racks[row]).rstrip(b"\0")
        readings = [tiles.encode(written.upper(), apart=apart) for apart in (True, False)]
        readings += [rack] * (written == str(len(rack)))  # a count, but of the whole rack
        thrown = next((each for each in readings if Counter(each) <= Counter(rack)), b"")
        is_known[row], move = bool(thrown), made[row]
        move["kind"], move["length"], move["tiles_used"] = EXCHANGE, len(thrown), len(thrown)
        move["new"], move["tiles"][: len(thrown)] = (1 << len(thrown)) - 1, list(thrown)
    return is_known


def with_leads(events: pl.DataFrame) -> pl.DataFrame:
    """Add `lead`: the player's recorded total before each turn, less the best total among the others."""
    own, others = [], []
    for seat in events["seat"].unique():
        is_seat = col("seat") == seat
        if_seated = when(col("game").is_in(events["game"].filter(events["seat"] == seat).implode()))
        after_own = when(is_seat.shift()).then(col("total").shift())
        before = if_seated.then(when(turn=1).then(0).otherwise(after_own).forward_fill())
        own.append(when(is_seat).then(before))
        others.append(when(~is_seat).then(before))
    lead = pl.coalesce(None, *own) - pl.max_horizontal(None, *others).fill_null(0)
    return events.with_columns(lead=when(IS_TURN).then(lead))


def with_scoreless_runs(events: pl.DataFrame) -> pl.DataFrame:
    """Add `scoreless`: how many turns in a row laid no tiles before each turn."""
    so_far = (IS_TURN & ~STANDS).cum_sum().shift(fill_value=0)
    starts_run = (col("turn") == 1) | STANDS.shift(fill_value=True)
    return events.with_columns(
        scoreless=when(IS_TURN).then(so_far - when(starts_run).then(so_far).forward_fill())
    )


def with_lost_challenges(events: pl.DataFrame) -> pl.DataFrame:
    """Add `lost_challenge`. GCG writes such a turn as a pass, straight after the play that stood."""
    previous = {name: col(name).shift() for name in ("game", "seat")}
    answers_play = STANDS.shift() & (previous["game"] == col("game")) & (previous["seat"] != col("seat"))
    bag, best = col("bag"), col("best_score")
    is_needless = ((bag >= _FULL_BAG) & best.ne_missing(0)) | ((bag > 0) & (best >= _GOOD_SCORE))
    is_needless |= (bag == 0) & (best > 0)  # a last, hopeful challenge is far more common than such a plan
    is_noted = col("note").str.contains("(?i)challeng")
    is_lost = (col("kind") == e.PASS) & answers_play & (is_needless | is_noted)
    return events.with_columns(lost_challenge=is_lost.fill_null(False))


def _digraphs_are_split(events: pl.DataFrame, rules: Rules) -> list[bool]:
    """Return for each event whether a bare digraph that it plays or exchanges, such as `LL`, is two tiles.

    It always is in a log with brackets, since engines write the single tile as `[LL]`. Older logs have none.
    """
    if not rules.tiles.has_long_tiles:
        return [False] * events.height
    has_brackets = (col("rack") + col("subject")).str.contains("[", literal=True).any().over("game")
    written = events.select(has_brackets.alias("has_brackets"), "rack", "subject").iter_rows()
    return [is_sure or _rack_holds_both(rack, tiles, rules) for is_sure, rack, tiles in written]


def _bracket_rack(play: str, rack: str, tiles: TileSet) -> str:
    """Put the rack's digraphs in brackets if the play has a bare one as a single tile, so that both agree."""
    if len(tiles.encode(play)) == len(tiles.encode(play, apart=True)):
        return rack
    return tiles.decode(tiles.encode(rack.upper()))


def _rack_holds_both(rack: str, written: str, rules: Rules) -> bool:
    """Return whether the rack is full when counted letter by letter, and holds a digraph's two letters."""
    held = rules.tiles.encode(rack.upper(), apart=True)
    apart, joined = (Counter(rules.tiles.encode(written, apart=each)) for each in (True, False))
    return len(held) == rules.rack_size and apart - joined <= Counter(held)


def _column(rows: pl.DataFrame, text: pl.Expr) -> list[str]:
    return rows.select(text.fill_null("")).to_series().to_list()


def _texts(written: list[str]) -> pl.Series:
    """Make a column of strings in which an empty one is null."""
    return pl.Series(written, dtype=pl.String).replace("", None)
