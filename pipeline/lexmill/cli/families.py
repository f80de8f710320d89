"""Tell when many logs seem to be of a family of word lists that the job has no list for."""

import polars as pl
from polars import col

from lexmill.lexicon.editions import COLLINS, NORTH_AMERICAN
from lexmill.lexicon.wordlist import BUNDLED, BUNDLED_LISTS, ENABLE, open_wordlist, read_entries
from lexmill.store.snapshots import Snapshot
from lexmill.tables.games import GAMES, TURNS
from lexmill.tables.table import ITEM

_GAMES_SAMPLED = 200
_MANY_GAMES, _MANY_SHARE = 5, 0.2
_PLAYS_TO_JUDGE = 18
_COLLINS_WORDS = 4  # a Collins game has at least this many that Letterpress has and ENABLE lacks
_OTHER_FAMILY = {COLLINS: "North American", NORTH_AMERICAN: "Collins"}


def missing_family_advice(snapshot: Snapshot) -> str:
    """Advise on a list of the other family, if all games with no stated list were graded with one family."""
    games = snapshot.scan(GAMES).filter(col("lexicon_from") != "stated").drop_nulls("lexicon_family")
    used = games.select("lexicon_family", "lexicon", "lexicon_from").unique().collect()
    is_bundled = used.filter(lexicon_from="inferred")["lexicon"].is_in(list(BUNDLED_LISTS)).any()
    if used["lexicon_family"].n_unique() != 1 or is_bundled:
        return ""
    family = used["lexicon_family"][0]
    plays = snapshot.scan(TURNS).filter(kind="play", withdrawn=False).select(*ITEM, "words")
    sample = plays.join(games.select(ITEM).head(_GAMES_SAMPLED), ITEM, "semi").group_by(ITEM).agg("words")
    played = sample.filter(col("words").list.len() >= _PLAYS_TO_JUDGE).collect()["words"]
    if len(played) < _MANY_GAMES:
        return ""
    others = sum(is_collins != (family == COLLINS) for is_collins in _seem_collins(played))
    if others < max(_MANY_GAMES, _MANY_SHARE * len(played)):
        return ""
    seen = f"{others} of {len(played)} games that were looked at seem to have {_OTHER_FAMILY[family]} words"
    return f"{seen}. Add a list of that family to [lexicons] in the job file."


def _seem_collins(games: pl.Series) -> list[bool]:
    larger, smaller = (read_entries(open_wordlist(path))[0] for path in (BUNDLED, ENABLE))
    telling = set(larger).difference(smaller)
    words = games.list.join(" ").str.to_lowercase().str.split(" ").to_list()
    return [len(telling.intersection(each)) >= _COLLINS_WORDS for each in words]
