"""`lexmill index`."""

from lexmill.cli.console import show
from lexmill.cli.flags import DEFAULT_OUT, Out, RulesName, Wordlist, WordlistFormat
from lexmill.support.errors import counted


def index(
    wordlist: Wordlist = None,
    out: Out = DEFAULT_OUT,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
) -> None:
    """Build a word list's Parquet index. `run` does so by itself."""
    from lexmill.lexicon.indices import cached_index, publish_index
    from lexmill.lexicon.wordlist import open_wordlist
    from lexmill.scrabble.rules import open_rules
    from lexmill.store.names import INDICES
    from lexmill.store.publish import claim, output_lock

    words, tiles = open_wordlist(wordlist, wordlist_format), open_rules(rules or "standard").tiles
    cached_index(words, tiles)  # a list that is no good leaves no folder behind
    claim(out)
    with output_lock(out):
        built = publish_index(words, tiles, out / INDICES)
    show("; ".join([f"{built.lexicon}: {counted(built.words, 'word')}", *built.remarks()]))
    show(str(out / INDICES / built.name))
