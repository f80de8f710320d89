"""Deciding what each game of a log is replayed with."""

from typing import NamedTuple

from lexmill.kinds.gcg.gcg_log import GameLog
from lexmill.kinds.results import Stated, stated_result
from lexmill.metadata.parsing.occasion import from_header
from lexmill.scrabble.declared_rules import Declared, guess_tile_set, language_clash, with_implied_tiles
from lexmill.scrabble.setup import Setup
from lexmill.settings.context import Context
from lexmill.support.errors import quoted
from lexmill.support.text import Document

_GRADED_TYPES = ("classic", "classic_super")
# WordSmog scores alike, but takes any anagram.
_REPLAYED_TYPES = (*_GRADED_TYPES, "wordsmog", "wordsmog_super")


class LoggedGame(NamedTuple):
    source: str
    item: int
    log: GameLog
    setup: Setup | None  # None: only the recorded scores are kept
    graded: bool
    stated: Stated | None


def logged_games(logs: list[GameLog], document: Document, context: Context) -> list[LoggedGame]:
    games, is_ascii = [], document.text.isascii()
    for item, log in enumerate(logs):
        dated = log.date or from_header(log.header.get("title"), log.header.get("description"), None).when
        context.take_year(dated.year, is_recorded=log.date is not None)
        setup = _setup(log, context, is_ascii)
        stated = stated_result(context, item, [(each.name, each.nickname) for each in log.players.values()])
        games.append(
            LoggedGame(
                document.name, item, log, setup, bool(setup) and log.game_type in _GRADED_TYPES, stated
            )
        )
    return games


def _setup(log: GameLog, context: Context, is_ascii: bool) -> Setup | None:
    if log.game_type not in _GRADED_TYPES:
        cause = f"cannot grade the game type {quoted(log.game_type)}; its recorded scores are kept"
        context.warn(log.header_lines["game-type"], "game-type", cause)
    if log.game_type not in _REPLAYED_TYPES:
        return None
    declared = log.declared
    if (declared.unknown() or log.is_custom) and not context.has_rules():
        for part in declared.unknown():
            line = log.header_lines.get("tile-distribution") or log.header_lines.get("board-layout")
            context.warn(
                line, "unknown-rules", f"no rule set has the {part}; only the recorded scores are kept"
            )
        return None
    if not is_ascii and not declared.tiles and not context.has_rules():
        declared = _with_tiles_seen(declared, log, context)
    declared = with_implied_tiles(declared, log.header.get("lexicon", ""), context.has_rules)
    setup_of = context.setup_with_leaves if log.game_type in _GRADED_TYPES else context.setup
    setup = setup_of("standard", log.header.get("lexicon", ""), declared)
    if cause := language_clash(setup.rules, setup.wordlist):
        context.warn(None, "wordlist-language", cause)
    return setup.for_new_game()


def _with_tiles_seen(declared: Declared, log: GameLog, context: Context) -> Declared:
    written = "".join(rack + subject for _, _, _, rack, _, _, _, subject, _, _ in log.events)
    letters = {c for c in written.upper() if c.isalpha() or c == "·"}  # as in Catalan's L·L
    if "".join(letters).isascii() or not (tiles := guess_tile_set(letters, log.header.get("lexicon", ""))):
        return declared
    context.warn(None, "tiles-inferred", f"the log names no tile set; its letters suggest the {tiles} one")
    return declared._replace(tiles=tiles)
