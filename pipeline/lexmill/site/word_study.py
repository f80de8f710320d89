"""The page of word study, and its shards: each player's missed bingos, with their anagrams and hooks.

Other missed moves are left out, since whoever knows a short word may still overlook its place or prefer
another.
"""

import re
from pathlib import Path

import polars as pl
from polars import col

from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.losses import judged_turns
from lexmill.leaderboards.misses import BINGO_WORD
from lexmill.leaderboards.tallies import HAS_STAND_IN, with_tallies
from lexmill.lexicon.languages import language_of
from lexmill.scrabble.rules import Rules
from lexmill.site.anonymising import scrub
from lexmill.site.markup import STUDY_PAGE
from lexmill.site.pages import Pages
from lexmill.site.shards import ItemBatch, ViewerData, as_item, write_shards
from lexmill.store.indices import scan_index
from lexmill.store.setups import kept_index, kept_rules
from lexmill.tables.core import SIGNATURES
from lexmill.tables.games import GAMES, SEAT
from lexmill.tables.table import ITEM
from lexmill.wordsearch.blocklist import LANGUAGES, blocked_words

PLAYERS_PER_CHUNK = 8
_LONG_ENTRY = 6  # a shorter entry of a blocklist also starts many harmless words
_LIST = ("player", "lexicon", "index")  # a player has a list of cards for each word list and tile set
_NO_ANSWERS = SIGNATURES.no_rows.with_columns(
    blocked=pl.lit(0, pl.UInt32), **dict.fromkeys(("index", "front", "back"), pl.lit(""))
)


def write_word_study(pages: Pages, context: QueryContext, missed_bingos: pl.DataFrame) -> None:
    """Write the page and its shards from the leaderboard `every_missed_bingo`."""
    seats, rules = _seats_with_indices(context)
    misses = _distinct_misses(missed_bingos, seats)
    answers = _read_answers(misses, rules)
    studied = answers.select("index", "word", "signature").unique(["index", "word"], keep="first")
    misses = misses.join(studied, ["index", "word"], "left")
    lists = _lists(seats, misses)
    players = _players(seats, misses, pages)
    misses = misses.drop_nulls("signature").join(lists.select(*_LIST, "list"), _LIST)
    data = _shard_data(players, lists, misses, answers)
    pages.write(STUDY_PAGE, STUDY_PAGE, heading="Word study", shards=[write_shards(pages.draft, data)])


def _seats_with_indices(context: QueryContext) -> tuple[pl.DataFrame, dict[Path, Rules]]:
    """Count the turns of each seat at a board, and name its game's `index`. Give each index's rules too."""
    counts = judged_turns(context).group_by(SEAT).agg(judged=col("turns").sum())
    setups = context.scan(GAMES).select(*ITEM, "rules", "setup_key").drop_nulls("setup_key")
    shown = with_tallies(context).shown_seats.lazy().drop_nulls("player")
    shown = shown.select(*SEAT, "player", "lexicon", "turns", is_stand_in=HAS_STAND_IN)
    seats = (
        shown.join(setups, ITEM).join(counts, SEAT, "left").with_columns(col("judged").fill_null(0)).collect()
    )
    out, keys = context.snapshot.out, seats["setup_key"].unique().sort()
    folders = {key: folder for key in keys if (folder := kept_index(out, key))}
    names = pl.Series([folders[key].name if key in folders else "" for key in keys], dtype=pl.String)
    rules = {folder: found for key, folder in folders.items() if (found := kept_rules(out, key))}
    return seats.with_columns(index=col("setup_key").replace(keys, names)), rules


def _distinct_misses(missed_bingos: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    # A log that was saved again while unfinished is no duplicate, but has the same turns.
    is_new = pl.struct("player", "opponent", "turn", "rack", "played", "best_bingo").is_first_distinct()
    misses = missed_bingos.filter(is_new).select(
        *ITEM, "player", "opponent", "turn", "turn_number", word=BINGO_WORD
    )
    return misses.join(seats.select(*ITEM, *_LIST).unique(), [*ITEM, "player"])


def _read_answers(misses: pl.DataFrame, rules: dict[Path, Rules]) -> pl.DataFrame:
    """Read the anagrams of the missed words from each index, with their hooks and less the blocked ones."""
    parts = [_NO_ANSWERS]
    for folder, own_rules in rules.items():
        missed = misses.filter(index=folder.name)
        if missed.height:
            language = language_of(own_rules.name) or max(map(language_of, missed["lexicon"].unique()))
            is_blocked = _is_blocked(language or "english", own_rules)
            words = _anagrams(scan_index(folder, SIGNATURES), missed["word"], own_rules, is_blocked)
            parts.append(words.with_columns(index=pl.lit(folder.name)).collect())
    return pl.concat(parts, how="diagonal").sort("index", "signature", "word")


def _is_blocked(language: str, rules: Rules) -> pl.Expr:
    """Tell whether `word` is an entry of the blocklist, or its plural, or starts with a long entry."""
    listed = blocked_words(language, ()) if language in LANGUAGES.values() else ()
    entries = [rules.tiles.fold(entry) for entry in listed]
    patterns = [re.escape(entry) + ("" if len(entry) >= _LONG_ENTRY else "S?$") for entry in entries]
    return col("word").str.contains(f"^(?:{'|'.join(patterns)})") if patterns else pl.lit(False)


def _anagrams(index: pl.LazyFrame, missed: pl.Series, rules: Rules, is_blocked: pl.Expr) -> pl.LazyFrame:
    """Return the anagrams of the missed words. `blocked` counts those of a signature that are left out."""
    signatures = index.filter(col("word").is_in(missed.implode())).select("signature")
    words = index.join(signatures, "signature", "semi").with_columns(is_blocked=is_blocked)
    words = words.with_columns(blocked=col("is_blocked").sum().over("signature")).filter(~col("is_blocked"))
    longer = index.filter(~is_blocked).select("word", col("length") - 1)
    for side, strip in (("front", col("word").str.strip_prefix), ("back", col("word").str.strip_suffix)):
        # A tile may have several characters. The lengths, which count tiles, tell CH from C and H.
        ends = (
            longer.with_columns(
                hook=col("word").str.head(size) if side == "front" else col("word").str.tail(size)
            )
            for size in sorted(set(map(len, rules.tiles.letters)))
        )
        hooked = pl.concat(ends).with_columns(word=strip(col("hook"))).join(words, ["word", "length"], "semi")
        in_order = col("hook").cast(pl.Enum(rules.tiles.letters), strict=False).sort().cast(pl.String)
        hooks = hooked.group_by("word", "length").agg(in_order.str.join(" ").alias(side))
        words = words.join(hooks, ["word", "length"], "left")
    return words.drop("is_blocked").with_columns(scrub(col("definition")))


def _players(seats: pl.DataFrame, misses: pl.DataFrame, pages: Pages) -> pl.DataFrame:
    """List the players who have a judged turn, with their page and the coverage of their study."""
    players = seats.group_by("player").agg(
        col("judged").sum(), logged=col("turns").sum(), games=(col("judged") > 0).sum()
    )
    players = players.join(misses.group_by("player").len("misses"), "player", "left")
    return players.filter(col("judged") > 0).with_columns(page=pages.links.page_of("player"))


def _lists(seats: pl.DataFrame, misses: pl.DataFrame) -> pl.DataFrame:
    """Number each player's lists, the most judged first. `left_out` counts the misses that get no card."""
    sums = seats.group_by(_LIST).agg(col("judged").sum(), col("is_stand_in").any(), col("rules").min())
    left_out = misses.group_by(_LIST).agg(left_out=col("signature").null_count())
    lists = sums.filter(col("judged") > 0).join(left_out, _LIST, "left")
    return lists.sort(-col("judged").cast(pl.Int64), *_LIST).with_columns(
        list=pl.int_range(pl.len()).over("player"), has_index=col("index") != ""
    )


def _shard_data(
    players: pl.DataFrame, lists: pl.DataFrame, misses: pl.DataFrame, answers: pl.DataFrame
) -> ViewerData:
    items = players.with_columns(**as_item("player")).drop("player")
    lists = lists.with_columns(**as_item("player")).drop("player")
    misses = misses.with_columns(game="source", game_item="item", **as_item("player")).drop(
        "player", "lexicon"
    )

    def details(batch: ItemBatch) -> dict[str, pl.LazyFrame]:
        turns = batch.keep(misses.lazy())
        words = (
            turns.select("of", "list", "index", "signature")
            .unique()
            .join(answers.lazy(), ["index", "signature"])
        )
        return {
            "lists": batch.keep(lists.lazy()).select("of", "list", pl.exclude("of", "list", "index")),
            "words": words.select(
                *("of", "list", "length", "signature", "word", "front", "back"),
                *("probability_rank", "definition", "blocked"),
            ),
            "turns": turns.select(
                "of", "list", "game", "game_item", "turn", "turn_number", "opponent", "word"
            ),
        }

    # An index's name is a hash of its content, so the lists vouch for the answers.
    return ViewerData(
        "study",
        PLAYERS_PER_CHUNK,
        items,
        details,
        3 * col("misses").fill_null(0) + 1,
        [lists.lazy(), misses.lazy()],
    )
