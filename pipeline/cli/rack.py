"""`lexmill rack`."""

from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli import flags
from pipeline.cli.console import show
from pipeline.errors import InputError

if TYPE_CHECKING:
    from pipeline.scrabble.rules import Rules


def rack(
    context: typer.Context,
    tiles: Annotated[
        str | None,
        typer.Option(
            "--tiles", "-t", metavar="TILES", help="The rack; ? or _ is a blank. Default: drawn at random."
        ),
    ] = None,
    length: Annotated[
        int, typer.Option("--length", "-l", metavar="LENGTH", min=0, help="Only words so long; 0 is all.")
    ] = 0,
    seed: Annotated[
        int | None, typer.Option("--seed", "-s", metavar="SEED", help="For the random draw.")
    ] = None,
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
    every: Annotated[
        bool, typer.Option("--all", help="Any extra letter; each word once, with its score.")
    ] = False,
) -> None:
    """List the words that a rack makes with one more letter."""
    from pipeline.lexicon.indices import load_lexicon
    from pipeline.lexicon.wordlist import open_wordlist
    from pipeline.scrabble import rack_words
    from pipeline.scrabble.rules import open_rules

    rule_set = open_rules(rules or "plain")
    held = _checked(context, tiles, rule_set) if tiles else rack_words.draw_rack(rule_set, seed)
    short = rack_words.short_words(
        load_lexicon(open_wordlist(wordlist, wordlist_format), rule_set.tiles), rule_set
    )

    def spelt(codes: bytes) -> str:
        return rule_set.tiles.decode(codes).replace("?", "_")

    lines = [f'Tiles = "{spelt(held)}"']
    if every:
        found = enumerate(zip(*rack_words.scored_words(short, rule_set, held, length), strict=True), 1)
        lines += [
            f"{n:6}: {used.replace('?', '_')} + {extra} => {word} {score}"
            for n, (word, used, extra, score) in found
        ]
    else:
        listed = enumerate(rack_words.words_by_combination(short, rule_set, held, length), 1)
        lines += [f"{n:6}: {spelt(used)} => {word}" for n, (used, word) in listed]
    show("\n".join(lines))


def _checked(context: typer.Context, tiles: str, rules: "Rules") -> bytes:
    import unicodedata

    from pipeline.scrabble.racks import encode_rack, written_tiles

    written = written_tiles(unicodedata.normalize("NFC", tiles)) or tiles
    if len(rules.tiles.encode(written.upper())) > rules.rack_size:
        context.fail(f'--tiles "{tiles}" can only be {rules.rack_size} characters')
    try:
        return encode_rack(written, rules)
    except InputError as error:
        context.fail(f"--tiles: {error}")
