"""`lexmill index`."""

from pipeline.cli.console import show
from pipeline.cli.flags import DEFAULT_OUT, Out, RulesName, Wordlist, WordlistFormat
from pipeline.errors import counted


def index(
    wordlist: Wordlist = None,
    out: Out = DEFAULT_OUT,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
) -> None:
    """Build a word list's Parquet index. `run` does so by itself."""
    from pipeline.lexicon.indices import cached_index, publish_index
    from pipeline.lexicon.wordlist import open_wordlist
    from pipeline.scrabble.rules import open_rules
    from pipeline.store.lock import holding
    from pipeline.store.names import INDICES
    from pipeline.store.publish import claim

    words, tiles = open_wordlist(wordlist, wordlist_format), open_rules(rules or "standard").tiles
    cached_index(words, tiles)  # a list that is no good leaves no folder behind
    claim(out)
    with holding(out):
        built = publish_index(words, tiles, out / INDICES)
    show("; ".join([f"{built.lexicon}: {counted(built.words, 'word')}", *built.remarks()]))
    show(str(out / INDICES / built.name))
