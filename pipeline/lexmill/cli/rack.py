"""`lexmill rack`."""

import unicodedata
from typing import TYPE_CHECKING, Annotated

import typer

import lexmill
from lexmill.cli.console import show
from lexmill.cli.flags import RulesName, Wordlist, WordlistFormat, option
from lexmill.support.errors import InputError

if TYPE_CHECKING:
    from lexmill.scrabble.rules import Rules


def rack(
    context: typer.Context,
    tiles: Annotated[
        str | None, option("TILES", "The rack; ? or _ is a blank. Default: drawn at random.", "--tiles", "-t")
    ] = None,
    length: Annotated[int, option("LENGTH", "Only words so long; 0 is all.", "--length", "-l", min=0)] = 0,
    seed: Annotated[int | None, option("SEED", "For the random draw.", "--seed", "-s")] = None,
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
    every: Annotated[
        bool, typer.Option("--all", help="Any extra letter; each word once, with its score.")
    ] = False,
    anagram: Annotated[
        bool,
        typer.Option("--anagram", help="No extra letter: the words of the tiles alone, the longest first."),
    ] = False,
) -> None:
    """List the words that a rack makes with one more letter, or alone."""
    from lexmill.scrabble.rack_words import draw_rack
    from lexmill.scrabble.rules import open_rules

    if every and anagram:
        context.fail("--all adds a letter and --anagram none; choose one")
    rule_set = open_rules(rules or "plain")
    held = rule_set.tiles.decode(_read_rack(context, tiles, rule_set) if tiles else draw_rack(rule_set, seed))
    if anagram:
        lines = lexmill.anagrams(held, length, wordlist, rules, wordlist_format=wordlist_format)
    elif every:
        found = lexmill.rack_words(held, length, wordlist, rules, wordlist_format=wordlist_format)
        lines = [f"{used} + {extra} => {word} {score}" for word, used, extra, score in found]
    else:
        listed = lexmill.rack_combinations(held, length, wordlist, rules, wordlist_format=wordlist_format)
        lines = [f"{used} => {word}" for used, word in listed]
    numbered = (f"{n:6}: {line}" for n, line in enumerate(lines, 1))
    show("\n".join([f'Tiles = "{held}"', *numbered]).replace("?", "_"))


def _read_rack(context: typer.Context, tiles: str, rules: "Rules") -> bytes:
    """Encode the value of `--tiles`, or fail with a usage error if it is no rack under these rules."""
    from lexmill.scrabble.notation import encode_rack, written_tiles

    written = written_tiles(unicodedata.normalize("NFC", tiles)) or tiles
    if len(rules.tiles.encode(written.upper())) > rules.rack_size:
        context.fail(f'--tiles "{tiles}" can only be {rules.rack_size} characters')
    try:
        return encode_rack(written, rules)
    except InputError as error:
        context.fail(f"--tiles: {error}")
