"""What the summary of a run says of its word lists: where each was used, and whether it seems wrong."""

from collections.abc import Iterator

import polars as pl
from polars import col

from lexmill.kinds.registry import TABLES
from lexmill.lexicon.editions import COLLINS, NORTH_AMERICAN
from lexmill.lexicon.indices import Index
from lexmill.lexicon.wordlist import BUNDLED, BUNDLED_LISTS, ENABLE, open_wordlist, read_entries
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import counted
from lexmill.tables.games import GAMES, TURNS
from lexmill.tables.table import ITEM

_GAMES_SAMPLED = 200
_MANY_GAMES, _MANY_SHARE = 5, 0.2
_PLAYS_TO_JUDGE = 18
_COLLINS_WORDS = 4  # a Collins game has at least this many that Letterpress has and ENABLE lacks
_OTHER_FAMILY = {COLLINS: "North American", NORTH_AMERICAN: "Collins"}
# In real games, 1% of the plays that stand are phonies. A nearly right list lacks 5%, a wrong one 25%.
_MISSING_SHARE = 0.03
_MISSING_PLAYS = 20  # fewer can be one bold player


def word_list_lines(snapshot: Snapshot, indices: list[tuple[Index, int]]) -> Iterator[tuple[str, str]]:
    """Yield a labelled line for each word list in use."""
    guessed, replaced = _guessed_uses(snapshot), _lists_stood_in_for(snapshot)
    for index, files in indices:
        use = f"{index.lexicon} ({counted(index.words, 'word')}) for {counted(files, 'file')}"
        about_games = filter(None, (guessed.pop(index.lexicon, ""), replaced.pop(index.lexicon, "")))
        yield "Word list", "; ".join([use, *about_games, *index.remarks()])


def word_list_advice(snapshot: Snapshot) -> list[str]:
    """Advise on the lists that seem wrong or missing. A text may be empty."""
    return [_wrong_list_advice(snapshot), missing_family_advice(snapshot)]


def _guessed_uses(snapshot: Snapshot) -> dict[str, str]:
    """Say of each list for how many games it was inferred or assumed, if any game's was inferred."""
    guessed = snapshot.scan(GAMES).filter(col("lexicon_from") != "stated").group_by("lexicon", "lexicon_from")
    counts = guessed.len().sort("lexicon_from", descending=True).collect()
    by_list = counts.rows_by_key("lexicon") if "inferred" in counts["lexicon_from"] else {}
    return {
        name: ", ".join(f"{how} for {counted(games, 'game')}" for how, games in uses)
        for name, uses in by_list.items()
    }


def _lists_stood_in_for(snapshot: Snapshot) -> dict[str, str]:
    """Say of each list which others the files named, where it was used in their place."""
    pairs = pl.concat(
        snapshot.scan(table).select("declared_lexicon", "lexicon")
        for table in TABLES
        if "declared_lexicon" in table.columns
    )
    differs = col("declared_lexicon").str.to_uppercase() != col("lexicon").str.to_uppercase()
    names = col("declared_lexicon").sort().head(8).str.join(", ")
    replaced = pairs.drop_nulls().unique().filter(differs).group_by("lexicon").agg(names)
    return {name: f"stands in for {declared}" for name, declared in replaced.collect().rows()}


def _wrong_list_advice(snapshot: Snapshot) -> str:
    """Advise on the word list that lacks the most plays, if those are too many to be phonies."""
    lacking = _missing_plays(snapshot).filter(
        col("missing") >= _MISSING_PLAYS, col("missing") >= _MISSING_SHARE * col("plays")
    )
    if lacking.is_empty():
        return ""
    lexicon, is_declared, missing, plays = lacking.sort("missing", "lexicon", "is_declared").row(-1)
    cure = (
        'The logs name their lexicon: set lexicon_folder = "DIR" or [lexicons] in the job file'
        if is_declared
        else "Give the players' list with --wordlist, or wordlist in the settings"
    )
    figures = f"{missing:,} of {plays:,} plays that stood ({missing / plays:.0%})"
    return f"{lexicon} lacks a word of {figures}, so its grades mislead. {cure}."


def _missing_plays(snapshot: Snapshot) -> pl.DataFrame:
    """Count all plays and those with an unlisted word, by word list and by whether the log names one."""
    games = (
        snapshot.scan(GAMES)
        .filter(col("lexicon").is_not_null(), col("duplicate_of").is_null())
        .select(*ITEM, "lexicon", is_declared=col("declared_lexicon").is_not_null())
    )
    return (
        snapshot.scan(TURNS)
        .filter(col("kind") == "play", ~col("withdrawn"))
        .group_by(ITEM)
        .agg(missing=col("invalid_words").count(), plays=pl.len())
        .join(games, on=ITEM)
        .group_by("lexicon", "is_declared")
        .agg(col("missing", "plays").sum())
        .collect(engine="streaming")
    )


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
